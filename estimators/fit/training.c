// The methods `fitted` and `unfitted`, and the training of the model that they share.
#include "estimators/fit/learner.h"
#include "estimators/fit/questions.h"
#include "estimators/methods/methods.h"

#include <math.h>

enum { LISTENERS_AT_LARGE = 600 };
static const double BLUR_DEG = 18;
static const float LEAST_ILD_DB = 1;

// The results differ from the mean in ways that their diffuse-field filter adds to, so they are
// held to less than the typical contrast of levels.
static void leave_room_for_filter(Ears *ears) {
    for (size_t i = 0; i < ears->grid_count; i++)
        for (Ear ear = 0; ear < EAR_COUNT; ear++)
            ears->typicals[i].contrasts[ear][PATTERN_LEVELS] *= 0.96F;
}

static Weights *train(const Training *training, G_GNUC_UNUSED GError **error) {
    g_autoptr(Ears) ears = ears_learn(training);
    g_autofree Atlas *atlas = atlas_learn(ears);
    leave_room_for_filter(ears);
    Terms aims[ANCHORS] = {0};
    Palette palette = {ears->typicals, ears->shapes, aims, (float)(1 - cos(to_radians(BLUR_DEG))),
                       LEAST_ILD_DB};
    g_autofree Aiming *aiming = aiming_new(&FIT_SETTINGS, &palette, ears->grid);
    g_autofree Questions *questions =
        questions_make(aiming, atlas, seed_derive(training->seed, "questions", 0));
    g_autoptr(Population) at_large = population_new(atlas, &FIT_SETTINGS, LISTENERS_AT_LARGE,
                                                    seed_derive(training->seed, "at large", 0));
    g_autofree Matcher *matchers = population_matchers(at_large);
    aiming_for_all(aiming, matchers, LISTENERS_AT_LARGE, aims);

    Weights *weights = weights_new();
    palette_save(&palette, ears->grid_count, weights);
    fit_array_save(weights, "atlas", atlas, sizeof *atlas);
    size_t spots = spots_list(&FIT_SETTINGS, (Spot[MOST_SPOTS]){0});
    fit_array_save(weights, "questions", questions, spots * sizeof *questions);
    fit_settings_save(&FIT_SETTINGS, weights);
    return weights;
}

static bool estimate(const Weights *weights, G_GNUC_UNUSED const Person *person, Estimate *out,
                     GError **error) {
    Palette palette;
    if (!palette_load(&palette, out->grid_count, weights, error))
        return false;
    palette_make_hrirs(&palette, palette.unfitted_aims, out->places, out->hrirs);
    out->restore_itd = learner_for(weights)->restore_itd;
    return true;
}

const Method fitted_method = {
    .name = "fitted",
    .label = "Fitted",
    .recipe =
        "spectra with the contrast of real ears that are heard nearest to each direction by "
        "noisy supposed listeners who agree with the answers; minimum phase; ITD from head size",
    .pooled = true,
    .coverage = COVERS_SPHERE,
    .minimum_phase = true,
    .learns_from_all = true,
    .from_answers = true,
    .train = train,
    .estimate = estimate,
};

const Method unfitted_method = {
    .name = "unfitted",
    .label = "Unfitted",
    .recipe = "what `fitted` gives before any answer",
    .pooled = true,
    .coverage = COVERS_SPHERE,
    .minimum_phase = true,
    .learns_from_all = true,
    .model_of = &fitted_method,
};
