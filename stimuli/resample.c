#include "stimuli/resample.h"

#include <math.h>
#include <soxr.h>

// How long libsoxr's filter rings to each side, in frames of the lower rate.
enum { RINGING_FRAMES = 96 };

static size_t resampled_frames(size_t frames, double from_hz, double to_hz) {
    return (size_t)round((double)frames * to_hz / from_hz);
}

static void convert(const float *input, size_t frames, double from_hz, float *output, double to_hz,
                    size_t channels, double gain) {
    static GMutex lock; // libsoxr sets up shared tables without one
    soxr_io_spec_t io = soxr_io_spec(SOXR_FLOAT32_I, SOXR_FLOAT32_I);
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
                sound->channels, 1);
    return result;
}

// The fewest frames, at least `frames`, that are a whole number at the other rate too; 0 if far
// more.
static size_t common_frames(size_t frames, double from_hz, double to_hz) {
    const size_t most_added = 16000;
    for (size_t count = frames; count < frames + most_added; count++)
        if (fmod((double)count * to_hz, from_hz) == 0)
            return count;
    return 0;
}

HrirSet *hrir_set_resample(const HrirSet *set, double rate_hz) {
    if (rate_hz == set->rate_hz)
        return hrir_set_padded(set, 0, 0);
    size_t margin = resampled_frames(RINGING_FRAMES, fmin(rate_hz, set->rate_hz), set->rate_hz);
    size_t padded_taps = set->taps + 2 * margin;
    HrirSet *result =
        hrir_set_new_like(set, resampled_frames(padded_taps, set->rate_hz, rate_hz), rate_hz);

    // Starting the resampler is most of the work, so responses go through it one behind another.
    const size_t batch_frames = 1 << 17, responses = set->count * EAR_COUNT;
    size_t common = common_frames(padded_taps, set->rate_hz, rate_hz);
    size_t stride = MAX(common, padded_taps),
           batch = common ? MIN(batch_frames / stride + 1, responses) : 1;
    size_t new_stride = resampled_frames(stride, set->rate_hz, rate_hz);
    g_autofree float *input = g_malloc0_n(batch, stride * sizeof(float));
    g_autofree float *output = g_malloc0_n(batch, new_stride * sizeof(float));
    for (size_t first = 0; first < responses; first += batch) {
        size_t count = MIN(batch, responses - first);
        for (size_t i = 0; i < count; i++)
            memcpy(input + i * stride + margin, set->samples + (first + i) * set->taps,
                   set->taps * sizeof(float));
        // A filter with more taps in the same time needs smaller ones.
        convert(input, count * stride, set->rate_hz, output, rate_hz, 1, set->rate_hz / rate_hz);
        for (size_t i = 0; i < count; i++)
            memcpy(result->samples + (first + i) * result->taps, output + i * new_stride,
                   result->taps * sizeof(float));
    }
    return result;
}
