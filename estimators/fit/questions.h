// The sounds that a fit may ask about. Each suits some supposed listener, so listeners disagree on
// it.
#pragma once

#include "estimators/fit/aiming.h"
#include "estimators/fit/population.h"

// A spot is an anchor on an asked ring that lies well in front or well behind.
enum { MOST_SPOTS = 28, SOUNDS_PER_SPOT = 6 * PLACES };

typedef struct {
    size_t asked, anchor;
    bool is_in_front;
} Spot;

// Gives their number.
size_t spots_list(const FitSettings *settings, Spot spots[MOST_SPOTS]);

typedef struct {
    Terms sounds[SOUNDS_PER_SPOT];
} Questions;

// Those at each spot. Free them with g_free.
Questions *questions_make(const Aiming *aiming, const Atlas *atlas, uint64_t seed);
