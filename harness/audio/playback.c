#include "harness/audio/playback.h"

#include <string.h>
#include <time.h>

// A stream that has just started, or started again, fills its buffer in a rush.
enum { SETTLING_BLOCKS = 6 };
enum { LATE_BLOCKS = 3, FRAME_BYTES = PLAYBACK_CHANNELS * sizeof(float) };

double monotonic_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool change_state(Playback *playback, PlaybackState from, PlaybackState to) {
    return atomic_compare_exchange_strong(&playback->state, &from, to);
}

bool playback_is_steady(const Playback *playback) {
    return playback->steady_blocks >= SETTLING_BLOCKS;
}

// ALSA's bridge to PulseAudio keeps quiet about some underruns, so a callback that comes
// when the buffer is down to its last block counts as one.
static void watch_for_underrun(Playback *playback, const Block *block) {
    double block_s = (double)block->frames / playback->rate_hz;
    bool late =
        block->time_s - playback->filled_s > MAX(playback->buffered_s, LATE_BLOCKS * block_s);
    if (!late && !block->after_underrun) {
        playback->steady_blocks = MIN(playback->steady_blocks + 1, SETTLING_BLOCKS);
        return;
    }
    playback->steady_blocks = 0;
    double onset_s = playback->onset_s;
    if (onset_s > 0 && playback->filled_s < onset_s + (double)playback->frames / playback->rate_hz)
        playback->underrun = true;
}

static void copy_sound(Playback *playback, const Block *block, bool fading) {
    size_t frames = MIN(block->frames, playback->frames - playback->position);
    memcpy(block->samples, playback->samples + playback->position * PLAYBACK_CHANNELS,
           frames * FRAME_BYTES);
    playback->position += frames;
    for (size_t i = 0; fading && i < frames * PLAYBACK_CHANNELS; i++) {
        size_t frames_left = frames - i / PLAYBACK_CHANNELS;
        block->samples[i] *= (float)frames_left / (float)frames;
    }
    if (fading || playback->position == playback->frames)
        playback->state = PLAYBACK_IDLE;
}

void playback_fill(Playback *playback, const Block *block) {
    watch_for_underrun(playback, block);
    if (playback_is_steady(playback) && change_state(playback, PLAYBACK_QUEUED, PLAYBACK_RUNNING))
        playback->onset_s = block->time_s + block->delay_s;

    memset(block->samples, 0, block->frames * FRAME_BYTES);
    PlaybackState state = playback->state;
    if (state == PLAYBACK_RUNNING || state == PLAYBACK_FADING)
        copy_sound(playback, block, state == PLAYBACK_FADING);
    playback->filled_s = block->time_s;
}

void playback_queue(Playback *playback, const Sound *sound) {
    playback->onset_s = 0;
    memcpy(playback->samples, sound->samples, sound->frames * FRAME_BYTES);
    playback->frames = sound->frames;
    playback->position = 0;
    playback->underrun = false;
    playback->state = PLAYBACK_QUEUED;
}

void playback_stop(Playback *playback) {
    if (!change_state(playback, PLAYBACK_QUEUED, PLAYBACK_IDLE))
        change_state(playback, PLAYBACK_RUNNING, PLAYBACK_FADING);
}

PlaybackProgress playback_progress(const Playback *playback) {
    // In this order, so that no stretch counts as heard before its underrun is known.
    double filled_s = playback->filled_s;
    double onset_s = playback->onset_s;
    return (PlaybackProgress){onset_s > 0, onset_s, filled_s - onset_s, playback->underrun};
}
