#include "analysis/score/outcome.h"

#include "common/text.h"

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
     "Percentage of responses on the other side of the frontal plane, among targets more "
     "than 15° from that plane."},
    {NAMED("front_to_back", "_pct"), KIND_RATE, "Front heard as back (%)",
     "Percentage of hemifield reversals among targets in front."},
    {NAMED("back_to_front", "_pct"), KIND_RATE, "Back heard as front (%)",
     "Percentage of hemifield reversals among targets behind."},
    {NAMED("abs_error", "_deg"), KIND_MEAN, "Mean absolute error (°)",
     "Mean great-circle angle in degrees from target to response, confusions included."},
    {NAMED("lateral_error", "_deg"), KIND_MEAN, "Lateral error (°)",
     "Mean absolute error in degrees of the angle from the median plane, which ignores front and "
     "back."},
    {NAMED("lateral_rms", "_deg"), KIND_RMS, "RMS lateral error (°)",
     "Root mean square of the lateral error, in degrees."},
    {NAMED("bias", "_deg"), KIND_CIRCULAR, "Bias (°)",
     "Circular mean of the errors in azimuth, in degrees, positive clockwise as seen from above."},
    {NAMED("spread", "_deg"), KIND_CIRCULAR, "Spread (°)",
     "Circular standard deviation of the errors in azimuth, in degrees."},
    {NAMED("response_time", "_s"), KIND_MEAN, "Response time (s)",
     "Mean time in seconds from the sound's onset to the answer."},
    {NAMED("rating", ""), KIND_MEAN, "Rating", "Mean rating of how far outside the head it was."},
    {NAMED("quadrant", "_pct"), KIND_RATE, "Quadrant errors (%)",
     "Percentage of polar errors over 90°, among responses within 30° of the median plane."},
    {NAMED("polar_rms", "_deg"), KIND_RMS, "Local RMS polar error (°)",
     "Root mean square in degrees of the polar errors up to 90°, among responses within 30° of the "
     "median plane."},
    {NAMED("local_lateral_rms", "_deg"), KIND_RMS, "Local RMS lateral error (°)",
     "Root mean square in degrees of the lateral error, among responses within 60° of the median "
     "plane."},
    {NAMED("precise", "_pct"), KIND_RATE, "Precise (%)",
     "Percentage of responses within 45° of the target."},
    {NAMED("mirrored", "_pct"), KIND_RATE, "Mirrored (%)",
     "Percentage of responses that are not precise, but within 45° of the target's front/back "
     "mirror image."},
    {NAMED("in_cone", "_pct"), KIND_RATE, "In cone (%)",
     "Percentage of responses that are neither precise nor mirrored, with a lateral error of at "
     "most 45°."},
    {NAMED("off_cone", "_pct"), KIND_RATE, "Off cone (%)",
     "Percentage of responses with a lateral error over 45°."},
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

double angle_ahead_deg(Direction direction) {
    if (direction.elevation_deg == 0)
        return 90 - fabs(azimuth_wrap(direction.azimuth_deg));
    return to_degrees(asin(direction_vector(direction).x));
}

// All that the scores ask about a response and its target.
typedef struct {
    double error_deg, mirror_error_deg; // great-circle angles, to the target and its mirror image
    double response_lateral_deg, lateral_error_deg;
    double polar_error_deg;
    double target_ahead, response_ahead; // positive in front; 0 where the hemifield rule is blind
    double turn_sine, turn_cosine;       // of the error in azimuth; NaN at a pole
} Miss;

// Exact, and several times quicker than the same on the sphere.
static Miss miss_in_plane(Direction target, Direction response) {
    double turn_deg = azimuth_wrap(response.azimuth_deg - target.azimuth_deg);
    double target_ahead = angle_ahead_deg(target), response_ahead = angle_ahead_deg(response);
    double lateral_deg = azimuth_lateral(response.azimuth_deg);
    return (Miss){
        .error_deg = fabs(turn_deg),
        .mirror_error_deg = azimuth_wrap(response.azimuth_deg + target.azimuth_deg - 180),
        .response_lateral_deg = lateral_deg,
        .lateral_error_deg = lateral_deg - azimuth_lateral(target.azimuth_deg),
        .polar_error_deg = (target_ahead < 0) == (response_ahead < 0) ? 0 : 180,
        .target_ahead = angle_is_within(target_ahead, HEMIFIELD_MARGIN_DEG) ? 0 : target_ahead,
        .response_ahead = angle_is_within(response_ahead, 0) ? 0 : response_ahead,
        .turn_sine = sin(to_radians(turn_deg)),
        .turn_cosine = cos(to_radians(turn_deg)),
    };
}

