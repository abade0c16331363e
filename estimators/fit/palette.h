// What the fit's HRTFs are made from, and how they follow from an aim at each of a few directions.
#pragma once

#include "estimators/fit/shaping.h"
#include "estimators/model/weights.h"

// The result is worked out for these directions, and blended between them. They lie on rings
// around the line through the ears: the median plane, and then pairs of a right and a left one.
enum { RINGS = 9, ANCHORS = 96 };

typedef struct {
    double lateral_deg;
    size_t first, count; // its anchors, evenly spaced from straight ahead upward
} Ring;

Ring ring_at(size_t ring);
size_t anchor_ring(size_t anchor);
Direction anchor_direction(size_t anchor);

static inline size_t ring_mirrored(size_t ring) {
    return ring == 0 ? 0 : ring % 2 ? ring + 1 : ring - 1;
}

// A view of a model's arrays.
typedef struct {
    const Typical *typicals;    // [the grid's directions]
    const Contour *shapes;      // [SHAPES]
    const Terms *unfitted_aims; // [ANCHORS]: those for listeners at large
    float blur;                 // how evenly the aims are blended, as 1 less the cosine of an angle
    float least_ild_db;         // for its shaper
} Palette;

// The arrays of a fit's model are made of nothing but floats, and are stored as those. Loading
// fails if one is missing or holds what no training gives. The weights must outlive the view.
void fit_array_save(Weights *weights, const char *name, const void *array, size_t bytes);
const void *fit_array_load(const Weights *weights, const char *name, size_t bytes, GError **error);

void palette_save(const Palette *palette, size_t grid_count, Weights *weights);
bool palette_load(Palette *palette, size_t grid_count, const Weights *weights, GError **error);

// Writes the minimum-phase HRIRs that make the most of each anchor's aim, without ITDs. `places`
// has the index in the model's grid of each of the set's directions, or is NULL for that grid.
void palette_make_hrirs(const Palette *palette, const Terms aims[ANCHORS], const size_t *places,
                        HrirSet *set);
