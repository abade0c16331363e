// Log-magnitude spectra stored as causal cepstra. These add as levels do, and their first terms
// hold the coarse shape, so a smooth spectrum needs few.
#pragma once

#include "estimators/model/weights.h"
#include "stimuli/dsp/fft.h"

// Adds the array `[count][terms]` for `spectra_db[count][fft->bins]`. With fft->bins terms nothing
// is lost.
void cepstra_store(Weights *weights, const char *name, const float *spectra_db, size_t count,
                   Fft *fft, size_t terms);

typedef struct {
    const float *values; // [count][terms]
    size_t terms;
} Cepstra;

bool cepstra_load(const Weights *weights, const char *name, size_t count, const Fft *fft,
                  Cepstra *cepstra, GError **error);

// Adds a multiple of one cepstrum to fft->samples.
void cepstra_add(Cepstra cepstra, size_t index, double factor, Fft *fft);

// Writes the minimum-phase response of the cepstrum in fft->samples, and clears those. Its last
// `faded` samples fade out: an abrupt end would leak into the stop band of a lab's low-pass filter.
void cepstra_finish(Fft *fft, float *response, size_t taps, double faded);
