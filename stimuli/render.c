// Overlap-save convolution. With the left response as the real part of a complex filter and the
// right one as its imaginary part, one inverse transform gives interleaved stereo.
#include "stimuli/render.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"
#include "stimuli/level.h"

#include <fftw3.h>

enum { SMALLEST_BLOCK = 1024 };

typedef struct {
    fftwf_plan real_forward, forward, inverse;
} Plans;

typedef struct {
    size_t size;
    float *mono;                               // [size]
    float complex *filter, *spectrum, *stereo; // [size]
    Plans plans;
} Convolver;

static Plans plans_for(const Convolver *convolver) {
    static Plans by_log_size[64];
    int size = (int)convolver->size;
    Plans *plans = &by_log_size[g_bit_storage(convolver->size)];
    g_mutex_lock(&fft_planner_lock);
    if (!plans->forward) {
        float complex *spectrum = convolver->spectrum, *stereo = convolver->stereo;
        *plans = (Plans){
            fftwf_plan_dft_r2c_1d(size, convolver->mono, spectrum, FFTW_ESTIMATE),
            fftwf_plan_dft_1d(size, stereo, spectrum, FFTW_FORWARD, FFTW_ESTIMATE),
            fftwf_plan_dft_1d(size, spectrum, stereo, FFTW_BACKWARD, FFTW_ESTIMATE),
        };
    }
    g_mutex_unlock(&fft_planner_lock);
    return *plans;
}

static Convolver convolver_make(const HrirSet *hrirs, size_t index, double gain_db) {
    size_t size = fft_size_for(MAX(4 * hrirs->taps, SMALLEST_BLOCK));
    Convolver convolver = {
        .size = size,
        .mono = g_aligned_alloc(size, sizeof(float), FFT_ALIGNMENT),
        .filter = g_aligned_alloc(size, sizeof(float complex), FFT_ALIGNMENT),
        .spectrum = g_aligned_alloc(size, sizeof(float complex), FFT_ALIGNMENT),
        .stereo = g_aligned_alloc0(size, sizeof(float complex), FFT_ALIGNMENT),
    };
    convolver.plans = plans_for(&convolver);

    float scale = (float)(db_to_gain(gain_db) / (double)size);
    const float *left = hrir_set_response(hrirs, index, EAR_LEFT);
    const float *right = hrir_set_response(hrirs, index, EAR_RIGHT);
    for (size_t i = 0; i < hrirs->taps; i++)
        convolver.stereo[i] = scale * (left[i] + I * right[i]);
    fftwf_execute_dft(convolver.plans.forward, convolver.stereo, convolver.filter);
    return convolver;
}

static void convolver_clear(Convolver *convolver) {
    g_aligned_free(convolver->mono);
    g_aligned_free(convolver->filter);
    g_aligned_free(convolver->spectrum);
    g_aligned_free(convolver->stereo);
}

// Takes the source from `history` frames before `start`, with silence beyond its ends.
static void load_block(Convolver *convolver, const Sound *source, size_t start, size_t history) {
    size_t silent = history - MIN(start, history), first = start + silent - history;
    size_t count = MIN(convolver->size - silent, source->frames - first);
    if (count < convolver->size)
        memset(convolver->mono, 0, convolver->size * sizeof(float));
    memcpy(convolver->mono + silent, source->samples + first, count * sizeof(float));
}

// These take complex numbers as pairs of floats, which the compiler turns into vector instructions.
// C's own complex product spends its time looking for infinities.
static void multiply(float *restrict product, const float *restrict filter, size_t count) {
    for (size_t i = 0; i < 2 * count; i += 2) {
        float real = product[i], imaginary = product[i + 1];
        product[i] = real * filter[i] - imaginary * filter[i + 1];
        product[i + 1] = real * filter[i + 1] + imaginary * filter[i];
    }
}

static void mirror_conjugate(float *restrict mirror, const float *restrict values, size_t count) {
    for (size_t i = 0; i < 2 * count; i += 2) {
        mirror[i] = values[2 * count - 2 - i];
        mirror[i + 1] = -values[2 * count - 1 - i];
    }
}

static void filter_block(Convolver *convolver) {
    float complex *spectrum = convolver->spectrum;
    size_t half = convolver->size / 2;
    fftwf_execute_dft_r2c(convolver->plans.real_forward, convolver->mono, spectrum);
    mirror_conjugate((float *)(spectrum + half + 1), (float *)(spectrum + 1), half - 1);
    multiply((float *)spectrum, (float *)convolver->filter, convolver->size);
    fftwf_execute_dft(convolver->plans.inverse, spectrum, convolver->stereo);
}

Sound *render_direction(const Sound *source, const HrirSet *hrirs, size_t index, double gain_db) {
    g_assert(source->channels == 1 && source->rate_hz == hrirs->rate_hz && index < hrirs->count);
    Convolver convolver = convolver_make(hrirs, index, gain_db);
    size_t history = hrirs->taps - 1, hop = convolver.size - history;
    Sound *sound = sound_new_unfilled(source->frames + history, EAR_COUNT, source->rate_hz);
    for (size_t start = 0; start < sound->frames; start += hop) {
        load_block(&convolver, source, start, history);
        filter_block(&convolver);
        memcpy(sound->samples + start * EAR_COUNT, convolver.stereo + history,
               MIN(hop, sound->frames - start) * sizeof *convolver.stereo);
    }
    convolver_clear(&convolver);
    return sound;
}

// No signal comes out of the direction's filters with a peak raised by more than this.
static double highest_peak_gain_db(const HrirSet *hrirs, size_t index) {
    double sums[EAR_COUNT] = {0};
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (size_t i = 0; i < hrirs->taps; i++)
            sums[ear] += fabsf(hrir_set_response(hrirs, index, ear)[i]);
    return gain_to_db(fmax(sums[EAR_LEFT], sums[EAR_RIGHT]));
}

double render_peak_dbfs(const Sound *source, const HrirSet *hrirs, double floor_dbfs) {
    double source_dbfs = sound_peak_dbfs(source), peak_dbfs = floor_dbfs;
    for (size_t i = 0; i < hrirs->count; i++) {
        if (source_dbfs + highest_peak_gain_db(hrirs, i) <= peak_dbfs)
            continue;
        g_autoptr(Sound) sound = render_direction(source, hrirs, i, 0);
        peak_dbfs = fmax(peak_dbfs, sound_peak_dbfs(sound));
    }
    return peak_dbfs;
}
