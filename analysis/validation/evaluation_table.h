// Evaluations as a table.
#pragma once

#include "analysis/table.h"
#include "analysis/validation/papers.h"

// `evaluations` holds at least one, all of one cohort.
// A row for each method, direction and ear, and one for each method over all of them. `by_subject`
// gives these rows for each subject. With a paper, its printed figures stand beside ours.
Table *evaluation_table(const GPtrArray *evaluations, const Paper *paper, bool by_subject);
