#include "estimators/fit/shaping.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(TERMS % 4 == 0 && (int)SHAPES <= (int)MOST_BANDS);

// In standard deviations. A real ear lies about the root of SHAPES from the mean.
static const double FARTHEST = 4;
// How far real ears' ILDs lie from the mean: this much, plus a share of it at the sides.
static const double ILD_ROOM_DB = 2.5, ILD_ROOM_SHARE = 0.25;
// A term grows by at most this times its weight, so what hardly matters stays near the mean.
static const double SHAPE_EAGERNESS = 30;
// The ILD also moves the sound sideways, so it changes only where that gains much.
static const double ILD_EAGERNESS = 6;

// Factors on the typical contrasts, with which those of the result lie just below real ears'. The
// diffuse-field filter of the result adds to its levels, and a sound is smoother than its contour.
static const float ALLOWANCES[CONTRASTS] = {[PATTERN_LEVELS] = 0.95F, [PATTERN_SLOPES] = 1.2F};

enum { DISTANCE = CONTRASTS, SWEEPS = 16 };

void typical_add(Typical *sum, float weight, const Typical *term) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        contour_add(&sum->mean.ears[ear], weight, &term->mean.ears[ear]);
        for (size_t kind = 0; kind < CONTRASTS; kind++)
            sum->contrasts[ear][kind] += weight * term->contrasts[ear][kind];
    }
}

Typical typical_of_pair(const ContourPair *pair) {
    Typical typical = {.mean = *pair};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t kind = 0; kind < CONTRASTS; kind++) {
            Pattern pattern = pattern_of(&pair->ears[ear], bands_auditory(), (PatternKind)kind);
            typical.contrasts[ear][kind] = sqrtf(pattern_dot(&pattern, &pattern));
        }
    }
    return typical;
}

Typical typical_blend(const Typical *typicals, const Blend *blend) {
    Typical sum = {0};
    for (size_t i = 0; i < blend->count; i++)
        typical_add(&sum, (float)blend->weights[i], &typicals[blend->corners[i]]);
    return sum;
}

Typical typical_at(const Typical *typicals, const Grid *grid, Direction direction) {
    Blend blend;
    grid_blend(grid, direction, &blend);
    return typical_blend(typicals, &blend);
}

void shaper_init(Shaper *shaper, const Contour *shapes, float least_ild_db) {
    memcpy(shaper->shapes, shapes, sizeof shaper->shapes);
    shaper->least_ild_db = least_ild_db;
    for (size_t shape = 0; shape < SHAPES; shape++) {
        Pattern *patterns = shaper->patterns[shape];
        for (size_t kind = 0; kind < CONTRASTS; kind++)
            patterns[kind] = pattern_of(&shapes[shape], bands_auditory(), (PatternKind)kind);
        patterns[DISTANCE] = (Pattern){0};
        patterns[DISTANCE].db[shape] = 1;
        for (size_t i = 0; i < BOUNDS; i++)
            shaper->squared_lengths[shape][i] = pattern_dot(&patterns[i], &patterns[i]);
    }
}

// A pattern that the shapes add to, and whose length is bounded.
typedef struct {
    Pattern start, now;
    float most;  // of its squared length
    float price; // of its squared length, in units of the aim: a Lagrange multiplier
} Bound;

// Gives each shape in turn its best amount at today's prices.
static void sweep(const Shaper *shaper, const float *weights, Bound *bounds) {
    for (size_t shape = 0; shape < SHAPES; shape++) {
        const Pattern *patterns = shaper->patterns[shape];
        float slope = weights[shape], curvature = 0;
        for (size_t i = 0; i < BOUNDS; i++) {
            slope -= bounds[i].price * pattern_dot(&patterns[i], &bounds[i].now);
            curvature += bounds[i].price * shaper->squared_lengths[shape][i];
        }
        for (size_t i = 0; i < BOUNDS; i++)
            pattern_add(&bounds[i].now, slope / curvature, &patterns[i]);
    }
}

