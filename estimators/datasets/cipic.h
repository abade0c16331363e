// The CIPIC database, read from its published layout.
#pragma once

#include "estimators/datasets/dataset.h"

enum { CIPIC_TAPS = 200, CIPIC_RATE_HZ = 44100 };

#define CIPIC_NAME "CIPIC"
#define CIPIC_CREDIT                                                                               \
    "The CIPIC HRTF database (V. R. Algazi, R. O. Duda, D. M. Thompson and C. Avendano, 2001)"
#define CIPIC_LICENCE                                                                              \
    "Copyright (c) 2001 The Regents of the University of California. All Rights Reserved"

// True if the folder has any of its layout.
bool cipic_is_in(const char *folder);

// Its photos are the side views of the left ear, or else of the right one.
extern const DatasetKind cipic_kind;
