// The supposed listeners who could have given the answers so far: a sample from the posterior, kept
// up by sequential Monte Carlo.
#pragma once

#include "estimators/fit/matching.h"

// The rings on which sounds are asked about: the median plane, and 45° to the right and left.
enum { ASKED_RINGS = 3 };

static inline size_t asked_ring(size_t asked) {
    return asked == 0 ? 0 : asked + 2;
}

typedef struct Population Population;

// Of listeners at large. The atlas and the settings must outlive it.
Population *population_new(const Atlas *atlas, const FitSettings *settings, size_t count,
                           uint64_t seed);
void population_free(Population *population);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Population, population_free)

typedef struct {
    double front_chance;
    double information; // what the answer is expected to tell of the listener, in nats
} Forecast;

// From one member in every `stride`. `asked` counts among the asked rings, here and below.
Forecast population_forecast(const Population *population, size_t asked, const Impression *sound,
                             size_t stride);

void population_learn(Population *population, size_t asked, const Impression *sound, bool in_front);

// Each member's memory of each ring: [RINGS][count]. Free them with g_free.
Matcher *population_matchers(const Population *population);
