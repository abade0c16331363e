#include "analysis/compare/comparison.h"

#include "analysis/compare/plan.h"
#include "common/parallel.h"

// A comparison in the making. Its pairs are first listed, and then tested.
typedef struct {
    Comparison *comparison;
    const TrialSet *trials;
    Plan plan;
    bool is_planned;    // the plan applies
    TrialFilter filter; // whose context is this
    const Trial *ends[2];
} Listing;

// Listing

static bool is_named(const Plan *plan, const PairTest *test) {
    if (plan->results->planned_pairs->len == 0)
        return true;
    return test->is_of_changes == plan_is_of_changes(plan) &&
           plan_direction(plan, test->factor, &test->key, &test->versus) != 0 &&
           (!test->is_of_changes ||
            plan_direction(plan, test->changed, &test->key, &test->baseline) != 0);
}

// Picking a phase with feedback does not make its tests planned.
static bool is_taken(const Listing *listing, const SliceKey *key) {
    const Slices *slices = listing->comparison->slices;
    return plan_takes(slices->items[slices_find(slices, key)].listeners[0]->first, &listing->plan);
}

// The later level goes first, unless the plan names them the other way round.
static void list_pair(const Listing *listing, PairTest test) {
    if (plan_direction(&listing->plan, test.factor, &test.key, &test.versus) < 0) {
        SliceKey earlier = test.versus;
        test.versus = test.key;
        test.key = earlier;
        test.baseline = slice_key_with(test.baseline, test.factor, &earlier);
    }
    test.planned = listing->is_planned && listing->plan.has_score[test.score] &&
                   is_named(&listing->plan, &test) && is_taken(listing, &test.key) &&
                   is_taken(listing, test.is_of_changes ? &test.baseline : &test.versus);
    g_array_append_val(listing->comparison->pairs, test);
}

static bool check_pair_count(size_t pairs, const char *kind, GError **error) {
    return pairs <= MOST_COMPARED_PAIRS ||
           fail(error,
                "%zu pairs of %ss are too many to compare: the limit is %d. Pick some with "
                "--methods, --phases or --where, or change --by",
                pairs, kind, MOST_COMPARED_PAIRS);
}

static bool check_size(const Slices *slices, Factor factor, GError **error) {
    size_t pairs = 0;
    for (size_t start = 0, count; start < slices->count; start += count) {
        count = slices_count_levels(slices, start);
        pairs += count * (count - 1) / 2;
        if (count > MOST_COMPARED_LEVELS)
            return fail(error,
                        "%zu %ss are too many to compare: the limit is %d. Pick some with "
                        "--methods, --phases or --where, or change --by",
                        count, factor_name(factor), MOST_COMPARED_LEVELS);
    }
    for (size_t i = 0; i < slices->count; i++)
        if (slices->items[i].listener_count > MOST_COMPARED_LISTENERS)
            return fail(error, "%zu listeners are too many to compare: the limit is %d",
                        slices->items[i].listener_count, MOST_COMPARED_LISTENERS);
    return check_pair_count(pairs, factor_name(factor), error);
}

// A flat phase beside others has a perfect polar error, which is no finding.
static bool is_testable(const Listing *listing, const Slice *slice, Score score) {
    return slice->has_elevation || !score_needs_elevation(score) ||
           listing->comparison->slices->space == SPACE_HORIZONTAL;
}

static void list_levels(const Listing *listing, const Slice *all, size_t all_count, Factor factor,
                        Score score) {
    Slice levels[MOST_COMPARED_LEVELS];
    size_t count = 0;
    for (size_t i = 0; i < all_count; i++)
        if (is_testable(listing, &all[i], score))
            levels[count++] = all[i];
    if (factor != BY_GROUP && count > 1) {
        OverallTest overall = overall_test(levels, count, factor, score);
        g_array_append_val(listing->comparison->overall, overall);
    }
    bool is_time = factor == BY_PHASE || factor == BY_SITTING;
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            list_pair(listing, (PairTest){score, factor, levels[b].key, levels[a].key,
                                          .spans_course = is_time && b - a == count - 1});
}

