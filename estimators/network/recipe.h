// Lee & Kim's way from a listener to one impulse response through a network.
#pragma once

#include "estimators/method.h"
#include "estimators/network/augmentation.h"
#include "estimators/network/network.h"

// The layers for this many measurements, and responses of this length.
typedef NetworkShape (*ShapeFor)(size_t inputs, size_t taps);

typedef struct {
    ShapeFor shape_for;
    Perturbation perturbation;
    double learning_rate;
    Augmentation augmentation;
} NetworkRecipe;

Weights *recipe_train(const NetworkRecipe *recipe, const Training *training);
bool recipe_estimate(ShapeFor shape_for, const Weights *weights, const Person *person,
                     Estimate *out, GError **error);
