// From a study's store to what analysis works on.
#pragma once

#include "analysis/results.h"
#include "harness/study/study.h"

// `with_details` adds the further columns of an export. Reasons for exclusion, measurements and the
// like are given only `with_personal_data`.
Results *study_results(const char *folder, bool with_personal_data, bool with_details,
                       GError **error);

// The same for a study that is open.
Results *study_results_of(Study *study, bool with_personal_data, bool with_details, GError **error);
