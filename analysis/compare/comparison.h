// Methods compared within listeners.
#pragma once

#include "analysis/results.h"
#include "analysis/score/groups.h"
#include "analysis/statistics/tests.h"

enum { MOST_COMPARED_METHODS = 32, MOST_COMPARED_LISTENERS = 10000 };

typedef struct {
    Score score;
    int protocol_version;
    size_t method_count, listener_count; // listeners who have the score for every method
    Friedman test;                       // NaN for fewer than two of them
} OverallTest;

typedef struct {
    Score score;
    int protocol_version;
    MethodPair methods;
    bool planned;
    size_t listener_count;     // who have the score for both methods
    double difference, spread; // first minus second: mean and SD over the listeners
    Interval interval;
    double p, p_holm;   // NaN for fewer than two listeners
    size_t family_size; // the tests that Holm's correction is over
} PairTest;

typedef struct {
    GArray *overall; // OverallTest
    GArray *pairs;   // PairTest
    bool several_versions;
} Comparison;

// Compares each version of the protocol apart. The planned tests are one family; the other pairs
// are one family for each score. With no scores given, takes the primary one and the main three.
Comparison *comparison_new(const Results *results, const Score *scores, size_t score_count,
                           GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
