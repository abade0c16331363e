// The energy of a filtered stretch is the sum over bins of its power times the filter's. That gives
// the energy of every 100 ms of every stimulus, from which ITU-R BS.1770 builds its gated blocks.
#include "stimuli/loudness.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"
#include "stimuli/level.h"

enum { STRETCHES_PER_BLOCK = 4 };

struct SourceSpectra {
    double rate_hz;
    size_t frames, stretch_frames, stretches; // the last stretch may be short
    size_t fft_size, bins;
    float *energy;       // [stretches][bins]
    double *k_weighting; // [bins], as a ratio of powers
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
        .bins = fft->bins - 1, // without the Nyquist frequency, a multiple of LANES
    };
    spectra->energy = g_malloc_n(spectra->stretches, spectra->bins * sizeof(float));
    spectra->k_weighting = g_new(double, spectra->bins);
    for (size_t bin = 0; bin < spectra->bins; bin++)
        spectra->k_weighting[bin] =
            k_weighting_at((double)bin * source->rate_hz / (double)fft->size);

    for (size_t i = 0; i < spectra->stretches; i++) {
        size_t start = i * stretch;
        fft_forward_signal(fft, source->samples + start, MIN(stretch, source->frames - start));
        float *energy = spectra->energy + i * spectra->bins;
        for (size_t bin = 0; bin < spectra->bins; bin++)
            energy[bin] = (float)(2 * squared_magnitude(fft->spectrum[bin]) / (double)fft->size);
        energy[0] /= 2;
    }
    return spectra;
}

void source_spectra_free(SourceSpectra *spectra) {
    g_free(spectra->energy);
    g_free(spectra->k_weighting);
    g_free(spectra);
}

// Separate sums, so that the compiler can use vector instructions.
enum { LANES = 8 };

static double stretch_energy(const SourceSpectra *spectra, size_t stretch, const double *power) {
    const float *energy = spectra->energy + stretch * spectra->bins;
    double sums[LANES] = {0}, total = 0;
    for (size_t bin = 0; bin < spectra->bins; bin += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += energy[bin + lane] * power[bin + lane];
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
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

// `power` is the two ears' K-weighted sum.
static double integrated_lufs(const SourceSpectra *spectra, const double *power) {
    g_autofree double *energies = g_new0(double, spectra->stretches);
    for (size_t i = 0; i < spectra->stretches; i++)
        energies[i] = stretch_energy(spectra, i, power);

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

static double highest_level_dbfs(const SourceSpectra *spectra, const double *power) {
    double highest = 0;
    for (size_t i = 0; i < spectra->stretches; i++)
        highest = fmax(highest, stretch_energy(spectra, i, power));
    return power_to_db(highest / (double)spectra->stretch_frames);
}

Loudness loudness_predict(const SourceSpectra *spectra, const HrirSet *hrirs) {
    g_assert(spectra->rate_hz == hrirs->rate_hz);
    g_autoptr(Fft) fft = fft_new(spectra->fft_size);
    g_autofree double *power = g_new0(double, spectra->bins);
    Loudness result = {0, -INFINITY};
    for (size_t i = 0; i < hrirs->count; i++) {
        g_autofree double *weighted = g_new0(double, spectra->bins);
        for (Ear ear = 0; ear < EAR_COUNT; ear++) {
            fft_forward_signal(fft, hrir_set_response(hrirs, i, ear), hrirs->taps);
            for (size_t bin = 0; bin < spectra->bins; bin++) {
                power[bin] = squared_magnitude(fft->spectrum[bin]);
                weighted[bin] += power[bin] * spectra->k_weighting[bin];
            }
            result.highest_level_dbfs =
                fmax(result.highest_level_dbfs, highest_level_dbfs(spectra, power));
        }
        result.loudness_lufs += integrated_lufs(spectra, weighted) / (double)hrirs->count;
    }
    return isfinite(result.loudness_lufs) ? result : (Loudness){NAN, NAN};
}
