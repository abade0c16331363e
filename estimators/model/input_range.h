// How a measurement is spread over the training subjects.
#pragma once

#include "estimators/datasets/cipic.h"

typedef struct {
    double lowest, highest, mean, deviation; // NaN if no subject has the measurement
} InputRange;

// Over the subjects that have the measurement. The deviation divides by their number.
InputRange input_range(const Subject *const *subjects, size_t count, size_t measurement);
