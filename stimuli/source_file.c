#include "stimuli/source.h"

#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/level.h"
#include "stimuli/resample.h"
#include "stimuli/sound_file.h"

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

static char *join_changes(GPtrArray *changes) {
    if (changes->len == 0)
        return NULL;
    g_ptr_array_add(changes, NULL);
    return g_strjoinv(", ", (char **)changes->pdata);
}

SourceFile *source_file_read(const char *path, double excerpt_s, double rate_hz, double ramp_s,
                             GError **error) {
    g_autoptr(Sound) original = sound_read(path, excerpt_s, LONGEST_SOURCE_S, error);
    if (!original)
        return NULL;
    if (sound_duration_s(original) < SHORTEST_S)
        return fail_null(error, "%s lasts %.2g ms; a source must last at least %g ms", path,
                         1000 * sound_duration_s(original), 1000 * SHORTEST_S);

    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    double offset = remove_offset(original);
    if (gain_to_db(offset) > SILENCE_DBFS)
        g_ptr_array_add(changes, g_strdup_printf("offset of %.2g removed", offset));
    if (!check_audible(original, path, error))
        return NULL;
    if (original->channels == 2) {
        if (!mix_to_mono(original, path, error))
            return NULL;
        g_ptr_array_add(changes, g_strdup("mixed to mono"));
    }
    if (original->rate_hz != rate_hz)
        g_ptr_array_add(changes, g_strdup_printf("resampled from %g Hz", original->rate_hz));

    g_autoptr(SourceFile) source = g_new0(SourceFile, 1);
    source->sound = sound_resample(original, rate_hz);
    sound_ramp(source->sound, ramp_s);
    if (!check_audible(source->sound, path, error)) // it may have been all ultrasound
        return NULL;
    source->changes = join_changes(changes);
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
