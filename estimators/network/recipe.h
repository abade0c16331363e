// Lee & Kim's way from a listener to one impulse response through a network.
#pragma once

#include "estimators/method.h"
#include "estimators/network/augmentation.h"
#include "estimators/network/network.h"

typedef struct {
    const NetworkShape *shape; // its inputs are the first measurements
    Perturbation perturbation;
    double learning_rate;
    Augmentation augmentation;
} NetworkRecipe;

Weights *recipe_train(const NetworkRecipe *recipe, const Training *training);
bool recipe_estimate(const NetworkShape *shape, const Weights *weights, const Person *person,
                     Estimate *out, GError **error);
