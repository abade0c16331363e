#include "estimators/fit/fit.h"

#include "common/random.h"
#include "estimators/fit/belief.h"
#include "stimuli/hrtf/interaural.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

// An answer is the sign of the margin plus noise, which also stands for what the model lacks.
static const double NOISE_VARIANCE = 1.6;
static const double LAPSE_RATE = 0.2; // of answers that are random, or that the model lacks

// Questions that are a toss-up tell most, but then a good listener looks like a guesser. So they
// get easier for as long as fewer than this share were heard on the intended half.
static const double INTENDED_SHARE = 0.75;

// Answers are followed if guessing would do as well less often than this.
static const double GUESSING_CHANCE = 0.025;

// A question is the best at a few spots, drawn anew each time so that all of them are heard.
enum { SPOT_DRAWS = 3 };

// A normal belief about one sound's margin.
typedef struct {
    float mean, variance;
} Forecast;

struct Fit {
    Weights *weights;
    Prior prior;
    Shaper shaper;
    HrirSet *layout; // the model's grid, rate and length; no samples
    double *itds_s;  // [layout->count]
    Blend spots[SPOTS];
    uint64_t seed;
    size_t trials;
    bool *asks_front; // [trials]

    size_t answers, fronts, as_intended;
    Belief belief;
    Forecast forecasts[SPOTS][SOUNDS_PER_SPOT]; // what follows from it
};

static const Terms *sound_at(const Fit *fit, size_t spot, size_t sound) {
    return &fit->prior.sounds[spot * SOUNDS_PER_SPOT + sound];
}

static void start_belief(Fit *fit) {
    belief_init(&fit->belief);
    for (size_t spot = 0; spot < SPOTS; spot++) {
        const MarginModel *model = &fit->prior.spots[spot];
        for (size_t sound = 0; sound < SOUNDS_PER_SPOT; sound++) {
            float loadings[TRAITS];
            margin_loadings(model, sound_at(fit, spot, sound), loadings);
            fit->forecasts[spot][sound] =
                (Forecast){terms_dot(&model->mean, sound_at(fit, spot, sound)),
                           floats_dot(loadings, loadings, TRAITS)};
        }
    }
}

static void plan_halves(Fit *fit) {
    Random random = random_from_seed(seed_derive(fit->seed, "halves", 0));
    size_t odd_one = random_below(&random, 2);
    fit->asks_front = g_new(bool, fit->trials);
    for (size_t i = 0; i < fit->trials; i++)
        fit->asks_front[i] = i % 2 == odd_one;
    random_shuffle(&random, fit->asks_front, fit->trials, sizeof *fit->asks_front);
}

Fit *fit_new(const Model *model, const Person *person, uint64_t seed, size_t trials,
             GPtrArray *notes, GError **error) {
    const ModelRecord *record = model_record(model);
    const Direction *directions = (const Direction *)record->directions->data;
    size_t count = record->directions->len;
    g_autoptr(GPtrArray) unread = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Fit) fit = g_new0(Fit, 1);
    fit->weights = model_read_part(model, 0, error);
    if (!fit->weights)
        return NULL;
    if (!prior_load(&fit->prior, count, fit->weights, error) ||
        !(fit->itds_s = model_itds_s(model, person, notes ? notes : unread, error))) {
        g_prefix_error(error, "cannot use the model %s: ", model_path(model));
        return NULL;
    }
    shaper_init(&fit->shaper, fit->prior.shapes);
    fit->layout = hrir_set_new(directions, count, record->taps, record->rate_hz);
    g_autoptr(Grid) grid = grid_new(directions, count);
    for (size_t spot = 0; spot < SPOTS; spot++)
        grid_blend(grid, spot_direction(spot), &fit->spots[spot]);
    fit->seed = seed;
    fit->trials = trials;
    plan_halves(fit);
    start_belief(fit);
    return g_steal_pointer(&fit);
}

void fit_free(Fit *fit) {
    g_clear_pointer(&fit->weights, weights_free);
    g_clear_pointer(&fit->layout, hrir_set_free);
    g_free(fit->itds_s);
    g_free(fit->asks_front);
    g_free(fit);
}

size_t fit_answer_count(const Fit *fit) {
    return fit->answers;
}

// The chance of the answer "front" if `sign` is 1, or of "back" if it is -1.
typedef struct {
    double chance;
    double score;  // the margin for it, in standard deviations
    double spread; // that standard deviation
    double slope;  // of the chance, with the score
} Outlook;

static Outlook outlook_of(Forecast forecast, double sign) {
    double spread = sqrt(fmax(forecast.variance, 0) + NOISE_VARIANCE);
    double score = sign * forecast.mean / spread;
    return (Outlook){LAPSE_RATE / 2 + (1 - LAPSE_RATE) * erfc(-score / G_SQRT2) / 2, score, spread,
                     (1 - LAPSE_RATE) * exp(-score * score / 2) / sqrt(2 * G_PI)};
}

FitQuestion fit_question(const Fit *fit) {
    g_assert(fit->answers < fit->trials);
    Random random = random_from_seed(seed_derive(fit->seed, "spots", fit->answers));
    double shortfall = INTENDED_SHARE * (double)fit->answers - (double)fit->as_intended;
    double ease = 1 + CLAMP(shortfall, 0, 10), best = -INFINITY;
    FitQuestion question = {0};
    for (int draw = 0; draw < SPOT_DRAWS; draw++) {
        size_t spot = random_below(&random, SPOTS_PER_HALF) +
                      (fit->asks_front[fit->answers] ? 0 : SPOTS_PER_HALF);
        for (unsigned sound = 0; sound < SOUNDS_PER_SPOT; sound++) {
            Forecast forecast = fit->forecasts[spot][sound];
            Outlook o = outlook_of(forecast, spot_sign(spot));
            // The share of the margin's variance that the answer is expected to take away.
            double telling = forecast.variance * o.slope * o.slope /
                             (o.spread * o.spread * o.chance * (1 - o.chance));
            double worth = telling * pow(o.chance, ease);
            if (worth > best) {
                best = worth;
                question = (FitQuestion){spot_direction(spot), sound};
            }
        }
    }
    return question;
}

