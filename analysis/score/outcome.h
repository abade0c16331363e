// The scores: what each one makes of a trial, and of many.
#pragma once

#include "common/error.h"
#include "common/trial.h"

typedef enum {
    SCORE_WITHIN_15,
    SCORE_WITHIN_30,
    SCORE_FRONT_BACK,
    SCORE_HEMIFIELD,
    SCORE_FRONT_TO_BACK,
    SCORE_BACK_TO_FRONT,
    SCORE_ABS_ERROR,
    SCORE_LATERAL_ERROR,
    SCORE_LATERAL_RMS,
    SCORE_BIAS,
    SCORE_SPREAD,
    SCORE_RESPONSE_TIME,
    SCORE_RATING,
} Score;

// The first three are those of Lee & Kim's Table 5.
enum { MAIN_SCORE_COUNT = 3, SCORE_COUNT = SCORE_RATING + 1 };

typedef enum {
    KIND_RATE,    // a percentage of trials
    KIND_MEAN,    // the mean of a value of each trial
    KIND_DERIVED, // neither, so it has no interval
} ScoreKind;

typedef struct {
    const char *stem, *unit; // its column is named by these two: "within_15" "_pct"
    const char *name;
    ScoreKind kind;
    const char *label; // for an axis
    const char *meaning;
} ScoreFacts;

const ScoreFacts *score_facts(Score score);

// The scores' column names, ended by NULL.
const char *const *outcome_names(void);

// Takes a name with or without its unit.
bool score_find(const char *name, Score *score, GError **error);

// Running sums over trials. Start from {0}.
typedef struct {
    double sums[SCORE_COUNT];     // for a rate, the number of trials that meet its rule
    unsigned trials[SCORE_COUNT]; // that the score applies to
    double squares[SCORE_COUNT];
} Tally;

void tally_add_trial(Tally *tally, const Trial *trial);
void tally_merge(Tally *tally, const Tally *other);

static inline unsigned tally_trial_count(const Tally *tally) {
    return tally->trials[SCORE_WITHIN_15];
}

// In the score's unit. NaN if it applies to none of the trials.
double tally_value(const Tally *tally, Score score);

// Whether the hemifield rule applies to the target: it is over 15° from the line through the ears.
bool target_has_hemifield(double target_deg);
