// Measurements as standard scores, limited to the range over which a regression can be trusted.
#pragma once

#include "estimators/measurements/measurements.h"
#include "estimators/method.h"

// In standard deviations from the training subjects' mean.
enum { MOST_STANDARD_SCORE = 3 };

// Here and in the regressions, arrays hold a value for each of the inputs, and then zeros.
typedef struct {
    MeasurementList inputs;
    float mean[MEASUREMENT_COUNT];
    float deviation[MEASUREMENT_COUNT]; // 0 for one that does not vary, and so is not used
} Scaling;

Scaling scaling_learn(const Training *training, MeasurementSet inputs);

// Writes the scores, 0 where a measurement is unknown or not used, and gives a bit for each other.
// `notes` may be NULL, or takes a string for each score that was limited, unless it has it already.
uint64_t scaling_apply(const Scaling *scaling, const Person *person,
                       double scores[MEASUREMENT_COUNT], GPtrArray *notes);

// The training subjects' scores, [subjects][MEASUREMENT_COUNT]. Free them with g_free.
double *scaling_apply_to_all(const Scaling *scaling, const Training *training);
