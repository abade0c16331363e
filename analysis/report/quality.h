// What became of each participant's trials.
#pragma once

#include "analysis/results.h"

Table *quality_table(const Results *results);
