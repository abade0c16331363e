// Trials as a table that trial_file_read reads back.
#pragma once

#include "analysis/results.h"

// One row for each trial that counts or, with `all`, for each trial.
Table *trial_table(const Results *results, bool all);
