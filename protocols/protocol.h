// The settings of a listening test, as read from protocol.ini.
#pragma once

#include "common/direction.h"
#include "common/error.h"
#include "common/motion.h"
#include "common/pool.h"
#include "common/rating_scale.h"
#include "common/trial.h"

#include <stdint.h>

#define PINK_BURSTS "pink-bursts"
#define NOISE_SOURCE "noise" // the bursts of [stimulus], unless it has a section
#define MEASURED_METHOD "measured"
#define FITTED_METHOD "fitted"
#define UNFITTED_METHOD "unfitted"

enum {
    PROTOCOL_FORMAT = 3,
    PROTOCOL_LIMIT_BYTES = 256 * 1024,
    MOST_CONDITIONS = 32,
    MOST_AZIMUTHS = 360,    // and elevations
    MOST_DIRECTIONS = 2000, // over all phases
    MOST_PHASES = 32,
    MOST_SOURCES = 32,
    MOST_GROUPS = 32,
    MOST_SITTINGS = 100,
    MOST_TRIALS = 100000, // of one participant
};

enum { REPLAYS_UNLIMITED = G_MAXINT };

typedef enum { ORDER_INTERLEAVED, ORDER_BLOCKS } MethodOrder;
typedef enum { ITD_NATIVE, ITD_COMMON } ItdChoice;
typedef enum { FEEDBACK_OFF, FEEDBACK_PRACTICE, FEEDBACK_ON } Feedback;
typedef enum { ANSWER_WITH_KEYS, ANSWER_WITH_HEAD, ANSWER_WITH_POINTER } AnswerWith;
typedef enum { HEAD_UNTRACKED, HEAD_STILL, HEAD_TRACKED } HeadUse;

typedef struct {
    double low_deg, high_deg; // azimuths run to the right from the first, and may pass 180
} AngleRange;

static inline double angle_range_span_deg(AngleRange range) {
    double span_deg = range.high_deg - range.low_deg;
    return span_deg == -360 ? 360 : span_deg + (span_deg < 0 ? 360 : 0);
}

typedef enum {
    CONDITION_ESTIMATED, // by a method's model
    CONDITION_MEASURED,  // the participant's own SOFA file
    CONDITION_FIXED,     // the SOFA file that [hrtf NAME] names
    CONDITION_FITTED,    // from the answers of the fit
    CONDITION_CHOSEN, // among the SOFA files of a folder, by the answers of the fit or by ratings
    CONDITION_CANDIDATE, // one of those files, in the phase that rates them
} ConditionKind;

typedef enum { CHOOSE_BEST, CHOOSE_WORST } ChooseEnd;

// One of the HRTF sets that the test compares. Users call these methods.
typedef struct {
    char *name;
    char *label; // from [labels], or NULL
    ConditionKind kind;
    char *file;        // a SOFA file, or a model from [models]; NULL for the shipped model
    char *choose_from; // the folder of CONDITION_CHOSEN, else NULL
    char *choose_by;   // a phase's name
    ChooseEnd choose;
    Flip flip;
    bool trust; // its cues were altered on purpose

    GArray *targets; // of Direction: those of the protocol at which any phase plays it, in order
    size_t folder_of, file_index;   // of a candidate: the first condition that is chosen from its
                                    // folder, and its place there
    const struct Phase *decided_by; // whose answers its HRTFs await; or NULL
    bool needs_fit_model;           // to make its HRTFs, or to judge its files
    bool has_random_targets;
    bool moves;       // a phase moves it, or lets it follow the head
    bool needs_field; // a phase plays it from directions that are not known beforehand
} Condition;

// A sound before any HRTF. Members bear the names of their keys.
typedef struct {
    char *name;        // NULL for that of [stimulus]
    char *source;      // PINK_BURSTS or a sound file
    double duration_s; // taken from the start of a sound file; 0 for all of it
    int bursts;
    double burst_ms, gap_ms, ramp_ms;
    size_t index; // among the protocol's sources
} Source;

// The rows of the table in harness/tasks/task.c.
typedef enum { TASK_POINTING, TASK_RATING, TASK_FIT } TaskKind;
extern const char *const task_names[]; // ended by NULL

