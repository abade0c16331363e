// How a supposed listener matches a sound against the places that it remembers. No single model of
// hearing is known to be right, so there are many, and the answers choose among them.
#pragma once

#include "estimators/fit/atlas.h"

// The ways of taking cues from a sound: each kind of pattern, in bands of several layouts.
enum { BAND_LAYOUTS = 4, WAYS = PATTERN_KINDS * BAND_LAYOUTS };

static inline PatternKind way_kind(size_t way) {
    return (PatternKind)(way / BAND_LAYOUTS);
}

// Each ear's pattern, and two ILDs: the mean over the bands, and the broadband one.
enum { CUE_MEAN_ILD = EAR_COUNT * MOST_BANDS, CUE_BROADBAND_ILD, CUES };

// A sound as it is heard in every way.
typedef struct {
    float cues[WAYS][CUES];
} Impression;

// Up to PLACES sounds take hardly longer than one.
void impressions_of(const ContourPair *spectra, size_t count, Impression *impressions);

// All about a listener but the shape of their ears. Each is standard normal among listeners.
typedef enum {
    HABIT_EAR_SIZE,
    HABIT_EAR_SIZE_DIFFERENCE,
    HABIT_NOISE,
    HABIT_DECISIVENESS,
    HABIT_LOWEST_BAND,
    HABIT_HIGHEST_BAND,
    HABIT_EAR_DOMINANCE,
    HABIT_ILD_KIND,
    HABIT_ILD_NOISE,
    HABIT_ILD_OFFSET,
    HABIT_ILD_GAIN,
    HABIT_FRONT_BIAS,
    HABIT_ELEVATION_SPREAD,
    HABIT_LOWEST_PLACE,
    HABIT_LAPSES,
    HABITS
} Habit;

typedef struct {
    size_t way;
    float habits[HABITS];
} ListeningStyle;

// The share of its answers that are random.
float listening_lapse_rate(const ListeningStyle *style);

// One listener's memory of one ring. The log of the chance that a sound is heard at each place is
// linear in its cues, up to a constant.
typedef struct {
    size_t way;
    PlaceRow offsets, weights[CUES];
    float trusts[CUES]; // the reciprocal of the variance of each cue's noise
} Matcher;

// `departure` is that of the listener's ears from the atlas's mean, on that ring.
void matcher_init(Matcher *matcher, const Atlas *atlas, const FitSettings *settings, size_t ring,
                  const ConePair *departure, const ListeningStyle *style);

// The same listener in one trial. Noise on the cues sends a sound to places that sound alike, and
// most of all to the extreme ones, which chances that are drawn place by place miss.
void matcher_in_one_trial(Matcher *trial, const Matcher *matcher, const FitSettings *settings,
                          Random *random);

// The chance that the sound is heard at each place, and at any place in front.
PlaceRow matcher_chances(const Matcher *matcher, const Impression *sound);
float matcher_front_chance(const Matcher *matcher, const Impression *sound);
