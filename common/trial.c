#include "common/trial.h"

const char *trial_status_name(TrialStatus status) {
    static const char *const names[TRIAL_STATUS_COUNT] = {
        "scored", "practice", "fit", "superseded", "missed", "underrun", "spoiled", "unanswered"};
    return names[status];
}

TrialSet *trial_set_new(void) {
    TrialSet *set = g_new0(TrialSet, 1);
    set->capacity = 256;
    set->items = g_new(Trial, set->capacity);
    set->names = g_string_chunk_new(1024);
    return set;
}

void trial_set_free(TrialSet *set) {
    g_string_chunk_free(set->names);
    g_free(set->items);
    g_free(set);
}

// Trials mostly come in runs of one participant, and comparing is quicker than hashing.
static const char *intern(TrialSet *set, const char *name, const char *previous) {
    return previous && g_str_equal(name, previous) ? previous
                                                   : g_string_chunk_insert_const(set->names, name);
}

void trial_set_add(TrialSet *set, const Trial *trial) {
    if (set->count == set->capacity) {
        set->capacity *= 2;
        set->items = g_renew(Trial, set->items, set->capacity);
    }
    const Trial *previous = set->count > 0 ? &set->items[set->count - 1] : &(Trial){0};
    Trial *copy = &set->items[set->count++];
    *copy = *trial;
    copy->participant = intern(set, trial->participant, previous->participant);
    copy->method = intern(set, trial->method, previous->method);
    copy->phase = trial->phase ? intern(set, trial->phase, previous->phase) : NULL;
}
