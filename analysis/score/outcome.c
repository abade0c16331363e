#include "analysis/score/outcome.h"

#include "common/text.h"

#include <math.h>

// Limits are included, also where 45.1 - 30.1 comes out a hair over 15.
static const double rounding_deg = 1e-9;

#define NAMED(stem, unit) stem, unit, stem unit

static const ScoreFacts scores[SCORE_COUNT] = {
    {NAMED("within_15", "_pct"), KIND_RATE, "Within ±15° (%)",
     "Percentage of trials with an error of at most 15°."},
    {NAMED("within_30", "_pct"), KIND_RATE, "Within ±30° (%)",
     "Percentage of trials with an error of at most 30°."},
    {NAMED("front_back", "_pct"), KIND_RATE, "Front/back confusions (%)",
     "Percentage of all trials with an error over 30° and a response within 30° of the target's "
     "front/back mirror image."},
    {NAMED("hemifield", "_pct"), KIND_RATE, "Hemifield reversals (%)",
     "Percentage of responses on the other side of the line through the ears, among targets more "
     "than 15° from that line."},
    {NAMED("front_to_back", "_pct"), KIND_RATE, "Front heard as back (%)",
     "Percentage of hemifield reversals among targets in front."},
    {NAMED("back_to_front", "_pct"), KIND_RATE, "Back heard as front (%)",
     "Percentage of hemifield reversals among targets behind."},
    {NAMED("abs_error", "_deg"), KIND_MEAN, "Mean absolute error (°)",
     "Mean absolute error in degrees, confusions included."},
    {NAMED("lateral_error", "_deg"), KIND_MEAN, "Lateral error (°)",
     "Mean absolute error in degrees of the angle from the median plane, which ignores front and "
     "back."},
    {NAMED("lateral_rms", "_deg"), KIND_DERIVED, "RMS lateral error (°)",
     "Root mean square of the lateral error, in degrees."},
    {NAMED("bias", "_deg"), KIND_DERIVED, "Bias (°)",
     "Circular mean of the errors in degrees, positive clockwise as seen from above."},
    {NAMED("spread", "_deg"), KIND_DERIVED, "Spread (°)",
     "Circular standard deviation of the errors, in degrees."},
    {NAMED("response_time", "_s"), KIND_MEAN, "Response time (s)",
     "Mean time in seconds from the sound's onset to the answer."},
    {NAMED("rating", ""), KIND_MEAN, "Rating", "Mean rating of how far outside the head it was."},
};

const ScoreFacts *score_facts(Score score) {
    return &scores[score];
}

const char *const *outcome_names(void) {
    static const char *names[SCORE_COUNT + 1];
    static gsize filled;
    if (g_once_init_enter(&filled)) {
        for (int i = 0; i < SCORE_COUNT; i++)
            names[i] = scores[i].name;
        g_once_init_leave(&filled, 1);
    }
    return names;
}

bool score_find(const char *name, Score *score, GError **error) {
    for (int i = 0; i < SCORE_COUNT; i++) {
        if (g_ascii_strcasecmp(name, scores[i].name) == 0 ||
            g_ascii_strcasecmp(name, scores[i].stem) == 0) {
            *score = (Score)i;
            return true;
        }
    }
    g_autofree char *suggestion = text_suggestion(name, outcome_names());
    g_autofree char *all = g_strjoinv(", ", (char **)outcome_names());
    return fail_call(error, "there is no score '%s'.%s The scores are %s", name, suggestion, all);
}

static bool is_within(double angle_deg, double limit_deg) {
    return fabs(azimuth_wrap(angle_deg)) <= limit_deg + rounding_deg;
}

// Positive in front.
static double ahead_of_ears_deg(double azimuth_deg) {
    return 90 - fabs(azimuth_wrap(azimuth_deg));
}

bool target_has_hemifield(double target_deg) {
    return !is_within(ahead_of_ears_deg(target_deg), 15);
}

static void add(Tally *tally, Score score, double value) {
    if (isnan(value))
        return;
    tally->sums[score] += value;
    tally->squares[score] += value * value;
    tally->trials[score]++;
}

static void add_reversal(Tally *tally, double target_deg, double response_deg) {
    bool in_front = ahead_of_ears_deg(target_deg) > 0;
    bool reversed = ahead_of_ears_deg(response_deg) * (in_front ? -1 : 1) > rounding_deg;
    add(tally, SCORE_HEMIFIELD, reversed);
    add(tally, in_front ? SCORE_FRONT_TO_BACK : SCORE_BACK_TO_FRONT, reversed);
}

void tally_add_trial(Tally *tally, const Trial *trial) {
    double target = trial->target.azimuth_deg, response = trial->response.azimuth_deg;
    double error = azimuth_wrap(response - target);
    double lateral_error = azimuth_lateral(response) - azimuth_lateral(target);
    bool near_mirror = is_within(response - azimuth_front_back_mirror(target), 30);
    add(tally, SCORE_WITHIN_15, is_within(error, 15));
    add(tally, SCORE_WITHIN_30, is_within(error, 30));
    add(tally, SCORE_FRONT_BACK, !is_within(error, 30) && near_mirror);
    if (target_has_hemifield(target))
        add_reversal(tally, target, response);
    add(tally, SCORE_ABS_ERROR, fabs(error));
    add(tally, SCORE_LATERAL_ERROR, fabs(lateral_error));
    add(tally, SCORE_LATERAL_RMS, lateral_error * lateral_error);
    // The two circular scores share the sum of the errors' unit vectors.
    add(tally, SCORE_BIAS, sin(to_radians(error)));
    add(tally, SCORE_SPREAD, cos(to_radians(error)));
    add(tally, SCORE_RESPONSE_TIME, trial->response_time_s);
    add(tally, SCORE_RATING, trial->rating);
}

void tally_merge(Tally *tally, const Tally *other) {
    for (int i = 0; i < SCORE_COUNT; i++) {
        tally->sums[i] += other->sums[i];
        tally->squares[i] += other->squares[i];
        tally->trials[i] += other->trials[i];
    }
}

static double circular_value(const Tally *tally, Score score) {
    double sine = tally->sums[SCORE_BIAS], cosine = tally->sums[SCORE_SPREAD];
    double length = fmin(hypot(sine, cosine) / tally->trials[score], 1);
    // Errors that cancel, such as 0° and 180°, have no mean direction.
    if (length < 1e-9)
        return NAN;
    return score == SCORE_BIAS ? azimuth_wrap(to_degrees(atan2(sine, cosine)))
                               : to_degrees(sqrt(2 * log(1 / length)));
}

double tally_value(const Tally *tally, Score score) {
    if (tally->trials[score] == 0)
        return NAN;
    if (score == SCORE_BIAS || score == SCORE_SPREAD)
        return circular_value(tally, score);
    double scale = scores[score].kind == KIND_RATE ? 100 : 1;
    double mean = scale * tally->sums[score] / tally->trials[score];
    return score == SCORE_LATERAL_RMS ? sqrt(mean) : mean;
}
