// Follows one tracker: takes its datagrams, and tells where it points and whether it can be
// trusted. It has no socket or clock, and may be called from any thread. Times are in seconds.
#pragma once

#include "harness/tracker/axes.h"

typedef struct Tracker Tracker;

Tracker *tracker_new(void);
void tracker_free(Tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracker, tracker_free)

// True if it held a pose, or part of one. `port` is the sender's, and tells programs apart.
bool tracker_take(Tracker *tracker, const void *datagram, size_t size, int port, double now_s);

// A sender may split a pose over messages and leave out what has not changed. Such a pose counts
// once this is called a few milliseconds later. True while one is waiting for that.
bool tracker_settle(Tracker *tracker, double now_s);

typedef struct {
    bool is_live;    // poses are arriving
    Reading reading; // the latest; of FORM_OTHER until there is a pose, with any address that came
    int stalls, jumps; // so far, while it had axes

    bool has_axes; // a sender that falls silent for long may come back changed, and loses them
    Axes axes;
    Pose pose;
    double still_s; // how long it has hardly moved
} TrackerState;

TrackerState tracker_state(Tracker *tracker, double now_s);

// With axes, it keeps to the address from which they were learnt.
void tracker_set_axes(Tracker *tracker, const Axes *axes, double now_s);
void tracker_forget_axes(Tracker *tracker);

typedef struct {
    double rate_hz, jitter_ms; // the second is the standard deviation of the intervals
    double new_hz;             // without the poses that repeat the one before
} TrackerPace;

// Since the last call, without stalls and rests. NaN if fewer than two poses came.
TrackerPace tracker_take_pace(Tracker *tracker);

// A new path of the poses between these times, and the last before them. They are kept for at least
// a quarter of an hour.
GArray *tracker_path(Tracker *tracker, double from_s, double to_s);

// Has `follow` called with each pose of that path as it comes, on the thread that took it, and with
// the latest at once. NULL ends that.
typedef void (*PoseFollower)(void *context, TimedPose pose);
void tracker_follow(Tracker *tracker, PoseFollower follow, void *context);
