// What a report opens with. Each of these gives an array of sentences.
#pragma once

#include "analysis/compare/comparison.h"

// The primary score, or else the usual one, for each of the groups; then the tests that matter
// most. `comparison` is NULL if there was nothing to compare.
GPtrArray *summary_of_result(const Results *results, const Groups *groups,
                             const Comparison *comparison);

// All that a reader should know before trusting the scores. It may be empty.
GPtrArray *summary_of_faults(const Results *results, const Groups *groups,
                             const Comparison *comparison);
