#include "estimators/regression/common_factors.h"

#include "stimuli/dsp/fft.h"
#include "stimuli/dsp/spectrum.h"

#include <gsl/gsl_linalg.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 10 }; // on CIPIC, ten more take less than a ten-thousandth off the error

// The subjects' filters, or the directions'.
typedef struct {
    size_t count, taps;
    size_t stride;           // between the responses that belong to successive filters
    double *filters;         // [count][taps]
    double complex *spectra; // [count][bins]
} Factor;

static void update_spectrum(Fft *fft, Factor *factor, size_t index) {
    memset(fft->samples, 0, fft->size * sizeof *fft->samples);
    memcpy(fft->samples, &factor->filters[index * factor->taps], factor->taps * sizeof(double));
    fft_forward(fft);
    memcpy(&factor->spectra[index * fft->bins], fft->spectrum, fft->bins * sizeof *fft->spectrum);
}

// Leaves, in fft->samples, the sum over the filters of their correlations with `others`.
static void sum_correlations(Fft *fft, const Factor *factor, const double complex *others,
                             size_t stride) {
    size_t bins = fft->bins;
    memset(fft->spectrum, 0, bins * sizeof *fft->spectrum);
    for (size_t i = 0; i < factor->count; i++)
        for (size_t bin = 0; bin < bins; bin++)
            fft->spectrum[bin] +=
                conj(factor->spectra[i * bins + bin]) * others[i * stride * bins + bin];
    fft_inverse(fft);
}

// Eq. 4 for every filter of `sought`. Their normal equations share one Toeplitz matrix.
static void solve_factor(Fft *fft, const double complex *responses, const Factor *given,
                         Factor *sought) {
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
        sum_correlations(fft, given, &responses[i * sought->stride * fft->bins], given->stride);
        memcpy(filter, fft->samples, sought->taps * sizeof *filter);
        gsl_vector_view view = gsl_vector_view_array(filter, sought->taps);
        gsl_linalg_cholesky_svx(normal, &view.vector);
        update_spectrum(fft, sought, i);
    }
    gsl_matrix_free(normal);
}

// Writes the spectrum of each direction's minimum-phase response, and the start of their mean.
static void prepare_subject(Fft *fft, const HrirSet *hrirs, Ear ear, double complex *responses,
                            double *mean) {
    size_t taps = hrirs->taps, phase_size = fft_size_for(4 * taps);
    g_autofree double *magnitude_db = g_new(double, phase_size / 2 + 1);
    g_autofree float *response = g_new(float, taps);
    memset(mean, 0, sdir_taps(taps) * sizeof *mean);
    for (size_t d = 0; d < hrirs->count; d++) {
        log_magnitude_db(hrir_set_response(hrirs, d, ear), taps, phase_size, magnitude_db);
        minimum_phase_from_db(magnitude_db, phase_size, response, taps);
        fft_forward_signal(fft, response, taps);
        memcpy(&responses[d * fft->bins], fft->spectrum, fft->bins * sizeof *responses);
        for (size_t tap = 0; tap < sdir_taps(taps); tap++)
            mean[tap] += response[tap] / (double)hrirs->count;
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): `ddirs` is written through a Factor.
void common_factors_find(const Training *training, Ear ear, double *sdirs, double *ddirs) {
    size_t subject_count = training->subject_count;
    size_t direction_count = training->subjects[0]->hrirs->count;
    size_t taps = training->subjects[0]->hrirs->taps;
    // At this size no correlation wraps around into the lags that are used.
    g_autoptr(Fft) fft = fft_new(fft_size_for(taps));
    size_t subject_bins = direction_count * fft->bins;
    g_autofree double complex *responses = g_new(double complex, subject_count *subject_bins);
    g_autofree double complex *sdir_spectra = g_new(double complex, subject_count * fft->bins);
    g_autofree double complex *ddir_spectra = g_new(double complex, subject_bins);
    Factor subjects = {subject_count, sdir_taps(taps), direction_count, sdirs, sdir_spectra};
    Factor directions = {direction_count, ddir_taps(taps), 1, ddirs, ddir_spectra};
    for (size_t s = 0; s < subject_count; s++) {
        prepare_subject(fft, training->subjects[s]->hrirs, ear, &responses[s * subject_bins],
                        &sdirs[s * subjects.taps]);
        update_spectrum(fft, &subjects, s);
    }
    for (int round = 0; round < ROUNDS; round++) {
        solve_factor(fft, responses, &subjects, &directions);
        solve_factor(fft, responses, &directions, &subjects);
    }
}

void common_factors_join(const double *sdir, const float *ddir, size_t taps, float *response) {
    g_autofree double *sums = g_new0(double, taps);
    for (size_t i = 0; i < sdir_taps(taps); i++)
        for (size_t j = 0; j < ddir_taps(taps); j++)
            sums[i + j] += sdir[i] * ddir[j];
    for (size_t tap = 0; tap < taps; tap++)
        response[tap] = (float)sums[tap];
}
