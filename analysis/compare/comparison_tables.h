// A comparison laid out as tables.
#pragma once

#include "analysis/compare/comparison.h"

// An array of Table: one with every test if `as_data`, else the planned tests, Friedman's, and the
// other pairs for each score. A `difference` that is not NaN adds the listeners needed to find it.
GPtrArray *comparison_tables(const Results *results, const Comparison *comparison, bool as_data,
                             double difference);

// A warning if even the best placed of the planned tests, or of the others, cannot be significant.
// Else NULL.
char *comparison_shortfall(const Comparison *comparison, bool planned);

// A warning if the two sides of a pair were not tested at the same targets. Else NULL.
char *comparison_confound(const Comparison *comparison, const Results *results);
