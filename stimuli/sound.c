#include "stimuli/sound.h"

#include "stimuli/decibels.h"

Sound *sound_new(size_t frames, size_t channels, double rate_hz) {
    Sound *sound = g_new(Sound, 1);
    *sound = (Sound){rate_hz, frames, channels, g_malloc0_n(frames, channels * sizeof(float))};
    return sound;
}

void sound_free(Sound *sound) {
    g_free(sound->samples);
    g_free(sound);
}

bool samples_are_sane(const float *samples, size_t count) {
    const float largest = 1e10F; // some programs save floats on the scale of 32-bit integers
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(samples[i]) <= largest))
            return false;
    return true;
}

void sound_amplify(Sound *sound, double gain_db) {
    float gain = (float)db_to_gain(gain_db);
    for (size_t i = 0; i < sound->frames * sound->channels; i++)
        sound->samples[i] *= gain;
}

void sound_ramp(Sound *sound, double ramp_s) {
    size_t ramp_frames = MIN((size_t)round(ramp_s * sound->rate_hz), sound->frames / 2);
    for (size_t frame = 0; frame < ramp_frames; frame++) {
        float gain = (float)(0.5 - 0.5 * cos(G_PI * (double)frame / (double)ramp_frames));
        float *rising = sound->samples + frame * sound->channels;
        float *falling = sound->samples + (sound->frames - 1 - frame) * sound->channels;
        for (size_t channel = 0; channel < sound->channels; channel++) {
            rising[channel] *= gain;
            falling[channel] *= gain;
        }
    }
}
