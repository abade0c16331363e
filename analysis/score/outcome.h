// The scores: what each one makes of a trial, and of many.
#pragma once

#include "common/error.h"
#include "common/trial.h"

#include <math.h>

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
    // Tables have the rest only for a test with elevation, or on request.
    SCORE_QUADRANT,
    SCORE_POLAR_RMS,
    SCORE_LOCAL_LATERAL_RMS,
    SCORE_PRECISE,
    SCORE_MIRRORED,
    SCORE_IN_CONE,
    SCORE_OFF_CONE,
    // These are over the local trials.
    SCORE_LOCAL_AZIMUTH_RMS,
    SCORE_LOCAL_AZIMUTH_BIAS,
    SCORE_LOCAL_ELEVATION_RMS,
    SCORE_LOCAL_ELEVATION_BIAS,
    SCORE_ELEVATION_GAIN,
    SCORE_HEAD_TURN,
} Score;

// The first three are those of Lee & Kim's Table 5.
enum { MAIN_SCORE_COUNT = 3, SCORE_COUNT = SCORE_HEAD_TURN + 1 };

// Where all of some targets and responses lie: a bit for each plane that holds them. Those straight
// ahead and behind are in both, which counts as horizontal.
typedef enum { SPACE_SPHERE, SPACE_HORIZONTAL, SPACE_MEDIAN, SPACE_BOTH_PLANES } Space;

Space space_of_trial(const Trial *trial);

static inline Space space_settled(unsigned planes) {
    return planes == SPACE_BOTH_PLANES ? SPACE_HORIZONTAL : (Space)planes;
}

// Whether it is 0 or has no value, whatever is answered, where nothing has an elevation.
static inline bool score_needs_elevation(Score score) {
    return score == SCORE_POLAR_RMS ||
           (score >= SCORE_LOCAL_ELEVATION_RMS && score <= SCORE_ELEVATION_GAIN);
}

// The scores that are compared and drawn unless others are asked for: with elevation those of
// Middlebrooks (1999), and then the main three. Gives their number.
size_t usual_scores(Space space, const Score **usual);

typedef enum {
    KIND_RATE,     // a percentage of trials
    KIND_MEAN,     // the mean of a value of each trial
    KIND_SIGNED,   // the same, of a value that can be negative
    KIND_SLOPE,    // of judged against target elevation
    KIND_RMS,      // the root of the mean of its square
    KIND_CIRCULAR, // of the errors in azimuth; it has no interval
} ScoreKind;

typedef struct {
    const char *stem, *unit; // its column is named by these two: "within_15" "_pct"
    const char *name;
    ScoreKind kind;
    const char *label; // for people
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
    double elevation_sum_deg; // of the local trials' targets
} Tally;

void tally_add_trial(Tally *tally, const Trial *trial);
void tally_merge(Tally *tally, const Tally *other);

static inline unsigned tally_trial_count(const Tally *tally) {
    return tally->trials[SCORE_WITHIN_15];
}

// In the score's unit. NaN if it applies to none of the trials.
double tally_value(const Tally *tally, Score score);

// The sums of squares and products of the local trials' elevations, around those of `centre`.
typedef struct {
    double targets, products, responses;
} Scatter;

Scatter tally_scatter(const Tally *tally, const Tally *centre);

// The least-squares line of judged elevation, at this target elevation.
double tally_judged_elevation_deg(const Tally *tally, double target_deg);

// Within 90° of its target, which is no pole, and not across the frontal plane from it.
bool trial_is_local(const Trial *trial);

// The angle from the frontal plane, which goes through both ears and the zenith: positive in front.
double angle_ahead_deg(Direction direction);

// The hemifield rule leaves out targets within this angle of that plane.
#define HEMIFIELD_MARGIN_DEG 15.0

// Polar errors count for responses within this angle of the median plane.
#define CENTRAL_DEG 30.0

// Limits are included, also where 45.1 - 30.1 comes out a hair over 15.
#define ROUNDING_DEG 1e-9

static inline bool angle_is_within(double angle_deg, double limit_deg) {
    return fabs(angle_deg) <= limit_deg + ROUNDING_DEG;
}