// Two groups that have the same pair of levels are compared on their changes.
static bool list_changes(const Listing *listing, size_t first, GError **error) {
    const GArray *pairs = listing->comparison->pairs;
    for (size_t a = first, end = pairs->len; a < end; a++) {
        for (size_t b = a + 1; b < end; b++) {
            const PairTest *one = &g_array_index(pairs, PairTest, a),
                           *other = &g_array_index(pairs, PairTest, b);
            if (one->score != other->score)
                continue;
            SliceKey key = slice_key_with(one->key, BY_GROUP, &other->key);
            SliceKey baseline = slice_key_with(one->versus, BY_GROUP, &other->key);
            if (slice_key_equal(&key, &other->key) && slice_key_equal(&baseline, &other->versus))
                list_pair(listing,
                          (PairTest){one->score, BY_GROUP, key, one->key, true, one->factor,
                                     baseline,
                                     .spans_course = one->spans_course || other->spans_course});
        }
        if (!check_pair_count((pairs->len - end) / listing->comparison->score_count, "change",
                              error))
            return false;
    }
    return true;
}

static bool list_factor(const Listing *listing, Factor factor, GError **error) {
    const Comparison *comparison = listing->comparison;
    const Grouping *by = &comparison->slices->grouping;
    g_autoptr(Slices) turned =
        by->factors[by->count - 1] == factor
            ? NULL
            : slices_new_of(listing->trials, grouping_with(*by, factor), listing->filter, listing);
    const Slices *slices = turned ? turned : comparison->slices;
    if (!check_size(slices, factor, error))
        return false;
    size_t first = comparison->pairs->len;
    for (size_t start = 0, count; start < slices->count; start += count) {
        count = slices_count_levels(slices, start);
        for (size_t i = 0; i < comparison->score_count; i++)
            list_levels(listing, &slices->items[start], count, factor, comparison->scores[i]);
    }
    return factor == BY_GROUP || !grouping_has(by, BY_GROUP) || list_changes(listing, first, error);
}

static bool list_all(const Listing *listing, GError **error) {
    const Grouping *by = &listing->comparison->slices->grouping;
    for (size_t i = by->count; i-- > 0;)
        if (!list_factor(listing, by->factors[i], error))
            return false;
    return true;
}

static bool is_test(const Trial *trial, const void *listing) {
    return plan_takes(trial, &((const Listing *)listing)->plan);
}

static Comparison *comparison_start(Listing *listing, Grouping grouping) {
    Comparison *comparison = listing->comparison = g_new0(Comparison, 1);
    comparison->scale = listing->plan.results->scale;
    comparison->overall = g_array_new(FALSE, FALSE, sizeof(OverallTest));
    comparison->pairs = g_array_new(FALSE, FALSE, sizeof(PairTest));
    comparison->slices = slices_new_of(listing->trials, grouping, listing->filter, listing);
    return comparison;
}

// Testing

// Picking methods, phases, groups or scores afterwards must not ease the correction of what was
// planned, so the plan is counted on all trials.
static size_t planned_family_size(const Plan *plan, int version) {
    const Results *results = plan->results;
    Listing listing = {.trials = results->unpicked ? results->unpicked : results->trials,
                       .plan = *plan,
                       .is_planned = true,
                       .filter = is_test};
    g_autoptr(Comparison) whole = comparison_start(&listing, plan_grouping(plan, listing.trials));
    for (int score = 0; score < SCORE_COUNT; score++)
        if (plan->has_score[score])
            whole->scores[whole->score_count++] = score;
    // What is too large to list is corrected as if it just fitted.
    size_t count = list_all(&listing, NULL) ? 0 : MOST_COMPARED_PAIRS * plan->score_count;
    for (size_t i = 0; i < whole->pairs->len; i++) {
        const PairTest *test = &g_array_index(whole->pairs, PairTest, i);
        count += test->planned && test->key.protocol_version == version;
    }
    return MAX(count,
               plan_is_of_changes(plan) ? 0 : results->planned_pairs->len * plan->score_count);
}

