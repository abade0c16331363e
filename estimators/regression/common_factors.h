// Wang & Chan's two-dimension common factor decomposition (2D-CFD): each minimum-phase response of
// one ear, as a filter of its subject (SDIR) convolved with a filter of its direction (DDIR).
#pragma once

#include "estimators/method.h"

// The lengths of the two filters, for responses of `taps` samples.
static inline size_t sdir_taps(size_t taps) {
    return taps / 2;
}

static inline size_t ddir_taps(size_t taps) {
    return taps - sdir_taps(taps) + 1;
}

// Writes `sdirs[subjects][sdir_taps]` and `ddirs[directions][ddir_taps]`, by least squares.
void common_factors_find(const Training *training, Ear ear, double *sdirs, double *ddirs);

// Eq. 5. Writes `response[taps]`.
void common_factors_join(const double *sdir, const float *ddir, size_t taps, float *response);
