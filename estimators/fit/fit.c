#include "estimators/fit/fit.h"

#include "common/random.h"
#include "estimators/fit/learner.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

// Questions that are a toss-up tell most, but then a good listener looks like a guesser. So they
// get easier for as long as fewer than this share were heard on the intended half.
static const double INTENDED_SHARE = 0.75;

// Answers are followed if guessing would do as well less often than this.
static const double GUESSING_CHANCE = 0.025;

struct Fit {
    Weights *weights;
    LearnerContext context;
    const Learner *learner;
    void *state;
    HrirSet *layout; // the model's grid, rate and length; no samples
    double *itds_s;  // [layout->count]
    size_t trials;
    bool *asks_front; // [trials]
    size_t answers, fronts, as_intended;
};

static void plan_halves(Fit *fit) {
    Random random = random_from_seed(seed_derive(fit->context.seed, "halves", 0));
    size_t odd_one = random_below(&random, 2);
    fit->asks_front = g_new(bool, fit->trials);
    for (size_t i = 0; i < fit->trials; i++)
        fit->asks_front[i] = i % 2 == odd_one;
    random_shuffle(&random, fit->asks_front, fit->trials, sizeof *fit->asks_front);
}

static bool start_learner(Fit *fit, GError **error) {
    LearnerContext *context = &fit->context;
    if (!palette_load(&context->palette, fit->layout->count, fit->weights, error))
        return false;
    context->weights = fit->weights;
    context->grid = grid_new(fit->layout->directions, fit->layout->count);
    shaper_init(&context->shaper, context->palette.shapes, context->palette.least_ild_db);
    fit->learner = learner_for(fit->weights);
    fit->state = fit->learner->begin(context, error);
    return fit->state;
}

Fit *fit_new(const Model *model, const Person *person, uint64_t seed, size_t trials,
             GPtrArray *notes, GError **error) {
    const ModelRecord *record = model_record(model);
    g_autoptr(GPtrArray) unread = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Fit) fit = g_new0(Fit, 1);
    fit->weights = model_read_part(model, 0, error);
    if (!fit->weights)
        return NULL;
    fit->layout = hrir_set_new((const Direction *)record->directions->data, record->directions->len,
                               record->taps, record->rate_hz);
    fit->context.seed = seed;
    fit->trials = trials;
    plan_halves(fit);
    if (!start_learner(fit, error) ||
        !(fit->itds_s = model_itds_s(model, person, notes ? notes : unread, error))) {
        g_prefix_error(error, "cannot use the model %s: ", model_path(model));
        return NULL;
    }
    return g_steal_pointer(&fit);
}

void fit_free(Fit *fit) {
    if (fit->state)
        fit->learner->end(fit->state);
    g_clear_pointer(&fit->context.grid, grid_free);
    g_clear_pointer(&fit->weights, weights_free);
    g_clear_pointer(&fit->layout, hrir_set_free);
    g_free(fit->itds_s);
    g_free(fit->asks_front);
    g_free(fit);
}

size_t fit_answer_count(const Fit *fit) {
    return fit->answers;
}

FitQuestion fit_question(const Fit *fit) {
    g_assert(fit->answers < fit->trials);
    double shortfall = INTENDED_SHARE * (double)fit->answers - (double)fit->as_intended;
    return fit->learner->ask(fit->state, fit->answers, fit->asks_front[fit->answers],
                             CLAMP(shortfall, 0, 10));
}

HrirSet *fit_sound(const Fit *fit, FitQuestion question) {
    const Terms *sound = fit->learner->sound(fit->state, question);
    g_assert(sound);
    Typical typical = learner_typical(&fit->context, question.direction);
    ContourPair spectra = shaper_spectra(&fit->context.shaper, &typical.mean, sound);
    HrirSet *set = hrir_set_new(&question.direction, 1, fit->layout->taps, fit->layout->rate_hz);
    contours_to_hrirs(&spectra, set, 0);
    Blend blend;
    grid_blend(fit->context.grid, question.direction, &blend);
    double itd_s = 0;
    for (size_t i = 0; i < blend.count; i++)
        itd_s += blend.weights[i] * fit->itds_s[blend.corners[i]];
    fit->learner->restore_itd(set, 0, itd_s);
    return set;
}

bool fit_answer(Fit *fit, FitQuestion question, bool heard_in_front, GError **error) {
    if (!fit->learner->sound(fit->state, question))
        return fail(error, "the fit has no sound %u at azimuth %g and elevation %g", question.sound,
                    question.direction.azimuth_deg, question.direction.elevation_deg);
    fit->learner->learn(fit->state, question, heard_in_front);
    fit->answers++;
    fit->fronts += heard_in_front;
    fit->as_intended += heard_in_front == (fabs(question.direction.azimuth_deg) < 90);
    return true;
}

FitVerdict fit_verdict(const Fit *fit) {
    if (fit->answers > 1 && (fit->fronts == 0 || fit->fronts == fit->answers))
        return FIT_ALL_THE_SAME;
    bool beats_guessing =
        fit->as_intended > 0 && gsl_cdf_binomial_Q((unsigned)fit->as_intended - 1, 0.5,
                                                   (unsigned)fit->answers) < GUESSING_CHANCE;
    return beats_guessing ? FIT_FITTED : FIT_GUESSED;
}

const char *fit_verdict_name(FitVerdict verdict) {
    static const char *const names[] = {
        [FIT_FITTED] = "fitted", [FIT_GUESSED] = "guessed", [FIT_ALL_THE_SAME] = "all the same"};
    return names[verdict];
}

HrirSet *fit_result(const Fit *fit) {
    const Palette *palette = &fit->context.palette;
    HrirSet *set = hrir_set_new_like(fit->layout, fit->layout->taps, fit->layout->rate_hz);
    Terms aims[ANCHORS];
    bool is_fitted = fit_verdict(fit) == FIT_FITTED;
    if (is_fitted)
        fit->learner->aim(fit->state, aims);
    palette_make_hrirs(palette, is_fitted ? aims : palette->unfitted_aims, NULL, set);
    for (size_t i = 0; i < set->count; i++)
        fit->learner->restore_itd(set, i, fit->itds_s[i]);
    return set;
}

static bool judge(const Learner *learner, const void *state, const HrirSet *set, double *share,
                  GError **error) {
    const double farthest_deg = 25;
    g_autoptr(Grid) grid = grid_new(set->directions, set->count);
    g_autofree ContourPair *spectra = contours_of_set(set);
    *share = 0;
    for (size_t i = 0; i < learner->judged_count; i++) {
        Direction direction = {learner->judged_azimuths_deg[i], 0};
        Blend blend;
        if (!grid_blend(grid, direction, &blend) &&
            direction_separation_deg(direction, set->directions[blend.corners[0]]) > farthest_deg)
            return fail(error,
                        "it has no direction within %g° of azimuth %g, so the fit's answers cannot "
                        "judge it",
                        farthest_deg, direction.azimuth_deg);
        ContourPair pair = contours_blend(spectra, &blend);
        *share += learner->confusion_chance(state, i, &pair) / (double)learner->judged_count;
    }
    return true;
}

bool fit_expected_confusions(const Fit *fit, const HrirSet *set, double *share, GError **error) {
    if (fit->answers == 0 || fit_verdict(fit) == FIT_FITTED)
        return judge(fit->learner, fit->state, set, share, error);
    void *untaught = fit->learner->begin(&fit->context, NULL);
    bool is_judged = judge(fit->learner, untaught, set, share, error);
    fit->learner->end(untaught);
    return is_judged;
}