static bool test_pair(size_t index, void *context, G_GNUC_UNUSED GError **error) {
    const Comparison *comparison = context;
    pair_test_make(&g_array_index(comparison->pairs, PairTest, index), comparison->slices);
    return true;
}

static void test_all(const Listing *listing) {
    GArray *pairs = listing->comparison->pairs;
    parallel_for(pairs->len, 0, test_pair, listing->comparison, NULL);
    g_autofree PairTest **tests = g_new(PairTest *, pairs->len);
    for (size_t i = 0; i < pairs->len; i++)
        tests[i] = &g_array_index(pairs, PairTest, i);
    for (size_t i = 0; i < pairs->len; i++) {
        int version = tests[i]->key.protocol_version;
        if (tests[i]->family_size == 0)
            pair_tests_correct(&tests[i], pairs->len - i,
                               tests[i]->planned ? planned_family_size(&listing->plan, version)
                                                 : 0);
    }
}

// The whole

static void add_score(Comparison *comparison, Score score) {
    for (size_t i = 0; i < comparison->score_count; i++)
        if (comparison->scores[i] == score)
            return;
    comparison->scores[comparison->score_count++] = score;
}

static bool choose_scores(Comparison *comparison, const Results *results, const Score *scores,
                          size_t count, GError **error) {
    for (size_t i = 0; i < count; i++)
        if (!slices_have(comparison->slices, scores[i]))
            return fail(error, "no trial of %s has a value for %s, so there is nothing to compare",
                        results->name, score_facts(scores[i])->name);
    if (count == 0 && results->primary_score) {
        if (!score_find(results->primary_score, &comparison->scores[0], error))
            return false;
        comparison->score_count = 1;
    }
    if (count == 0)
        count = usual_scores(comparison->slices->space, &scores);
    for (size_t i = 0; i < count; i++)
        add_score(comparison, scores[i]);
    return true;
}

static bool have_same_directions(const GArray *a, const GArray *b) {
    for (size_t i = 0; i < a->len; i++)
        if (direction_list_find(b, g_array_index(a, Direction, i)) < 0)
            return false;
    return a->len == b->len;
}

// Random targets are alike if their ranges are, so the corners of the range stand for them.
static void add_target(GArray *targets, const Results *results, const Trial *trial) {
    const Phase *phase =
        protocol_find_phase(results_protocol(results, trial->protocol_version), trial->phase);
    if (!phase || phase->random_targets == 0) {
        direction_list_add(targets, trial->target);
        return;
    }
    direction_list_add(targets,
                       (Direction){phase->azimuth_range.low_deg, phase->elevation_range.low_deg});
    direction_list_add(targets,
                       (Direction){phase->azimuth_range.high_deg, phase->elevation_range.high_deg});
}

// Phases may have targets of their own, and so may the methods that only some phases play.
static const PairTest *find_unlike_targets(const Listing *listing) {
    const Slices *slices = listing->comparison->slices;
    const GArray *pairs = listing->comparison->pairs;
    const TrialSet *trials = listing->trials;
    if (listing->plan.results->versions->len == 0 || trials->levels[BY_PHASE].items->len < 2 ||
        grouping_has(&slices->grouping, BY_AZIMUTH) ||
        grouping_has(&slices->grouping, BY_ELEVATION))
        return NULL;
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (targets->len < slices->count)
        g_ptr_array_add(targets, direction_list_new());
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial) || (listing->filter && !listing->filter(trial, listing)))
            continue;
        SliceKey key = slice_key_of(trial, &slices->grouping);
        add_target(targets->pdata[slices_find(slices, &key)], listing->plan.results, trial);
    }
    for (size_t i = 0; i < pairs->len; i++) {
        const PairTest *pair = &g_array_index(pairs, PairTest, i);
        if (!have_same_directions(targets->pdata[slices_find(slices, &pair->key)],
                                  targets->pdata[slices_find(slices, &pair->versus)]))
            return pair;
    }
    return NULL;
}

