#include "estimators/fit/questions.h"

#include <math.h>

size_t spots_list(const FitSettings *settings, Spot spots[MOST_SPOTS]) {
    const double deepest_deg = 46;
    size_t count = 0;
    for (size_t asked = 0; asked < ASKED_RINGS; asked++) {
        Ring ring = ring_at(asked_ring(asked));
        for (size_t i = 0; i < ring.count; i++) {
            double forward = cos(2 * G_PI * (double)i / (double)ring.count);
            double steepest_deg = 2 * i < ring.count ? (double)settings->highest_deg : deepest_deg;
            if (fabs(forward) > cos(to_radians(steepest_deg)) && count < MOST_SPOTS)
                spots[count++] = (Spot){asked, ring.first + i, forward > 0};
        }
    }
    return count;
}

Questions *questions_make(const Aiming *aiming, const Atlas *atlas, uint64_t seed) {
    Spot spots[MOST_SPOTS];
    size_t count = spots_list(aiming->settings, spots);
    g_autoptr(Population) population =
        population_new(atlas, aiming->settings, SOUNDS_PER_SPOT, seed);
    g_autofree Matcher *matchers = population_matchers(population);
    Questions *questions = g_new(Questions, count);
    for (size_t i = 0; i < count; i++) {
        const Matcher *on_ring = &matchers[asked_ring(spots[i].asked) * SOUNDS_PER_SPOT];
        for (size_t first = 0; first < SOUNDS_PER_SPOT; first += PLACES)
            aiming_for_each(aiming, spots[i].anchor, &on_ring[first], PLACES,
                            &questions[i].sounds[first]);
    }
    return questions;
}
