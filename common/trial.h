// The record of one presentation and its answer, wherever it came from.
#pragma once

#include "common/direction.h"

typedef enum {
    TRIAL_SCORED,
    TRIAL_PRACTICE,
    TRIAL_FIT,        // a sound from which HRTFs were fitted, answered with ahead or behind
    TRIAL_SUPERSEDED, // an answer that the participant then corrected
    TRIAL_MISSED,     // spoiled: the participant said "I missed it"
    TRIAL_UNDERRUN,   // spoiled: the sound had a gap
    TRIAL_MOVED,      // spoiled: a head that had to keep still moved
    TRIAL_SPOILED,    // spoiled in another way, such as by a lost device
    TRIAL_UNANSWERED, // a row of a trial file that has no response
} TrialStatus;
enum { TRIAL_STATUS_COUNT = TRIAL_UNANSWERED + 1 };

// As trial files spell them: "scored", "practice" and so on. Ended by NULL.
extern const char *const trial_status_names[TRIAL_STATUS_COUNT + 1];

// What trials can be told apart by. The levels of the first five are names.
typedef enum {
    BY_METHOD,
    BY_PARTICIPANT,
    BY_PHASE,
    BY_GROUP,
    BY_SOURCE,
    BY_SITTING,
    BY_AZIMUTH,
    BY_ELEVATION,
} Factor;
enum { NAMED_FACTOR_COUNT = BY_SOURCE + 1, FACTOR_COUNT = BY_ELEVATION + 1 };

enum { UNNUMBERED = -1 };

// A row with a scale is no localization, but one sound of a page of ratings. Its response is then
// its target.
typedef struct {
    union {
        struct {
            const char *method, *participant;
            const char *phase, *group, *source; // each is NULL where the test has none
        };
        const char *names[NAMED_FACTOR_COUNT]; // the same, by Factor
    };
    const char *scale; // or NULL
    Direction target;
    Direction response;     // its azimuth is NaN only if the trial is not scored
    double response_time_s; // from the sound's onset; NaN if unknown
    double rating;          // on the scale, or else of how far outside the head; or NaN
    double head_turn_deg;   // the farthest that it turned during the sound; NaN without a tracker
    int sitting;            // from 1
    int protocol_version;   // from 1
    int replays;
    int repetition; // of a rating, in its sitting; or UNNUMBERED
    TrialStatus status;
    bool simulated;
    bool unfinished;    // the participant has trials left to do
    bool excluded;      // the participant is left out of the analysis
    bool with_feedback; // the target was shown after the answer
    bool fit_failed;    // its HRTFs were to come from the participant's fit, which failed
} Trial;

// Whether the trial enters the scores.
static inline bool trial_counts(const Trial *trial) {
    return trial->status == TRIAL_SCORED && !trial->excluded && !trial->scale;
}

static inline bool trial_is_horizontal(const Trial *trial) {
    return trial->target.elevation_deg == 0 && trial->response.elevation_deg == 0;
}

// False if the target or the response is a pole.
static inline bool trial_has_azimuths(const Trial *trial) {
    return ABS(trial->target.elevation_deg) < 90 && ABS(trial->response.elevation_deg) < 90;
}

// Distinct names, in the order in which they first came.
typedef struct {
    GPtrArray *items;
    GHashTable *index;
    char **order; // as the user listed them, or NULL; freed with the set
} NameList;

typedef struct {
    Trial *items;
    size_t count, capacity;
    NameList levels[NAMED_FACTOR_COUNT], scales; // of all trials that were ever added
} TrialSet;

TrialSet *trial_set_new(void);
TrialSet *trial_set_copy(const TrialSet *set);
void trial_set_free(TrialSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialSet, trial_set_free)

bool trial_set_has_counting(const TrialSet *set);

// Makes room for this many trials at once, which is quicker than growing to it.
void trial_set_reserve(TrialSet *set, size_t count);

// Copies the trial and its names. Within a set, equal names of one kind are the same pointer.
void trial_set_add(TrialSet *set, const Trial *trial);
