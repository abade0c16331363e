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
    {NAMED("rating", ""), KIND_SIGNED, "Rating", "Mean rating of how far outside the head it was."},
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
    {NAMED("local_azimuth_rms", "_deg"), KIND_RMS, "Local RMS azimuth error (°)",
     "Root mean square in degrees of the errors in azimuth of the local trials. These have an "
     "error "
     "of at most 90°, no reversal across the frontal plane, and a target that is not a pole."},
    {NAMED("local_azimuth_bias", "_deg"), KIND_SIGNED, "Local azimuth bias (°)",
     "Mean error in azimuth of the local trials, in degrees, positive clockwise as seen from "
     "above."},
    {NAMED("local_elevation_rms", "_deg"), KIND_RMS, "Local RMS elevation error (°)",
     "Root mean square in degrees of the errors in elevation of the local trials."},
    {NAMED("local_elevation_bias", "_deg"), KIND_SIGNED, "Local elevation bias (°)",
     "Mean error in elevation of the local trials, in degrees, positive upward."},
    {NAMED("elevation_gain", ""), KIND_SLOPE, "Elevation gain",
     "Least-squares slope of judged against target elevation, over the local trials."},
    {NAMED("head_turn", "_deg"), KIND_MEAN, "Head turn (°)",
     "Mean of the farthest that the head turned while the sound played, in degrees."},
};

const ScoreFacts *score_facts(Score score) {
    return &scores[score];
}

size_t usual_scores(Space space, const Score **usual) {
    static const Score all[] = {SCORE_QUADRANT,  SCORE_POLAR_RMS, SCORE_LOCAL_LATERAL_RMS,
                                SCORE_WITHIN_15, SCORE_WITHIN_30, SCORE_FRONT_BACK};
    size_t count = space == SPACE_HORIZONTAL ? MAIN_SCORE_COUNT : G_N_ELEMENTS(all);
    *usual = all + G_N_ELEMENTS(all) - count;
    return count;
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
    g_autofree char *choices = text_choices(name, "scores", outcome_names());
    return fail_call(error, "there is no score '%s'.%s", name, choices);
}

static bool is_in_median_plane(Direction direction) {
    return direction.azimuth_deg == 0 || direction.azimuth_deg == 180 ||
           fabs(direction.elevation_deg) == 90;
}

Space space_of_trial(const Trial *trial) {
    bool is_median = is_in_median_plane(trial->target) && is_in_median_plane(trial->response);
    return (trial_is_horizontal(trial) ? SPACE_HORIZONTAL : 0) | (is_median ? SPACE_MEDIAN : 0);
}

double angle_ahead_deg(Direction direction) {
    if (direction.elevation_deg == 0)
        return 90 - fabs(azimuth_wrap(direction.azimuth_deg));
    return to_degrees(asin(direction_vector(direction).x));
}

// The code below seldom branches on a response. The processor cannot foresee one, and its wrong
// guesses would cost more than all the arithmetic.

typedef struct {
    double sine, cosine;
} Turn;

static inline Turn turn_of(double angle_deg) {
    double angle_rad = to_radians(fabs(angle_deg) < 180 ? angle_deg : azimuth_wrap(angle_deg));
    return (Turn){sin(angle_rad), cos(angle_rad)};
}

// All that the scores ask about a response and its target.
typedef struct {
    double error_deg, lateral_error_deg; // their sizes; the first along a great circle
    double polar_error_deg;              // needed only if central_30
    bool mirrored_30, mirrored_45;       // the response is this near the target's mirror image
    bool central_30, central_60;         // and this near the median plane
    bool target_ahead, target_behind;    // beyond the margin of the hemifield rule
    bool response_ahead, response_behind;
    bool reverses; // strictly across the frontal plane, with no margin
    bool has_turn; // false at a pole
    Turn turn;     // the error in azimuth
} Miss;

// The angle between two unit vectors. Unlike their scalar product, the chord keeps small ones
// exact.
static inline double angle_of_chord_deg(double x, double y, double z) {
    return to_degrees(2 * asin(MIN(sqrt(x * x + y * y + z * z) / 2, 1)));
}

