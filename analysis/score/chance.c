#include "analysis/score/chance.h"

// Sums over the trials of what each would score by chance: rates from 0 to 1, and squares for an
// RMS.
typedef struct {
    double sums[SCORE_COUNT], trials;
    bool any_near_ears;
} Expectation;

// The shares of all directions that lie within an angle of the target, and of those others that lie
// within it of the target's mirror image, which is `apart_deg` away.
typedef struct {
    double near, mirrored;
} Shares;

static Shares shares_of(double radius_deg, double apart_deg, Space space) {
    if (space != SPACE_SPHERE)
        return (Shares){radius_deg / 180, MIN(2 * radius_deg, apart_deg) / 360};
    double radius = to_radians(radius_deg), half = to_radians(apart_deg) / 2,
           cap = (1 - cos(radius)) / 2;
    if (half >= radius)
        return (Shares){cap, cap};
    // The lens in which two spherical caps overlap.
    double lens =
        (acos(sin(half) / sin(radius)) - cos(radius) * acos(tan(half) / tan(radius))) / G_PI;
    return (Shares){cap, cap - lens};
}

// The share of all directions whose lateral angle is below this.
static double lateral_share(double lateral_deg, Space space) {
    double angle_deg = CLAMP(lateral_deg, -90, 90);
    return space == SPACE_MEDIAN   ? angle_deg > 0
           : space == SPACE_SPHERE ? (1 + sin(to_radians(angle_deg))) / 2
                                   : (90 + angle_deg) / 180;
}

// The mean square of the lateral angles up to this, in square degrees.
static double lateral_mean_square(double limit_deg, Space space) {
    if (space != SPACE_SPHERE)
        return space == SPACE_MEDIAN ? 0 : limit_deg * limit_deg / 3;
    double limit = to_radians(limit_deg);
    return to_degrees(to_degrees(limit * limit + 2 * limit / tan(limit) - 2));
}

static void expect(Expectation *expectation, Direction target, double trials, Space space) {
    double lateral = direction_lateral_deg(target), apart_deg = 2 * fabs(angle_ahead_deg(target));
    Shares within_30 = shares_of(30, apart_deg, space), within_45 = shares_of(45, apart_deg, space);
    double cone = lateral_share(lateral + 45, space) - lateral_share(lateral - 45, space);
    const double values[SCORE_COUNT] = {
        [SCORE_WITHIN_15] = shares_of(15, 180, space).near,
        [SCORE_WITHIN_30] = within_30.near,
        [SCORE_FRONT_BACK] = within_30.mirrored,
        [SCORE_HEMIFIELD] = 0.5,
        [SCORE_FRONT_TO_BACK] = 0.5,
        [SCORE_BACK_TO_FRONT] = 0.5,
        [SCORE_ABS_ERROR] = 90,
        [SCORE_LATERAL_ERROR] = space == SPACE_SPHERE   ? 90 - to_degrees(cos(to_radians(lateral)))
                                : space == SPACE_MEDIAN ? 0
                                                        : 45 + lateral * lateral / 180,
        [SCORE_LATERAL_RMS] = lateral_mean_square(90, space) + lateral * lateral,
        [SCORE_BIAS] = NAN,
        [SCORE_SPREAD] = NAN,
        [SCORE_RESPONSE_TIME] = NAN,
        [SCORE_RATING] = NAN,
        [SCORE_QUADRANT] = 0.5,
        [SCORE_POLAR_RMS] = space == SPACE_HORIZONTAL ? 0 : 90 * 90 / 3,
        [SCORE_LOCAL_LATERAL_RMS] = lateral_mean_square(60, space) + lateral * lateral,
        [SCORE_PRECISE] = within_45.near,
        [SCORE_MIRRORED] = within_45.mirrored,
        [SCORE_IN_CONE] = cone - within_45.near - within_45.mirrored,
        [SCORE_OFF_CONE] = 1 - cone,
    };
    for (int score = 0; score < SCORE_COUNT; score++)
        expectation->sums[score] += trials * values[score];
    expectation->trials += trials;
    expectation->any_near_ears |= angle_is_within(apart_deg / 2, HEMIFIELD_MARGIN_DEG);
}

typedef struct {
    Direction target;
    size_t trials;
} TargetCount;

Chance chance_of(const TrialSet *trials, Space space) {
    // Tests have few targets, so each is worked out once for all the trials that found it in its
    // slot.
    enum { SLOTS = 4093 };
    g_autofree TargetCount *slots = g_new0(TargetCount, SLOTS);
    Expectation expectation = {0};
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial))
            continue;
        Direction target = trial->target;
        TargetCount *slot =
            &slots[(unsigned)(int)(target.azimuth_deg * 1009 + target.elevation_deg * 365001) %
                   SLOTS];
        if (slot->trials > 0 && (slot->target.azimuth_deg != target.azimuth_deg ||
                                 slot->target.elevation_deg != target.elevation_deg)) {
            expect(&expectation, slot->target, (double)slot->trials, space);
            slot->trials = 0;
        }
        *slot = (TargetCount){target, slot->trials + 1};
    }
    for (const TargetCount *slot = slots; slot < slots + SLOTS; slot++)
        if (slot->trials > 0)
            expect(&expectation, slot->target, (double)slot->trials, space);

    Chance chance = {.any_near_ears = expectation.any_near_ears};
    for (int score = 0; score < SCORE_COUNT; score++) {
        double mean = expectation.sums[score] / expectation.trials;
        ScoreKind kind = score_facts(score)->kind;
        chance.values[score] = kind == KIND_RATE  ? 100 * mean
                               : kind == KIND_RMS ? sqrt(mean)
                                                  : mean;
    }
    return chance;
}
