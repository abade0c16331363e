// Wang & Chan's two-dimension common factor decomposition (2D-CFD): each minimum-phase response of
// one ear, as a filter of its subject (SDIR) convolved with a filter of its direction (DDIR).
#pragma once

#include "estimators/method.h"

enum { SDIR_TAPS = 100, DDIR_TAPS = CIPIC_TAPS - SDIR_TAPS + 1 };

// Writes `sdirs[subjects][SDIR_TAPS]` and `ddirs[directions][DDIR_TAPS]`, by least squares.
void common_factors_find(const Training *training, Ear ear, double *sdirs, double *ddirs);

// Eq. 5.
void common_factors_join(const double sdir[SDIR_TAPS], const float ddir[DDIR_TAPS],
                         float response[CIPIC_TAPS]);