// A stretch of a sitting with one design and procedure. Members bear the names of their keys.
typedef struct Phase {
    char *name;  // NULL for the test of a file that has no [phase]
    char *label; // from [labels], or NULL
    TaskKind task;
    bool is_implied;    // a condition needs it, and the file has no section for it
    char *instructions; // shown when the phase begins, from [instructions NAME]; or NULL

    // Of size_t: indices into the protocol's lists. With random targets, the directions are an even
    // grid over their range, on which loudness is matched.
    GArray *conditions, *directions;
    GPtrArray *sources; // of Source, which the phase does not own
    size_t
        trial_count; // in each sitting, after the practice; if timed, more than anyone can answer
    const struct Phase *original; // in the protocol's list: itself, unless this is a group's copy

    GPtrArray *scales;  // of RatingScale, on which it asks for ratings; likewise
    GArray *candidates; // those of its conditions that stand for a folder's files
    GArray *matched_on; // its directions, and any more at which its conditions' loudness is matched

    int random_targets; // drawn afresh for each repetition; 0 for fixed ones
    AngleRange azimuth_range, elevation_range;
    double minutes; // in place of repetitions; 0 if it is not timed
    AnswerWith answer_with;
    HeadUse head;
    Motion motion;
    int repetitions; // in each sitting
    MethodOrder order;
    int practice; // trials at its start, in each sitting
    Feedback feedback;
    double feedback_ms;      // for which the target is shown
    int replays;             // allowed in a trial, or REPLAYS_UNLIMITED
    double min_listening_ms; // from the onset until an answer counts; at most the whole sound
    double pause_ms;         // from an answer to the next sound
    int break_every;         // scored trials of the phase; 0 for no breaks
    double break_s;          // the least length of a break
    bool rating;             // ask how far outside the head each sound was

    // The lists as the file gives them, to write them back.
    GPtrArray *methods, *source_names, *scale_names; // of names
    GArray *azimuths, *elevations;                   // of double
    GArray *listed_directions; // of Direction; unless empty, in place of those two
    GArray *in_sittings;       // of int, rising; empty for every sitting
    uint64_t own_keys;         // a bit for each of protocol_keys that its section sets
} Phase;

// The people who take the same phases with the same methods.
typedef struct {
    char *name;        // NULL where the protocol has no groups
    char *label;       // from [labels], or NULL
    GPtrArray *phases; // of Phase, in running order: copies, with the group's conditions
    bool hears[MOST_CONDITIONS];

    GPtrArray *phase_names, *methods; // as the file gives them; empty for all, and for the phase's
} StudyGroup;

// Two methods, phases or groups by their names, or two sittings by their numbers. The texts are
// never freed.
typedef struct {
    const char *first, *second;
    Factor factor;
} LevelPair;

// Members bear the names of their keys. Files are named relative to the study's folder.
typedef struct {
    Pool *pool; // owns the protocol and all its parts
    int format;

    GPtrArray *phases;  // of Phase, in running order; at least one is not implied
    Phase *inherited;   // what [design] and [procedure] give to the phases; never run itself
    GArray *conditions; // of Condition: those of all phases, in order of first mention
    GArray *directions; // of Direction: likewise
    GPtrArray *sources; // of Source: likewise
    GPtrArray *scales;  // of RatingScale: likewise
    GPtrArray *groups;  // of StudyGroup: at least one

    // [design]
    int sittings;
    double max_offset_deg; // from a target to the nearest direction of a SOFA file
    double distance_m;     // wanted from a SOFA file that has several; 0 for the farthest

    // [stimulus]
    Source stimulus;
    double level_lufs;   // of every method, in the mean over the directions
    double level_db_spl; // takes the place of level_lufs on a calibrated device
    double roving_db;    // each trial's level is drawn from within plus and minus this
    ItdChoice itd;
    bool diffuse_field, diffuse_field_is_auto; // the first is what `auto` comes to
    char *equalisation;                        // an impulse-response file, or NULL

    // [procedure]
    bool checks;
    double rest_hours; // the least time between sittings
    char *language;    // as typed: a code such as "en", or a file that ends in .po

    // [fit]
    int fit_trials;

    // [instructions]
    char *instructions; // UTF-8 with line feeds, or NULL for the built-in ones

    // [analysis]
    char *primary; // a score's column name, a scale's name, or NULL
    GArray *pairs; // of LevelPair
} Protocol;

// The names that other layers define, each list ended by NULL.
typedef struct {
    const char *const *methods; // MEASURED_METHOD and FITTED_METHOD are known without being listed
    const char *const *scores;

    // How many SOFA files the condition's folder has. NULL finds none.
    size_t (*count_candidates)(const Condition *chosen, const void *context);
    const void *context;
} Vocabulary;

// The text of a protocol file. Fails unless it is UTF-8.
char *protocol_read_text(const char *path, GError **error);

