#include "analysis/compare/level_tests.h"

#include "analysis/names.h"

#include <gsl/gsl_statistics_double.h>

// The listener's score in the slice, or NaN. Listeners must be asked for in the order of their
// names, with `next` starting at 0.
static double value_in(const Slice *slice, size_t *next, const char *participant, Score score) {
    while (*next < slice->listener_count &&
           compare_names(slice->listeners[*next]->participant, participant) < 0)
        ++*next;
    return *next < slice->listener_count && slice->listeners[*next]->participant == participant
               ? tally_value(&slice->listeners[*next]->tally, score)
               : NAN;
}

// Of the listeners who have one: their score at `key`, less that at `baseline` unless it is NULL.
static GArray *values_of(const Slices *slices, Score score, const SliceKey *key,
                         const SliceKey *baseline) {
    const Slice *slice = &slices->items[slices_find(slices, key)];
    const Slice *base = baseline ? &slices->items[slices_find(slices, baseline)] : NULL;
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0, next = 0; i < slice->listener_count; i++) {
        double value = tally_value(&slice->listeners[i]->tally, score);
        if (base)
            value -= value_in(base, &next, slice->listeners[i]->participant, score);
        value = score == SCORE_BIAS ? azimuth_wrap(value) : value;
        if (!isnan(value))
            g_array_append_val(values, value);
    }
    return values;
}

OverallTest overall_test(const Slice *levels, size_t width, Factor factor, Score score) {
    size_t size = levels->listener_count * width, complete = 0;
    g_autofree double *values = g_new(double, size);
    g_autofree size_t *next = g_new0(size_t, width);
    for (size_t i = 0; i < levels->listener_count; i++) {
        double *row = values + complete * width;
        bool has_all = true;
        for (size_t level = 0; level < width; level++) {
            row[level] =
                value_in(&levels[level], &next[level], levels->listeners[i]->participant, score);
            has_all &= !isnan(row[level]);
        }
        complete += has_all;
    }
    Friedman test = complete >= 2 ? friedman_test(values, complete, width) : (Friedman){NAN, NAN};
    return (OverallTest){score, factor, levels->key, width, complete, test};
}

static void test_groups(PairTest *test, const Slices *slices) {
    SliceKey other_baseline = slice_key_with(test->baseline, BY_GROUP, &test->versus);
    g_autoptr(GArray) one =
        values_of(slices, test->score, &test->key, test->is_of_changes ? &test->baseline : NULL);
    g_autoptr(GArray) other =
        values_of(slices, test->score, &test->versus, test->is_of_changes ? &other_baseline : NULL);
    test->difference =
        difference_between((double *)one->data, one->len, (double *)other->data, other->len);
    test->means[0] = gsl_stats_mean((double *)one->data, 1, one->len);
    test->means[1] = gsl_stats_mean((double *)other->data, 1, other->len);
}

static void keep_within(Interval *interval, double limit) {
    if (!isnan(interval->low))
        *interval = (Interval){fmax(interval->low, -limit), fmin(interval->high, limit)};
}

void pair_test_make(PairTest *test, const Slices *slices) {
    if (test->factor == BY_GROUP) {
        test_groups(test, slices);
    } else {
        g_autoptr(GArray) values = values_of(slices, test->score, &test->key, &test->versus);
        test->difference = difference_within((double *)values->data, values->len);
    }
    if (score_facts(test->score)->kind == KIND_RATE) {
        keep_within(&test->difference.interval, test->is_of_changes ? 200 : 100);
        keep_within(&test->difference.t.interval, test->is_of_changes ? 200 : 100);
    }
}

static bool same_family(const PairTest *a, const PairTest *b) {
    return a->key.protocol_version == b->key.protocol_version && a->planned == b->planned &&
           (a->planned || (a->score == b->score && a->factor == b->factor &&
                           a->is_of_changes == b->is_of_changes && a->changed == b->changed));
}

void pair_tests_correct(PairTest *const *tests, size_t count, size_t least_size) {
    g_autofree double *p = g_new(double, count), *least_p = g_new(double, count);
    size_t members = 0;
    for (size_t i = 0; i < count; i++) {
        if (!same_family(*tests, tests[i]))
            continue;
        const Difference *difference = &tests[i]->difference;
        least_p[members] = isnan(difference->p)
                               ? NAN
                               : difference_least_p(difference->count, difference->other_count);
        p[members++] = difference->p;
    }
    size_t family_size = MAX(members, least_size);
    holm_correct(p, members, family_size);
    holm_correct(least_p, members, family_size);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (same_family(*tests, tests[i])) {
            tests[i]->can_be_significant = least_p[next] <= SIGNIFICANCE_LEVEL;
            tests[i]->p_holm = p[next++];
            tests[i]->family_size = family_size;
        }
    }
}