static size_t count_feedback_trials(const Listing *listing) {
    size_t count = 0;
    for (size_t i = 0; listing->filter && i < listing->trials->count; i++)
        count += trial_counts(&listing->trials->items[i]) &&
                 !is_test(&listing->trials->items[i], listing);
    return count;
}

static void *fail_for_no_pair(const Listing *listing, GError **error) {
    const Comparison *comparison = listing->comparison;
    const Slices *slices = comparison->slices;
    bool has_flat = false;
    for (size_t i = 0; i < slices->count; i++)
        has_flat |= !is_testable(listing, &slices->items[i], comparison->scores[0]);
    return fail_null(
        error, "%s has answers for only one %s%s%s, so there is nothing to compare%s",
        listing->plan.results->name,
        factor_name(slices->grouping.factors[has_flat ? slices->grouping.count - 1 : 0]),
        has_flat ? " with elevations" : "",
        slices->several_versions ? " in each protocol version" : "",
        comparison->feedback_trials > 0
            ? ". Phases with feedback are compared only if --phases names them"
            : "");
}

Comparison *comparison_new(const Results *results, const Grouping *grouping, const Score *scores,
                           size_t count, GError **error) {
    if (grouping && grouping_has(grouping, BY_PARTICIPANT))
        return fail_call_null(
            error, "each listener counts once in a test, so leave participant out of --by");
    // Whoever picks phases gets those, with feedback or without.
    Listing listing = {.trials = results->trials,
                       .plan = plan_of(results),
                       .filter = results->trials->levels[BY_PHASE].order ? NULL : is_test};
    Grouping by = grouping ? *grouping : plan_grouping(&listing.plan, results->trials);
    listing.is_planned = plan_applies(&listing.plan, &by);
    g_autoptr(Comparison) comparison = comparison_start(&listing, by);
    comparison->feedback_trials = count_feedback_trials(&listing);
    if (!choose_scores(comparison, results, scores, count, error) || !list_all(&listing, error))
        return NULL;
    if (comparison->pairs->len == 0)
        return fail_for_no_pair(&listing, error);
    comparison->unlike_targets = find_unlike_targets(&listing);
    test_all(&listing);
    return g_steal_pointer(&comparison);
}

static bool is_at_an_end(const Trial *trial, const void *context) {
    const Trial *const *ends = ((const Listing *)context)->ends;
    return (trial->sitting == ends[0]->sitting && trial->phase == ends[0]->phase) ||
           (trial->sitting == ends[1]->sitting && trial->phase == ends[1]->phase);
}

Comparison *comparison_of_ends(const Results *results, Score score) {
    Listing listing = {.trials = results->trials, .plan = plan_of(results), .filter = is_at_an_end};
    const Plan *plan = &listing.plan;
    g_autoptr(Slices) tests =
        slices_outline(results->trials, (Grouping){{BY_METHOD, BY_PHASE}, 2}, plan_takes, plan);
    Grouping by = plan_grouping(plan, results->trials);
    if (!tests->pools[BY_SITTING] ||
        (grouping_has(&by, BY_SITTING) && results->planned_pairs->len > 0))
        return NULL;
    plan_find_ends(plan, listing.ends);
    g_autoptr(Comparison) comparison =
        comparison_start(&listing, grouping_with(grouping_without(by, BY_PHASE), BY_SITTING));
    comparison->ends[0] = listing.ends[0];
    comparison->ends[1] = listing.ends[1];
    add_score(comparison, score);
    if (!list_factor(&listing, BY_SITTING, NULL) || comparison->pairs->len == 0)
        return NULL;
    test_all(&listing);
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison) {
    slices_free(comparison->slices);
    g_array_unref(comparison->overall);
    g_array_unref(comparison->pairs);
    g_free(comparison);
}