// From the chord, which unlike the scalar product keeps small angles exact.
static double separation_deg(Vector a, Vector b) {
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    return to_degrees(2 * asin(MIN(sqrt(x * x + y * y + z * z) / 2, 1)));
}

static Miss miss_on_sphere(Direction target, Direction response) {
    const double rounding = 1e-11, margin = sin(to_radians(HEMIFIELD_MARGIN_DEG));
    Vector t = direction_vector(target), r = direction_vector(response);
    double lateral_deg = to_degrees(asin(r.y));
    double level = sqrt((t.x * t.x + t.y * t.y) * (r.x * r.x + r.y * r.y));
    if (level < rounding)
        level = NAN;
    return (Miss){
        .error_deg = separation_deg(t, r),
        .mirror_error_deg = separation_deg((Vector){-t.x, t.y, t.z}, r),
        .response_lateral_deg = lateral_deg,
        .lateral_error_deg = lateral_deg - to_degrees(asin(t.y)),
        .polar_error_deg = to_degrees(atan2(t.x * r.z - t.z * r.x, t.x * r.x + t.z * r.z)),
        .target_ahead = fabs(t.x) > margin + rounding ? t.x : 0,
        .response_ahead = fabs(r.x) > rounding ? r.x : 0,
        .turn_sine = (t.x * r.y - t.y * r.x) / level,
        .turn_cosine = (t.x * r.x + t.y * r.y) / level,
    };
}

static void add(Tally *tally, Score score, double value) {
    if (isnan(value))
        return;
    tally->sums[score] += value;
    tally->squares[score] += value * value;
    tally->trials[score]++;
}

static void add_reversal(Tally *tally, const Miss *miss) {
    if (miss->target_ahead == 0)
        return;
    bool reversed = miss->target_ahead * miss->response_ahead < 0;
    add(tally, SCORE_HEMIFIELD, reversed);
    add(tally, miss->target_ahead > 0 ? SCORE_FRONT_TO_BACK : SCORE_BACK_TO_FRONT, reversed);
}

// Middlebrooks (1999) picks trials by their response, not by their target.
static void add_local_errors(Tally *tally, const Miss *miss) {
    if (angle_is_within(miss->response_lateral_deg, 60))
        add(tally, SCORE_LOCAL_LATERAL_RMS, miss->lateral_error_deg * miss->lateral_error_deg);
    if (!angle_is_within(miss->response_lateral_deg, CENTRAL_DEG))
        return;
    bool is_local = angle_is_within(miss->polar_error_deg, 90);
    add(tally, SCORE_QUADRANT, !is_local);
    if (is_local)
        add(tally, SCORE_POLAR_RMS, miss->polar_error_deg * miss->polar_error_deg);
}

static void add_class(Tally *tally, const Miss *miss) {
    Score class = angle_is_within(miss->error_deg, 45)           ? SCORE_PRECISE
                  : angle_is_within(miss->mirror_error_deg, 45)  ? SCORE_MIRRORED
                  : angle_is_within(miss->lateral_error_deg, 45) ? SCORE_IN_CONE
                                                                 : SCORE_OFF_CONE;
    for (Score score = SCORE_PRECISE; score <= SCORE_OFF_CONE; score++)
        add(tally, score, score == class);
}

void tally_add_trial(Tally *tally, const Trial *trial) {
    Miss miss = trial_is_horizontal(trial) ? miss_in_plane(trial->target, trial->response)
                                           : miss_on_sphere(trial->target, trial->response);
    bool is_near = angle_is_within(miss.error_deg, 30);
    add(tally, SCORE_WITHIN_15, angle_is_within(miss.error_deg, 15));
    add(tally, SCORE_WITHIN_30, is_near);
    add(tally, SCORE_FRONT_BACK, !is_near && angle_is_within(miss.mirror_error_deg, 30));
    add_reversal(tally, &miss);
    add(tally, SCORE_ABS_ERROR, miss.error_deg);
    add(tally, SCORE_LATERAL_ERROR, fabs(miss.lateral_error_deg));
    add(tally, SCORE_LATERAL_RMS, miss.lateral_error_deg * miss.lateral_error_deg);
    // The two circular scores share the sum of the errors' unit vectors.
    add(tally, SCORE_BIAS, miss.turn_sine);
    add(tally, SCORE_SPREAD, miss.turn_cosine);
    add(tally, SCORE_RESPONSE_TIME, trial->response_time_s);
    add(tally, SCORE_RATING, trial->rating);
    add_local_errors(tally, &miss);
    add_class(tally, &miss);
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
    if (scores[score].kind == KIND_CIRCULAR)
        return circular_value(tally, score);
    double scale = scores[score].kind == KIND_RATE ? 100 : 1;
    double mean = scale * tally->sums[score] / tally->trials[score];
    return scores[score].kind == KIND_RMS ? sqrt(mean) : mean;
}
