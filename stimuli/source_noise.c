#include "stimuli/source.h"

#include "common/random.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"

static const double LOWEST_HZ = 100, HIGHEST_HZ = 18000;

// Phases are drawn from a table, as a sine for each bin would be most of the work.
enum { PHASES = 256 };

// The magnitudes of a burst at SOURCE_LEVEL_DBFS, from bin `first` to before `end`.
typedef struct {
    size_t first, end;
    double *magnitudes; // [end]
} PinkBand;

static PinkBand pink_band(size_t frames, double rate_hz) {
    PinkBand band = {0, (frames + 1) / 2, NULL};
    while ((double)band.first * rate_hz / (double)frames < LOWEST_HZ)
        band.first++;
    while ((double)(band.end - 1) * rate_hz / (double)frames > HIGHEST_HZ)
        band.end--;
    band.magnitudes = g_new0(double, band.end);
    double power = 0;
#pragma omp simd reduction(+ : power)
    for (int bin = (int)band.first; bin < (int)band.end; bin++) {
        band.magnitudes[bin] = 1.0 / bin;
        power += 2 * band.magnitudes[bin];
    }
    double gain = db_to_gain(SOURCE_LEVEL_DBFS) * (double)frames / sqrt(power);
    for (size_t bin = band.first; bin < band.end; bin++)
        band.magnitudes[bin] = gain * sqrt(band.magnitudes[bin]);
    return band;
}

// Fixed magnitudes with random phases: white noise through a filter would differ in spectrum from
// burst to burst, and the spectrum is the cue under test.
Sound *pink_bursts(const Bursts *bursts, uint64_t seed, double rate_hz) {
    g_assert(bursts->count > 0 && bursts->burst_s >= 1e-3);
    size_t burst_frames = (size_t)round(bursts->burst_s * rate_hz);
    size_t period_frames = burst_frames + (size_t)round(bursts->gap_s * rate_hz);
    Sound *sound = sound_new((bursts->count - 1) * period_frames + burst_frames, 1, rate_hz);

    double complex phasors[PHASES] = {1}, turn = cexp(2 * G_PI * I / PHASES);
    for (int i = 1; i < PHASES; i++)
        phasors[i] = phasors[i - 1] * turn;
    PinkBand band = pink_band(burst_frames, rate_hz);
    g_autoptr(Fft) fft = fft_new(burst_frames);
    for (size_t i = 0; i < bursts->count; i++) {
        Random random = random_from_seed(seed_derive(seed, "burst", i));
        memset(fft->spectrum, 0, fft->bins * sizeof *fft->spectrum);
        for (size_t bin = band.first; bin < band.end; bin++)
            fft->spectrum[bin] = band.magnitudes[bin] * phasors[random_bits(&random) % PHASES];
        fft_inverse(fft);
        Sound burst = {rate_hz, burst_frames, 1, sound->samples + i * period_frames};
        for (size_t frame = 0; frame < burst_frames; frame++)
            burst.samples[frame] = (float)fft->samples[frame];
        sound_ramp(&burst, bursts->ramp_s);
    }
    g_free(band.magnitudes);
    return sound;
}
