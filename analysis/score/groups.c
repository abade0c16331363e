#include "analysis/score/groups.h"

#include "analysis/names.h"

#include <math.h>

static bool find_factor(const char *name, Factor *factor) {
    static const char *const spellings[FACTOR_COUNT][5] = {
        [BY_METHOD] = {"method"},
        [BY_PARTICIPANT] = {"participant", "listener"},
        [BY_AZIMUTH] = {"azimuth", "azimuth_deg", "target", "target_deg"},
        [BY_SITTING] = {"sitting"}};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (*factor = BY_METHOD; *factor <= BY_SITTING; (*factor)++)
        if (g_strv_contains(spellings[*factor], lower))
            return true;
    return false;
}

bool grouping_parse(char *const *names, Grouping *grouping, GError **error) {
    bool used[FACTOR_COUNT] = {false};
    *grouping = (Grouping){0};
    for (; *names; names++) {
        Factor factor;
        if (!find_factor(*names, &factor))
            return fail_call(error, "--by takes method, participant, azimuth or sitting, not '%s'",
                             *names);
        if (!used[factor])
            grouping->factors[grouping->count++] = factor;
        used[factor] = true;
    }
    return true;
}

static GroupKey key_of(const Trial *trial, const Grouping *grouping) {
    GroupKey key = {.protocol_version = trial->protocol_version};
    for (size_t i = 0; i < grouping->count; i++) {
        switch (grouping->factors[i]) {
        case BY_METHOD:
            key.method = trial->method;
            break;
        case BY_PARTICIPANT:
            key.participant = trial->participant;
            break;
        case BY_AZIMUTH:
            // 315.1 and -44.9 are one target, though they wrap to different doubles.
            key.azimuth_deg = azimuth_wrap(round(trial->target.azimuth_deg * 1e6) / 1e6);
            break;
        case BY_SITTING:
            key.sitting = trial->sitting;
            break;
        }
    }
    return key;
}

static bool same_group(const GroupKey *a, const GroupKey *b) {
    return a->method == b->method && a->participant == b->participant &&
           a->azimuth_deg == b->azimuth_deg && a->sitting == b->sitting &&
           a->protocol_version == b->protocol_version;
}

static guint hash_listener(const void *data) {
    const ListenerTally *listener = data;
    const GroupKey *key = &listener->group;
    const guint parts[] = {g_direct_hash(key->method), g_direct_hash(listener->participant),
                           (guint)(int)(key->azimuth_deg * 1e6), key->sitting,
                           key->protocol_version};
    guint hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = (hash + parts[i]) * 0x9E3779B1U;
    return hash;
}

static gboolean same_listener(const void *first, const void *second) {
    const ListenerTally *a = first, *b = second;
    return a->participant == b->participant && same_group(&a->group, &b->group);
}

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int compare_factor(Factor factor, const GroupKey *a, const GroupKey *b) {
    if (factor == BY_METHOD)
        return compare_methods(a->method, b->method);
    if (factor == BY_PARTICIPANT)
        return compare_names(a->participant, b->participant);
    return factor == BY_AZIMUTH ? compare_numbers(a->azimuth_deg, b->azimuth_deg)
                                : compare_numbers(a->sitting, b->sitting);
}

static int compare_listeners(const void *first, const void *second, void *context) {
    const ListenerTally *a = *(ListenerTally *const *)first, *b = *(ListenerTally *const *)second;
    const Grouping *grouping = context;
    int order = compare_numbers(a->group.protocol_version, b->group.protocol_version);
    for (size_t i = 0; i < grouping->count && order == 0; i++)
        order = compare_factor(grouping->factors[i], &a->group, &b->group);
    return order != 0 ? order : compare_names(a->participant, b->participant);
}

static GPtrArray *tally_listeners(const TrialSet *trials, const Grouping *grouping) {
    GPtrArray *listeners = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) index = g_hash_table_new(hash_listener, same_listener);
    ListenerTally wanted = {0};
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (!trial_counts(trial))
            continue;
        wanted.group = key_of(trial, grouping);
        wanted.participant = trial->participant;
        ListenerTally *listener = g_hash_table_lookup(index, &wanted);
        if (!listener) {
            listener = g_memdup2(&wanted, sizeof wanted);
            g_hash_table_add(index, listener);
            g_ptr_array_add(listeners, listener);
        }
        listener->unfinished |= trial->unfinished;
        tally_add_trial(&listener->tally, trial);
    }
    return listeners;
}

Groups *groups_new(const TrialSet *trials, Grouping grouping) {
    Groups *groups = g_new0(Groups, 1);
    groups->grouping = grouping;
    groups->listeners = tally_listeners(trials, &grouping);
    g_ptr_array_sort_with_data(groups->listeners, compare_listeners, &grouping);

    for (size_t i = 0; i < trials->count; i++)
        groups->has_elevation |=
            trial_counts(&trials->items[i]) && !trial_is_horizontal(&trials->items[i]);

    ListenerTally *const *listeners = (ListenerTally *const *)groups->listeners->pdata;
    groups->items = g_new0(Group, groups->listeners->len);
    for (size_t i = 0; i < groups->listeners->len; i++) {
        const GroupKey *key = &listeners[i]->group;
        if (i == 0 || !same_group(key, &listeners[i - 1]->group))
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
