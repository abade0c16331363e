// What the model of `fitted` holds: how listeners at large judge sounds, and how they differ.
#pragma once

#include "estimators/fit/shaping.h"
#include "estimators/model/weights.h"

// A listener is this many numbers, each with a mean of 0 and a variance of 1 among listeners.
enum { TRAITS = 96 };

// A margin, in units of the listener's noise, as it follows from the traits.
typedef struct {
    Terms mean, by_trait[TRAITS];
} MarginModel;

// What the traits add to the mean margin.
Terms margin_change(const MarginModel *model, const float traits[TRAITS]);

// What each trait adds to one sound's margin.
void margin_loadings(const MarginModel *model, const Terms *sound, float loadings[TRAITS]);

// The questions come from a few spots in the horizontal plane: those in front, then those behind.
enum { SPOTS_PER_HALF = 5, SPOTS = 2 * SPOTS_PER_HALF, SOUNDS_PER_SPOT = 256 };
Direction spot_direction(size_t spot);

// 1 for a spot in front, and -1 for one behind.
static inline float spot_sign(size_t spot) {
    return spot < SPOTS_PER_HALF ? 1 : -1;
}

// The result is worked out for these directions all over the sphere, and blended between them.
enum { ANCHORS = 96 };
Direction anchor_direction(size_t anchor);

typedef struct {
    Typical typical;
    MarginModel margin;       // by how much it is preferred to its far side
    Terms unexplained[TERMS]; // the covariance of what the traits leave open of that
} Anchor;

// A view of a model's arrays.
typedef struct {
    const Typical *typicals;    // [the grid's directions]
    const Contour *shapes;      // [SHAPES]
    const MarginModel *spots;   // [SPOTS]: by how much "front" is preferred to "back"
    const Terms *sounds;        // [SPOTS][SOUNDS_PER_SPOT]: sounds on which listeners disagree
    const Anchor *anchors;      // [ANCHORS]
    const Terms *unfitted_aims; // [ANCHORS]: those of listeners at large
} Prior;

// Copies the arrays into the weights.
void prior_save(const Prior *prior, size_t grid_count, Weights *weights);

// Fails if an array is missing or holds what no training gives. The weights must outlive the view.
bool prior_load(Prior *prior, size_t grid_count, const Weights *weights, GError **error);

// Writes the minimum-phase HRIRs that make the most of each anchor's aim, without ITDs. `places`
// has the index in the model's grid of each of the set's directions, or is NULL for that grid.
void prior_make_hrirs(const Prior *prior, const Terms aims[ANCHORS], const size_t *places,
                      HrirSet *set);
