#include "analysis/score/slices.h"

#include "analysis/names.h"
#include "common/parallel.h"
#include "common/text.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdint.h>

static inline guint hash_of(const SliceKey *key, const char *participant) {
    uint64_t names = (uintptr_t)key->method + 31 * (uintptr_t)key->phase +
                     961 * (uintptr_t)participant + 29791 * (uintptr_t)key->source;
    int64_t angles = (int64_t)(key->azimuth_deg * 1e6 + key->elevation_deg * 365e6);
    uint64_t numbers =
        (uint64_t)angles + 1009 * (uint64_t)key->sitting + (uint64_t)key->protocol_version;
    return (guint)((names * 0x9E3779B97F4A7C15U + numbers * 0xC2B2AE3D27D4EB4FU) >> 32);
}

static guint hash_listener(const void *data) {
    const ListenerTally *listener = data;
    return hash_of(&listener->key, listener->participant);
}

static gboolean same_listener(const void *first, const void *second) {
    const ListenerTally *a = first, *b = second;
    return a->participant == b->participant && slice_key_equal(&a->key, &b->key);
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

typedef struct {
    const Grouping *grouping;
    GHashTable *ranks[FACTOR_COUNT];
} Order;

static int compare_ranks(GHashTable *ranks, const char *a, const char *b) {
    return GPOINTER_TO_INT(g_hash_table_lookup(ranks, a)) -
           GPOINTER_TO_INT(g_hash_table_lookup(ranks, b));
}

static int compare_factor(const Order *order, Factor factor, const SliceKey *a, const SliceKey *b) {
    if (order->ranks[factor])
        return compare_ranks(order->ranks[factor], slice_key_name(a, factor),
                             slice_key_name(b, factor));
    if (factor == BY_PARTICIPANT)
        return compare_names(a->participant, b->participant);
    return compare_numbers(slice_key_number(a, factor), slice_key_number(b, factor));
}

static int compare_listeners(const void *first, const void *second, void *context) {
    const ListenerTally *a = *(ListenerTally *const *)first, *b = *(ListenerTally *const *)second;
    const Order *order = context;
    int sign = compare_numbers(a->key.protocol_version, b->key.protocol_version);
    for (size_t i = 0; i < order->grouping->count && sign == 0; i++)
        sign = compare_factor(order, order->grouping->factors[i], &a->key, &b->key);
    return sign != 0 ? sign : compare_names(a->participant, b->participant);
}

// One core's part of the work. All trials of a listener fall to the same core, so the sums do not
// depend on how many there are.
typedef struct {
    const TrialSet *trials;
    const Grouping *grouping;
    TrialFilter filter;
    const void *context;
    bool scores;
    size_t share_count;
    GPtrArray *listeners;
    unsigned planes, mixed; // bits of Space, and one for each Factor
} Share;

static inline unsigned differences(const Trial *a, const Trial *b) {
    return (unsigned)(a->method != b->method) << BY_METHOD |
           (unsigned)(a->phase != b->phase) << BY_PHASE |
           (unsigned)(a->source != b->source) << BY_SOURCE |
           (unsigned)(a->sitting != b->sitting) << BY_SITTING;
}

static size_t share_of(const char *participant, size_t share_count) {
    return (uint64_t)hash_of(&(SliceKey){0}, participant) * share_count >> 32;
}

enum { RECENT_COUNT = 1 << 10, LEAST_SHARE_TRIALS = 50000 };

// `recent` spares most trials the slower table.
static ListenerTally *find_listener(Share *share, GHashTable *index, ListenerTally **recent,
                                    const Trial *trial) {
    SliceKey key = slice_key_of(trial, share->grouping);
    ListenerTally **slot = &recent[hash_of(&key, trial->participant) >> 22];
    if (*slot && (*slot)->participant == trial->participant && slice_key_equal(&(*slot)->key, &key))
        return *slot;
    ListenerTally wanted = {.key = key, .participant = trial->participant, .first = trial};
    *slot = g_hash_table_lookup(index, &wanted);
    if (!*slot) {
        *slot = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(index, *slot);
        g_ptr_array_add(share->listeners, *slot);
    }
    return *slot;
}

static bool tally_share(size_t number, void *shares, G_GNUC_UNUSED GError **error) {
    Share *share = (Share *)shares + number;
    const TrialSet *trials = share->trials;
    g_autoptr(GHashTable) index = g_hash_table_new(hash_listener, same_listener);
    ListenerTally *recent[RECENT_COUNT] = {NULL};
    unsigned planes = SPACE_BOTH_PLANES, mixed = 0;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (share_of(trial->participant, share->share_count) != number || !trial_counts(trial) ||
            (share->filter && !share->filter(trial, share->context)))
            continue;
        ListenerTally *listener = find_listener(share, index, recent, trial);
        listener->unfinished |= trial->unfinished;
        listener->has_elevation |= !trial_is_horizontal(trial);
        if (share->scores)
            tally_add_trial(&listener->tally, trial);
        planes &= space_of_trial(trial);
        mixed |= differences(trial, listener->first);
    }
    share->planes = planes;
    share->mixed = mixed;
    return true;
}

