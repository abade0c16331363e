// What a report opens with. `comparison` and `ends`, from comparison_of_ends, may each be NULL.
#pragma once

#include "analysis/compare/comparison.h"

// The primary score, or else the usual one for the space of the tests.
Score summary_score(const Results *results);

// That score of what the protocol's pairs compare, else of the ends in a study of learning, else of
// each slice.
Table *summary_table(const Results *results, const Slices *slices, const Comparison *comparison,
                     const Comparison *ends);

// Sentences on the tests that matter most. The first answers the design's question: the pair that
// the protocol names, the difference between the groups' gains, or the last test against the first.
GPtrArray *summary_of_tests(const Results *results, const Comparison *comparison,
                            const Comparison *ends);

// Sentences on all that a reader should know before trusting the scores.
GPtrArray *summary_of_faults(const Results *results, const Slices *slices,
                             const Comparison *comparison, const Comparison *ends);