static Miss miss_of(const Trial *trial) {
    const double margin = sin(to_radians(HEMIFIELD_MARGIN_DEG + ROUNDING_DEG)),
                 hair = to_radians(ROUNDING_DEG);
    Turn from = turn_of(trial->target.azimuth_deg), from_up = turn_of(trial->target.elevation_deg);
    Turn to = turn_of(trial->response.azimuth_deg), to_up = turn_of(trial->response.elevation_deg);
    Vector t = {from.cosine * from_up.cosine, from.sine * from_up.cosine, from_up.sine};
    Vector r = {to.cosine * to_up.cosine, to.sine * to_up.cosine, to_up.sine};
    double mirror_cosine = t.y * r.y + t.z * r.z - t.x * r.x;
    double cone_gap = sqrt(t.x * t.x + t.z * t.z) - sqrt(r.x * r.x + r.z * r.z);
    bool central_30 = fabs(r.y) <= sin(to_radians(CENTRAL_DEG + ROUNDING_DEG));
    return (Miss){
        .error_deg = angle_of_chord_deg(t.x - r.x, t.y - r.y, t.z - r.z),
        .lateral_error_deg = angle_of_chord_deg(cone_gap, t.y - r.y, 0),
        .polar_error_deg =
            central_30 ? to_degrees(atan2(t.x * r.z - t.z * r.x, t.x * r.x + t.z * r.z)) : 0,
        .mirrored_30 = mirror_cosine >= cos(to_radians(30 + ROUNDING_DEG)),
        .mirrored_45 = mirror_cosine >= cos(to_radians(45 + ROUNDING_DEG)),
        .central_30 = central_30,
        .central_60 = fabs(r.y) <= sin(to_radians(60 + ROUNDING_DEG)),
        .target_ahead = t.x > margin,
        .target_behind = -t.x > margin,
        .response_ahead = r.x > hair,
        .response_behind = -r.x > hair,
        .reverses = ((t.x > hair) & (-r.x > hair)) | ((-t.x > hair) & (r.x > hair)),
        .has_turn = trial_has_azimuths(trial),
        .turn = {to.sine * from.cosine - to.cosine * from.sine,
                 to.cosine * from.cosine + to.sine * from.sine},
    };
}

// A rate's interval needs no squares.
static inline void count(Tally *tally, Score score, bool applies, bool holds) {
    tally->sums[score] += applies & holds;
    tally->trials[score] += applies;
}

static inline void add(Tally *tally, Score score, bool applies, double value) {
    double share = applies * value;
    tally->sums[score] += share;
    tally->squares[score] += share * share;
    tally->trials[score] += applies;
}

static void add_front_and_back(Tally *tally, const Miss *miss) {
    bool to_back = miss->target_ahead & miss->response_behind,
         to_front = miss->target_behind & miss->response_ahead;
    count(tally, SCORE_FRONT_BACK, true, !angle_is_within(miss->error_deg, 30) & miss->mirrored_30);
    count(tally, SCORE_HEMIFIELD, miss->target_ahead | miss->target_behind, to_back | to_front);
    count(tally, SCORE_FRONT_TO_BACK, miss->target_ahead, to_back);
    count(tally, SCORE_BACK_TO_FRONT, miss->target_behind, to_front);
}

// Middlebrooks (1999) picks trials by their response, not by their target.
static void add_central_errors(Tally *tally, const Miss *miss) {
    bool is_near = angle_is_within(miss->polar_error_deg, 90);
    count(tally, SCORE_QUADRANT, miss->central_30, !is_near);
    add(tally, SCORE_POLAR_RMS, miss->central_30 & is_near,
        miss->polar_error_deg * miss->polar_error_deg);
    add(tally, SCORE_LOCAL_LATERAL_RMS, miss->central_60,
        miss->lateral_error_deg * miss->lateral_error_deg);
}

static inline bool is_local(const Trial *trial, const Miss *miss) {
    return angle_is_within(miss->error_deg, 90) && !miss->reverses &&
           fabs(trial->target.elevation_deg) < 90;
}

bool trial_is_local(const Trial *trial) {
    Miss miss = miss_of(trial);
    return is_local(trial, &miss);
}

// The gain's sums are of target times response, and of the target's square.
static void add_local_errors(Tally *tally, const Trial *trial, bool applies) {
    double target_deg = applies * trial->target.elevation_deg;
    double across_deg = trial->response.azimuth_deg - trial->target.azimuth_deg;
    double up_deg = trial->response.elevation_deg - target_deg;
    across_deg = fabs(across_deg) < 180 ? across_deg : azimuth_wrap(across_deg);
    add(tally, SCORE_LOCAL_AZIMUTH_RMS, applies, across_deg * across_deg);
    add(tally, SCORE_LOCAL_AZIMUTH_BIAS, applies, across_deg);
    add(tally, SCORE_LOCAL_ELEVATION_RMS, applies, up_deg * up_deg);
    add(tally, SCORE_LOCAL_ELEVATION_BIAS, applies, up_deg);
    tally->sums[SCORE_ELEVATION_GAIN] += target_deg * trial->response.elevation_deg;
    tally->squares[SCORE_ELEVATION_GAIN] += target_deg * target_deg;
    tally->trials[SCORE_ELEVATION_GAIN] += applies;
    tally->elevation_sum_deg += target_deg;
}

