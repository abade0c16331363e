// Single tests between the levels of a factor, on the listeners' own scores.
#pragma once

#include "analysis/score/slices.h"
#include "analysis/statistics/tests.h"

// A test compares the levels of one factor, with the grouping's other factors held at those of
// `key`.
typedef struct {
    Score score;
    Factor factor;
    SliceKey key;
    size_t level_count, listener_count; // listeners who have the score at every level
    Friedman test;                      // NaN for fewer than two of them
} OverallTest;

typedef struct {
    Score score;
    Factor factor;
    SliceKey key, versus; // these differ in the factor alone

    // Groups are also compared on each listener's change, from `baseline` to `key`. These two
    // differ in the factor `changed` alone.
    bool is_of_changes;
    Factor changed;
    SliceKey baseline;

    bool planned;
    bool spans_course;     // it is of the last phase or sitting and the first, in some group
    Difference difference; // key minus versus
    double means[2];       // of the two groups' scores or changes
    double p_holm;
    size_t family_size;      // the tests that Holm's correction is over
    bool can_be_significant; // with so many listeners, in this family
} PairTest;

// `levels` are `width` slices that differ in the factor alone.
OverallTest overall_test(const Slice *levels, size_t width, Factor factor, Score score);

// Gives a test its difference and means. Its keys must be among the slices.
void pair_test_make(PairTest *test, const Slices *slices);

// Applies Holm's correction to those of the tests that are of the first one's family. That has at
// least the given size, and counts tests that cannot be made.
void pair_tests_correct(PairTest *const *tests, size_t count, size_t least_size);
