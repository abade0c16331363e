// The ways in which a supposed listener may take cues from a sound. No single model of hearing is
// known to be right, so the prior is learnt from many.
#pragma once

#include "common/random.h"
#include "estimators/fit/contour.h"

typedef struct {
    PatternKind kind;
    Bands bands;
    bool has_broadband_ild; // else its ILD is the mean over the bands
    float noise_db;         // on each value of a pattern
    double ear_dominance;   // 0 if both ears count alike at every side
    float binaural_trust;   // 1 if the ILD has 1 dB of noise, and the ITD what people just notice
    double elevation_deg;   // how far from the horizontal plane it expects sounds that lie in it
} Style;

// The spread of elevations that a listener expects if nothing narrows it.
enum { OPEN_ELEVATION_DEG = 70 };

// Successive indices go through the kinds in turn, and draw the rest.
Style style_draw(size_t index, Random *random);

// What a listener takes from a sound, or remembers of a place.
typedef struct {
    Pattern ears[EAR_COUNT];
    float ild_db, itd_s;
} Impression;

Impression style_impression(const Style *style, const ContourPair *pair, float itd_s);

// How one impression differs from another, in units of the listener's noise.
typedef struct {
    Pattern ears[EAR_COUNT];
    float ild, itd;
} Mismatch;

// The reciprocal of the noise on each cue.
typedef struct {
    float ears[EAR_COUNT], ild, itd;
} Trust;

// For a sound from that side.
Trust style_trust(const Style *style, double lateral_deg, float itd_s);

static inline Mismatch mismatch_of(const Impression *a, const Impression *b, const Trust *trust) {
    Mismatch mismatch = {.ild = trust->ild * (a->ild_db - b->ild_db),
                         .itd = trust->itd * (a->itd_s - b->itd_s)};
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        pattern_add(&mismatch.ears[ear], trust->ears[ear], &a->ears[ear]);
        pattern_add(&mismatch.ears[ear], -trust->ears[ear], &b->ears[ear]);
    }
    return mismatch;
}

static inline float mismatch_dot(const Mismatch *a, const Mismatch *b) {
    return pattern_dot(&a->ears[EAR_LEFT], &b->ears[EAR_LEFT]) +
           pattern_dot(&a->ears[EAR_RIGHT], &b->ears[EAR_RIGHT]) + a->ild * b->ild +
           a->itd * b->itd;
}

static inline void mismatch_add(Mismatch *sum, float weight, const Mismatch *term) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        pattern_add(&sum->ears[ear], weight, &term->ears[ear]);
    sum->ild += weight * term->ild;
    sum->itd += weight * term->itd;
}
