#include "harness/runner/trackers.h"

#include "harness/store/head_paths.h"
#include "harness/tracker/receiver.h"

#include <math.h>

// A path begins this long before its sound.
static const double LEAD_S = 0.2;

// The latest playing of a trial, for as long as its path may still grow.
typedef struct {
    bool is_open;
    double onset_s, end_s; // of its sound
    double answered_s;     // infinity until the attempt is over
} Playing;

struct Trackers {
    Store *store;
    const char *id;
    Receiver *receivers[LIMB_COUNT];
    bool steers;
    Output *output;
    Playing playing;
};

// ---- Opening

static bool check_places(const Protocol *protocol, const char *const *places, GError **error) {
    Limb used = limbs_used_by(protocol);
    if (used > LIMB_HEAD && !places[LIMB_HEAD])
        return fail_call(error, "this test follows the head. Add --tracker with the port that the "
                                "tracker sends to, such as --tracker 9000");
    if (used > LIMB_HAND && !places[LIMB_HAND])
        return fail_call(error, "this test is answered with a pointer. Add --pointer with the port "
                                "that the tracker in the hand sends to, such as --pointer 9001");
    if (used <= LIMB_HEAD && places[LIMB_HEAD])
        return fail_call(error, "this test uses no tracker. Leave --tracker out, or set 'head' or "
                                "'answer_with' under [procedure] in the protocol");
    if (used <= LIMB_HAND && places[LIMB_HAND])
        return fail_call(error, "this test uses no pointer. Leave --pointer out, or set "
                                "'answer_with = pointer' under [procedure] in the protocol");
    return true;
}

Trackers *trackers_open(Store *store, const char *id, const Protocol *protocol,
                        const char *const places[LIMB_COUNT], GError **error) {
    g_autoptr(Trackers) trackers = g_new(Trackers, 1);
    *trackers = (Trackers){store, .id = id};
    if (protocol && !check_places(protocol, places, error))
        return NULL;
    for (size_t i = 0; protocol && i < protocol->phases->len; i++)
        trackers->steers |= phase_follows_head(protocol_phase(protocol, i));
    for (Limb limb = 0; limb < LIMB_COUNT; limb++)
        if (places[limb] && !(trackers->receivers[limb] = receiver_open(places[limb], error)))
            return NULL;
    return g_steal_pointer(&trackers);
}

void trackers_close(Trackers *trackers) {
    trackers_use_output(trackers, NULL);
    for (Limb limb = 0; limb < LIMB_COUNT; limb++)
        g_clear_pointer(&trackers->receivers[limb], receiver_close);
    g_free(trackers);
}

Tracker *trackers_get(const Trackers *trackers, Limb limb) {
    return trackers->receivers[limb] ? receiver_tracker(trackers->receivers[limb]) : NULL;
}

// ---- Sound

bool trackers_steer_sound(const Trackers *trackers) {
    return trackers->steers;
}

static void steer(void *output, TimedPose head) {
    output_turn_head(output, head.pose, head.time_s);
}

void trackers_use_output(Trackers *trackers, Output *output) {
    trackers_end_playing(trackers);
    trackers->output = output;
    if (trackers->steers && trackers->receivers[LIMB_HEAD])
        tracker_follow(trackers_get(trackers, LIMB_HEAD), output ? steer : NULL, output);
}

double trackers_delay_s(const Trackers *trackers) {
    return trackers->output ? output_head_delay_s(trackers->output) : NAN;
}

// ---- The record

static void save_path(Trackers *trackers) {
    const Playing *playing = &trackers->playing;
    Tracker *head = trackers_get(trackers, LIMB_HEAD);
    g_autoptr(GArray) heard =
        tracker_path(head, playing->onset_s, MIN(playing->end_s, playing->answered_s));
    g_autoptr(GArray) received =
        tracker_path(head, playing->onset_s - LEAD_S, MAX(playing->end_s, playing->answered_s));
    for (size_t i = 0; i < received->len; i++)
        g_array_index(received, TimedPose, i).time_s -= playing->onset_s;
    g_autoptr(GArray) rendered = output_head_path(trackers->output);
    store_begin(trackers->store);
    store_put_head_path(trackers->store, trackers->id,
                        &(HeadPath){received, rendered, pose_path_turn_deg(heard),
                                    rendered->len > 0 ? trackers_delay_s(trackers) : NAN});
    store_commit(trackers->store, NULL);
}

// A sound may outlast its answer.
void trackers_end_playing(Trackers *trackers) {
    Playing *playing = &trackers->playing;
    if (playing->is_open && (isinf(playing->answered_s) || playing->end_s > playing->answered_s))
        save_path(trackers);
    playing->is_open = false;
}

void trackers_note_silence(Trackers *trackers) {
    trackers->playing.end_s = MIN(trackers->playing.end_s, monotonic_s());
}

void trackers_before_record(Trackers *trackers, const Record *record) {
    Playing *playing = &trackers->playing;
    if (playing->is_open && (record->kind == RECORD_ANSWER || record->kind == RECORD_SPOILED)) {
        playing->answered_s = MIN(playing->answered_s, monotonic_s());
        save_path(trackers);
    }
}

void trackers_after_record(Trackers *trackers, const Record *record, const Phase *phase,
                           double duration_s) {
    bool is_feedback = record->kind == RECORD_FEEDBACK;
    if ((is_feedback || record->kind == RECORD_PRESENTATION) && trackers->output &&
        phase_uses_tracker(phase))
        trackers->playing = (Playing){true, record->onset_s, record->onset_s + duration_s,
                                      is_feedback ? record->onset_s : INFINITY};
}

void trackers_note_front(Trackers *trackers, const Front *front) {
    store_begin(trackers->store);
    store_add_front(trackers->store, trackers->id, front,
                    front->limb == LIMB_HEAD ? trackers_delay_s(trackers) : NAN);
    store_commit(trackers->store, NULL);
}
