// The ITD of each direction, from a regression on head size, for methods that estimate none.
#pragma once

#include "estimators/method.h"

// Learns every direction of the subjects' HRIRs, and adds arrays named "itd.*" to `weights`.
void itd_model_train(const Training *training, Weights *weights);

// The person's ITDs in seconds, [estimate->grid_count]. Free them with g_free.
// Uses whichever of head width, depth and circumference are known, and the mean head if none is.
// A head size far beyond the training subjects' is limited, with a note.
double *itd_model_predict(const Weights *weights, const Person *person, const Estimate *estimate,
                          GError **error);
