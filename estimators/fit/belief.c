#include "estimators/fit/belief.h"

#include <math.h>
#include <string.h>

void belief_init(Belief *belief) {
    memset(belief, 0, sizeof *belief);
    for (size_t trait = 0; trait < TRAITS; trait++)
        belief->covariance[trait][trait] = 1;
}

Terms belief_mean_margin(const Belief *belief, const MarginModel *model) {
    Terms margin = margin_change(model, belief->traits);
    terms_add(&margin, 1, &model->mean);
    return margin;
}

float belief_covariances(const Belief *belief, const MarginModel *model, const Terms *sound,
                         float covariances[TRAITS]) {
    float loadings[TRAITS];
    margin_loadings(model, sound, loadings);
    for (size_t trait = 0; trait < TRAITS; trait++)
        covariances[trait] = floats_dot(belief->covariance[trait], loadings, TRAITS);
    return floats_dot(covariances, loadings, TRAITS);
}

void belief_move(Belief *belief, const float shift[TRAITS], float step, float narrowing) {
    for (size_t row = 0; row < TRAITS; row++) {
        belief->traits[row] += step * shift[row];
        for (size_t column = 0; column < TRAITS; column++)
            belief->covariance[row][column] -= narrowing * (shift[row] * shift[column]);
    }
}

// Half the gradient of the variance of a sound's margin.
static Terms variance_slope(const Belief *belief, const Anchor *anchor, const Terms *sound) {
    float covariances[TRAITS];
    belief_covariances(belief, &anchor->margin, sound, covariances);
    Terms slope = margin_change(&anchor->margin, covariances);
    for (size_t term = 0; term < TERMS; term++)
        terms_add(&slope, sound->values[term], &anchor->unexplained[term]);
    return slope;
}

static void terms_move_toward(Terms *terms, float share, Terms goal) {
    terms_add(&goal, -1, terms);
    terms_add(terms, share, &goal);
}

// The best sound has the greatest mean margin over its spread, so the aim is that ratio's gradient
// there. Each depends on the other, and both are found by running averages.
static Terms aim_at(const Belief *belief, const Anchor *anchor, const Shaper *shaper) {
    enum { ROUNDS = 4 };
    const float noise_variance = 1;
    Terms mean = belief_mean_margin(belief, &anchor->margin), aim = mean, sound = {0};
    for (int round = 0; round < ROUNDS; round++) {
        terms_move_toward(&sound, 2 / (float)(round + 2),
                          shaper_best_sound(shaper, &anchor->typical, &aim));
        Terms slope = variance_slope(belief, anchor, &sound), gradient = mean;
        float variance = fmaxf(terms_dot(&slope, &sound), 0) + noise_variance;
        terms_add(&gradient, -fmaxf(terms_dot(&mean, &sound), 0) / variance, &slope);
        terms_move_toward(&aim, 2 / (float)(round + 3), gradient);
    }
    return aim;
}

void belief_aims(const Belief *belief, const Prior *prior, Terms aims[ANCHORS]) {
    Shaper shaper;
    shaper_init(&shaper, prior->shapes);
    for (size_t i = 0; i < ANCHORS; i++)
        aims[i] = aim_at(belief, &prior->anchors[i], &shaper);
}
