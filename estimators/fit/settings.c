#include "estimators/fit/settings.h"

#include "estimators/fit/palette.h"

const FitSettings FIT_SETTINGS = {
    .effort = 2,
    .highest_deg = 70,
    .ripple_db = 0.35F,
    .ear_likeness_pct = 85,
    .ild_noise_db = 2,
    .ild_offset_db = 1,
    .decisiveness = 0.8F,
    .step = 0.14F,
    .ild_haste = 5,
    .side_half_share = 1,
    .heard_noise = 0.7F,
    .sharpening = 2.4F,
};

// Its models hold none.
static const FitSettings RELEASE_0_3_0 = {1, 46, 0.6F, 70, 1.4F, 0.7F, 1, 0.08F, 3, 0, 0, 1};

static const FitSettings LEAST = {1, 10, 0, 0, 0.1F, 0, 0.1F, 0, 0, 0, 0, 0.1F};
static const FitSettings MOST = {8, 80, 10, 100, 10, 10, 10, 1, 100, 1, 1, 10};

void fit_settings_save(const FitSettings *settings, Weights *weights) {
    fit_array_save(weights, "settings", settings, sizeof *settings);
}

const FitSettings *fit_settings_load(const Weights *weights, GError **error) {
    if (weights_count(weights, "settings") == 0)
        return &RELEASE_0_3_0;
    const float *values = fit_array_load(weights, "settings", sizeof(FitSettings), error);
    for (size_t i = 0; values && i < sizeof(FitSettings) / sizeof(float); i++)
        if (values[i] < ((const float *)&LEAST)[i] || values[i] > ((const float *)&MOST)[i])
            return fail_null(error, "its array 'settings' holds %g, which no training gives",
                             (double)values[i]);
    return (const FitSettings *)values;
}
