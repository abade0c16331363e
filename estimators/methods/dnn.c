// Lee & Kim's section 2: five hidden layers, fed with the 17 body measurements or with all 37.
#include "estimators/methods/methods.h"
#include "estimators/network/recipe.h"

enum { EPOCHS = 20000 };

static const NetworkShape body_shape = {
    .head = {BODY_MEASUREMENTS, 64, 64, 64, 64, 64, CIPIC_TAPS}};
static const NetworkShape full_shape = {
    .head = {MEASUREMENT_COUNT, 64, 64, 64, 64, 64, CIPIC_TAPS}};

#define RECIPE "-64-64-64-64-64-200, linear output, Xavier, Adam 0.001, keep 0.9, full batch"

static Weights *train(const NetworkShape *shape, const Training *training) {
    NetworkRecipe recipe = {.shape = shape, .perturbation = {.keep = 0.9F}, .learning_rate = 0.001};
    return recipe_train(&recipe, training);
}

static Weights *train_17(const Training *training, G_GNUC_UNUSED GError **error) {
    return train(&body_shape, training);
}

static Weights *train_37(const Training *training, G_GNUC_UNUSED GError **error) {
    return train(&full_shape, training);
}

static bool estimate_17(const Weights *weights, const Person *person, Estimate *out,
                        GError **error) {
    return recipe_estimate(&body_shape, weights, person, out, error);
}

static bool estimate_37(const Weights *weights, const Person *person, Estimate *out,
                        GError **error) {
    return recipe_estimate(&full_shape, weights, person, out, error);
}

const Method dnn17_method = {
    .name = "dnn17",
    .recipe = "Lee & Kim (2018): 17" RECIPE,
    .required = FIRST_MEASUREMENTS(BODY_MEASUREMENTS),
    .default_epochs = EPOCHS,
    .train = train_17,
    .estimate = estimate_17,
};

const Method dnn37_method = {
    .name = "dnn37",
    .recipe = "Lee & Kim (2018): 37" RECIPE,
    .required = FIRST_MEASUREMENTS(MEASUREMENT_COUNT),
    .default_epochs = EPOCHS,
    .train = train_37,
    .estimate = estimate_37,
};
