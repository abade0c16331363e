// The energy of a filtered stretch is the sum over lags of its autocorrelation times the filter's.
// That gives the energy of every 100 ms of every stimulus, from which ITU-R BS.1770 builds its
// gated blocks, and a short filter has few lags.
#include "stimuli/loudness.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"
#include "stimuli/level.h"

enum { STRETCHES_PER_BLOCK = 4 };

struct SourceSpectra {
    double rate_hz;
    size_t frames, stretch_frames, stretches; // the last stretch may be short
    size_t fft_size, lags;
    double *plain, *k_weighted; // autocorrelations, [stretches][lags]
};

static double polynomial_power(const double terms[3], double complex delay) {
    return squared_magnitude(terms[0] + delay * (terms[1] + delay * terms[2]));
}

// The standard gives its two filters at 48 kHz, and asks for the same response at other rates.
static double k_weighting_at(double frequency_hz) {
    static const double shelf_zeros[] = {1.53512485958697, -2.69169618940638, 1.19839281085285};
    static const double shelf_poles[] = {1, -1.69065929318241, 0.73248077421585};
    static const double high_pass_zeros[] = {1, -2, 1};
    static const double high_pass_poles[] = {1, -1.99004745483398, 0.99007225036621};
    double complex delay = cexp(-2 * G_PI * I * fmin(frequency_hz / 48000, 0.5));
    return polynomial_power(shelf_zeros, delay) / polynomial_power(shelf_poles, delay) *
           polynomial_power(high_pass_zeros, delay) / polynomial_power(high_pass_poles, delay);
}

SourceSpectra *source_spectra_new(const Sound *source) {
    g_assert(source->channels == 1 && source->frames > 0);
    size_t stretch = MIN(source->frames, level_stretch_frames(source->rate_hz));
    g_autoptr(Fft) fft = fft_new(fft_size_for(level_stretch_frames(source->rate_hz) * 3 / 2));
    SourceSpectra *spectra = g_new(SourceSpectra, 1);
    *spectra = (SourceSpectra){
        .rate_hz = source->rate_hz,
        .frames = source->frames,
        .stretch_frames = stretch,
        .stretches = (source->frames + stretch - 1) / stretch,
        .fft_size = fft->size,
        .lags = fft->bins,
    };
    spectra->plain = g_malloc_n(spectra->stretches, spectra->lags * sizeof(double));
    spectra->k_weighted = g_malloc_n(spectra->stretches, spectra->lags * sizeof(double));
    g_autofree double *k_weighting = g_new0(double, fft->bins);
    for (size_t bin = 0; bin < fft->bins; bin++)
        k_weighting[bin] = k_weighting_at((double)bin * source->rate_hz / (double)fft->size);

    g_autoptr(Fft) weighted = fft_new(fft->size);
    for (size_t i = 0; i < spectra->stretches; i++) {
        size_t start = i * stretch;
        fft_forward_signal(fft, source->samples + start, MIN(stretch, source->frames - start));
        fft->spectrum[fft->bins - 1] = 0;
        for (size_t bin = 0; bin < fft->bins; bin++) {
            fft->spectrum[bin] = squared_magnitude(fft->spectrum[bin]);
            weighted->spectrum[bin] = fft->spectrum[bin] * k_weighting[bin];
        }
        fft_inverse(fft);
        fft_inverse(weighted);
        memcpy(spectra->plain + i * spectra->lags, fft->samples, spectra->lags * sizeof(double));
        memcpy(spectra->k_weighted + i * spectra->lags, weighted->samples,
               spectra->lags * sizeof(double));
    }
    return spectra;
}

void source_spectra_free(SourceSpectra *spectra) {
    g_free(spectra->plain);
    g_free(spectra->k_weighted);
    g_free(spectra);
}

// Adds the energy of each stretch through a filter whose autocorrelation is in the Fft's samples.
static void add_energies(const SourceSpectra *spectra, const double *correlations,
                         const Fft *filter, double *energies) {
    size_t last = filter->size / 2;
    for (size_t i = 0; i < spectra->stretches; i++) {
        const double *source = correlations + i * spectra->lags;
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t lag = 1; lag < last; lag++)
            sum += source[lag] * filter->samples[lag];
        energies[i] += fmax(
            2 * sum + source[0] * filter->samples[0] + source[last] * filter->samples[last], 0);
    }
}

static double mean_above(const double *powers, size_t count, double threshold) {
    double sum = 0, passed = 0;
    for (size_t i = 0; i < count; i++)
        if (powers[i] >= threshold) {
            sum += powers[i];
            passed++;
        }
    return sum / passed;
}

// `energies` are the two ears' K-weighted sums.
static double integrated_lufs(const SourceSpectra *spectra, const double *energies) {
    size_t whole = spectra->frames / spectra->stretch_frames;
    bool is_short = whole < STRETCHES_PER_BLOCK;
    size_t block_count = is_short ? 1 : whole - STRETCHES_PER_BLOCK + 1;
    size_t span = is_short ? spectra->stretches : STRETCHES_PER_BLOCK;
    size_t block_frames = is_short ? spectra->frames : span * spectra->stretch_frames;
    g_autofree double *blocks = g_new0(double, block_count);
    for (size_t block = 0; block < block_count; block++)
        for (size_t i = 0; i < span; i++)
            blocks[block] += energies[block + i] / (double)block_frames;

    // The gain is not known yet, so the gate at -70 LUFS is put where it lies for a sound played at
    // about -30 LUFS: 40 dB down. The second gate is 10 dB below what passes the first.
    double ungated = mean_above(blocks, block_count, 0);
    double audible = mean_above(blocks, block_count, ungated * 1e-4);
    return -0.691 + power_to_db(mean_above(blocks, block_count, audible * 0.1));
}

Loudness loudness_predict(const SourceSpectra *spectra, const HrirSet *hrirs) {
    g_assert(spectra->rate_hz == hrirs->rate_hz);
    g_autoptr(Fft) fft = fft_new(MIN(fft_size_for(2 * hrirs->taps), spectra->fft_size));
    double lufs = 0, highest = 0;
    for (size_t i = 0; i < hrirs->count; i++) {
        g_autofree double *weighted = g_new0(double, spectra->stretches);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            fft_forward_signal(fft, hrir_set_response(hrirs, i, ear), hrirs->taps);
            multiply_by_conjugate(fft->spectrum, fft->spectrum, fft->bins);
            fft_inverse(fft);
            if (!isfinite(fft->samples[0]))
                return (Loudness){NAN, NAN};
            g_autofree double *plain = g_new0(double, spectra->stretches);
            add_energies(spectra, spectra->plain, fft, plain);
            add_energies(spectra, spectra->k_weighted, fft, weighted);
            for (size_t stretch = 0; stretch < spectra->stretches; stretch++)
                highest = MAX(highest, plain[stretch]);
        }
        lufs += integrated_lufs(spectra, weighted) / (double)hrirs->count;
    }
    return isfinite(lufs) ? (Loudness){lufs, power_to_db(highest / (double)spectra->stretch_frames)}
                          : (Loudness){NAN, NAN};
}
