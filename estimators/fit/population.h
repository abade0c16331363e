// The supposed listeners from whom the prior is learnt. Each has a training subject's ears, altered
// at random, and one of many ways of matching what it hears against them.
#pragma once

#include "estimators/fit/ears.h"
#include "estimators/fit/prior.h"

typedef struct {
    Terms spots[SPOTS], anchors[ANCHORS]; // as in a Prior
} Margins;

// The margins of `count` supposed listeners. Free them with g_free.
Margins *population_margins(const Ears *ears, size_t count, uint64_t seed);
