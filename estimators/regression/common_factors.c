#include "estimators/regression/common_factors.h"

#include "stimuli/dsp/fft.h"
#include "stimuli/dsp/spectrum.h"

#include <gsl/gsl_linalg.h>
#include <stdlib.h>
#include <string.h>

enum {
    FFT_SIZE = 256, // enough that no correlation wraps around into the lags that are used
    BINS = FFT_SIZE / 2 + 1,
    PHASE_FFT_SIZE = 1024,
    ROUNDS = 10, // on CIPIC, ten more take less than a ten-thousandth off the error
};

typedef struct {
    double complex bins[BINS];
} Spectrum;

// The subjects' filters, or the directions'.
typedef struct {
    size_t count, taps;
    size_t stride;   // between the responses that belong to successive filters
    double *filters; // [count][taps]
    Spectrum *spectra;
} Factor;

static Spectrum spectrum_of(Fft *fft, const double *samples, size_t count) {
    memset(fft->samples, 0, FFT_SIZE * sizeof *fft->samples);
    memcpy(fft->samples, samples, count * sizeof *samples);
    fft_forward(fft);
    Spectrum spectrum;
    memcpy(spectrum.bins, fft->spectrum, sizeof spectrum.bins);
    return spectrum;
}

// Leaves, in fft->samples, the sum over the filters of their correlations with `others`.
static void sum_correlations(Fft *fft, const Factor *factor, const Spectrum *others,
                             size_t stride) {
    memset(fft->spectrum, 0, sizeof(Spectrum));
    for (size_t i = 0; i < factor->count; i++)
        for (size_t bin = 0; bin < BINS; bin++)
            fft->spectrum[bin] += conj(factor->spectra[i].bins[bin]) * others[i * stride].bins[bin];
    fft_inverse(fft);
}

// Eq. 4 for every filter of `sought`. Their normal equations share one Toeplitz matrix.
static void solve_factor(Fft *fft, const Spectrum *responses, const Factor *given, Factor *sought) {
    const double loading = 1e-10; // keeps the matrix positive definite despite rounding
    gsl_matrix *normal = gsl_matrix_alloc(sought->taps, sought->taps);
    sum_correlations(fft, given, given->spectra, 1);
    fft->samples[0] += loading * (1 + fft->samples[0]);
    for (size_t row = 0; row < sought->taps; row++)
        for (size_t column = 0; column < sought->taps; column++)
            gsl_matrix_set(normal, row, column, fft->samples[abs((int)row - (int)column)]);
    gsl_linalg_cholesky_decomp1(normal);

    for (size_t i = 0; i < sought->count; i++) {
        double *filter = &sought->filters[i * sought->taps];
        sum_correlations(fft, given, &responses[i * sought->stride], given->stride);
        memcpy(filter, fft->samples, sought->taps * sizeof *filter);
        gsl_vector_view view = gsl_vector_view_array(filter, sought->taps);
        gsl_linalg_cholesky_svx(normal, &view.vector);
        sought->spectra[i] = spectrum_of(fft, filter, sought->taps);
    }
    gsl_matrix_free(normal);
}

// Writes the spectrum of each direction's minimum-phase response, and the start of their mean.
static void prepare_subject(Fft *fft, const HrirSet *hrirs, Ear ear, Spectrum *responses,
                            double mean[SDIR_TAPS]) {
    memset(mean, 0, SDIR_TAPS * sizeof *mean);
    for (size_t d = 0; d < hrirs->count; d++) {
        double magnitude_db[PHASE_FFT_SIZE / 2 + 1];
        float response[CIPIC_TAPS];
        log_magnitude_db(hrir_set_response(hrirs, d, ear), CIPIC_TAPS, PHASE_FFT_SIZE,
                         magnitude_db);
        minimum_phase_from_db(magnitude_db, PHASE_FFT_SIZE, response, CIPIC_TAPS);
        fft_forward_signal(fft, response, CIPIC_TAPS);
        memcpy(responses[d].bins, fft->spectrum, sizeof(Spectrum));
        for (size_t tap = 0; tap < SDIR_TAPS; tap++)
            mean[tap] += response[tap] / (double)hrirs->count;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): `ddirs` is written through a Factor.
void common_factors_find(const Training *training, Ear ear, double *sdirs, double *ddirs) {
    size_t subject_count = training->subject_count;
    size_t direction_count = training->subjects[0]->hrirs->count;
    g_autoptr(Fft) fft = fft_new(FFT_SIZE);
    g_autofree Spectrum *responses = g_new(Spectrum, subject_count * direction_count);
    g_autofree Spectrum *sdir_spectra = g_new(Spectrum, subject_count);
    g_autofree Spectrum *ddir_spectra = g_new(Spectrum, direction_count);
    for (size_t s = 0; s < subject_count; s++) {
        double *sdir = &sdirs[s * SDIR_TAPS];
        prepare_subject(fft, training->subjects[s]->hrirs, ear, &responses[s * direction_count],
                        sdir);
        sdir_spectra[s] = spectrum_of(fft, sdir, SDIR_TAPS);
    }

    Factor subjects = {subject_count, SDIR_TAPS, direction_count, sdirs, sdir_spectra};
    Factor directions = {direction_count, DDIR_TAPS, 1, ddirs, ddir_spectra};
    for (int round = 0; round < ROUNDS; round++) {
        solve_factor(fft, responses, &subjects, &directions);
        solve_factor(fft, responses, &directions, &subjects);
    }
}

void common_factors_join(const double sdir[SDIR_TAPS], const float ddir[DDIR_TAPS],
                         float response[CIPIC_TAPS]) {
    double sums[CIPIC_TAPS] = {0};
    for (size_t i = 0; i < SDIR_TAPS; i++)
        for (size_t j = 0; j < DDIR_TAPS; j++)
            sums[i + j] += sdir[i] * ddir[j];
    for (size_t tap = 0; tap < CIPIC_TAPS; tap++)
        response[tap] = (float)sums[tap];
}
