// Measurements as standard scores, limited to the range over which a regression can be trusted.
#pragma once

#include "estimators/method.h"

// In standard deviations from the training subjects' mean.
enum { MOST_STANDARD_SCORE = 3 };

typedef struct {
    float mean[MEASUREMENT_COUNT];
    float deviation[MEASUREMENT_COUNT]; // 0 for a measurement that is not used
} Scaling;

// Uses those of `wanted` that vary among the training subjects.
Scaling scaling_learn(const Training *training, MeasurementSet wanted);

// Writes the scores, 0 where a measurement is unknown or not used, and gives the set of the others.
// `notes` may be NULL, or takes a string for each score that was limited, unless it has it already.
MeasurementSet scaling_apply(const Scaling *scaling, const Person *person,
                             double scores[MEASUREMENT_COUNT], GPtrArray *notes);

// The training subjects' scores, [subjects][MEASUREMENT_COUNT]. Free them with g_free.
double *scaling_apply_to_all(const Scaling *scaling, const Training *training);
