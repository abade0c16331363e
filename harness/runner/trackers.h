// A sitting's trackers, joined to its sound and its record. Without any, all of this does nothing.
#pragma once

#include "harness/audio/output.h"
#include "harness/dialogue/booth.h"
#include "harness/study/study.h"

typedef struct Trackers Trackers;

// Listens at each place that is not NULL. Fails unless these are the trackers that the
// protocol uses, which may be NULL. The store and the ID must outlive them.
Trackers *trackers_open(Store *store, const char *id, const Protocol *protocol,
                        const char *const places[LIMB_COUNT], GError **error);
void trackers_close(Trackers *trackers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trackers, trackers_close)

// NULL if there is none.
Tracker *trackers_get(const Trackers *trackers, Limb limb);

// Whether some sound will follow the head.
bool trackers_steer_sound(const Trackers *trackers);

// Has the head steer this output. Give NULL before it is freed.
void trackers_use_output(Trackers *trackers, Output *output);

// These keep the head's path for each playing. A disk that refuses one stops the test at the next
// record. The first is for just before any sound is played, and the second for when one is stopped.
void trackers_end_playing(Trackers *trackers);
void trackers_note_silence(Trackers *trackers);
void trackers_before_record(Trackers *trackers, const Record *record);
void trackers_after_record(Trackers *trackers, const Record *record, const Phase *phase,
                           double duration_s);

void trackers_note_front(Trackers *trackers, const Front *front);

// From a packet to the output. NaN while it is unknown, or no sound follows the head.
double trackers_delay_s(const Trackers *trackers);
