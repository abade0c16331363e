#include "stimuli/resample.h"

#include <math.h>
#include <soxr.h>

// How long libsoxr's filter rings to each side, in frames of the lower rate.
enum { RINGING_FRAMES = 96 };

static size_t resampled_frames(size_t frames, double from_hz, double to_hz) {
    return (size_t)round((double)frames * to_hz / from_hz);
}

// `layout` says whether the buffers are interleaved samples, or arrays of one pointer a channel.
static void convert(const void *input, size_t frames, double from_hz, void *output, double to_hz,
                    size_t channels, soxr_datatype_t layout, double gain) {
    static GMutex lock; // libsoxr sets up shared tables without one
    soxr_io_spec_t io = soxr_io_spec(layout, layout);
    io.scale = gain;
    soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ | SOXR_LINEAR_PHASE, 0);
    g_mutex_lock(&lock);
    soxr_error_t failure =
        soxr_oneshot(from_hz, to_hz, (unsigned)channels, input, frames, NULL, output,
                     resampled_frames(frames, from_hz, to_hz), NULL, &io, &quality, NULL);
    g_mutex_unlock(&lock);
    if (failure) // only for want of memory
        g_error("cannot resample: %s", failure);
}

Sound *sound_resample(const Sound *sound, double rate_hz) {
    size_t frames = resampled_frames(sound->frames, sound->rate_hz, rate_hz);
    Sound *result = sound_new(frames, sound->channels, rate_hz);
    if (rate_hz == sound->rate_hz)
        memcpy(result->samples, sound->samples, frames * sound->channels * sizeof(float));
    else
        convert(sound->samples, sound->frames, sound->rate_hz, result->samples, rate_hz,
                sound->channels, SOXR_FLOAT32_I, 1);
    return result;
}

HrirSet *hrir_set_resample(const HrirSet *set, double rate_hz) {
    if (rate_hz == set->rate_hz)
        return hrir_set_padded(set, 0, 0);
    size_t margin = resampled_frames(RINGING_FRAMES, fmin(rate_hz, set->rate_hz), set->rate_hz);
    g_autoptr(HrirSet) padded = hrir_set_padded(set, margin, margin);
    size_t taps = resampled_frames(padded->taps, set->rate_hz, rate_hz);
    HrirSet *result = hrir_set_new_like(set, taps, rate_hz);

    // Designing the filter is most of the work, so one serves many responses.
    enum { BATCH = 64 };
    size_t responses = set->count * EAR_COUNT;
    for (size_t first = 0; first < responses; first += BATCH) {
        size_t count = MIN(BATCH, responses - first);
        float *inputs[BATCH], *outputs[BATCH];
        for (size_t i = 0; i < count; i++) {
            inputs[i] = padded->samples + (first + i) * padded->taps;
            outputs[i] = result->samples + (first + i) * taps;
        }
        // A filter with more taps in the same time needs smaller ones.
        convert(inputs, padded->taps, set->rate_hz, outputs, rate_hz, count, SOXR_FLOAT32_S,
                set->rate_hz / rate_hz);
    }
    return result;
}
