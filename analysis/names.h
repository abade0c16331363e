// How names are ordered and shown: the same for a study and its export, and in every locale.
#pragma once

#include "common/trial.h"

// By bytes, but with P2 before P10.
int compare_names(const char *a, const char *b);

// Earshot's methods in the order of the papers, then other names, then a listener's own ears.
int compare_methods(const char *a, const char *b);

// Places from 1, by the set's own pointers to the names: as the user listed them, or else methods
// as above, and phases as they were run.
GHashTable *rank_methods(const TrialSet *trials);
GHashTable *rank_phases(const TrialSet *trials);

// The name cut down to `length` characters, with ellipses. Its ends are kept, and so are the places
// at which it first differs from each of `others`, which ends with NULL or is NULL.
char *name_shortened(const char *name, const char *const *others, long length);

// What papers call the method: "CNN–DNN" for cnn-dnn. Any other name stays as it is.
const char *method_label(const char *name);
