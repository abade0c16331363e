#include "analysis/compare/plan.h"

#include "analysis/statistics/tests.h"

static size_t count_pairs(const Plan *plan, Factor factor) {
    const GArray *pairs = plan->results->planned_pairs;
    size_t count = 0;
    for (size_t i = 0; i < pairs->len; i++)
        count += g_array_index(pairs, LevelPair, i).factor == factor;
    return count;
}

static const TrialSet *all_trials(const Results *results) {
    return results->unpicked ? results->unpicked : results->trials;
}

Plan plan_of(const Results *results) {
    Plan plan = {.results = results};
    const TrialSet *trials = all_trials(results);
    for (size_t i = 0; i < trials->count && !plan.has_tests; i++)
        plan.has_tests = trial_counts(&trials->items[i]) && !trials->items[i].with_feedback;
    Score primary;
    if (results->primary_score && score_find(results->primary_score, &primary, NULL)) {
        plan.has_score[primary] = true;
        plan.score_count = 1;
    } else if (results_have_plan(results)) {
        while (plan.score_count < MAIN_SCORE_COUNT)
            plan.has_score[plan.score_count++] = true;
    }
    return plan;
}

bool plan_takes(const Trial *trial, const void *context) {
    const Plan *plan = context;
    if (!trial->with_feedback || !plan->has_tests)
        return true;
    const GArray *pairs = plan->results->planned_pairs;
    for (size_t i = 0; i < pairs->len; i++) {
        LevelPair pair = g_array_index(pairs, LevelPair, i);
        if (pair.factor == BY_PHASE &&
            (g_strcmp0(pair.first, trial->phase) == 0 || g_strcmp0(pair.second, trial->phase) == 0))
            return true;
    }
    return false;
}

// Whether each group heard one method, and not all the same.
static bool methods_follow_groups(const Slices *slices) {
    for (size_t i = 0; i < slices->count; i++)
        for (size_t k = 0; k < i; k++)
            if (slices->items[i].key.group == slices->items[k].key.group &&
                slices->items[i].key.method != slices->items[k].key.method)
                return false;
    return slices_vary_in(slices, BY_METHOD);
}

Grouping plan_grouping(const Plan *plan, const TrialSet *trials) {
    bool takes_all = trials->levels[BY_PHASE].order != NULL;
    g_autoptr(Slices) slices =
        slices_outline(trials, (Grouping){{BY_METHOD, BY_GROUP, BY_PHASE}, 3},
                       takes_all ? NULL : plan_takes, plan);
    Grouping grouping = by_method;
    if (slices_vary_in(slices, BY_GROUP))
        grouping =
            grouping_with(methods_follow_groups(slices) ? (Grouping){0} : grouping, BY_GROUP);
    if (slices_vary_in(slices, BY_PHASE))
        grouping = grouping_with(grouping, BY_PHASE);
    bool has_one_method = !grouping_has(&grouping, BY_METHOD) || !slices_vary_in(slices, BY_METHOD);
    if (count_pairs(plan, BY_SITTING) > 0 ||
        (slices->pools[BY_SITTING] && has_one_method && !grouping_has(&grouping, BY_PHASE) &&
         plan->results->planned_pairs->len == 0))
        grouping = grouping_with(grouping, BY_SITTING);
    // Where no phase comes again, sittings cannot be compared within a phase.
    if (count_pairs(plan, BY_SITTING) > 0 && count_pairs(plan, BY_PHASE) == 0 &&
        !slices->pools[BY_SITTING])
        grouping = grouping_without(grouping, BY_PHASE);
    return grouping;
}

// Enough are half of a group, or as many as a test needs.
static bool is_taken_by_enough(const Slice *step, const Slices *groups) {
    for (const Slice *group = groups->items; group < groups->items + groups->count; group++) {
        size_t count = 0;
        for (size_t i = 0; i < step->listener_count; i++)
            count += step->listeners[i]->first->group == group->key.group;
        if (group->key.protocol_version == step->key.protocol_version &&
            2 * count < group->listener_count && count < fewest_listeners(1, false))
            return false;
    }
    return true;
}

// Without `groups`, every step counts. False unless the ends are in different sittings.
static bool find_ends(const Slices *steps, const Slices *groups, const Trial *ends[2]) {
    ends[0] = ends[1] = NULL;
    for (const Slice *step = steps->items; step < steps->items + steps->count; step++) {
        if (groups && !is_taken_by_enough(step, groups))
            continue;
        if (!ends[0])
            ends[0] = step->listeners[0]->first;
        // Slices are sorted by version first, and the latest may not have come to its end.
        if (!ends[1] || step->key.sitting >= ends[1]->sitting)
            ends[1] = step->listeners[0]->first;
    }
    return ends[0] && ends[0]->sitting != ends[1]->sitting;
}

void plan_find_ends(const Plan *plan, const Trial *ends[2]) {
    const TrialSet *trials = plan->results->trials;
    g_autoptr(Slices) steps =
        slices_outline(trials, (Grouping){{BY_SITTING, BY_PHASE}, 2}, plan_takes, plan);
    g_autoptr(Slices) groups = slices_outline(trials, (Grouping){{BY_GROUP}, 1}, plan_takes, plan);
    if (!find_ends(steps, groups, ends))
        find_ends(steps, NULL, ends);
}

// A factor may be missing if only one of its levels was picked.
bool plan_applies(const Plan *plan, const Grouping *grouping) {
    const Results *results = plan->results;
    if (plan->score_count == 0 || results->is_subset)
        return false;
    Grouping planned = plan_grouping(plan, all_trials(results));
    g_autoptr(Slices) slices =
        slices_outline(results->trials, planned,
                       results->trials->levels[BY_PHASE].order ? NULL : plan_takes, plan);
    for (int factor = 0; factor < FACTOR_COUNT; factor++)
        if (grouping_has(grouping, factor) != grouping_has(&planned, factor) &&
            (grouping_has(grouping, factor) ? factor != BY_PHASE : slices_vary_in(slices, factor)))
            return false;
    return true;
}

static bool is_level(const char *name, Factor factor, const SliceKey *key) {
    return factor == BY_SITTING ? g_ascii_strtoll(name, NULL, 10) == key->sitting
                                : g_strcmp0(name, slice_key_name(key, factor)) == 0;
}

int plan_direction(const Plan *plan, Factor factor, const SliceKey *a, const SliceKey *b) {
    const GArray *pairs = plan->results->planned_pairs;
    for (size_t i = 0; i < pairs->len; i++) {
        LevelPair pair = g_array_index(pairs, LevelPair, i);
        if (pair.factor != factor)
            continue;
        if (is_level(pair.first, factor, a) && is_level(pair.second, factor, b))
            return 1;
        if (is_level(pair.first, factor, b) && is_level(pair.second, factor, a))
            return -1;
    }
    return 0;
}

bool plan_is_of_changes(const Plan *plan) {
    size_t of_groups = count_pairs(plan, BY_GROUP);
    return of_groups > 0 && of_groups < plan->results->planned_pairs->len;
}
