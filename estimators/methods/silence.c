// All zeros: the baseline that shows how little a good RMSE proves.
#include "estimators/methods/methods.h"

static Weights *train(G_GNUC_UNUSED const Training *training, G_GNUC_UNUSED GError **error) {
    return weights_new();
}

static bool estimate(G_GNUC_UNUSED const Weights *weights, G_GNUC_UNUSED const Person *person,
                     G_GNUC_UNUSED Estimate *out, G_GNUC_UNUSED GError **error) {
    return true;
}

const Method silence_method = {
    .name = "silence",
    .recipe = "all zeros",
    .pooled = true,
    .evaluation_only = true,
    .train = train,
    .estimate = estimate,
};
