-- Fills the tables of format 2 from those of format 1, which have been renamed to old_NAME.

INSERT INTO study SELECT * FROM old_study;

-- A version that nobody follows, before one with answers, has lost its people by erasure.
INSERT INTO versions
SELECT version, protocol_text, settings, source_rate_hz, source_samples, 1, NULL,
       version NOT IN (SELECT version FROM old_plans)
         AND version < (SELECT coalesce(max(version), 0) FROM old_plans
                        WHERE participant IN (SELECT participant FROM old_answers)),
       program_version, created_utc
FROM old_versions;
INSERT INTO files SELECT * FROM old_files ORDER BY rowid;

-- Format 1 did not check a SOFA file's cues. A study that has answers finishes with its files.
INSERT INTO participants
SELECT participant, slot, age, sex, hearing, experience, consent_date, operator, headphones, notes,
       exclusion, ear_image, sofa_sha256, sofa_flip,
       sofa_sha256 IS NOT NULL AND EXISTS (SELECT 1 FROM old_answers), enrolled_utc
FROM old_participants ORDER BY rowid;
INSERT INTO measurements SELECT * FROM old_measurements;
INSERT INTO photos SELECT * FROM old_photos;

INSERT INTO plans SELECT *, NULL FROM old_plans ORDER BY rowid;
INSERT INTO conditions SELECT * FROM old_conditions ORDER BY rowid;

INSERT INTO stimuli
SELECT old_hrirs.rowid, participant, method, NULL, target_deg, target_elevation_deg,
       used_azimuth_deg, used_elevation_deg, used_distance_m, 0, gain_db, peak_dbfs,
       highest_level_dbfs, left_samples, right_samples
FROM old_hrirs JOIN old_conditions USING (participant, method);

INSERT INTO trials
SELECT old_trials.*, NULL, 0, stimulus
FROM old_trials LEFT JOIN stimuli USING (participant, method, target_deg, target_elevation_deg);

INSERT INTO calibrations SELECT * FROM old_calibrations;

INSERT INTO setups
SELECT setup, participant, device, host_api, rate_hz, resampled, latency_ms, sink, sink_rate_hz,
       sink_volume_db, calibration, NULL, program_version, created_utc
FROM old_setups;

INSERT INTO answers
SELECT *, iif(response_deg IS NULL, NULL, 0), iif(pointer_start_deg IS NULL, NULL, 0)
FROM old_answers ORDER BY answer;

INSERT INTO presentations
SELECT *,
       (SELECT count(*) FROM answers
        WHERE (participant, trial) = (played.participant, played.trial) AND outcome <> 'answered'
          AND julianday(created_utc) < julianday(played.onset_utc)),
       0
FROM old_presentations played;

INSERT INTO events SELECT * FROM old_events;

DROP TABLE old_study;
DROP TABLE old_versions;
DROP TABLE old_files;
DROP TABLE old_participants;
DROP TABLE old_measurements;
DROP TABLE old_photos;
DROP TABLE old_plans;
DROP TABLE old_conditions;
DROP TABLE old_hrirs;
DROP TABLE old_trials;
DROP TABLE old_calibrations;
DROP TABLE old_setups;
DROP TABLE old_presentations;
DROP TABLE old_answers;
DROP TABLE old_events;