static void tally_listeners(Slices *slices, Share all) {
    all.share_count = CLAMP(all.trials->count / LEAST_SHARE_TRIALS, 1, parallel_jobs(0));
    g_autofree Share *shares = g_new(Share, all.share_count);
    for (size_t i = 0; i < all.share_count; i++) {
        shares[i] = all;
        shares[i].listeners = g_ptr_array_new();
    }
    parallel_for(all.share_count, 0, tally_share, shares, NULL);
    unsigned planes = SPACE_BOTH_PLANES;
    for (size_t i = 0; i < all.share_count; i++) {
        g_ptr_array_extend_and_steal(slices->listeners, shares[i].listeners);
        planes &= shares[i].planes;
        for (int factor = 0; factor < FACTOR_COUNT; factor++)
            slices->pools[factor] |= shares[i].mixed >> factor & 1;
    }
    slices->space = space_settled(planes);
}

static void sort_listeners(Slices *slices, const TrialSet *trials) {
    Order order = {.grouping = &slices->grouping};
    for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++)
        if (factor != BY_PARTICIPANT && grouping_has(&slices->grouping, factor))
            order.ranks[factor] = rank_levels(trials, factor);
    g_ptr_array_sort_with_data(slices->listeners, compare_listeners, &order);
    for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++)
        g_clear_pointer(&order.ranks[factor], g_hash_table_unref);
}

static Slices *gather(Share all) {
    Slices *slices = g_new0(Slices, 1);
    slices->grouping = *all.grouping;
    slices->listeners = g_ptr_array_new_with_free_func(g_free);
    tally_listeners(slices, all);
    sort_listeners(slices, all.trials);

    ListenerTally *const *listeners = (ListenerTally *const *)slices->listeners->pdata;
    slices->items = g_new0(Slice, slices->listeners->len);
    for (size_t i = 0; i < slices->listeners->len; i++) {
        const SliceKey *key = &listeners[i]->key;
        if (i == 0 || !slice_key_equal(key, &listeners[i - 1]->key))
            slices->items[slices->count++] = (Slice){.key = *key, .listeners = &listeners[i]};
        Slice *slice = &slices->items[slices->count - 1];
        slice->listener_count++;
        slice->has_elevation |= listeners[i]->has_elevation;
        for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++)
            slices->pools[factor] |=
                factor != BY_PARTICIPANT &&
                listeners[i]->first->names[factor] != slice->listeners[0]->first->names[factor];
        tally_merge(&slice->total, &listeners[i]->tally);
        slices->several_versions |= key->protocol_version != listeners[0]->key.protocol_version;
    }
    return slices;
}

Slices *slices_new(const TrialSet *trials, Grouping grouping) {
    return slices_new_of(trials, grouping, NULL, NULL);
}

Slices *slices_new_of(const TrialSet *trials, Grouping grouping, TrialFilter filter,
                      const void *context) {
    return gather((Share){trials, &grouping, filter, context, .scores = true});
}

Slices *slices_outline(const TrialSet *trials, Grouping grouping, TrialFilter filter,
                       const void *context) {
    return gather((Share){trials, &grouping, filter, context, .scores = false});
}

void slices_free(Slices *slices) {
    g_ptr_array_unref(slices->listeners);
    g_free(slices->items);
    g_free(slices);
}

static bool differ_only_in(Factor factor, const SliceKey *a, const SliceKey *b) {
    SliceKey moved = slice_key_with(*a, factor, b);
    return slice_key_equal(&moved, b);
}

size_t slices_find(const Slices *slices, const SliceKey *key) {
    size_t index = 0;
    while (index < slices->count && !slice_key_equal(&slices->items[index].key, key))
        index++;
    return index;
}

size_t slices_count_levels(const Slices *slices, size_t start) {
    const Grouping *by = &slices->grouping;
    size_t end = start;
    while (end < slices->count &&
           differ_only_in(by->factors[by->count - 1], &slices->items[start].key,
                          &slices->items[end].key))
        end++;
    return end - start;
}

