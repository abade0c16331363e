-- A study of format 1, with a made-up participant and made-up answers. Never edit it.
PRAGMA application_id = 1164014163;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE study (
  id              INTEGER PRIMARY KEY CHECK (id = 1),
  seed            INTEGER NOT NULL,
  simulated       INTEGER NOT NULL CHECK (simulated IN (0, 1)),
  program_version TEXT NOT NULL,
  created_utc     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
INSERT INTO study VALUES(1,2962492387273593,0,'0.1.0','2027-01-02T14:56:29.874Z');
CREATE TABLE versions (
  version         INTEGER PRIMARY KEY CHECK (version >= 1),
  protocol_text   TEXT NOT NULL, -- as typed
  settings        TEXT NOT NULL, -- the same, with every key and no comments
  source_rate_hz  REAL CHECK (source_rate_hz BETWEEN 8000 AND 192000),
  source_samples  BLOB CHECK (length(source_samples) > 0 AND length(source_samples) % 4 = 0),
  program_version TEXT NOT NULL,
  created_utc     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  CHECK ((source_rate_hz IS NULL) = (source_samples IS NULL))
);
INSERT INTO versions VALUES(1,replace('; The protocol of an Earshot study. A key that is left out takes its default.\n; After an edit, ''earshot check STUDY'' tells whether everyone can be run.\n\n[earshot]\n; The version of this file''s format.\nformat = 1\n\n[design]\n; The HRTFs to compare: average, dnn17, dnn37, cnn-dnn, jsvr, svr, njsvr, spectral,\n; or measured for each participant''s own SOFA file.\nmethods = head\n; Target directions in degrees: 0 is ahead, and positive is to the right.\nazimuths = 90, -90\n; How often each method is heard from each azimuth in one sitting.\nrepetitions = 1\n; How often each participant takes the whole test.\nsittings = 1\n; interleaved mixes the methods. blocks gives one method at a time, in orders that\n; are balanced across participants.\norder = interleaved\n; How far a SOFA file''s nearest direction may lie from a target.\nmax_offset_deg = 5\n; The distance to take from a SOFA file that has several. 0 takes the farthest.\ndistance_m = 0\n\n[stimulus]\n; pink-bursts, drawn afresh for each trial, or a sound file in the study''s folder.\nsource = pink-bursts\n; How much of a sound file is played, from its start. 0 plays all of it.\nduration_s = 0\n; The number of noise bursts in a trial.\nbursts = 3\n; The length of each burst.\nburst_ms = 200\n; The silence between bursts.\ngap_ms = 50\n; The fade in and out of each burst, or of a sound file; at most half its length.\nramp_ms = 10\n; The loudness to which every method is matched. It is lowered if a trial could clip.\nlevel_lufs = -30\n; The mean level in the louder ear, once ''earshot calibrate'' has been run.\nlevel_db_spl = 65\n; Each trial is up to this much louder or softer, so that level is no cue.\nroving_db = 5\n; native keeps each method''s own time differences between the ears. common gives\n; all methods the same ones, to compare their spectra alone.\nitd = native\n; A sound file with the impulse response of a headphone filter, or none.\nequalisation = none\n\n[procedure]\n; The level check and the left/right check before the first trial: on or off.\nchecks = on\n; Trials at the start of each sitting that are never scored.\npractice = 1\n; Show the target after an answer: off, practice or on. It teaches the targets.\nfeedback = off\n; How long feedback is shown.\nfeedback_ms = 1200\n; How often a trial''s sound may be replayed: a number, or unlimited.\nreplays = 2\n; How much of the sound must be heard before an answer counts.\nmin_listening_ms = 500\n; The silence between an answer and the next sound.\npause_ms = 400\n; A break comes after this many trials. 0 gives none.\nbreak_every = 60\n; The least length of a break. The participant ends it.\nbreak_s = 0\n; Ask after each answer how far outside the head the sound was: on or off.\nrating = on\n\n[analysis]\n; The score that the study is about, such as front_back_pct, or none.\nprimary = none\n; The comparisons planned beforehand, such as ''dnn37 vs average, jsvr vs average'',\n; or none.\npairs = none\n\n; To add a SOFA file that everyone hears, remove the semicolons below. If the file has left\n; and right mirrored, set flip to azimuths or ears.\n; [hrtf kemar]\n; file = kemar.sofa\n; flip = off\n\n; To use a model from ''earshot train'' in place of the shipped one:\n; [models]\n; dnn37 = my-dnn37.model\n\n; To replace the built-in instructions, write your own, in any language, under a heading\n; [instructions]\n\n[hrtf head]\nfile = head.sofa\nflip = off\n','\n',char(10)),replace('[earshot]\nformat = 1\n\n[design]\nmethods = head\nazimuths = 90, -90\nrepetitions = 1\nsittings = 1\norder = interleaved\nmax_offset_deg = 5\ndistance_m = 0\n\n[stimulus]\nsource = pink-bursts\nduration_s = 0\nbursts = 3\nburst_ms = 200\ngap_ms = 50\nramp_ms = 10\nlevel_lufs = -30\nlevel_db_spl = 65\nroving_db = 5\nitd = native\nequalisation = none\n\n[procedure]\nchecks = on\npractice = 1\nfeedback = off\nfeedback_ms = 1200\nreplays = 2\nmin_listening_ms = 500\npause_ms = 400\nbreak_every = 60\nbreak_s = 0\nrating = on\n\n[analysis]\nprimary = none\npairs = none\n\n[hrtf head]\nfile = head.sofa\nflip = off\n','\n',char(10)),NULL,NULL,'0.1.0','2027-01-02T14:56:29.941Z');
CREATE TABLE files (
  version     INTEGER NOT NULL REFERENCES versions ON DELETE CASCADE,
  role        TEXT NOT NULL CHECK (role IN ('source', 'equalisation', 'model', 'sofa')),
  method      TEXT,
  name        TEXT NOT NULL,
  sha256      TEXT NOT NULL CHECK (length(sha256) = 64),
  description TEXT
);
INSERT INTO files VALUES(1,'sofa','head','head.sofa','e4ee2cabc72645d647f341af299b7282c8a459b793078f4a70d7650a821ea1fe',NULL);
CREATE TABLE participants (
  participant  TEXT PRIMARY KEY NOT NULL CHECK (participant <> ''),
  slot         INTEGER NOT NULL CHECK (slot >= 0),
  age          NUMERIC CHECK (age BETWEEN 0 AND 120),
  sex          TEXT,
  hearing      TEXT,
  experience   TEXT,
  consent_date TEXT CHECK (consent_date IS date(consent_date)),
  operator     TEXT,
  headphones   TEXT,
  notes        TEXT,
  exclusion    TEXT CHECK (exclusion <> ''),
  ear_image    BLOB CHECK (length(ear_image) = 1024),
  sofa_sha256  TEXT CHECK (length(sofa_sha256) = 64 AND sofa_sha256 NOT GLOB '*[^0-9a-f]*'),
  sofa_flip    TEXT NOT NULL CHECK (sofa_flip IN ('off', 'azimuths', 'ears')),
  enrolled_utc TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
INSERT INTO participants VALUES('P1',0,31,NULL,NULL,NULL,'2027-01-02',NULL,NULL,'made up for a test',NULL,NULL,NULL,'off','2027-01-02T14:56:29.894Z');
CREATE TABLE measurements (
  participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
  name        TEXT NOT NULL,
  value       REAL NOT NULL CHECK (typeof(value) = 'real'),
  PRIMARY KEY (participant, name)
) WITHOUT ROWID;
INSERT INTO measurements VALUES('P1','x1',15.199999999999999289);
CREATE TABLE photos (
  participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
  ear         TEXT NOT NULL CHECK (ear IN ('left', 'right')),
  png         BLOB NOT NULL,
  PRIMARY KEY (participant, ear)
);
CREATE TABLE plans (
  participant     TEXT PRIMARY KEY NOT NULL REFERENCES participants ON DELETE CASCADE,
  version         INTEGER NOT NULL REFERENCES versions,
  seed            INTEGER NOT NULL,
  program_version TEXT NOT NULL,
  created_utc     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
INSERT INTO plans VALUES('P1',1,448111810727704,'0.1.0','2027-01-02T14:56:29.941Z');
CREATE TABLE conditions (
  participant        TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
  method             TEXT NOT NULL,
  origin_sha256      TEXT, -- of the model or the SOFA file
  gain_db            REAL NOT NULL,
  peak_dbfs          REAL NOT NULL,
  highest_level_dbfs REAL NOT NULL,
  mean_level_dbfs    REAL NOT NULL,
  rate_hz            REAL NOT NULL CHECK (rate_hz BETWEEN 8000 AND 192000),
  taps               INTEGER NOT NULL CHECK (taps > 0),
  notes              TEXT, -- what was resampled or moved
  limited_inputs     TEXT,
  PRIMARY KEY (participant, method)
);
INSERT INTO conditions VALUES('P1','head','e4ee2cabc72645d647f341af299b7282c8a459b793078f4a70d7650a821ea1fe',-13.396561749337315916,-13.269144102875547019,-27.26914410287554702,-30.269144102875547019,44100.0,24,NULL,NULL);
CREATE TABLE hrirs (
  participant          TEXT NOT NULL,
  method               TEXT NOT NULL,
  target_deg           REAL NOT NULL CHECK (target_deg > -180 AND target_deg <= 180),
  target_elevation_deg REAL NOT NULL CHECK (target_elevation_deg BETWEEN -90 AND 90),
  used_azimuth_deg     REAL NOT NULL,
  used_elevation_deg   REAL NOT NULL,
  used_distance_m      REAL NOT NULL,
  left_samples         BLOB NOT NULL,
  right_samples        BLOB NOT NULL CHECK (length(right_samples) = length(left_samples)),
  PRIMARY KEY (participant, method, target_deg, target_elevation_deg),
  FOREIGN KEY (participant, method) REFERENCES conditions ON DELETE CASCADE
);
INSERT INTO hrirs VALUES('P1','head',90.0,0.0,90.0,0.0,1.0,X'000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803e0000003e',X'0000803f0000003f00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000');
INSERT INTO hrirs VALUES('P1','head',-90.0,0.0,-90.0,0.0,1.0,X'0000803f0000003f00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000',X'000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803e0000003e');
CREATE TABLE trials (
  participant          TEXT NOT NULL REFERENCES plans ON DELETE CASCADE,
  trial                INTEGER NOT NULL CHECK (trial >= 1),
  sitting              INTEGER NOT NULL CHECK (sitting >= 1),
  block                INTEGER NOT NULL CHECK (block >= 0),
  repetition           INTEGER NOT NULL CHECK (repetition >= 0),
  practice             INTEGER NOT NULL CHECK (practice = (block = 0)),
  method               TEXT NOT NULL,
  target_deg           REAL NOT NULL CHECK (target_deg > -180 AND target_deg <= 180),
  target_elevation_deg REAL NOT NULL CHECK (target_elevation_deg BETWEEN -90 AND 90),
  roving_db            REAL NOT NULL CHECK (roving_db BETWEEN -15 AND 15),
  noise_seed           INTEGER NOT NULL,
  PRIMARY KEY (participant, trial)
) WITHOUT ROWID;
INSERT INTO trials VALUES('P1',1,1,0,0,1,'head',-90.0,0.0,-3.7586368468296460498,7546281749299519);
INSERT INTO trials VALUES('P1',2,1,1,1,0,'head',-90.0,0.0,-4.3811679334846154176,104873757148144);
INSERT INTO trials VALUES('P1',3,1,1,1,0,'head',90.0,0.0,4.6920620231225669272,8508632729790014);
CREATE TABLE calibrations (
  calibration    INTEGER PRIMARY KEY,
  device         TEXT NOT NULL,
  host_api       TEXT NOT NULL,
  sink           TEXT,
  sink_volume_db REAL,
  signal_dbfs    REAL NOT NULL CHECK (signal_dbfs <= 0),
  meter_db_spl   REAL NOT NULL CHECK (meter_db_spl BETWEEN 0 AND 160),
  created_utc    TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
INSERT INTO calibrations VALUES(1,'default','ALSA','usb',-6.0,-20.0,84.0,'2027-01-02T14:56:29.914Z');
CREATE TABLE setups (
  setup           INTEGER PRIMARY KEY,
  participant     TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
  device          TEXT NOT NULL,
  host_api        TEXT NOT NULL,
  rate_hz         REAL NOT NULL CHECK (rate_hz > 0),
  resampled       INTEGER NOT NULL CHECK (resampled IN (0, 1)),
  latency_ms      REAL,
  sink            TEXT,
  sink_rate_hz    REAL,
  sink_volume_db  REAL,
  calibration     INTEGER REFERENCES calibrations,
  program_version TEXT NOT NULL,
  created_utc     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
INSERT INTO setups VALUES(1,'P1','default','ALSA',44100.0,0,20.0,'usb',44100.0,-6.0,1,'0.1.0','2027-01-02T14:56:29.966Z');
CREATE TABLE presentations (
  presentation INTEGER PRIMARY KEY,
  participant  TEXT NOT NULL,
  trial        INTEGER NOT NULL,
  replay       INTEGER NOT NULL CHECK (replay >= 0),
  setup        INTEGER NOT NULL REFERENCES setups ON DELETE CASCADE,
  level_db     REAL NOT NULL,
  onset_utc    TEXT NOT NULL,
  FOREIGN KEY (participant, trial) REFERENCES trials ON DELETE CASCADE
);
INSERT INTO presentations VALUES(1,'P1',1,0,1,-8.7308558971244565327,'2027-01-02T14:56:30.001655Z');
INSERT INTO presentations VALUES(2,'P1',3,0,1,-8.7308558971244565327,'2027-01-02T14:56:30.057655Z');
CREATE TABLE answers (
  answer            INTEGER PRIMARY KEY,
  participant       TEXT NOT NULL,
  trial             INTEGER NOT NULL,
  outcome           TEXT NOT NULL CHECK (outcome IN ('answered', 'missed', 'underrun', 'spoiled')),
  supersedes        INTEGER UNIQUE REFERENCES answers ON DELETE CASCADE,
  response_deg      REAL CHECK (response_deg > -180 AND response_deg <= 180),
  rating            INTEGER CHECK (rating BETWEEN 1 AND 5),
  answered_by       TEXT CHECK (answered_by IN ('keys', 'typing', 'mouse', 'model')),
  replays           INTEGER CHECK (replays >= 0),
  pointer_start_deg REAL,
  first_key_ms      REAL,
  response_ms       REAL,
  setup             INTEGER NOT NULL REFERENCES setups ON DELETE CASCADE,
  level_db          REAL NOT NULL,
  created_utc       TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  CHECK ((outcome = 'answered') = (response_deg IS NOT NULL)),
  CHECK ((outcome = 'answered') = (answered_by IS NOT NULL)),
  FOREIGN KEY (participant, trial) REFERENCES trials ON DELETE CASCADE
);
INSERT INTO answers VALUES(1,'P1',1,'answered',NULL,-90.0,NULL,'keys',0,0.0,800.0,1500.0,1,-8.7308558971244565327,'2027-01-02T14:56:30.021Z');
INSERT INTO answers VALUES(2,'P1',2,'missed',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,-8.7308558971244565327,'2027-01-02T14:56:30.037Z');
INSERT INTO answers VALUES(3,'P1',3,'answered',NULL,90.0,4,'keys',0,0.0,800.0,1500.0,1,-8.7308558971244565327,'2027-01-02T14:56:30.077Z');
INSERT INTO answers VALUES(4,'P1',3,'answered',3,77.0,4,'keys',0,0.0,0.0,2000.0,1,-8.7308558971244565327,'2027-01-02T14:56:30.117Z');
CREATE TABLE events (
  event       INTEGER PRIMARY KEY,
  participant TEXT NOT NULL REFERENCES participants ON DELETE CASCADE,
  kind        TEXT NOT NULL,
  detail      TEXT,
  created_utc TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ'))
);
INSERT INTO events VALUES(1,'P1','side check','passed','2027-01-02T14:56:29.981Z');
CREATE UNIQUE INDEX participants_in_any_case ON participants (participant COLLATE NOCASE);
CREATE INDEX participants_by_slot ON participants (slot);
CREATE INDEX setups_by_participant ON setups (participant);
CREATE INDEX presentations_by_trial ON presentations (participant, trial);
CREATE INDEX presentations_by_setup ON presentations (setup);
CREATE INDEX answers_by_trial ON answers (participant, trial);
CREATE INDEX answers_by_setup ON answers (setup);
CREATE UNIQUE INDEX one_first_answer ON answers (participant, trial)
  WHERE outcome = 'answered' AND supersedes IS NULL;
CREATE TRIGGER people_apart_from_models BEFORE INSERT ON answers
  WHEN (NEW.answered_by = 'model') <> (SELECT simulated FROM study)
BEGIN
  SELECT RAISE(ABORT, 'simulated and human answers never share a study');
END;
CREATE INDEX events_by_participant ON events (participant);
CREATE VIEW responses AS
SELECT answer, participant, method, target_deg, response_deg, target_elevation_deg,
       CASE WHEN practice THEN 'practice'
            WHEN outcome <> 'answered' THEN outcome
            WHEN EXISTS (SELECT 1 FROM answers later WHERE later.supersedes = answers.answer)
              THEN 'superseded'
            ELSE 'scored' END AS status,
       exclusion IS NOT NULL AS excluded, version, sitting, trial, block, repetition,
       rating, replays, answered_by, pointer_start_deg, first_key_ms, response_ms,
       used_azimuth_deg, used_elevation_deg, used_distance_m, gain_db, level_db, roving_db,
       setups.device, setups.rate_hz, answers.created_utc AS answered_utc
FROM answers
JOIN trials USING (participant, trial)
JOIN plans USING (participant)
JOIN participants USING (participant)
LEFT JOIN conditions USING (participant, method)
LEFT JOIN hrirs USING (participant, method, target_deg, target_elevation_deg)
LEFT JOIN setups USING (participant, setup);
COMMIT;
