// Wang & Chan's regression from one ear's 25 measurements to the weightings of its components.
#pragma once

#include "estimators/regression/pca.h"
#include "estimators/regression/scaling.h"

typedef struct {
    double cost;      // C
    double tolerance; // epsilon
} SvrSettings;

// By libsvm. Fits f(x) = bias + the sum over i of coefficients[i] * kernel(x, sample i) to
// `targets[count]`, given `kernel[count][count]`. Writes `coefficients[count]` and gives the bias.
double support_vectors_fit(const double *kernel, const double *targets, size_t count,
                           SvrSettings settings, double *coefficients);

// The paper leaves out the two heights.
#define JOINT_SVR_MEASUREMENTS                                                                     \
    (ALL_MEASUREMENTS & ~(ONE_MEASUREMENT(BODY_HEIGHT) | ONE_MEASUREMENT(SEATED_HEIGHT)))

enum { JOINT_SVR_INPUTS = 10 };

// The highest power of the other weighting that enters each regression.
typedef enum { COUPLING_NONE, COUPLING_LINEAR, COUPLING_QUADRATIC } Coupling;

// Eq. 13, multiplied out, so that it holds no training subject's inputs.
typedef struct {
    float form[JOINT_SVR_INPUTS][JOINT_SVR_INPUTS]; // the kernel's part, as a quadratic form
    float coupling[COUPLING_QUADRATIC];             // for the other weighting, and its square
    float bias;
} WeightingRegression;

typedef struct {
    Scaling scaling;
    float projection[MEASUREMENT_COUNT][JOINT_SVR_INPUTS]; // from standard scores to inputs
    WeightingRegression regressions[ICA_COMPONENTS];
} JointSvr;

// Those of the model's measurements that this ear's regression takes.
MeasurementSet joint_svr_inputs(MeasurementSet measurements, Ear ear);

// For saving and loading. `scaling.inputs` must be set.
WeightFields joint_svr_fields(JointSvr *svr);

// `weightings[subjects][ICA_COMPONENTS]` have mean 0 and variance 1.
JointSvr joint_svr_learn(const Training *training, Ear ear, const double *weightings,
                         Coupling coupling);

// Solves Eq. 14. Inputs and weightings are limited to MOST_STANDARD_SCORE, with a note in `notes`
// unless that is NULL.
void joint_svr_predict(const JointSvr *svr, const Person *person, Ear ear,
                       double weightings[ICA_COMPONENTS], GPtrArray *notes);
