// What a report opens with. `comparison` is NULL if there was nothing to compare.
#pragma once

#include "analysis/compare/comparison.h"

// The primary score, or else the usual one, of each group.
Table *summary_table(const Results *results, const Groups *groups);

// Sentences on the tests that matter most: last against first phase, planned, and significant ones.
GPtrArray *summary_of_tests(const Results *results, const Groups *groups,
                            const Comparison *comparison);

// Sentences on all that a reader should know before trusting the scores.
GPtrArray *summary_of_faults(const Results *results, const Groups *groups,
                             const Comparison *comparison);
