// The few directions under which a plot gathers targets or answers.
#pragma once

#include "common/trial.h"

enum { MOST_TARGET_SECTORS = 16, MOST_SECTORS = MOST_TARGET_SECTORS + 8 };

typedef struct {
    double centres_deg[MOST_SECTORS]; // ascending
    size_t count;
} Sectors;

// The targets themselves or, if they are too many, steps of 30°.
Sectors target_sectors(const TrialSet *trials);

// The same, with steps of 45° in any wide gaps, so that no answer is far from its sector.
Sectors response_sectors(const Sectors *targets);

// A tie goes to the sector nearer the front, so that left and right are treated alike.
size_t nearest_sector(const Sectors *sectors, double azimuth_deg);
