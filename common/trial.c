#include "common/trial.h"

#include "common/system.h"

const char *const trial_status_names[] = {"scored",   "practice", "fit",     "superseded", "missed",
                                          "underrun", "moved",    "spoiled", "unanswered", NULL};

static NameList name_list_new(void) {
    return (NameList){g_ptr_array_new_with_free_func(g_free),
                      g_hash_table_new(g_str_hash, g_str_equal), NULL};
}

static void name_list_clear(NameList *names) {
    g_strfreev(names->order);
    g_hash_table_unref(names->index);
    g_ptr_array_unref(names->items);
}

// Trials mostly come in runs of one participant, and comparing is quicker than hashing.
static const char *name_list_add(NameList *names, const char *name, const char *previous) {
    if (!name)
        return NULL;
    if (previous && *name == *previous && g_str_equal(name, previous))
        return previous;
    char *kept = g_hash_table_lookup(names->index, name);
    if (!kept) {
        kept = g_strdup(name);
        g_hash_table_add(names->index, kept);
        g_ptr_array_add(names->items, kept);
    }
    return kept;
}

TrialSet *trial_set_new(void) {
    TrialSet *set = g_new0(TrialSet, 1);
    set->capacity = 256;
    set->items = g_new(Trial, set->capacity);
    for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++)
        set->levels[factor] = name_list_new();
    set->scales = name_list_new();
    return set;
}

TrialSet *trial_set_copy(const TrialSet *set) {
    TrialSet *copy = trial_set_new();
    for (size_t i = 0; i < set->count; i++)
        trial_set_add(copy, &set->items[i]);
    return copy;
}

void trial_set_free(TrialSet *set) {
    for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++)
        name_list_clear(&set->levels[factor]);
    name_list_clear(&set->scales);
    g_free(set->items);
    g_free(set);
}

bool trial_set_has_counting(const TrialSet *set) {
    for (size_t i = 0; i < set->count; i++)
        if (trial_counts(&set->items[i]))
            return true;
    return false;
}

void trial_set_reserve(TrialSet *set, size_t count) {
    set->capacity = MAX(count, set->capacity);
    set->items = g_renew(Trial, set->items, set->capacity);
    // Faulting in small pages would take a sixth of the time of scoring a long file.
    system_prefer_huge_pages(set->items, set->capacity * sizeof(Trial));
}

void trial_set_add(TrialSet *set, const Trial *trial) {
    if (set->count == set->capacity)
        trial_set_reserve(set, 2 * set->capacity);
    const Trial *previous = set->count > 0 ? &set->items[set->count - 1] : &(Trial){0};
    Trial *copy = &set->items[set->count++];
    *copy = *trial;
#pragma GCC unroll NAMED_FACTOR_COUNT
    for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++)
        copy->names[factor] =
            name_list_add(&set->levels[factor], trial->names[factor], previous->names[factor]);
    copy->scale = name_list_add(&set->scales, trial->scale, previous->scale);
}
