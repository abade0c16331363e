// From a study's store to what analysis works on.
#pragma once

#include "analysis/results.h"

// Reasons for exclusion are given, and measurements, age and the like join the details, only
// `with_personal_data`.
Results *study_results(const char *folder, bool with_personal_data, GError **error);
