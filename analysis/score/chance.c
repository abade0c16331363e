#include "analysis/score/chance.h"

#include "common/text.h"

enum { MOST_PHASES_TOLD = MOST_PHASES + 1 };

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
        [SCORE_FRONT_BACK] = angle_is_within(apart_deg, 30) ? 0 : 0.5,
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
    for (int score = 0; score <= SCORE_OFF_CONE; score++)
        expectation->sums[score] += trials * values[score];
    expectation->trials += trials;
    expectation->any_near_ears |= angle_is_within(apart_deg / 2, HEMIFIELD_MARGIN_DEG);
}

typedef struct {
    Direction target;
    size_t trials;
} TargetCount;

// Tests have few targets, so each is counted once for all the trials that find it in its slot.
static GArray *count_targets(const TrialSet *trials, const Grouping *grouping, const SliceKey *key,
                             Space *space) {
    enum { SLOTS = 4093 };
    GArray *counts = g_array_new(FALSE, TRUE, sizeof(TargetCount));
    g_array_set_size(counts, SLOTS);
    unsigned planes = SPACE_BOTH_PLANES;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        SliceKey own = key ? slice_key_of(trial, grouping) : (SliceKey){0};
        if (!trial_counts(trial) || (key && !slice_key_equal(&own, key)))
            continue;
        planes &= space_of_trial(trial);
        Direction target = trial->target;
        unsigned place =
            (unsigned)(int)(target.azimuth_deg * 1009 + target.elevation_deg * 365001) % SLOTS;
        TargetCount slot = g_array_index(counts, TargetCount, place);
        if (slot.trials > 0 && (slot.target.azimuth_deg != target.azimuth_deg ||
                                slot.target.elevation_deg != target.elevation_deg)) {
            g_array_append_val(counts, slot);
            slot.trials = 0;
        }
        g_array_index(counts, TargetCount, place) = (TargetCount){target, slot.trials + 1};
    }
    *space = space_settled(planes);
    return counts;
}

Chance chance_of(const TrialSet *trials, const Grouping *grouping, const SliceKey *key) {
    Chance chance;
    g_autoptr(GArray) counts = count_targets(trials, grouping, key, &chance.space);
    Expectation expectation = {0};
    for (size_t i = 0; i < counts->len; i++) {
        TargetCount count = g_array_index(counts, TargetCount, i);
        if (count.trials > 0)
            expect(&expectation, count.target, (double)count.trials, chance.space);
    }
    chance.any_near_ears = expectation.any_near_ears;
    for (int score = 0; score < SCORE_COUNT; score++) {
        double mean = score <= SCORE_OFF_CONE ? expectation.sums[score] / expectation.trials : NAN;
        ScoreKind kind = score_facts(score)->kind;
        chance.values[score] = kind == KIND_RATE  ? 100 * mean
                               : kind == KIND_RMS ? sqrt(mean)
                                                  : mean;
    }
    return chance;
}

#define GUESSER                                                                                    \
    "A listener who hears the side and guesses front or back has %.1f%% front/back confusions"

static char *describe_one(const Chance *chance, Score score) {
    double value = chance->values[score];
    if (score == SCORE_FRONT_BACK)
        return g_strdup_printf(GUESSER ".", value);
    return isnan(value) ? NULL
                        : g_strdup_printf("Chance is %.1f%s.", value,
                                          score_facts(score)->kind == KIND_RATE ? "%" : "°");
}

