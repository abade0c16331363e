#include "analysis/score/groups.h"

#include "analysis/names.h"
#include "common/parallel.h"

#include <math.h>
#include <stdint.h>

static inline guint hash_of(const GroupKey *key, const char *participant) {
    uint64_t names =
        (uintptr_t)key->method + 31 * (uintptr_t)key->phase + 961 * (uintptr_t)participant;
    int64_t angles = (int64_t)(key->azimuth_deg * 1e6 + key->elevation_deg * 365e6);
    uint64_t numbers =
        (uint64_t)angles + 1009 * (uint64_t)key->sitting + (uint64_t)key->protocol_version;
    return (guint)((names * 0x9E3779B97F4A7C15U + numbers * 0xC2B2AE3D27D4EB4FU) >> 32);
}

static guint hash_listener(const void *data) {
    const ListenerTally *listener = data;
    return hash_of(&listener->group, listener->participant);
}

static gboolean same_listener(const void *first, const void *second) {
    const ListenerTally *a = first, *b = second;
    return a->participant == b->participant && group_key_equal(&a->group, &b->group);
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

typedef struct {
    const Grouping *grouping;
    GHashTable *method_ranks, *phase_ranks;
} Order;

static int compare_ranks(GHashTable *ranks, const char *a, const char *b) {
    return GPOINTER_TO_INT(g_hash_table_lookup(ranks, a)) -
           GPOINTER_TO_INT(g_hash_table_lookup(ranks, b));
}

static int compare_factor(const Order *order, Factor factor, const GroupKey *a, const GroupKey *b) {
    if (factor == BY_METHOD)
        return compare_ranks(order->method_ranks, a->method, b->method);
    if (factor == BY_PHASE)
        return compare_ranks(order->phase_ranks, a->phase, b->phase);
    if (factor == BY_PARTICIPANT)
        return compare_names(a->participant, b->participant);
    return compare_numbers(group_key_number(a, factor), group_key_number(b, factor));
}

static int compare_listeners(const void *first, const void *second, void *context) {
    const ListenerTally *a = *(ListenerTally *const *)first, *b = *(ListenerTally *const *)second;
    const Order *order = context;
    int sign = compare_numbers(a->group.protocol_version, b->group.protocol_version);
    for (size_t i = 0; i < order->grouping->count && sign == 0; i++)
        sign = compare_factor(order, order->grouping->factors[i], &a->group, &b->group);
    return sign != 0 ? sign : compare_names(a->participant, b->participant);
}

static bool is_in_median_plane(Direction direction) {
    return direction.azimuth_deg == 0 || direction.azimuth_deg == 180 ||
           fabs(direction.elevation_deg) == 90;
}

// One core's part of the work. All trials of a listener fall to the same core, so the sums do not
// depend on how many there are.
typedef struct {
    const TrialSet *trials;
    const Grouping *grouping;
    size_t share_count;
    GPtrArray *listeners;
    bool all_horizontal, all_median;
} Share;

static size_t share_of(const char *participant, size_t share_count) {
    return (uint64_t)hash_of(&(GroupKey){0}, participant) * share_count >> 32;
}

enum { RECENT_COUNT = 1 << 10, LEAST_SHARE_TRIALS = 50000 };

// `recent` spares most trials the slower table.
static ListenerTally *find_listener(Share *share, GHashTable *index, ListenerTally **recent,
                                    const Trial *trial) {
    GroupKey key = group_key_of(trial, share->grouping);
    ListenerTally **slot = &recent[hash_of(&key, trial->participant) >> 22];
    if (*slot && (*slot)->participant == trial->participant &&
        group_key_equal(&(*slot)->group, &key))
        return *slot;
    ListenerTally wanted = {.group = key, .participant = trial->participant};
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
    bool all_horizontal = true, all_median = true;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (share_of(trial->participant, share->share_count) != number || !trial_counts(trial))
            continue;
        ListenerTally *listener = find_listener(share, index, recent, trial);
        listener->unfinished |= trial->unfinished;
        tally_add_trial(&listener->tally, trial);
        all_horizontal = all_horizontal && trial_is_horizontal(trial);
        all_median =
            all_median && is_in_median_plane(trial->target) && is_in_median_plane(trial->response);
    }
    share->all_horizontal = all_horizontal;
    share->all_median = all_median;
    return true;
}

static void tally_listeners(Groups *groups, const TrialSet *trials) {
    size_t count = CLAMP(trials->count / LEAST_SHARE_TRIALS, 1, parallel_jobs(0));
    g_autofree Share *shares = g_new(Share, count);
    for (size_t i = 0; i < count; i++)
        shares[i] = (Share){trials, &groups->grouping, count, .listeners = g_ptr_array_new()};
    parallel_for(count, 0, tally_share, shares, NULL);
    bool all_horizontal = true, all_median = true;
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_extend_and_steal(groups->listeners, shares[i].listeners);
        all_horizontal &= shares[i].all_horizontal;
        all_median &= shares[i].all_median;
    }
    groups->space = all_horizontal ? SPACE_HORIZONTAL : all_median ? SPACE_MEDIAN : SPACE_SPHERE;
}

