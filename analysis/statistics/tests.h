// Tests between conditions that the same listeners took.
#pragma once

#include "analysis/statistics/intervals.h"

enum { SIGN_FLIP_MOST_EXACT = 20, SIGN_FLIP_SAMPLES = 100000 };

// The two-sided p of the differences' sum among all ways to flip their signs. It is exact for up to
// SIGN_FLIP_MOST_EXACT differences that are not zero, and beyond that sampled from a fixed seed.
double sign_flip_p(const double *differences, size_t count);

typedef struct {
    double chi_squared, p; // corrected for ties; 0 and 1 if everything ties
} Friedman;

// `values` is [listener_count][condition_count].
Friedman friedman_test(const double *values, size_t listener_count, size_t condition_count);

// Holm's correction, in place, for `count` of the `family_size` tests of a family. NaN stays NaN.
void holm_correct(double *p, size_t count, size_t family_size);

// The fewest listeners with whom a sign-flip test can pass Holm's correction at 5%.
size_t fewest_listeners(size_t family_size);

// How many listeners find a true `difference` with 80% power at 5%, if it must pass the strictest
// step of Holm's correction. NaN unless both it and the standard deviation of their differences are
// positive.
double listeners_needed(double difference, double standard_deviation, size_t family_size);
