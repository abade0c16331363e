#include "protocols/keys.h"

#include <string.h>

// A stored protocol must keep its meaning, so a key's usual value never changes.

#define MEMBER(member) .name = #member, .offset = offsetof(Protocol, member)
#define BY_PHASE(member) .name = #member, .holder = IN_PHASE, .offset = offsetof(Phase, member)
#define OF_HRTF(member)                                                                            \
    .name = #member, .holder = IN_CONDITION, .offset = offsetof(Condition, member)
#define OF_SOURCE(member) .name = #member, .holder = IN_SOURCE, .offset = offsetof(Source, member)
#define ANGLES(limit) .kind = &angles_kind, .lowest = -(limit), .highest = (limit)
#define SINCE_2 .since_format = 2
#define SINCE_3 .since_format = 3
#define WHOLE_NUMBER(low, high) .kind = &whole_number_kind, .lowest = (low), .highest = (high)
#define NUMBER(low, high) .kind = &number_kind, .lowest = (low), .highest = (high)
#define CHOICE(...) .kind = &choice_kind, .choices = ((const char *const[]){__VA_ARGS__, NULL})

const Key protocol_keys[] = {
    {"earshot", MEMBER(format), .kind = &format_kind, .lowest = 1, .highest = G_MAXINT,
     .usual = "3", .comment = "The version of this file's format."},

    {"design", BY_PHASE(methods), .kind = &methods_kind,
     .usual = "average, dnn17, dnn37, cnn-dnn, jsvr",
     .comment =
         "The HRTFs to compare: average, dnn17, dnn37, cnn-dnn, jsvr, svr, njsvr, spectral,\n"
         "fitted from each participant's answers, unfitted, or measured for their own SOFA file."},
    {"design", BY_PHASE(azimuths), ANGLES(360), .usual = "0, 45, 80, 135, 180, -135, -80, -45",
     .comment = "Target directions in degrees: 0 is ahead, and positive is to the right."},
    {"design", BY_PHASE(elevations), ANGLES(90), .usual = "0", SINCE_2,
     .comment = "Each is crossed with the azimuths. Positive is upward."},
    {"design", "directions", &directions_kind, IN_PHASE, .usual = "none", SINCE_2,
     .comment = "Targets such as '30/15, -135/60' in place of azimuths and elevations, or none.\n"
                "'random 40' draws 40 fresh ones for each repetition, within the next two ranges."},
    {"design", BY_PHASE(azimuth_range), .kind = &range_kind, .lowest = -360, .highest = 360,
     .usual = "-180, 180", SINCE_3,
     .comment = "From the first, turning to the right, to the second."},
    {"design", BY_PHASE(elevation_range), .kind = &range_kind, .lowest = -90, .highest = 90,
     .usual = "0, 0", SINCE_3, .comment = "The lowest and the highest."},
    {"design", "sources", &names_kind, IN_PHASE, offsetof(Phase, source_names), .usual = "none",
     SINCE_3,
     .comment =
         "Sounds to cross with methods and targets: noise, or the names of [source] sections.\n"
         "none plays the one under [stimulus]."},
    {"design", BY_PHASE(repetitions), WHOLE_NUMBER(1, 1000), .usual = "3",
     .comment = "How often each method is heard from each direction in one sitting."},
    {"design", MEMBER(sittings), WHOLE_NUMBER(1, MOST_SITTINGS), .usual = "1",
     .comment = "How often each participant takes the whole test."},
    {"design", BY_PHASE(order), CHOICE("interleaved", "blocks"), .usual = "interleaved",
     .comment = "interleaved mixes the methods. blocks gives one method at a time, in orders that\n"
                "are balanced across participants."},
    {"design", MEMBER(max_offset_deg), NUMBER(0, 45), .usual = "5",
     .comment =
         "A SOFA file's nearest direction is played within this. Beyond, it is interpolated."},
    {"design", MEMBER(distance_m), NUMBER(0, 100), .usual = "0",
     .comment = "The distance to take from a SOFA file that has several. 0 takes the farthest."},

    {"stimulus", OF_SOURCE(source), .kind = &source_kind, .usual = PINK_BURSTS,
     .comment = "pink-bursts, drawn afresh for each trial, or a sound file in the study's folder."},
    {"stimulus", OF_SOURCE(duration_s), NUMBER(0, 60), .usual = "0",
     .comment = "How much of a sound file is played, from its start. 0 plays all of it."},
    {"stimulus", OF_SOURCE(bursts), WHOLE_NUMBER(1, 20), .usual = "3",
     .comment = "The number of noise bursts in a trial."},
    {"stimulus", OF_SOURCE(burst_ms), NUMBER(5, 2000), .usual = "200",
     .comment = "The length of each burst."},
    {"stimulus", OF_SOURCE(gap_ms), NUMBER(0, 1000), .usual = "50",
     .comment = "The silence between bursts."},
    {"stimulus", OF_SOURCE(ramp_ms), NUMBER(0, 500), .usual = "10",
     .comment = "The fade in and out of each burst, or of a sound file; at most half its length."},
    {"stimulus", BY_PHASE(motion), .kind = &choice_kind, .choices = motion_names, .usual = "none",
     SINCE_3,
     .comment =
         "The sound's path from the target on: none, circle, or arch (ahead, overhead, behind)."},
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
    {"stimulus", MEMBER(diffuse_field), .kind = &diffuse_field_kind, .usual = "auto", SINCE_2,
     .comment =
         "on takes out each method's colouring that all directions share, so that timbre\n"
         "does not tell the methods apart. auto does so if fitted or unfitted is among others."},
    {"stimulus", MEMBER(equalisation), .kind = &optional_file_kind, .usual = "none",
     .comment = "A sound file with the impulse response of a headphone filter, or none. A name\n"
                "such as eq/{id}.wav gives each participant their own."},

    {"procedure", MEMBER(language), .kind = &language_kind, .usual = "en", SINCE_2,
     .comment = "What participants read: en, de, ko, or a .po file of your own."},
    {"procedure", MEMBER(checks), .kind = &switch_kind, .usual = "on",
     .comment = "The level check and the left/right check before the first trial: on or off."},
    {"procedure", MEMBER(rest_hours), NUMBER(0, 10000), .usual = "0", SINCE_3,
     .comment = "A sitting that comes sooner than this after the last needs your confirmation."},
    {"procedure", BY_PHASE(answer_with), CHOICE("keys", "head", "pointer"), .usual = "keys",
     SINCE_3,
     .comment = "keys or, with a tracker, head. pointer takes a second tracker, in the hand."},
    {"procedure", BY_PHASE(head), CHOICE("untracked", "still", "tracked"), .usual = "untracked",
     SINCE_3,
     .comment = "With a tracker, still repeats a trial in which the head moved, and tracked keeps\n"
                "the sound where it is in the room."},
    {"procedure", BY_PHASE(practice), WHOLE_NUMBER(0, 1000), .usual = "8",
     .comment = "Trials at the start of each sitting, or of each phase, that are never scored."},
    {"procedure", BY_PHASE(feedback), CHOICE("off", "practice", "on"), .usual = "off",
     .comment = "Show the target after an answer: off, practice or on. It teaches the targets."},
    {"procedure", BY_PHASE(feedback_ms), NUMBER(0, 10000), .usual = "1200",
     .comment = "How long feedback is shown."},
    {"procedure", BY_PHASE(replays), .kind = &replays_kind, .highest = 100, .usual = "2",
     .comment = "How often a trial's sound may be replayed: a number, or unlimited."},
    {"procedure", BY_PHASE(min_listening_ms), NUMBER(0, 60000), .usual = "500",
     .comment = "How much of the sound must be heard before an answer counts."},
    {"procedure", BY_PHASE(pause_ms), NUMBER(0, 10000), .usual = "400",
     .comment = "The silence between an answer and the next sound."},
    {"procedure", BY_PHASE(break_every), WHOLE_NUMBER(0, 10000), .usual = "60",
     .comment = "A break comes after this many trials. 0 gives none."},
    {"procedure", BY_PHASE(break_s), NUMBER(0, 3600), .usual = "0",
     .comment = "The least length of a break. The participant ends it."},
    {"procedure", BY_PHASE(rating), .kind = &switch_kind, .usual = "off",
     .comment = "Ask after each answer how far outside the head the sound was: on or off."},

    {"fit", "trials", .offset = offsetof(Protocol, fit_trials), WHOLE_NUMBER(0, 1000),
     .usual = "80", SINCE_2,
     .comment = "The answers of 'front' or 'back' from which fitted and choose_from are decided."},

    {"analysis", MEMBER(primary), .kind = &score_kind, .usual = "none",
     .comment = "The score that the study is about, such as front_back_pct, or none."},
    {"analysis", "pairs", &pairs_kind, .usual = "none",
     .comment = "The comparisons planned beforehand, such as 'dnn37 vs average, jsvr vs average',\n"
                "or none. A pair may also name phases, groups or sittings."},

    {HRTF_SECTION, OF_HRTF(file), .kind = &optional_file_kind, .usual = "none", SINCE_2},
    {HRTF_SECTION, OF_HRTF(choose_from), .kind = &optional_file_kind, .usual = "none", SINCE_2},
    {HRTF_SECTION, OF_HRTF(choose_by), .kind = &text_kind, .usual = "fit", SINCE_3},
    {HRTF_SECTION, OF_HRTF(choose), CHOICE("best", "worst"), .usual = "best", SINCE_3},
    {HRTF_SECTION, OF_HRTF(flip), .kind = &choice_kind, .choices = flip_names, .usual = "off",
     SINCE_2},
    {HRTF_SECTION, OF_HRTF(trust), .kind = &switch_kind, .usual = "off", SINCE_2},

    {PHASE_SECTION, BY_PHASE(in_sittings), .kind = &sittings_kind, .usual = "all", SINCE_2},
    {PHASE_SECTION, BY_PHASE(minutes), NUMBER(0, 240), .usual = "0", SINCE_3},
    {PHASE_SECTION, BY_PHASE(task), CHOICE("pointing", "rating"), .usual = "pointing", SINCE_3},
    {PHASE_SECTION, "scales", &names_kind, IN_PHASE, offsetof(Phase, scale_names), .usual = "none",
     SINCE_3},

    {SCALE_SECTION, "question", &text_kind, IN_SCALE, offsetof(RatingScale, question), .usual = "",
     SINCE_3},
    {SCALE_SECTION, "labels", &labels_kind, IN_SCALE, offsetof(RatingScale, labels), .usual = "",
     SINCE_3},

    {GROUP_SECTION, "phases", &names_kind, IN_GROUP, offsetof(StudyGroup, phase_names),
     .usual = "all", SINCE_3},
    {GROUP_SECTION, "methods", &methods_kind, IN_GROUP, offsetof(StudyGroup, methods), .usual = "",
     SINCE_3},
};

const size_t protocol_key_count = G_N_ELEMENTS(protocol_keys);
G_STATIC_ASSERT(G_N_ELEMENTS(protocol_keys) <= 64); // the bits of Phase.own_keys

const Key *key_find(const char *name) {
    for (size_t i = 0; i < protocol_key_count; i++)
        if (strcmp(protocol_keys[i].name, name) == 0)
            return &protocol_keys[i];
    return NULL;
}

bool key_is_under(const Key *key, const char *section) {
    return strcmp(key->section, section) == 0;
}

const Key *key_find_in(Holder holder, const char *name) {
    for (size_t i = 0; i < protocol_key_count; i++)
        if (protocol_keys[i].holder == holder && strcmp(protocol_keys[i].name, name) == 0)
            return &protocol_keys[i];
    return NULL;
}

// The table lists the general sections first, and ends them with [analysis].
bool key_is_general(const Key *key) {
    return key <= key_find("pairs");
}