// `name` stands for the text in messages. The error lists every faulty line.
Protocol *protocol_parse(const char *text, const char *name, const Vocabulary *vocabulary,
                         GError **error);
void protocol_free(Protocol *protocol);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Protocol, protocol_free)

// ---- Conditions and directions

static inline Condition *protocol_condition(const Protocol *protocol, size_t index) {
    return &g_array_index(protocol->conditions, Condition, index);
}

static inline const Direction *protocol_directions(const Protocol *protocol) {
    return &g_array_index(protocol->directions, Direction, 0);
}

static inline Direction protocol_direction(const Protocol *protocol, size_t index) {
    return protocol_directions(protocol)[index];
}

// The index of the condition with this name in any letter case, or -1.
gssize protocol_find_condition(const Protocol *protocol, const char *name);

// The condition itself, or NULL.
Condition *condition_named(const Protocol *protocol, const char *name);

// True if it has the fit's HRTFs, which are always equalised for the diffuse field, and others.
bool protocol_mixes_timbres(const Protocol *protocol);

// True if any target of any phase lies off the horizontal plane.
bool protocol_has_elevations(const Protocol *protocol);

// ---- Phases

static inline const Phase *protocol_phase(const Protocol *protocol, size_t index) {
    return protocol->phases->pdata[index];
}

// The phase with this name in any letter case, or NULL. The name NULL finds the nameless test.
const Phase *protocol_find_phase(const Protocol *protocol, const char *name);

// These give an index into the protocol's list.
static inline size_t phase_condition(const Phase *phase, size_t index) {
    return g_array_index(phase->conditions, size_t, index);
}

static inline size_t phase_direction(const Phase *phase, size_t index) {
    return g_array_index(phase->directions, size_t, index);
}

// And this the direction that stands there.

static inline Direction phase_target(const Protocol *protocol, const Phase *phase, size_t index) {
    return protocol_direction(protocol, phase_direction(phase, index));
}

// `condition` is an index into the protocol's list.
bool phase_plays(const Phase *phase, size_t condition);

bool phase_has_elevations(const Protocol *protocol, const Phase *phase);

// Sittings count from 1.
bool phase_runs_in(const Phase *phase, int sitting);

static inline bool phase_uses_tracker(const Phase *phase) {
    return phase->answer_with != ANSWER_WITH_KEYS || phase->head != HEAD_UNTRACKED;
}

// Whether a sound stays in the room as the head turns, if only in the feedback, which is by ear
// unless answers are given with keys.
static inline bool phase_follows_head(const Phase *phase) {
    return phase->head == HEAD_TRACKED ||
           (phase->answer_with != ANSWER_WITH_KEYS && phase->feedback != FEEDBACK_OFF);
}

static inline bool phase_gives_feedback(const Phase *phase, bool in_practice) {
    return phase->feedback == FEEDBACK_ON || (phase->feedback == FEEDBACK_PRACTICE && in_practice);
}

// The targets of one repetition.
static inline size_t phase_target_count(const Phase *phase) {
    return phase->random_targets > 0 ? (size_t)phase->random_targets : phase->directions->len;
}

// The pages that it takes to rate all of the phase's conditions once.
size_t rating_phase_pages(const Phase *phase);

// ---- Groups

static inline const StudyGroup *protocol_group(const Protocol *protocol, size_t index) {
    return protocol->groups->pdata[index];
}

static inline bool protocol_has_groups(const Protocol *protocol) {
    return protocol_group(protocol, 0)->name;
}

// The group with this name in any letter case, or NULL. Without groups, any name finds everyone.
const StudyGroup *protocol_find_group(const Protocol *protocol, const char *name);

// One member's trials in all sittings, without practice and implied or timed phases.
size_t study_group_trial_count(const Protocol *protocol, const StudyGroup *group);

// ---- Files

static inline const Source *protocol_source(const Protocol *protocol, size_t index) {
    return protocol->sources->pdata[index];
}

bool source_is_file(const Source *source);

// True if `language` names a translation file.
bool protocol_has_language_file(const Protocol *protocol);

// The addresses (char **) of all members that name a file, a file with {id} or a folder.
GPtrArray *protocol_files(Protocol *protocol);

// True if the name has {id}, and so stands for one file of each participant. NULL has none.
bool file_name_has_id(const char *name);

// The name with `id` in the place of each {id}. Fails for an ID that would lead to another folder.
char *file_name_for_id(const char *name, const char *id, GError **error);
