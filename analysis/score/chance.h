// What answers spread evenly around the head would score on the same targets.
#pragma once

#include "analysis/score/outcome.h"

typedef struct {
    double main_pct[MAIN_SCORE_COUNT];
    double lateral_error_deg;
    bool any_near_ears; // a target that the hemifield rule leaves out
} Chance;

Chance chance_of(const TrialSet *trials);
