// Two-sided tests of a difference between means, for any score that each listener has one of.
#pragma once

#include "analysis/statistics/intervals.h"

#include <stdbool.h>

#define SIGNIFICANCE_LEVEL 0.05

// Scores that are equal on paper can differ in their last bits.
#define TIE_TOLERANCE 1e-9

enum {
    SIGN_FLIP_MOST_EXACT = 20, // listeners who differ
    SIGN_FLIP_SAMPLES = 100000,
    REGROUPING_MOST_EXACT = 200000, // ways to deal the listeners into the groups
    REGROUPING_SAMPLES = 20000,
};

// What the data do not allow is NaN: every test, with fewer than two values on a side.
typedef struct {
    size_t count, other_count; // of values; the second is 0 within listeners
    double mean;
    double spread; // the SD of the differences, or the root of the groups' mean variance

    // These two come from one test: the interval leaves out 0 exactly if p is at most 5%. There is
    // no interval if so few listeners cannot reach that p.
    double p;
    Interval interval;

    // The textbook tests, for comparing with other programs.
    double permutation_p;
    struct {
        double p, freedom;
        Interval interval;
    } t; // Student's within listeners, Welch's between groups
} Difference;

// Of each listener's own difference. The p is that of their sum among all ways to flip their signs,
// and the interval holds each true difference that this test would not reject. Past the limit above
// the ways are sampled from a fixed seed.
Difference difference_within(const double *differences, size_t count);

// The mean of one group minus that of another, by Welch's t. It must stand out both among all ways
// to regroup the listeners and in Student's distribution. Either test alone rejects too often if
// the smaller group varies more. Both do if its scores are skewed too, so t must also stand out
// once that is allowed for.
Difference difference_between(const double *values, size_t count, const double *others,
                              size_t other_count);

// The smallest p that these numbers of listeners can give. `other_count` is 0 within listeners.
double difference_least_p(size_t count, size_t other_count);

// The p of a permutation test. A sample counts what was observed as one more draw, so that p is
// never 0.
double p_of_rounds(size_t extreme, size_t rounds, bool exact);