char *slice_title(const Slices *slices, const SliceKey *key, const Results *results) {
    GString *title = g_string_new(slices->grouping.count == 0 ? "All" : "");
    for (size_t i = 0; i < slices->grouping.count; i++) {
        g_autofree char *label = slice_key_label(key, slices->grouping.factors[i], results);
        g_string_append_printf(title, "%s%s", i > 0 ? ", " : "", label);
    }
    if (slices->several_versions)
        g_string_append_printf(title, " (v%d)", key->protocol_version);
    return g_string_free(title, FALSE);
}

bool slices_vary_in(const Slices *slices, Factor factor) {
    for (size_t i = 1; i < slices->count; i++) {
        const SliceKey *first = &slices->items[0].key;
        SliceKey moved = slice_key_with(*first, factor, &slices->items[i].key);
        if (!slice_key_equal(&moved, first))
            return true;
    }
    return false;
}

char *slices_pooled(const Slices *slices) {
    size_t count = 0, listed = 0;
    for (int factor = 0; factor < FACTOR_COUNT; factor++)
        count += slices->pools[factor];
    GString *text = g_string_new(NULL);
    for (int factor = 0; factor < FACTOR_COUNT; factor++)
        if (slices->pools[factor])
            g_string_append_printf(text, "%s%ss", joint(listed++, count), factor_name(factor));
    return g_string_free(text, count == 0);
}

bool slices_have(const Slices *slices, Score score) {
    for (size_t i = 0; i < slices->count; i++)
        if (score == SCORE_ELEVATION_GAIN ? !isnan(tally_value(&slices->items[i].total, score))
                                          : slices->items[i].total.trials[score] > 0)
            return true;
    return false;
}

static Interval interval_over_trials(const Tally *tally, Score score) {
    double sum = tally->sums[score], count = tally->trials[score];
    if (score_facts(score)->kind == KIND_RATE)
        return interval_wilson(sum, count);
    if (score_facts(score)->kind == KIND_SLOPE) {
        // A line uses up one more degree of freedom than a mean does.
        Scatter all = tally_scatter(tally, tally);
        double slope = all.products / all.targets;
        double variance = fmax(all.responses - slope * all.products, 0) / (count - 2);
        return interval_of_mean(slope, sqrt(variance / all.targets * (count - 1)),
                                tally->trials[score] - 1);
    }
    double variance = fmax(tally->squares[score] - sum * sum / count, 0) / (count - 1);
    return interval_of_mean(sum / count, sqrt(variance), tally->trials[score]);
}

Interval slice_interval(const Slice *slice, Score score, bool pooled) {
    ScoreKind kind = score_facts(score)->kind;
    if (kind == KIND_CIRCULAR || isnan(tally_value(&slice->total, score)))
        return (Interval){NAN, NAN};
    g_autofree Cluster *clusters = g_new(Cluster, slice->listener_count);
    size_t count = 0;
    for (size_t i = 0; i < slice->listener_count; i++) {
        const Tally *tally = &slice->listeners[i]->tally;
        if (tally->trials[score] == 0)
            continue;
        // A slope is a ratio of two sums, as a mean is.
        Scatter scatter = kind == KIND_SLOPE ? tally_scatter(tally, &slice->total) : (Scatter){0};
        clusters[count++] = kind == KIND_SLOPE
                                ? (Cluster){scatter.products, scatter.targets}
                                : (Cluster){tally->sums[score], tally->trials[score]};
    }
    Interval interval = pooled || count < 2 ? interval_over_trials(&slice->total, score)
                        : kind == KIND_RATE ? interval_of_clustered_rate(clusters, count)
                                            : interval_of_clustered_mean(clusters, count);
    if (kind == KIND_RATE)
        return (Interval){100 * interval.low, 100 * interval.high};
    if ((kind == KIND_MEAN || kind == KIND_RMS) && interval.low < 0)
        interval.low = 0;
    return kind == KIND_RMS ? (Interval){sqrt(interval.low), sqrt(interval.high)} : interval;
}

Median slice_median(const Slice *slice, Score score) {
    g_autofree double *values = g_new(double, slice->listener_count);
    size_t count = 0;
    for (size_t i = 0; i < slice->listener_count; i++) {
        values[count] = tally_value(&slice->listeners[i]->tally, score);
        count += !isnan(values[count]);
    }
    if (count == 0)
        return (Median){NAN, NAN};
    g_autofree double *work = g_new(double, count);
    double deviation = gsl_stats_mad0(values, 1, count, work);
    return (Median){gsl_stats_median(values, 1, count), deviation};
}
