// Wang & Chan's regression from one ear's 25 measurements to the weightings of its components.
#pragma once

#include "estimators/measurements/measurements.h"
#include "estimators/regression/ica.h"
#include "estimators/regression/scaling.h"

// The paper leaves out the two heights.
#define JOINT_SVR_MEASUREMENTS                                                                     \
    (FIRST_MEASUREMENTS(MEASUREMENT_COUNT) &                                                       \
     ~(ONE_MEASUREMENT(BODY_HEIGHT) | ONE_MEASUREMENT(SEATED_HEIGHT)))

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
    float projection[JOINT_SVR_INPUTS][MEASUREMENT_COUNT]; // from standard scores to inputs
    WeightingRegression regressions[ICA_COMPONENTS];
} JointSvr;

// `weightings[subjects][ICA_COMPONENTS]` have mean 0 and variance 1.
JointSvr joint_svr_learn(const Training *training, Ear ear, const double *weightings,
                         Coupling coupling);

// Solves Eq. 14. Inputs and weightings are limited to MOST_STANDARD_SCORE, with a note in `notes`
// unless that is NULL.
void joint_svr_predict(const JointSvr *svr, const Person *person, Ear ear,
                       double weightings[ICA_COMPONENTS], GPtrArray *notes);
