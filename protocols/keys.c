#include "protocols/keys.h"

// A stored protocol must keep its meaning, so a key's usual value never changes.

#define MEMBER(member) .name = #member, .offset = offsetof(Protocol, member)
#define WHOLE_NUMBER(low, high) .kind = &whole_number_kind, .lowest = (low), .highest = (high)
#define NUMBER(low, high) .kind = &number_kind, .lowest = (low), .highest = (high)
#define CHOICE(...) .kind = &choice_kind, .choices = ((const char *const[]){__VA_ARGS__, NULL})

const Key protocol_keys[] = {
    {"earshot", MEMBER(format), .kind = &format_kind, .lowest = 1, .highest = G_MAXINT,
     .usual = "1", .comment = "The version of this file's format."},

    {"design", "methods", &methods_kind, .usual = "average, dnn17, dnn37, cnn-dnn, jsvr",
     .comment =
         "The HRTFs to compare: average, dnn17, dnn37, cnn-dnn, jsvr, svr, njsvr, spectral,\n"
         "or measured for each participant's own SOFA file."},
    {"design", "azimuths", &azimuths_kind, .usual = "0, 45, 80, 135, 180, -135, -80, -45",
     .comment = "Target directions in degrees: 0 is ahead, and positive is to the right."},
    {"design", MEMBER(repetitions), WHOLE_NUMBER(1, 1000), .usual = "3",
     .comment = "How often each method is heard from each azimuth in one sitting."},
    {"design", MEMBER(sittings), WHOLE_NUMBER(1, 100), .usual = "1",
     .comment = "How often each participant takes the whole test."},
    {"design", MEMBER(order), CHOICE("interleaved", "blocks"), .usual = "interleaved",
     .comment = "interleaved mixes the methods. blocks gives one method at a time, in orders that\n"
                "are balanced across participants."},
    {"design", MEMBER(max_offset_deg), NUMBER(0, 45), .usual = "5",
     .comment = "How far a SOFA file's nearest direction may lie from a target."},
    {"design", MEMBER(distance_m), NUMBER(0, 100), .usual = "0",
     .comment = "The distance to take from a SOFA file that has several. 0 takes the farthest."},

    {"stimulus", MEMBER(source), .kind = &source_kind, .usual = PINK_BURSTS,
     .comment = "pink-bursts, drawn afresh for each trial, or a sound file in the study's folder."},
    {"stimulus", MEMBER(duration_s), NUMBER(0, 60), .usual = "0",
     .comment = "How much of a sound file is played, from its start. 0 plays all of it."},
    {"stimulus", MEMBER(bursts), WHOLE_NUMBER(1, 20), .usual = "3",
     .comment = "The number of noise bursts in a trial."},
    {"stimulus", MEMBER(burst_ms), NUMBER(5, 2000), .usual = "200",
     .comment = "The length of each burst."},
    {"stimulus", MEMBER(gap_ms), NUMBER(0, 1000), .usual = "50",
     .comment = "The silence between bursts."},
    {"stimulus", MEMBER(ramp_ms), NUMBER(0, 500), .usual = "10",
     .comment = "The fade in and out of each burst, or of a sound file; at most half its length."},
    {"stimulus", MEMBER(level_lufs), NUMBER(-70, -10), .usual = "-30",
     .comment = "The loudness to which every method is matched. It is lowered if a trial could "
                "clip."},
    {"stimulus", MEMBER(level_db_spl), NUMBER(20, 80), .usual = "65",
     .comment = "The mean level in the louder ear, once 'earshot calibrate' has been run."},
    {"stimulus", MEMBER(roving_db), NUMBER(0, 15), .usual = "5",
     .comment = "Each trial is up to this much louder or softer, so that level is no cue."},
    {"stimulus", MEMBER(itd), CHOICE("native", "common"), .usual = "native",
     .comment = "native keeps each method's own time differences between the ears. common gives\n"
                "all methods the same ones, to compare their spectra alone."},
    {"stimulus", MEMBER(equalisation), .kind = &optional_file_kind, .usual = "none",
     .comment = "A sound file with the impulse response of a headphone filter, or none."},

    {"procedure", MEMBER(checks), .kind = &switch_kind, .usual = "on",
     .comment = "The level check and the left/right check before the first trial: on or off."},
    {"procedure", MEMBER(practice), WHOLE_NUMBER(0, 1000), .usual = "8",
     .comment = "Trials at the start of each sitting that are never scored."},
    {"procedure", MEMBER(feedback), CHOICE("off", "practice", "on"), .usual = "off",
     .comment = "Show the target after an answer: off, practice or on. It teaches the targets."},
    {"procedure", MEMBER(feedback_ms), NUMBER(0, 10000), .usual = "1200",
     .comment = "How long feedback is shown."},
    {"procedure", MEMBER(replays), .kind = &replays_kind, .highest = 100, .usual = "2",
     .comment = "How often a trial's sound may be replayed: a number, or unlimited."},
    {"procedure", MEMBER(min_listening_ms), NUMBER(0, 60000), .usual = "500",
     .comment = "How much of the sound must be heard before an answer counts."},
    {"procedure", MEMBER(pause_ms), NUMBER(0, 10000), .usual = "400",
     .comment = "The silence between an answer and the next sound."},
    {"procedure", MEMBER(break_every), WHOLE_NUMBER(0, 10000), .usual = "60",
     .comment = "A break comes after this many trials. 0 gives none."},
    {"procedure", MEMBER(break_s), NUMBER(0, 3600), .usual = "0",
     .comment = "The least length of a break. The participant ends it."},
    {"procedure", MEMBER(rating), .kind = &switch_kind, .usual = "off",
     .comment = "Ask after each answer how far outside the head the sound was: on or off."},

    {"analysis", MEMBER(primary), .kind = &score_kind, .usual = "none",
     .comment = "The score that the study is about, such as front_back_pct, or none."},
    {"analysis", "pairs", &pairs_kind, .usual = "none",
     .comment = "The comparisons planned beforehand, such as 'dnn37 vs average, jsvr vs average',\n"
                "or none."},
};

const size_t protocol_key_count = G_N_ELEMENTS(protocol_keys);