static char *describe_all(const Chance *chance) {
    static const char *const places[] = {[SPACE_HORIZONTAL] = "around the head",
                                         [SPACE_MEDIAN] = "around the median plane",
                                         [SPACE_SPHERE] = "over the sphere"};
    const double *values = chance->values;
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    GUESSER
                    " and 50%% hemifield reversals. Chance, for answers spread evenly %s: "
                    "%.1f%% within 15°, %.1f%% within 30°, 90° absolute error, %.1f° lateral error",
                    values[SCORE_FRONT_BACK], places[chance->space], values[SCORE_WITHIN_15],
                    values[SCORE_WITHIN_30], values[SCORE_LATERAL_ERROR]);
    if (chance->space != SPACE_HORIZONTAL)
        g_string_append_printf(
            text,
            "; 50%% quadrant errors, %.1f° local polar and %.1f° local lateral error; "
            "%.1f%% precise, %.1f%% mirrored, %.1f%% in cone and %.1f%% off cone",
            values[SCORE_POLAR_RMS], values[SCORE_LOCAL_LATERAL_RMS], values[SCORE_PRECISE],
            values[SCORE_MIRRORED], values[SCORE_IN_CONE], values[SCORE_OFF_CONE]);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

// Says each text once, after the names of the phases that share it, unless all do.
static void note_each_once(Table *table, const Results *results, const Slices *phases,
                           const GPtrArray *texts) {
    for (size_t i = 0; i < texts->len; i++) {
        g_autoptr(GPtrArray) names = texts_new();
        bool is_first = texts->pdata[i] != NULL;
        for (size_t k = 0; k < texts->len && is_first; k++) {
            if (g_strcmp0(texts->pdata[i], texts->pdata[k]) != 0)
                continue;
            is_first = k >= i;
            g_ptr_array_add(names, slice_title(phases, &phases->items[k].key, results));
        }
        g_autofree char *list = names->len < texts->len ? texts_join(names, ", ") : NULL;
        if (is_first)
            table_add_note(table, "%s%s%s", list ? list : "", list ? ": " : "",
                           (char *)texts->pdata[i]);
    }
}

static const Grouping by_phase = {{BY_PHASE}, 1};

// NULL if there are none, or too many to tell of.
static Slices *phases_of(const TrialSet *trials) {
    size_t count = trials->levels[BY_PHASE].items->len;
    return count > 0 && count <= MOST_PHASES_TOLD ? slices_outline(trials, by_phase, NULL, NULL)
                                                  : NULL;
}

void table_note_flat_phases(Table *table, const Results *results) {
    g_autoptr(Slices) phases = phases_of(results->trials);
    if (!phases)
        return;
    g_autoptr(GPtrArray) names = texts_new();
    for (size_t i = 0; i < phases->count; i++)
        if (!phases->items[i].has_elevation)
            g_ptr_array_add(names, slice_title(phases, &phases->items[i].key, results));
    g_autofree char *list = texts_join(names, ", ");
    if (list && names->len < phases->count)
        table_add_note(table,
                       "Nothing has an elevation in %s, so the polar and elevation errors there "
                       "are 0. They lower any figure that pools the phases.",
                       list);
}

void table_add_chance(Table *table, const Results *results, const Score *score) {
    const TrialSet *trials = results->trials;
    g_autoptr(Slices) phases = phases_of(trials);
    g_autoptr(GPtrArray) texts = texts_new();
    bool any_near_ears = false, is_flat = true;
    for (size_t i = 0; i < (phases ? phases->count : 1); i++) {
        Chance chance = chance_of(trials, &by_phase, phases ? &phases->items[i].key : NULL);
        g_ptr_array_add(texts, score ? describe_one(&chance, *score) : describe_all(&chance));
        any_near_ears |= chance.any_near_ears;
        is_flat &= chance.space == SPACE_HORIZONTAL;
    }
    if (phases)
        note_each_once(table, results, phases, texts);
    else if (texts->pdata[0])
        table_add_note(table, "%s", (char *)texts->pdata[0]);
    if (any_near_ears && !score)
        table_add_note(table,
                       "Near the ears%s a reversal is a small error (20° at ±80°), so it "
                       "counts as within 30°, not as a confusion. The hemifield rule leaves "
                       "out targets within 15° of %s.",
                       is_flat ? "" : " and overhead", is_flat ? "±90°" : "the frontal plane");
}
