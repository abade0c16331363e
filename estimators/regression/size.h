// A person's size, as the one factor that a set of measurements has in common, and ridge
// regression on it. Any of the measurements may be missing, in training too.
#pragma once

#include "estimators/regression/scaling.h"

typedef struct {
    Scaling scaling;
    float loadings[MEASUREMENT_COUNT]; // each standard score's slope on the size
    float noise;                       // the variance of a score that the size leaves unexplained
} SizeModel;

SizeModel size_model_learn(const Training *training, MeasurementSet measurements);

// For saving and loading. `scaling.inputs` must be set.
WeightFields size_model_fields(SizeModel *model);

// In standard deviations from the mean. The fewer measurements are known, the nearer it stays to 0.
// `notes` is as for scaling_apply.
double size_of(const SizeModel *model, const Person *person, GPtrArray *notes);

// Fits each column of `values[training->subject_count][count]`, which it overwrites, as mean +
// size * slope. The ridge penalty, one for all, is the one that predicts the training subjects best
// when each in turn is left out.
void size_regression(const SizeModel *model, const Training *training, double *values, size_t count,
                     float *means, float *slopes);
