#include "stimuli/dsp/fft.h"

#include <fftw3.h>
#include <math.h>
#include <stdbool.h>

typedef struct FftPlans {
    size_t size;
    fftw_plan forward, inverse; // each made when first needed, which takes milliseconds
    struct FftPlans *next;
} FftPlans;

GMutex fft_planner_lock;

static FftPlans *plans_for(const Fft *fft) {
    static FftPlans *known;
    g_mutex_lock(&fft_planner_lock);
    FftPlans *plans = known;
    while (plans && plans->size != fft->size)
        plans = plans->next;
    if (!plans) {
        plans = g_new(FftPlans, 1);
        *plans = (FftPlans){.size = fft->size, .next = known};
        known = plans;
    }
    g_mutex_unlock(&fft_planner_lock);
    return plans;
}

// An estimated plan leaves the arrays as they are.
static fftw_plan plan_of(const Fft *fft, bool is_forward) {
    fftw_plan *plan = is_forward ? &fft->plans->forward : &fft->plans->inverse;
    if (g_once_init_enter(plan)) {
        int size = (int)fft->size;
        g_mutex_lock(&fft_planner_lock);
        fftw_plan made =
            is_forward ? fftw_plan_dft_r2c_1d(size, fft->samples, fft->spectrum, FFTW_ESTIMATE)
                       : fftw_plan_dft_c2r_1d(size, fft->spectrum, fft->samples, FFTW_ESTIMATE);
        g_mutex_unlock(&fft_planner_lock);
        g_once_init_leave(plan, made);
    }
    return *plan;
}

Fft *fft_new(size_t size) {
    Fft *fft = g_new(Fft, 1);
    fft->size = size;
    fft->bins = size / 2 + 1;
    fft->samples = g_aligned_alloc0(size, sizeof *fft->samples, FFT_ALIGNMENT);
    fft->spectrum = g_aligned_alloc0(fft->bins, sizeof *fft->spectrum, FFT_ALIGNMENT);
    fft->plans = plans_for(fft);
    return fft;
}

void fft_free(Fft *fft) {
    g_aligned_free(fft->samples);
    g_aligned_free(fft->spectrum);
    g_free(fft);
}

size_t fft_size_for(size_t count) {
    size_t size = 2;
    while (size < count)
        size *= 2;
    return size;
}

double *hann_window(size_t size) {
    double *window = g_new(double, size);
    for (size_t i = 0; i < size; i++)
        window[i] = 0.5 - 0.5 * cos(2 * G_PI * (double)i / (double)size);
    return window;
}

void fft_forward(Fft *fft) {
    fftw_execute_dft_r2c(plan_of(fft, true), fft->samples, fft->spectrum);
}

void fft_forward_signal(Fft *fft, const float *signal, size_t count) {
    memset(fft->samples, 0, fft->size * sizeof *fft->samples);
    for (size_t start = 0; start < count; start += fft->size)
        for (size_t i = 0; i < MIN(fft->size, count - start); i++)
            fft->samples[i] += signal[start + i];
    fft_forward(fft);
}

void fft_inverse(Fft *fft) {
    fftw_execute_dft_c2r(plan_of(fft, false), fft->spectrum, fft->samples);
    double scale = 1 / (double)fft->size;
    for (size_t i = 0; i < fft->size; i++)
        fft->samples[i] *= scale;
}

void multiply_by_conjugate(double complex *values, const double complex *others, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] *= conj(others[i]);
}
