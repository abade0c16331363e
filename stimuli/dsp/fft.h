// Fourier transforms of real signals, in double precision.
//
// FFTW's planner is not thread-safe, so plans are made under a lock, once for each size. An Fft is
// cheap to make and belongs to one thread. Plans are never timed, so results do not vary by run.
#pragma once

#include <complex.h>
#include <glib.h>

// Compiles a hot function a second time, for the CPUs that have AVX2. The results are the same.
#ifdef __x86_64__
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

// A plan serves any buffers that are aligned like those it was made with.
enum { FFT_ALIGNMENT = 64 };

typedef struct {
    size_t size, bins;        // bins = size / 2 + 1
    double *samples;          // [size]
    double complex *spectrum; // [bins]
    struct FftPlans *plans;
} Fft;

// Both buffers start as zeros.
Fft *fft_new(size_t size);
void fft_free(Fft *fft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fft, fft_free)

// Held while any FFTW plan is made.
extern GMutex fft_planner_lock;

// The smallest power of two that is at least `count`.
size_t fft_size_for(size_t count);

// The Hann window, for stretches that overlap by half. Free it with g_free.
double *hann_window(size_t size);

// From `samples` to `spectrum`.
void fft_forward(Fft *fft);

// The spectrum of a signal of any length at the Fft's bins: a short one is padded with zeros, and
// a long one is wrapped around.
void fft_forward_signal(Fft *fft, const float *signal, size_t count);

// From `spectrum`, which it destroys, to `samples`. It undoes fft_forward, scale included.
void fft_inverse(Fft *fft);

// Makes `values` a cross-spectrum.
void multiply_by_conjugate(double complex *values, const double complex *others, size_t count);

static inline double squared_magnitude(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}