Groups *groups_new(const TrialSet *trials, Grouping grouping) {
    Groups *groups = g_new0(Groups, 1);
    groups->grouping = grouping;
    groups->listeners = g_ptr_array_new_with_free_func(g_free);
    tally_listeners(groups, trials);
    g_autoptr(GHashTable) method_ranks = rank_methods(trials), phase_ranks = rank_phases(trials);
    g_ptr_array_sort_with_data(groups->listeners, compare_listeners,
                               &(Order){&grouping, method_ranks, phase_ranks});

    ListenerTally *const *listeners = (ListenerTally *const *)groups->listeners->pdata;
    groups->items = g_new0(Group, groups->listeners->len);
    for (size_t i = 0; i < groups->listeners->len; i++) {
        const GroupKey *key = &listeners[i]->group;
        if (i == 0 || !group_key_equal(key, &listeners[i - 1]->group))
            groups->items[groups->count++] = (Group){.key = *key, .listeners = &listeners[i]};
        Group *group = &groups->items[groups->count - 1];
        group->listener_count++;
        tally_merge(&group->total, &listeners[i]->tally);
        groups->several_versions |= key->protocol_version != listeners[0]->group.protocol_version;
    }
    return groups;
}

void groups_free(Groups *groups) {
    g_ptr_array_unref(groups->listeners);
    g_free(groups->items);
    g_free(groups);
}

static bool differ_only_in(Factor factor, const Grouping *grouping, const GroupKey *a,
                           const GroupKey *b) {
    for (size_t i = 0; i < grouping->count; i++) {
        Factor other = grouping->factors[i];
        if (other != factor &&
            (group_key_name(a, other) != group_key_name(b, other) ||
             islessgreater(group_key_number(a, other), group_key_number(b, other))))
            return false;
    }
    return a->protocol_version == b->protocol_version;
}

size_t groups_find(const Groups *groups, const GroupKey *key) {
    size_t index = 0;
    while (!group_key_equal(&groups->items[index].key, key))
        index++;
    return index;
}

size_t groups_count_levels(const Groups *groups, size_t start) {
    const Grouping *by = &groups->grouping;
    size_t end = start;
    while (end < groups->count &&
           differ_only_in(by->factors[by->count - 1], by, &groups->items[start].key,
                          &groups->items[end].key))
        end++;
    return end - start;
}

char *group_title(const Groups *groups, const GroupKey *key, const Results *results) {
    GString *title = g_string_new(groups->grouping.count == 0 ? "All" : "");
    for (size_t i = 0; i < groups->grouping.count; i++) {
        g_autofree char *label = group_key_label(key, groups->grouping.factors[i], results);
        g_string_append_printf(title, "%s%s", i > 0 ? ", " : "", label);
    }
    if (groups->several_versions)
        g_string_append_printf(title, " (v%d)", key->protocol_version);
    return g_string_free(title, FALSE);
}

bool groups_have(const Groups *groups, Score score) {
    for (size_t i = 0; i < groups->count; i++)
        if (groups->items[i].total.trials[score] > 0)
            return true;
    return false;
}

static Interval interval_over_trials(const Tally *tally, Score score) {
    double sum = tally->sums[score], count = tally->trials[score];
    if (score_facts(score)->kind == KIND_RATE)
        return interval_wilson(sum, count);
    double variance = fmax(tally->squares[score] - sum * sum / count, 0) / (count - 1);
    return interval_of_mean(sum / count, sqrt(variance), tally->trials[score]);
}

Interval group_interval(const Group *group, Score score, bool pooled) {
    ScoreKind kind = score_facts(score)->kind;
    if (kind == KIND_CIRCULAR)
        return (Interval){NAN, NAN};
    g_autofree Cluster *clusters = g_new(Cluster, group->listener_count);
    size_t count = 0;
    for (size_t i = 0; i < group->listener_count; i++) {
        const Tally *tally = &group->listeners[i]->tally;
        if (tally->trials[score] > 0)
            clusters[count++] = (Cluster){tally->sums[score], tally->trials[score]};
    }
    Interval interval = pooled || count < 2 ? interval_over_trials(&group->total, score)
                        : kind == KIND_RATE ? interval_of_clustered_rate(clusters, count)
                                            : interval_of_clustered_mean(clusters, count);
    if (kind == KIND_RATE)
        return (Interval){100 * interval.low, 100 * interval.high};
    // Errors and times cannot be negative, but another lab's ratings can.
    if (score != SCORE_RATING && interval.low < 0)
        interval.low = 0;
    return kind == KIND_RMS ? (Interval){sqrt(interval.low), sqrt(interval.high)} : interval;
}
