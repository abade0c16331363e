#include "stimuli/dsp/spectrum.h"

#include "stimuli/dsp/decibels.h"

#include <stdint.h>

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

// Adding this and taking it away again rounds to a whole number.
static const float ROUNDER = 0x1.8p23F;

// Taylor series after the usual reductions. Unlike libm's, these become vector instructions.
WIDE_VECTORS static void exponentiate_parts(double *parts, size_t count) {
    for (size_t i = 0; i < 2 * count; i += 2) {
        float octaves = (float)(parts[i] * (1 / G_LN2)),
              turns = (float)(parts[i + 1] * (0.5 / G_PI));
        float whole = octaves + ROUNDER - ROUNDER, x = (octaves - whole) * (float)G_LN2;
        union {
            int32_t bits;
            float value;
        } power = {((int32_t)whole + 127) * (1 << 23)};
        float half = (turns - (turns + ROUNDER - ROUNDER)) * (float)G_PI;
        float magnitude = 1, sine = 1, cosine = 1;
#pragma GCC unroll 6
        for (int k = 6; k > 0; k--) {
            magnitude = 1 + magnitude * x * (1 / (float)k);
            sine = 1 - sine * half * half * (1 / (float)(2 * k * (2 * k + 1)));
            cosine = 1 - cosine * half * half * (1 / (float)(2 * k * (2 * k - 1)));
        }
        sine *= half;
        parts[i] = power.value * magnitude * (cosine * cosine - sine * sine);
        parts[i + 1] = power.value * magnitude * 2 * sine * cosine;
    }
}

void exponentiate(double complex *values, size_t count) {
    exponentiate_parts((double *)values, count);
}

void minimum_phase_from_db(const double *magnitude_db, size_t fft_size, float *response,
                           size_t taps) {
    g_assert(taps <= fft_size && fft_size % 2 == 0);
    g_autoptr(Fft) fft = fft_new(fft_size);
    for (size_t bin = 0; bin < fft->bins; bin++)
        fft->spectrum[bin] = CLAMP(magnitude_db[bin], -600, 600) * (G_LN10 / 20);
    add_minimum_phase(fft);
    exponentiate(fft->spectrum, fft->bins);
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

// Third-octave bands from 100 Hz to 12.5 kHz. The top six, from 4 kHz, hold the pinna's cues.
bool spectrum_carries_pinna_cues(const double *power, size_t bins, double bin_hz) {
    enum { BANDS = 22, PINNA_BANDS = 6, PINNA_BANDS_NEEDED = 5 };
    const double lowest_band_hz = 100, audible_range_db = 45;
    double bands[BANDS] = {0}, strongest = 0;
    size_t bin = 0;
    for (int band = 0; band < BANDS; band++) {
        double edge_bin = lowest_band_hz * exp2((band + 0.5) / 3) / bin_hz;
        for (; (double)bin < edge_bin && bin < bins; bin++)
            bands[band] += power[bin];
        strongest = fmax(strongest, bands[band]);
    }
    int audible = 0;
    for (int band = BANDS - PINNA_BANDS; band < BANDS; band++)
        audible += power_to_db(bands[band] / strongest) > -audible_range_db;
    return audible >= PINNA_BANDS_NEEDED;
}
