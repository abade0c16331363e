// A UDP port, and a thread that hands what arrives there to a tracker, timed by the monotonic
// clock.
#pragma once

#include "common/error.h"
#include "harness/tracker/tracker.h"

typedef struct Receiver Receiver;

// Takes "[HOST:]PORT", where HOST is an address of this computer, and by default 127.0.0.1. It
// keeps to the first computer that sends a pose.
Receiver *receiver_open(const char *place, GError **error);
void receiver_close(Receiver *receiver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Receiver, receiver_close)

// It lasts as long as the receiver.
Tracker *receiver_tracker(const Receiver *receiver);

// "127.0.0.1:9000"
const char *receiver_place(const Receiver *receiver);

// Whether anything has come, be it no pose.
bool receiver_has_heard(const Receiver *receiver);
