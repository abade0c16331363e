// Finds the sounds that supposed listeners would hear nearest to where they are meant.
#pragma once

#include "estimators/fit/matching.h"

typedef struct {
    const FitSettings *settings;
    Shaper shaper;
    Typical typicals[ANCHORS];
    PlaceRow worths[ANCHORS];  // of hearing the anchor's sound at each place, from 0 to 1
    Terms by_term[WAYS][CUES]; // what one of each term adds to a cue that is not cut off at 0
} Aiming;

// The grid is that of the palette. The settings must outlive it. Free it with g_free.
Aiming *aiming_new(const FitSettings *settings, const Palette *palette, const Grid *grid);

ContourPair aiming_spectra(const Aiming *aiming, size_t anchor, const Terms *sound);

// The aims that best suit `count` listeners together, whose matchers are [RINGS][count].
void aiming_for_all(const Aiming *aiming, const Matcher *matchers, size_t count,
                    Terms aims[ANCHORS]);

// A sound for each of up to PLACES listeners, with all the contrast that is allowed. The matchers
// are of the anchor's ring.
void aiming_for_each(const Aiming *aiming, size_t anchor, const Matcher *matchers, size_t count,
                     Terms *sounds);
