// Who and what the scores rest on, and what they leave out.
#pragma once

#include "analysis/score/slices.h"

typedef struct {
    size_t scored, excluded; // trials
    size_t left_out[TRIAL_STATUS_COUNT];
    // Sets of names. The first two hold those who have scored trials.
    GHashTable *listeners, *unfinished, *excluded_listeners, *failed_fits;
} Census;

Census *census_new(const TrialSet *trials);
void census_free(Census *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Census, census_free)

// Fails if there is nothing to score.
bool results_check(const Results *results, GError **error);

bool results_are_simulated(const Results *results);

// Says under the table what was left out, who is unfinished, and how a file was read, and marks
// simulated answers and personal data.
void table_add_census(Table *table, const Results *results);

// The same under the last of several tables, with what the slices pool. All are marked.
void tables_add_census(GPtrArray *tables, const Results *results, const Slices *slices);

// Such as "P2, P10 (had a cold) and 3 more", for a set of participants. NULL if it is empty.
char *census_names(GHashTable *set, const Results *results);
