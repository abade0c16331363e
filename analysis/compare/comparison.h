// Methods, phases or sittings compared within listeners.
#pragma once

#include "analysis/score/groups.h"
#include "analysis/statistics/tests.h"

enum { MOST_COMPARED_LEVELS = 32, MOST_COMPARED_PAIRS = 2000, MOST_COMPARED_LISTENERS = 10000 };

// A test compares the levels of one factor, with the grouping's other factors held at those of
// `key`.
typedef struct {
    Score score;
    Factor factor;
    GroupKey key;
    size_t level_count, listener_count; // listeners who have the score at every level
    Friedman test;                      // NaN for fewer than two of them
} OverallTest;

typedef struct {
    Score score;
    Factor factor;
    GroupKey key, versus; // these differ in the factor alone
    bool planned;
    size_t listener_count;     // who have the score at both levels
    double difference, spread; // key minus versus: mean and SD over the listeners
    Interval interval;
    double p, p_holm;   // NaN for fewer than two listeners
    size_t family_size; // the tests that Holm's correction is over
} PairTest;

typedef struct {
    Grouping grouping;
    Score scores[SCORE_COUNT];
    size_t score_count;
    GArray *overall; // OverallTest
    GArray *pairs;   // PairTest
    bool several_versions;
    const PairTest *unlike_targets; // a pair that a study tested at different targets, or NULL
} Comparison;

// Compares the levels of each factor of the grouping, in each version of the protocol apart. The
// planned tests are one family; the other pairs are one family for each score and factor. Only
// tests of the usual grouping can be planned. With no scores given, takes the primary and the usual
// ones.
Comparison *comparison_new(const Results *results, Grouping grouping, const Score *scores,
                           size_t count, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
