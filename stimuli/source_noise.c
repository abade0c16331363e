#include "stimuli/source.h"

#include "common/random.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"

static const double LOWEST_HZ = 100, HIGHEST_HZ = 18000;

// Phases are drawn from a table, as a sine for each bin would be most of the work.
enum { PHASES = 256 };

// Fixed magnitudes with random phases: white noise through a filter would differ in spectrum from
// burst to burst, and the spectrum is the cue under test.
static void draw_burst(Fft *fft, const double complex *phasors, Random *random, Sound *burst) {
    double power = 0;
    for (size_t bin = 0; bin < fft->bins; bin++) {
        double frequency_hz = (double)bin * burst->rate_hz / (double)fft->size;
        fft->spectrum[bin] = 0;
        if (frequency_hz < LOWEST_HZ || frequency_hz > HIGHEST_HZ || 2 * bin == fft->size)
            continue;
        fft->spectrum[bin] = phasors[random_bits(random) % PHASES] / sqrt(frequency_hz);
        power += 2 / frequency_hz;
    }
    fft_inverse(fft);
    double gain = db_to_gain(SOURCE_LEVEL_DBFS) * (double)fft->size / sqrt(power);
    for (size_t i = 0; i < burst->frames; i++)
        burst->samples[i] = (float)(gain * fft->samples[i]);
}

Sound *pink_bursts(const Bursts *bursts, uint64_t seed, double rate_hz) {
    g_assert(bursts->count > 0 && bursts->burst_s >= 1e-3);
    size_t burst_frames = (size_t)round(bursts->burst_s * rate_hz);
    size_t period_frames = burst_frames + (size_t)round(bursts->gap_s * rate_hz);
    Sound *sound = sound_new((bursts->count - 1) * period_frames + burst_frames, 1, rate_hz);

    double complex phasors[PHASES];
    for (int i = 0; i < PHASES; i++)
        phasors[i] = cexp(2 * G_PI * I * i / PHASES);
    g_autoptr(Fft) fft = fft_new(burst_frames);
    for (size_t i = 0; i < bursts->count; i++) {
        Random random = random_from_seed(seed_derive(seed, "burst", i));
        Sound burst = {rate_hz, burst_frames, 1, sound->samples + i * period_frames};
        draw_burst(fft, phasors, &random, &burst);
        sound_ramp(&burst, bursts->ramp_s);
    }
    return sound;
}
