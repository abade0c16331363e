// Many virtual listeners take the test, one after another, into a new study.
#pragma once

#include "analysis/validation/folds.h"
#include "harness/simulation/simulation.h"

typedef struct {
    const Enrolment *listeners;
    size_t count;
    // With a cohort they are its subjects, and get the models of their folds for its methods.
    // Without one, their ears are their SOFA files.
    const Cohort *cohort;
    const Folds *folds;
    size_t fold_count; // at least 1
} Panel;

bool panel_take_test(const Panel *panel, Simulation *simulation, GError **error);
