// The fit within a sitting: from the answers on record to the next question, and at last to the
// stimuli of the conditions that await it.
#pragma once

#include "harness/conditions/materials.h"

typedef struct Fitting Fitting;

// True until the fit's result is in the plan.
bool plan_awaits_fit(const Plan *plan);

// The materials are loaded, and of the plan's version. All arguments must outlive the fitting.
Fitting *fitting_new(Store *store, const Materials *materials, const Participant *participant,
                     Plan *plan, GError **error);
void fitting_free(Fitting *fitting);

// Catches up with the answers in the store, and adds what follows from them to the store and then
// to the plan. It may be called again after a failure, or when there is nothing new.
bool fitting_advance(Fitting *fitting, GError **error);
