// How far an estimated impulse response is from the measured one.
#pragma once

#include "stimuli/hrtf/hrir_set.h"

typedef struct {
    double rmse_db;      // Lee & Kim's Eq. 2
    double lsd_db;       // their Eq. 3, which is Wang & Chan's SD; NaN for a silent estimate
    double fit_pct;      // Wang & Chan's share of the energy that is explained
    double itd_error_us; // absolute, of the pair that the response belongs to; NaN without a pair
} Distance;

enum { USUAL_FFT_SIZE = 1024 };

// The bins that the LSD is taken over. Both limits are included.
typedef struct {
    size_t fft_size; // at most USUAL_FFT_SIZE
    double lowest_hz, highest_hz;
} Band;

// For responses of the length and rate of the set `like`. An estimate in minimum phase has its
// waveform compared with the minimum-phase form of the measured one. Leaves the ITD error NaN.
Distance distance_between(const float *measured, const float *estimated, const HrirSet *like,
                          bool in_minimum_phase, Band band);
