#include "analysis/ratings/scales.h"

#include "analysis/names.h"

static bool rating_counts(const Trial *trial) {
    return trial->scale && trial->status == TRIAL_SCORED && !trial->excluded;
}

bool results_have_ratings(const Results *results) {
    const TrialSet *trials = results->trials;
    for (size_t i = 0; i < trials->count && trials->scales.items->len > 0; i++)
        if (rating_counts(&trials->items[i]))
            return true;
    return false;
}

// `scale` is NULL for all of them.
static TrialSet *trials_on(Pool *pool, const TrialSet *whole, const char *scale) {
    GArray *items = pool_array(pool, Trial);
    for (size_t i = 0; i < whole->count; i++) {
        Trial trial = whole->items[i];
        if (!trial.scale || (scale && !g_str_equal(trial.scale, scale)))
            continue;
        trial.scale = NULL;
        g_array_append_val(items, trial);
    }
    TrialSet *trials = pool_copy(pool, whole);
    trials->count = trials->capacity = items->len;
    trials->items = (Trial *)items->data;
    return trials;
}

static bool has_level(const TrialSet *trials, Factor factor, const char *name) {
    for (size_t i = 0; i < trials->count; i++)
        if (factor == BY_SITTING ? trials->items[i].sitting == g_ascii_strtoll(name, NULL, 10)
                                 : g_strcmp0(trials->items[i].names[factor], name) == 0)
            return true;
    return false;
}

// A primary score or scale narrows the plan to itself. Of the pairs, those that were rated count.
static void take_plan(const Results *whole, Results *part) {
    const TrialSet *trials = part->unpicked ? part->unpicked : part->trials;
    const GArray *pairs = whole->planned_pairs;
    bool is_primary = g_strcmp0(whole->primary_scale, part->scale) == 0;
    bool may_be_planned = is_primary || (!whole->primary_scale && !whole->primary_score);
    part->planned_pairs = pool_array(part->pool, LevelPair);
    for (size_t i = 0; i < pairs->len && may_be_planned; i++) {
        LevelPair pair = g_array_index(pairs, LevelPair, i);
        if (has_level(trials, pair.factor, pair.first) &&
            has_level(trials, pair.factor, pair.second))
            g_array_append_val(part->planned_pairs, pair);
    }
    bool is_planned = pairs->len > 0 ? part->planned_pairs->len > 0 : is_primary;
    part->primary_score = is_planned ? score_facts(SCORE_RATING)->name : NULL;
    part->primary_scale = NULL;
}

static Results *part_new(Pool *pool, const Results *whole, const char *scale) {
    Results *part = pool_copy(pool, whole);
    part->pool = pool;
    part->scale = scale ? scale : "rating";
    part->trials = trials_on(pool, whole->trials, scale);
    part->unpicked = whole->unpicked ? trials_on(pool, whole->unpicked, scale) : NULL;
    part->details = NULL;
    take_plan(whole, part);
    return part;
}

static int compare_scales(const void *a, const void *b) {
    return compare_names((*(Results *const *)a)->scale, (*(Results *const *)b)->scale);
}

Ratings *ratings_new(const Results *results, GError **error) {
    if (!results_have_ratings(results))
        return fail_null(error, "%s has no ratings from a phase with 'task = rating'",
                         results->name);
    Pool *pool = pool_new();
    Ratings *ratings = pool_alloc(pool, Ratings, 1);
    *ratings = (Ratings){pool, results, part_new(pool, results, NULL), .scales = pool_list(pool)};
    const GPtrArray *names = results->trials->scales.items;
    for (size_t i = 0; i < names->len; i++) {
        Results *part = part_new(pool, results, names->pdata[i]);
        ratings->planned_scales += results_have_plan(part);
        if (trial_set_has_counting(part->trials))
            g_ptr_array_add(ratings->scales, part);
    }
    g_ptr_array_sort(ratings->scales, compare_scales);
    return ratings;
}

void ratings_free(Ratings *ratings) {
    pool_free(ratings->pool);
}

Slices *rating_slices(const Results *scale, Grouping grouping) {
    Slices *slices = slices_new(scale->trials, grouping);
    for (Slice *slice = slices->items; slice < slices->items + slices->count; slice++) {
        slice->total = (Tally){0};
        for (size_t i = 0; i < slice->listener_count; i++) {
            Tally *tally = &slice->listeners[i]->tally;
            double mean = tally_value(tally, SCORE_RATING);
            tally->sums[SCORE_RATING] = mean;
            tally->squares[SCORE_RATING] = mean * mean;
            tally->trials[SCORE_RATING] = 1;
            tally_merge(&slice->total, tally);
        }
    }
    return slices;
}
