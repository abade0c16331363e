#include "harness/audio/feed.h"

#include <string.h>
#include <time.h>

// A stream that has just started, or started again, fills its buffer in a rush.
enum { SETTLING_BLOCKS = 6 };
enum { LATE_BLOCKS = 3, FRAME_BYTES = FEED_CHANNELS * sizeof(float) };

// No device's clock is this much faster than the computer's, so drift never adds up to a lead.
static const double FASTEST_CLOCK = 1.002;

double monotonic_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool change_state(Feed *feed, FeedState from, FeedState to) {
    return atomic_compare_exchange_strong(&feed->state, &from, to);
}

bool feed_is_steady(const Feed *feed) {
    return feed->steady_blocks >= SETTLING_BLOCKS;
}

// ALSA's bridge to PulseAudio keeps quiet about some underruns, so a callback that comes
// when the buffer is down to its last block counts as one.
static void watch_for_underrun(Feed *feed, const Block *block) {
    double block_s = (double)block->frames / feed->rate_hz;
    bool late = block->time_s - feed->filled_s > MAX(feed->buffered_s, LATE_BLOCKS * block_s);
    if (!late && !block->after_underrun) {
        feed->steady_blocks = MIN(feed->steady_blocks + 1, SETTLING_BLOCKS);
        return;
    }
    feed->steady_blocks = 0;
    feed->given_until_s = 0;
    double onset_s = feed->onset_s;
    if (onset_s > 0 && feed->filled_s < onset_s + (double)feed->frames / feed->rate_hz)
        feed->underrun = true;
}

static void copy_sound(Feed *feed, const Block *block, bool fading) {
    size_t frames = MIN(block->frames, feed->frames - feed->position);
    memcpy(block->samples, feed->samples + feed->position * FEED_CHANNELS, frames * FRAME_BYTES);
    feed->position += frames;
    for (size_t i = 0; fading && i < frames * FEED_CHANNELS; i++) {
        size_t frames_left = frames - i / FEED_CHANNELS;
        block->samples[i] *= (float)frames_left / (float)frames;
    }
    if (fading || feed->position == feed->frames)
        feed->state = FEED_IDLE;
}

void feed_fill(Feed *feed, const Block *block) {
    watch_for_underrun(feed, block);
    if (feed_is_steady(feed) && change_state(feed, FEED_QUEUED, FEED_RUNNING))
        feed->onset_s = block->time_s + block->delay_s;

    memset(block->samples, 0, block->frames * FRAME_BYTES);
    FeedState state = feed->state;
    if (state == FEED_RUNNING || state == FEED_FADING)
        copy_sound(feed, block, state == FEED_FADING);
    feed->given_until_s = MAX(feed->given_until_s, block->time_s) +
                          (double)block->frames / feed->rate_hz / FASTEST_CLOCK;
    feed->filled_s = block->time_s;
}

double feed_lead_s(const Feed *feed) {
    return feed->given_until_s - feed->filled_s;
}

void feed_queue(Feed *feed, const Sound *sound) {
    feed->onset_s = 0;
    memcpy(feed->samples, sound->samples, sound->frames * FRAME_BYTES);
    feed->frames = sound->frames;
    feed->position = 0;
    feed->underrun = false;
    feed->state = FEED_QUEUED;
}

void feed_stop(Feed *feed) {
    if (!change_state(feed, FEED_QUEUED, FEED_IDLE))
        change_state(feed, FEED_RUNNING, FEED_FADING);
}

FeedProgress feed_progress(const Feed *feed) {
    // In this order, so that no stretch counts as heard before its underrun is known.
    double filled_s = feed->filled_s;
    double onset_s = feed->onset_s;
    return (FeedProgress){onset_s > 0, onset_s, filled_s - onset_s, feed->underrun};
}
