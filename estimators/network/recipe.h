// Lee & Kim's way from a listener to one impulse response through a network.
#pragma once

#include "estimators/method.h"
#include "estimators/network/network.h"

// Further training pictures made from the given ones (their section 4.3).
typedef enum { AUGMENT_NOTHING, AUGMENT_ZCA, AUGMENT_ZCA_AND_SHIFT } Augmentation;

// Pictures for each subject, the original included.
static inline size_t augmentation_copies(Augmentation augmentation) {
    return 1 + (size_t)augmentation;
}

// Fills pictures[count] onward from the first `count`: their whitened copies, then shifted ones.
void augment(Augmentation augmentation, Picture *pictures, size_t count, Random *random);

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
