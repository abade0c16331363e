// What the fit was tuned to. A model file holds its own, so that a study which has begun is not
// touched by a later release's.
#pragma once

#include "estimators/model/weights.h"

typedef struct {
    float effort;      // a whole factor on the number of supposed listeners, and on their moves
    float highest_deg; // the polar angle above the ears up to which it asks

    // Of supposed listeners.
    float ripple_db, ear_likeness_pct;
    float ild_noise_db, ild_offset_db;
    float decisiveness;

    // Of the search for the best sounds.
    float step;            // uphill, in each round
    float ild_haste;       // how much faster the ILD follows its gradient than a shape does
    float side_half_share; // how much more the right half counts toward the sides, from 0 to 1
    float heard_noise;     // the share of a listener's noise that is drawn, and not averaged over
    float sharpening;      // of what is then left to chance
} FitSettings;

// Those that training writes.
extern const FitSettings FIT_SETTINGS;

void fit_settings_save(const FitSettings *settings, Weights *weights);

// NULL if they are out of range. The weights must outlive them.
const FitSettings *fit_settings_load(const Weights *weights, GError **error);