static void add_kind(Tally *tally, const Miss *miss) {
    bool is_precise = angle_is_within(miss->error_deg, 45),
         is_near_either = is_precise | miss->mirrored_45;
    bool is_in_cone = angle_is_within(miss->lateral_error_deg, 45);
    count(tally, SCORE_PRECISE, true, is_precise);
    count(tally, SCORE_MIRRORED, true, !is_precise & miss->mirrored_45);
    count(tally, SCORE_IN_CONE, true, !is_near_either & is_in_cone);
    count(tally, SCORE_OFF_CONE, true, !is_near_either & !is_in_cone);
}

void tally_add_trial(Tally *tally, const Trial *trial) {
    Miss miss = miss_of(trial);
    count(tally, SCORE_WITHIN_15, true, angle_is_within(miss.error_deg, 15));
    count(tally, SCORE_WITHIN_30, true, angle_is_within(miss.error_deg, 30));
    add_front_and_back(tally, &miss);
    add(tally, SCORE_ABS_ERROR, true, miss.error_deg);
    add(tally, SCORE_LATERAL_ERROR, true, miss.lateral_error_deg);
    add(tally, SCORE_LATERAL_RMS, true, miss.lateral_error_deg * miss.lateral_error_deg);
    // The two circular scores share the sum of the errors' unit vectors.
    add(tally, SCORE_BIAS, miss.has_turn, miss.turn.sine);
    add(tally, SCORE_SPREAD, miss.has_turn, miss.turn.cosine);
    if (!isnan(trial->response_time_s))
        add(tally, SCORE_RESPONSE_TIME, true, trial->response_time_s);
    if (!isnan(trial->rating))
        add(tally, SCORE_RATING, true, trial->rating);
    if (!isnan(trial->head_turn_deg))
        add(tally, SCORE_HEAD_TURN, true, trial->head_turn_deg);
    add_central_errors(tally, &miss);
    add_local_errors(tally, trial, is_local(trial, &miss));
    add_kind(tally, &miss);
}

void tally_merge(Tally *tally, const Tally *other) {
    for (int i = 0; i < SCORE_COUNT; i++) {
        tally->sums[i] += other->sums[i];
        tally->squares[i] += other->squares[i];
        tally->trials[i] += other->trials[i];
    }
    tally->elevation_sum_deg += other->elevation_sum_deg;
}

Scatter tally_scatter(const Tally *tally, const Tally *centre) {
    const Score gain = SCORE_ELEVATION_GAIN, bias = SCORE_LOCAL_ELEVATION_BIAS;
    double n = tally->trials[gain], x = tally->elevation_sum_deg, y = x + tally->sums[bias];
    double xx = tally->squares[gain], xy = tally->sums[gain],
           yy = tally->squares[bias] + 2 * xy - xx;
    double x0 = centre->elevation_sum_deg / centre->trials[gain];
    double y0 = x0 + centre->sums[bias] / centre->trials[gain];
    return (Scatter){xx - 2 * x0 * x + n * x0 * x0, xy - x0 * y - y0 * x + n * x0 * y0,
                     yy - 2 * y0 * y + n * y0 * y0};
}

// Targets at one elevation have no slope, though rounding may leave them a little spread.
static double slope_value(const Tally *tally) {
    Scatter scatter = tally_scatter(tally, tally);
    return scatter.targets > 1e-6 * tally->trials[SCORE_ELEVATION_GAIN]
               ? scatter.products / scatter.targets
               : NAN;
}

double tally_judged_elevation_deg(const Tally *tally, double target_deg) {
    double centre_deg = tally->elevation_sum_deg / tally->trials[SCORE_ELEVATION_GAIN];
    return centre_deg + tally_value(tally, SCORE_LOCAL_ELEVATION_BIAS) +
           slope_value(tally) * (target_deg - centre_deg);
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
    if (scores[score].kind == KIND_SLOPE)
        return slope_value(tally);
    double scale = scores[score].kind == KIND_RATE ? 100 : 1;
    double mean = scale * tally->sums[score] / tally->trials[score];
    return scores[score].kind == KIND_RMS ? sqrt(mean) : mean;
}
