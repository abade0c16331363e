// How ears differ: a normal distribution of their spectra all over the sphere.
#pragma once

#include "common/random.h"
#include "estimators/fit/cone.h"
#include "estimators/fit/ears.h"
#include "estimators/fit/palette.h"
#include "estimators/fit/settings.h"

enum { MODES = 48 };

// Of right ears, each scaled in frequency to match the others so that their notches survive. A left
// ear is a right one's mirror image.
typedef struct {
    Cone mean[RINGS];
    Cone modes[RINGS][MODES]; // the principal components, each at one standard deviation
} Atlas;

// Free it with g_free.
Atlas *atlas_learn(const Ears *ears);

// Ripples are the detail that no training ear had. They rise and fall across the sphere in waves.
enum { WAVES = 9 };

// How a pair of ears departs from the mean. A sum of two whose weights' squares add up to 1 is
// distributed as one is.
typedef struct {
    struct {
        float modes[MODES], ripples_db[WAVES][CHANNELS];
    } ears[EAR_COUNT];
} Anatomy;

Anatomy anatomy_draw(const FitSettings *settings, Random *random);

// What the anatomy adds to the mean on a ring.
void atlas_departure(const Atlas *atlas, const Anatomy *anatomy, size_t ring, ConePair *departure);

static inline Direction atlas_direction(size_t ring, size_t place) {
    return direction_of_lateral_polar(ring_at(ring).lateral_deg, place_polar_deg(place));
}

// Where the atlas has what that ear gets from a ring.
static inline size_t atlas_ring(size_t ring, Ear ear) {
    return ear == EAR_RIGHT ? ring : ring_mirrored(ring);
}