// How much of the way from its start the pattern may go.
static float share_within(const Bound *bound) {
    Pattern way = bound->now;
    pattern_add(&way, -1, &bound->start);
    float a = pattern_dot(&way, &way), b = pattern_dot(&way, &bound->start);
    float room = fmaxf(bound->most - pattern_dot(&bound->start, &bound->start), 0);
    return a > 0 ? (sqrtf(b * b + a * room) - b) / a : 1;
}

static void shape_ear(const Shaper *shaper, const Typical *typical, Ear ear, const float *weights,
                      float *amounts) {
    const float least_price = (float)(1 / SHAPE_EAGERNESS), least_contrast = 0.1F;
    Bound bounds[BOUNDS];
    bounds[DISTANCE] = (Bound){.most = (float)(FARTHEST * FARTHEST), .price = least_price};
    for (size_t kind = 0; kind < CONTRASTS; kind++) {
        Pattern start = pattern_of(&typical->mean.ears[ear], bands_auditory(), (PatternKind)kind);
        float contrast = ALLOWANCES[kind] * fmaxf(typical->contrasts[ear][kind], least_contrast);
        bounds[kind] = (Bound){start, start, contrast * contrast, 0.3F / (contrast * contrast)};
    }
    for (int round = 0; round < SWEEPS; round++) {
        sweep(shaper, weights, bounds);
        for (Bound *bound = bounds; bound < bounds + BOUNDS; bound++)
            bound->price *= CLAMP(pattern_dot(&bound->now, &bound->now) / bound->most, 0.5F, 2);
        bounds[DISTANCE].price = fmaxf(bounds[DISTANCE].price, least_price);
    }
    float share = 1;
    for (size_t i = 0; i < BOUNDS; i++)
        share = fminf(share, share_within(&bounds[i]));
    for (size_t shape = 0; shape < SHAPES; shape++)
        amounts[shape] = share * bounds[DISTANCE].now.db[shape];
}

static float broadband_ild_db(const ContourPair *pair) {
    return contour_broadband_db(&pair->ears[EAR_RIGHT]) -
           contour_broadband_db(&pair->ears[EAR_LEFT]);
}

// Limits a change of the ILD. The least ILD sets in steeply beside the median plane, where either
// ear may be the louder.
static double ild_change_within_room_db(const Shaper *shaper, double mean_db, double change_db) {
    const double steepness = 3;
    double side = copysign(1, mean_db), size_db = fabs(mean_db);
    double room_db = ILD_ROOM_DB + ILD_ROOM_SHARE * size_db;
    double least_db = fmin(steepness * size_db - ILD_ROOM_DB, shaper->least_ild_db);
    return side * CLAMP(side * change_db, fmax(-room_db, least_db - size_db), room_db);
}

Terms shaper_best_sound(const Shaper *shaper, const Typical *typical, const Terms *aim) {
    Terms sound = {.values[TERM_CONSTANT] = 1};
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        shape_ear(shaper, typical, ear, &aim->values[shape_term(ear, 0)],
                  &sound.values[shape_term(ear, 0)]);
    // Shapes keep an ear's mean level, but a peak in one ear still makes it the louder.
    ContourPair shaped = shaper_spectra(shaper, &typical->mean, &sound);
    double mean_db = broadband_ild_db(&typical->mean);
    double drift_db = broadband_ild_db(&shaped) - mean_db;
    double wanted_db = CLAMP(ILD_EAGERNESS * aim->values[TERM_ILD], -ILD_ROOM_DB, ILD_ROOM_DB);
    sound.values[TERM_ILD] =
        (float)(ild_change_within_room_db(shaper, mean_db, wanted_db + drift_db) - drift_db);
    return sound;
}

ContourPair shaper_spectra(const Shaper *shaper, const ContourPair *mean, const Terms *sound) {
    ContourPair pair = *mean;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        for (size_t shape = 0; shape < SHAPES; shape++)
            contour_add(&pair.ears[ear], sound->values[shape_term(ear, shape)],
                        &shaper->shapes[shape]);
        for (size_t node = 0; node < CONTOUR_NODES; node++)
            pair.ears[ear].db[node] += (ear == EAR_RIGHT ? 0.5F : -0.5F) * sound->values[TERM_ILD];
    }
    return pair;
}
