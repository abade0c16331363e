// The learner of today's models. A population of supposed listeners follows the answers, is asked
// what it disagrees on, and at last says which sounds it would hear where they are meant.
#include "estimators/fit/learner.h"
#include "estimators/fit/questions.h"

#include <math.h>

// The members are so many times the effort, and a question is tried on so many of them.
enum { MEMBERS = 192, MEMBERS_ASKED = 96, CANDIDATE_BATCHES = 3 };

// The median plane tells most about the ears. The sides tell what ILD goes with an ITD.
static const double SIDE_SHARE = 0.25;

// On each asked ring in front, and then behind.
static const double JUDGED_AZIMUTHS_DEG[] = {0, 45, -45, 180, 135, -135};

typedef struct {
    uint64_t seed;
    size_t members, spot_count;
    Spot spots[MOST_SPOTS];
    const Questions *questions; // [spot_count]
    Aiming *aiming;
    Population *population;
} Inquiry;

static void *begin(const LearnerContext *context, GError **error) {
    const Weights *weights = context->weights;
    const FitSettings *settings = fit_settings_load(weights, error);
    const Atlas *atlas = settings ? fit_array_load(weights, "atlas", sizeof *atlas, error) : NULL;
    if (!atlas)
        return NULL;
    g_autofree Inquiry *inquiry = g_new(Inquiry, 1);
    *inquiry = (Inquiry){.seed = context->seed, .members = (size_t)settings->effort * MEMBERS};
    inquiry->spot_count = spots_list(settings, inquiry->spots);
    inquiry->questions =
        fit_array_load(weights, "questions", inquiry->spot_count * sizeof(Questions), error);
    if (!inquiry->questions)
        return NULL;
    inquiry->aiming = aiming_new(settings, &context->palette, context->grid);
    inquiry->population = population_new(atlas, settings, inquiry->members,
                                         seed_derive(context->seed, "population", 0));
    return g_steal_pointer(&inquiry);
}

static void end(void *state) {
    Inquiry *inquiry = state;
    population_free(inquiry->population);
    g_free(inquiry->aiming);
    g_free(inquiry);
}

static ContourPair spectra_of(const Inquiry *inquiry, size_t spot, unsigned sound) {
    return aiming_spectra(inquiry->aiming, inquiry->spots[spot].anchor,
                          &inquiry->questions[spot].sounds[sound]);
}

static size_t draw_spot(const Inquiry *inquiry, size_t asked, bool in_front, Random *random) {
    for (;;) {
        size_t spot = random_below(random, inquiry->spot_count);
        if (inquiry->spots[spot].asked == asked && inquiry->spots[spot].is_in_front == in_front)
            return spot;
    }
}

// The most telling of some that are drawn at random, if it is likely enough to be heard as meant.
static FitQuestion ask(const void *state, size_t index, bool in_front, double shortfall) {
    const Inquiry *inquiry = state;
    Random random = random_from_seed(seed_derive(inquiry->seed, "questions", index));
    size_t asked = random_uniform(&random) < SIDE_SHARE ? 1 + random_below(&random, 2) : 0;
    FitQuestion chosen = {0};
    double best = -INFINITY;
    for (int batch = 0; batch < CANDIDATE_BATCHES; batch++) {
        FitQuestion candidates[PLACES];
        ContourPair spectra[PLACES];
        Impression heard[PLACES];
        for (size_t i = 0; i < PLACES; i++) {
            size_t spot = draw_spot(inquiry, asked, in_front, &random);
            candidates[i] = (FitQuestion){anchor_direction(inquiry->spots[spot].anchor),
                                          (unsigned)random_below(&random, SOUNDS_PER_SPOT)};
            spectra[i] = spectra_of(inquiry, spot, candidates[i].sound);
        }
        impressions_of(spectra, PLACES, heard);
        for (size_t i = 0; i < PLACES; i++) {
            Forecast forecast = population_forecast(inquiry->population, asked, &heard[i],
                                                    inquiry->members / MEMBERS_ASKED);
            double as_meant = in_front ? forecast.front_chance : 1 - forecast.front_chance;
            double worth = forecast.information * pow(as_meant, 0.5 + shortfall);
            if (worth > best || (batch == 0 && i == 0)) {
                best = worth;
                chosen = candidates[i];
            }
        }
    }
    return chosen;
}

// The number of spots if it is none.
static size_t spot_of(const Inquiry *inquiry, Direction direction) {
    size_t spot = 0;
    while (spot < inquiry->spot_count &&
           !direction_equal(anchor_direction(inquiry->spots[spot].anchor), direction))
        spot++;
    return spot;
}

static const Terms *sound_of(const void *state, FitQuestion question) {
    const Inquiry *inquiry = state;
    size_t spot = spot_of(inquiry, question.direction);
    return spot < inquiry->spot_count && question.sound < SOUNDS_PER_SPOT
               ? &inquiry->questions[spot].sounds[question.sound]
               : NULL;
}

static void learn(void *state, FitQuestion question, bool heard_in_front) {
    Inquiry *inquiry = state;
    size_t spot = spot_of(inquiry, question.direction);
    g_assert(spot < inquiry->spot_count);
    ContourPair spectra = spectra_of(inquiry, spot, question.sound);
    Impression heard;
    impressions_of(&spectra, 1, &heard);
    population_learn(inquiry->population, inquiry->spots[spot].asked, &heard, heard_in_front);
}

static void find_aims(const void *state, Terms aims[ANCHORS]) {
    const Inquiry *inquiry = state;
    g_autofree Matcher *matchers = population_matchers(inquiry->population);
    aiming_for_all(inquiry->aiming, matchers, inquiry->members, aims);
}

static double confusion_chance(const void *state, size_t judged, const ContourPair *spectra) {
    const Inquiry *inquiry = state;
    Impression heard;
    impressions_of(spectra, 1, &heard);
    double front =
        population_forecast(inquiry->population, judged % ASKED_RINGS, &heard, 1).front_chance;
    return judged < ASKED_RINGS ? 1 - front : front;
}

const Learner population_learner = {
    .begin = begin,
    .end = end,
    .ask = ask,
    .sound = sound_of,
    .learn = learn,
    .aim = find_aims,
    .restore_itd = hrir_restore_itd,
    .judged_azimuths_deg = JUDGED_AZIMUTHS_DEG,
    .judged_count = G_N_ELEMENTS(JUDGED_AZIMUTHS_DEG),
    .confusion_chance = confusion_chance,
};
