#include "stimuli/source.h"

#include "common/random.h"
#include "common/text.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/level.h"
#include "stimuli/resample.h"
#include "stimuli/sound_file.h"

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

static const double SHORTEST_S = 0.01;
static const double SILENCE_DBFS = -70; // below it, matching the loudness would only bring up hiss

static bool carries_pinna_cues(const Sound *sound) {
    g_autoptr(Fft) fft = fft_new(2048);
    size_t frames = MIN(fft->size, sound->frames);
    g_autofree double *window = hann_window(frames), *power = g_new0(double, fft->bins);
    for (size_t start = 0; start + frames <= sound->frames; start += frames / 2) {
        for (size_t i = 0; i < frames; i++)
            fft->samples[i] = window[i] * sound->samples[start + i];
        fft_forward(fft);
        for (size_t bin = 0; bin < fft->bins; bin++)
            power[bin] += squared_magnitude(fft->spectrum[bin]);
    }
    return spectrum_carries_pinna_cues(power, fft->bins, sound->rate_hz / (double)fft->size);
}

// Gives the larger channel's offset.
static double remove_offset(Sound *sound) {
    double largest = 0;
    for (size_t channel = 0; channel < sound->channels; channel++) {
        float *samples = sound->samples + channel;
        double sum = 0;
        for (size_t frame = 0; frame < sound->frames; frame++)
            sum += samples[frame * sound->channels];
        double offset = sum / (double)sound->frames;
        for (size_t frame = 0; frame < sound->frames; frame++)
            samples[frame * sound->channels] -= (float)offset;
        largest = fmax(largest, fabs(offset));
    }
    return largest;
}

static bool mix_to_mono(Sound *sound, const char *path, GError **error) {
    const double cancelled_db = 12; // a silent second channel costs only 6 dB
    double stereo_dbfs = sound_level_dbfs(sound);
    for (size_t frame = 0; frame < sound->frames; frame++)
        sound->samples[frame] = (sound->samples[2 * frame] + sound->samples[2 * frame + 1]) / 2;
    sound->channels = 1;
    if (sound_level_dbfs(sound) < stereo_dbfs - cancelled_db)
        return fail(error, "the channels of %s cancel when mixed to mono; save one of them alone",
                    path);
    return true;
}

static bool check_audible(const Sound *sound, const char *path, GError **error) {
    if (sound_level_dbfs(sound) < SILENCE_DBFS)
        return fail(error, "%s is silent: it never reaches %g dBFS; choose another sound", path,
                    SILENCE_DBFS);
    return true;
}

SourceFile *source_file_read(const char *path, double excerpt_s, double rate_hz, double ramp_s,
                             GError **error) {
    g_autoptr(Sound) original = sound_read(path, excerpt_s, LONGEST_SOURCE_S, error);
    if (!original)
        return NULL;
    if (sound_duration_s(original) < SHORTEST_S)
        return fail_null(error, "%s lasts %.2g ms; a source must last at least %g ms", path,
                         1000 * sound_duration_s(original), 1000 * SHORTEST_S);

    g_autoptr(GPtrArray) changes = texts_new();
    double offset = remove_offset(original);
    if (gain_to_db(offset) > SILENCE_DBFS)
        texts_add(changes, "offset of %.2g removed", offset);
    if (!check_audible(original, path, error))
        return NULL;
    if (original->channels == 2) {
        if (!mix_to_mono(original, path, error))
            return NULL;
        texts_add(changes, "mixed to mono");
    }
    if (original->rate_hz != rate_hz)
        texts_add(changes, "resampled from %g Hz", original->rate_hz);

    g_autoptr(SourceFile) source = g_new0(SourceFile, 1);
    source->sound = sound_resample(original, rate_hz);
    sound_ramp(source->sound, ramp_s);
    if (!check_audible(source->sound, path, error)) // it may have been all ultrasound
        return NULL;
    source->changes = texts_join(changes, ", ");
    if (!carries_pinna_cues(source->sound))
        source->warning = g_strdup_printf(NARROW_BAND_WARNING, path);
    return g_steal_pointer(&source);
}

void source_file_free(SourceFile *source) {
    sound_free(source->sound);
    g_free(source->changes);
    g_free(source->warning);
    g_free(source);
}
