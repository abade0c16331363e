// The one sound that is being played, shared without locks with the audio callback.
#pragma once

#include "stimuli/sound.h"

#include <stdatomic.h>
#include <stdbool.h>

// The longest source at the highest rate, with room for its filters.
enum { FEED_MOST_FRAMES = 64 * 192000, FEED_CHANNELS = 2 };

typedef enum { FEED_IDLE, FEED_QUEUED, FEED_RUNNING, FEED_FADING } FeedState;

// Times are in seconds on the monotonic clock.
typedef struct {
    double rate_hz;
    _Atomic double buffered_s; // what the device holds, beside the block that is being filled
    _Atomic FeedState state;
    _Atomic double filled_s; // the time of the latest callback
    _Atomic double onset_s;  // at the output; 0 until the sound has begun
    double given_until_s;    // when all blocks so far will have been played; the callback's own
    atomic_bool underrun;    // between the onset and the end
    atomic_uint steady_blocks;
    atomic_size_t frames, position;
    float samples[FEED_MOST_FRAMES * FEED_CHANNELS];
} Feed;

// What the callback is asked for.
typedef struct {
    float *samples;
    size_t frames;
    double time_s;
    double delay_s; // until its first frame is at the output
    bool after_underrun;
} Block;

typedef struct {
    bool started;
    double onset_s;
    double heard_s; // how much has surely been played; negative just before the onset
    bool underrun;
} FeedProgress;

double monotonic_s(void);

// The callback's whole work.
void feed_fill(Feed *feed, const Block *block);

// How far the blocks so far reach beyond the latest callback, if they are played in real time.
double feed_lead_s(const Feed *feed);

// True once the stream runs well enough for its times to be trusted.
bool feed_is_steady(const Feed *feed);

// Only while idle. The sound is stereo, and at most FEED_MOST_FRAMES long.
void feed_queue(Feed *feed, const Sound *sound);

// Fades the sound out over the next block, after which the feed is idle.
void feed_stop(Feed *feed);

FeedProgress feed_progress(const Feed *feed);
