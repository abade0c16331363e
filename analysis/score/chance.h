// What answers spread evenly over the test's plane, or over the sphere, would score on its targets.
#pragma once

#include "analysis/score/outcome.h"

typedef struct {
    double values[SCORE_COUNT]; // in each score's unit; NaN where chance means nothing
    bool any_near_ears;         // a target that the hemifield rule leaves out
} Chance;

Chance chance_of(const TrialSet *trials, Space space);