// SPOTS if the question is none of the model's.
static size_t spot_of(FitQuestion question) {
    size_t spot = 0;
    while (spot < SPOTS && !direction_equal(spot_direction(spot), question.direction))
        spot++;
    return question.sound < SOUNDS_PER_SPOT ? spot : SPOTS;
}

HrirSet *fit_sound(const Fit *fit, FitQuestion question) {
    size_t spot = spot_of(question);
    g_assert(spot < SPOTS);
    const Blend *blend = &fit->spots[spot];
    Typical typical = typical_blend(fit->prior.typicals, blend);
    ContourPair spectra =
        shaper_spectra(&fit->shaper, &typical.mean, sound_at(fit, spot, question.sound));
    HrirSet *set = hrir_set_new(&question.direction, 1, fit->layout->taps, fit->layout->rate_hz);
    contours_to_hrirs(&spectra, set, 0);
    double itd_s = 0;
    for (size_t i = 0; i < blend->count; i++)
        itd_s += blend->weights[i] * fit->itds_s[blend->corners[i]];
    hrir_restore_itd(set, 0, itd_s);
    return set;
}

static void move_belief(Fit *fit, const float *shift, float step, float narrowing) {
    belief_move(&fit->belief, shift, step, narrowing);
    for (size_t spot = 0; spot < SPOTS; spot++) {
        Terms change = margin_change(&fit->prior.spots[spot], shift);
        for (size_t sound = 0; sound < SOUNDS_PER_SPOT; sound++) {
            float moved = terms_dot(&change, sound_at(fit, spot, sound));
            fit->forecasts[spot][sound].mean += step * moved;
            fit->forecasts[spot][sound].variance -= narrowing * moved * moved;
        }
    }
}

// The new belief is the normal one with the mean and covariance that Bayes' rule gives.
bool fit_answer(Fit *fit, FitQuestion question, bool heard_in_front, GError **error) {
    size_t spot = spot_of(question);
    if (spot == SPOTS)
        return fail(error, "the fit has no sound %u at azimuth %g and elevation %g", question.sound,
                    question.direction.azimuth_deg, question.direction.elevation_deg);
    float sign = heard_in_front ? 1 : -1, shift[TRAITS];
    belief_covariances(&fit->belief, &fit->prior.spots[spot], sound_at(fit, spot, question.sound),
                       shift);
    Outlook o = outlook_of(fit->forecasts[spot][question.sound], sign);
    double pull = o.slope / o.chance;
    move_belief(fit, shift, sign * (float)(pull / o.spread),
                (float)(pull * (pull + o.score) / (o.spread * o.spread)));
    fit->answers++;
    fit->fronts += heard_in_front;
    fit->as_intended += sign == spot_sign(spot);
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
    HrirSet *set = hrir_set_new_like(fit->layout, fit->layout->taps, fit->layout->rate_hz);
    Terms aims[ANCHORS];
    bool is_fitted = fit_verdict(fit) == FIT_FITTED;
    if (is_fitted)
        belief_aims(&fit->belief, &fit->prior, aims);
    prior_make_hrirs(&fit->prior, is_fitted ? aims : fit->prior.unfitted_aims, NULL, set);
    for (size_t i = 0; i < set->count; i++)
        hrir_restore_itd(set, i, fit->itds_s[i]);
    return set;
}

static double chance_of_confusion(const Fit *fit, const Belief *belief, size_t spot,
                                  const ContourPair *spectra) {
    Typical typical = typical_blend(fit->prior.typicals, &fit->spots[spot]);
    Terms sound = shaper_terms(&fit->shaper, &typical.mean, spectra);
    const MarginModel *model = &fit->prior.spots[spot];
    Terms margin = belief_mean_margin(belief, model);
    float covariances[TRAITS];
    Forecast forecast = {terms_dot(&margin, &sound),
                         belief_covariances(belief, model, &sound, covariances)};
    return outlook_of(forecast, -spot_sign(spot)).chance;
}

bool fit_expected_confusions(const Fit *fit, const HrirSet *set, double *share, GError **error) {
    const double farthest_deg = 25;
    g_autoptr(Grid) grid = grid_new(set->directions, set->count);
    g_autofree ContourPair *spectra = contours_of_set(set);
    Belief belief = fit->belief;
    if (fit_verdict(fit) != FIT_FITTED)
        belief_init(&belief);
    *share = 0;
    for (size_t spot = 0; spot < SPOTS; spot++) {
        Direction direction = spot_direction(spot);
        Blend blend;
        if (!grid_blend(grid, direction, &blend) &&
            direction_separation_deg(direction, set->directions[blend.corners[0]]) > farthest_deg)
            return fail(error,
                        "it has no direction within %g° of azimuth %g, so the fit's answers cannot "
                        "judge it",
                        farthest_deg, direction.azimuth_deg);
        ContourPair pair = contours_blend(spectra, &blend);
        *share += chance_of_confusion(fit, &belief, spot, &pair) / SPOTS;
    }
    return true;
}
