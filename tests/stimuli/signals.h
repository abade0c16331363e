// Signals whose properties are known, and plain measures of them.
#pragma once

#include "stimuli/hrtf/hrir_set.h"
#include "stimuli/sound.h"

#include <complex.h>
#include <stdint.h>

#define assert_near(value, expected, tolerance)                                                    \
    g_assert_cmpfloat(fabs((double)(value) - (expected)), <=, tolerance)

// Mono, with an amplitude of 0.5.
Sound *tone(double frequency_hz, double duration_s, double rate_hz);
Sound *white_noise(size_t frames, size_t channels, double rate_hz, uint64_t seed);

// One pair of decaying noises.
HrirSet *random_pair(size_t taps, double rate_hz, uint64_t seed);

// Clicks, of which the nearer ear's is up to 20 samples earlier and 3 times as large.
HrirSet *click_head(const Direction *directions, size_t count, double rate_hz);

// The Fourier transform at one frequency, by its definition.
double complex response_at(const float *samples, size_t count, double cycles_per_frame);

// A SOFA file of the real data at the eight usual azimuths; NULL, and skipped, without the data.
HrirSet *real_ears(const char *name);
extern const Direction eight_azimuths[8];

void assert_same_samples(const float *a, size_t a_count, const float *b, size_t b_count);
