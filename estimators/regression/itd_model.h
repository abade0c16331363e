// The ITD of each direction, from a regression on head size, for methods that estimate none.
#pragma once

#include "estimators/method.h"

// Learns every direction of the subjects' HRIRs, and adds arrays named "itd.*" to `weights`.
void itd_model_train(const Training *training, Weights *weights);

// Delays the responses of a pooled, minimum-phase estimate so that each pair has the person's ITD.
// Uses whichever of head width, depth and circumference are known, and the mean head if none is.
// A head size far beyond the training subjects' is limited, with a note.
bool itd_model_apply(const Weights *weights, const Person *person, Estimate *estimate,
                     GError **error);
