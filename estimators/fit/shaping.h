// How far a spectrum may depart from the mean of real ears, and the best use of that freedom.
#pragma once

#include "estimators/fit/contour.h"

// The main ways in which one ear differs from the mean, each at one standard deviation.
enum { SHAPES = 19 };

// A sound is the mean spectra at its direction plus these terms: a constant of 1, a change of the
// ILD in dB, and each ear's amount of each shape. An aim says how much each term is wanted.
enum { TERM_CONSTANT, TERM_ILD, TERM_SHAPES, TERMS = TERM_SHAPES + EAR_COUNT * SHAPES };

typedef struct {
    float values[TERMS];
} Terms;

static inline size_t shape_term(Ear ear, size_t shape) {
    return TERM_SHAPES + ear * SHAPES + shape;
}

static inline float terms_dot(const Terms *a, const Terms *b) {
    return floats_dot(a->values, b->values, TERMS);
}

static inline void terms_add(Terms *restrict sum, float weight, const Terms *restrict term) {
    for (size_t i = 0; i < TERMS; i++)
        sum->values[i] += weight * term->values[i];
}

// The lengths of a contour's patterns of levels and of slopes in the auditory bands.
enum { CONTRASTS = PATTERN_SLOPES + 1 };

// What real ears have at one direction, on average.
typedef struct {
    ContourPair mean;
    float contrasts[EAR_COUNT][CONTRASTS];
} Typical;

void typical_add(Typical *sum, float weight, const Typical *term);
Typical typical_of_pair(const ContourPair *pair);
Typical typical_blend(const Typical *typicals, const Blend *blend);
Typical typical_at(const Typical *typicals, const Grid *grid, Direction direction);

enum { BOUNDS = CONTRASTS + 1 }; // the last is the distance from the mean

typedef struct {
    Contour shapes[SHAPES]; // at right angles to each other, with a level of 0 dB
    Pattern patterns[SHAPES][BOUNDS];
    float squared_lengths[SHAPES][BOUNDS]; // of those patterns
    float least_ild_db;                    // by which the near ear stays the louder
} Shaper;

void shaper_init(Shaper *shaper, const Contour *shapes, float least_ild_db);

// The sound that makes the most of an aim with no more contrast than is typical, in either ear.
Terms shaper_best_sound(const Shaper *shaper, const Typical *typical, const Terms *aim);

ContourPair shaper_spectra(const Shaper *shaper, const ContourPair *mean, const Terms *sound);
