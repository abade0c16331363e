// How names are ordered and shown: the same for a study and its export, and in every locale.
#pragma once

// By bytes, but with P2 before P10.
int compare_names(const char *a, const char *b);

// Earshot's methods in the order of the papers, then other names, then a listener's own ears.
int compare_methods(const char *a, const char *b);

// What papers call the method: "CNN–DNN" for cnn-dnn. Any other name stays as it is.
const char *method_label(const char *name);
