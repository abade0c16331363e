// Log-magnitude spectra and minimum phase. Safe on several threads.
#pragma once

#include "stimuli/dsp/fft.h"

#include <stdbool.h>

// Writes 20 log10 |H| for bins 0 to fft_size / 2. Never below -200 dB, so always finite.
void log_magnitude_db(const float *response, size_t taps, size_t fft_size, double *magnitude_db);

// Takes a spectrum of natural logarithms of magnitudes, and gives it their minimum phase as its
// imaginary part. The size must be even.
void add_minimum_phase(Fft *fft);

// cexp of each value, to about six digits. The real parts lie within 80 of zero.
void exponentiate(double complex *values, size_t count);

// Writes the first `taps` samples of the minimum-phase response that has this magnitude at bins 0
// to fft_size / 2. `taps` is at most `fft_size`, which is even.
void minimum_phase_from_db(const double *magnitude_db, size_t fft_size, float *response,
                           size_t taps);

// Writes the minimum-phase response of the same length and magnitude. `result` may be `response`.
void minimum_phase(const float *response, size_t taps, float *result);

// Whether a power spectrum reaches through the band that tells front from back.
bool spectrum_carries_pinna_cues(const double *power, size_t bins, double bin_hz);

// What to say of a file that does not. It takes the path.
#define NARROW_BAND_WARNING                                                                        \
    "%s is too narrow in band to carry front/back cues, which need sound from 4 to at least 10 "   \
    "kHz; expect many confusions with it"
