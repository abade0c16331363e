// All zeros: the baseline that shows how little a good RMSE proves.
#include "estimators/methods/methods.h"

#include <string.h>

static Weights *train(G_GNUC_UNUSED const Training *training, G_GNUC_UNUSED GError **error) {
    return weights_new();
}

static bool estimate(G_GNUC_UNUSED const Weights *weights, G_GNUC_UNUSED const Person *person,
                     Estimate *out, G_GNUC_UNUSED GError **error) {
    memset(out->samples, 0, out->direction_count * EAR_COUNT * CIPIC_TAPS * sizeof(float));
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
