// What is believed of a listener, and which sounds would then be heard where they are meant.
#pragma once

#include "estimators/fit/prior.h"

// A normal distribution of the listener's traits.
typedef struct {
    float traits[TRAITS], covariance[TRAITS][TRAITS];
} Belief;

// That of listeners at large.
void belief_init(Belief *belief);

Terms belief_mean_margin(const Belief *belief, const MarginModel *model);

// Writes the covariance of each trait with a sound's margin, and returns the margin's variance.
float belief_covariances(const Belief *belief, const MarginModel *model, const Terms *sound,
                         float covariances[TRAITS]);

// Moves the traits by `step` times `shift`, and takes `narrowing` times its square off.
void belief_move(Belief *belief, const float shift[TRAITS], float step, float narrowing);

// For each anchor, the margin whose best sound is the least likely to be heard on the far side.
void belief_aims(const Belief *belief, const Prior *prior, Terms aims[ANCHORS]);
