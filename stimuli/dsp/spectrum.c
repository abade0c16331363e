#include "stimuli/dsp/spectrum.h"

#include "stimuli/dsp/decibels.h"

static const double LOWEST_POWER = 1e-20;

// The cepstrum of a response with deep notches decays slowly, and must not wrap around.
enum { CEPSTRUM_OVERSAMPLING = 16 };

void log_magnitude_db(const float *response, size_t taps, size_t fft_size, double *magnitude_db) {
    g_autoptr(Fft) fft = fft_new(fft_size);
    fft_forward_signal(fft, response, taps);
    for (size_t bin = 0; bin < fft->bins; bin++)
        magnitude_db[bin] = power_to_db(MAX(squared_magnitude(fft->spectrum[bin]), LOWEST_POWER));
}

// Minimum phase is a causal cepstrum: fold the negative half onto the positive one.
void add_minimum_phase(Fft *fft) {
    fft_inverse(fft);
    for (size_t i = 1; i < fft->size / 2; i++) {
        fft->samples[i] *= 2;
        fft->samples[fft->size - i] = 0;
    }
    fft_forward(fft);
}

void minimum_phase_from_db(const double *magnitude_db, size_t fft_size, float *response,
                           size_t taps) {
    g_assert(taps <= fft_size && fft_size % 2 == 0);
    g_autoptr(Fft) fft = fft_new(fft_size);
    for (size_t bin = 0; bin < fft->bins; bin++)
        fft->spectrum[bin] = magnitude_db[bin] * (G_LN10 / 20);
    add_minimum_phase(fft);
    for (size_t bin = 0; bin < fft->bins; bin++)
        fft->spectrum[bin] = cexp(fft->spectrum[bin]);
    fft_inverse(fft);
    for (size_t i = 0; i < taps; i++)
        response[i] = (float)fft->samples[i];
}

void minimum_phase(const float *response, size_t taps, float *result) {
    size_t fft_size = fft_size_for(CEPSTRUM_OVERSAMPLING * taps);
    g_autofree double *magnitude_db = g_new0(double, fft_size / 2 + 1);
    log_magnitude_db(response, taps, fft_size, magnitude_db);
    minimum_phase_from_db(magnitude_db, fft_size, result, taps);
}
