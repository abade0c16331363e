// What a study's record says of how the test was run, and of what went wrong.
#pragma once

#include "analysis/results.h"
#include "harness/study/study.h"

// Adds the labels, the planned analysis, the procedures and the facts to results that hold the
// study's trials.
bool study_facts_add(Results *results, Study *study, GError **error);
