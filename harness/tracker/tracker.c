#include "harness/tracker/tracker.h"

#include <math.h>
#include <string.h>

static const double STALL_S = 0.25, RESTART_S = 2, FROZEN_S = 2, QUIET_SENDER_STALL_S = 30;
static const double SHORTEST_REST_S = 0.1, SETTLING_S = 0.003, DOUBLE_S = 0.05, CHOOSING_S = 1;
// No neck turns so fast.
static const double JUMP_DEG = 45, JUMP_DEG_PER_S = 1000;
static const double STILL_DEG = 2;
// A flood is thinned to this.
static const double SHORTEST_STEP_S = 0.0015;
enum { MOST_POSES = 1200000, STEADY_REPEATS = 20, STEADY_RETURNS = 3 };

// Where one of a stream's values comes from.
typedef struct {
    int port, port_before;
    int returns; // in a row, to either of these
    double heard_s;
} Sender;

// All that comes in one form, under one address.
typedef struct {
    Reading reading;
    double heard_s;
    unsigned waiting; // a bit for each value that has come since the last pose
    double changed_s[READING_VALUES];
    int repeats; // of a value that had not changed, too late to be a datagram's double
    Sender senders[READING_VALUES];
} Stream;

struct Tracker {
    GMutex mutex;
    Stream streams[FORM_OTHER];
    TrackerState state;
    double chosen_s;          // since when it has followed this stream
    double pose_s, changed_s; // when the latest pose came, and the latest that was new
    bool has_rested;          // before it had axes, its numbers once stayed the same for a while
    TimedPose still;          // from which it has not strayed since
    int intervals, changes;
    double interval_sum_s, interval_square_sum;
    GArray *path;
    bool path_lags; // the latest pose came too soon to join it
    PoseFollower follow;
    void *follower;
};

Tracker *tracker_new(void) {
    Tracker *tracker = g_new0(Tracker, 1);
    g_mutex_init(&tracker->mutex);
    for (Form form = 0; form < FORM_OTHER; form++)
        tracker->streams[form].heard_s = -INFINITY;
    tracker->state = (TrackerState){.reading = {FORM_OTHER}, .pose = POSE_AHEAD};
    tracker->still.pose = POSE_AHEAD;
    tracker->path = pose_path_new();
    return tracker;
}

void tracker_free(Tracker *tracker) {
    g_mutex_clear(&tracker->mutex);
    g_array_unref(tracker->path);
    g_free(tracker);
}

// ---- Stalls

// Some send only what has changed, so that a still head looks like a stall.
static bool is_quiet_at_rest(const Tracker *tracker) {
    Form form = tracker->state.reading.form;
    return form_is_split(form) && tracker->streams[form].repeats < STEADY_REPEATS &&
           (tracker->has_rested || !tracker->state.has_axes);
}

// Others go on repeating the last pose of a sensor that they have lost.
static bool is_frozen(const Tracker *tracker, double now_s) {
    return tracker->state.has_axes && !tracker->has_rested && now_s - tracker->changed_s > FROZEN_S;
}

static void watch(Tracker *tracker, double now_s) {
    TrackerState *state = &tracker->state;
    bool is_quiet = is_quiet_at_rest(tracker), was_live = state->is_live;
    double silence_s = now_s - tracker->pose_s;
    state->is_live = state->reading.form != FORM_OTHER && !is_frozen(tracker, now_s) &&
                     silence_s <= (is_quiet ? QUIET_SENDER_STALL_S : STALL_S);
    state->stalls += state->has_axes && was_live && !state->is_live;
    if (!is_quiet && silence_s > RESTART_S)
        state->has_axes = false;
    else if (!state->has_axes && state->is_live && now_s - tracker->changed_s > SHORTEST_REST_S)
        tracker->has_rested = true;
}

// ---- Poses

static void extend_path(Tracker *tracker, double now_s) {
    GArray *path = tracker->path;
    tracker->path_lags =
        path->len > 0 &&
        now_s - g_array_index(path, TimedPose, path->len - 1).time_s < SHORTEST_STEP_S;
    if (tracker->path_lags)
        return;
    if (path->len == MOST_POSES)
        g_array_remove_range(path, 0, MOST_POSES / 2);
    TimedPose latest = {now_s, tracker->state.pose};
    g_array_append_val(path, latest);
    if (tracker->follow)
        tracker->follow(tracker->follower, latest);
}

static void move_to(Tracker *tracker, Pose pose, double now_s) {
    tracker->state.pose = pose;
    if (pose_separation_deg(tracker->still.pose, pose) > STILL_DEG)
        tracker->still = (TimedPose){now_s, pose};
    extend_path(tracker, now_s);
}

static bool is_same(const Reading *a, const Reading *b) {
    for (int i = 0; i < READING_VALUES; i++)
        if (islessgreater(a->values[i], b->values[i]))
            return false;
    return a->form == b->form;
}

static void take_pose(Tracker *tracker, const Reading *reading, double now_s) {
    TrackerState *state = &tracker->state;
    watch(tracker, now_s);
    bool is_new = !is_same(reading, &state->reading);
    double interval_s = now_s - tracker->pose_s;
    if (interval_s <= STALL_S && reading->form == state->reading.form) {
        tracker->intervals++;
        tracker->changes += is_new;
        tracker->interval_sum_s += interval_s;
        tracker->interval_square_sum += interval_s * interval_s;
    }
    if (reading->form != state->reading.form)
        tracker->chosen_s = now_s;
    state->reading = *reading;
    tracker->pose_s = now_s;
    // Without axes it stays put, and a follower can still measure its delay.
    Pose pose = state->has_axes ? axes_pose(&state->axes, reading) : state->pose;
    state->jumps +=
        pose_separation_deg(state->pose, pose) > MAX(JUMP_DEG, JUMP_DEG_PER_S * interval_s);
    move_to(tracker, pose, now_s);
    if (is_new)
        tracker->changed_s = now_s;
    watch(tracker, now_s);
}

// ---- Streams

// A better form takes over only at the start, so that no stray message can upset the postures.
static bool is_chosen(const Tracker *tracker, Form form, double now_s) {
    Form chosen = tracker->state.reading.form;
    if (form == chosen || tracker->state.has_axes)
        return form == chosen;
    bool is_open = chosen >= FORM_THREE_NUMBERS || now_s - tracker->chosen_s < CHOOSING_S;
    return (is_open && form < chosen) || now_s - tracker->streams[chosen].heard_s > RESTART_S;
}

static void finish_pose(Tracker *tracker, Stream *stream) {
    stream->waiting = 0;
    if (reading_is_rotation(&stream->reading) &&
        is_chosen(tracker, stream->reading.form, stream->heard_s))
        take_pose(tracker, &stream->reading, stream->heard_s);
}

// Two programs' poses must never be mixed, so the first that keeps its port shuts out the other.
// But some take a new port for each datagram, and any does when it is started again.
static bool is_welcome(Sender *sender, int port, double now_s) {
    if (port != sender->port && sender->returns == STEADY_RETURNS &&
        now_s - sender->heard_s <= RESTART_S)
        return false;
    bool is_known = port == sender->port || port == sender->port_before;
    *sender = (Sender){port, sender->port, is_known ? MIN(sender->returns + 1, STEADY_RETURNS) : 0,
                       now_s};
    return true;
}

static void add_values(Tracker *tracker, Stream *stream, const Reading *reading, double now_s) {
    int count = form_value_count(reading->form);
    for (int i = 0; i < count; i++) {
        if (isnan(reading->values[i]))
            continue;
        if (reading->values[i] != stream->reading.values[i]) {
            if (stream->waiting & 1U << i)
                finish_pose(tracker, stream);
            stream->changed_s[i] = now_s;
        } else if (now_s - stream->changed_s[i] > DOUBLE_S) {
            stream->repeats = MIN(stream->repeats + 1, STEADY_REPEATS);
        }
        stream->reading.values[i] = reading->values[i];
        stream->waiting |= 1U << i;
    }
    stream->heard_s = now_s;
    if (stream->waiting == (1U << count) - 1)
        finish_pose(tracker, stream);
}

typedef struct {
    Tracker *tracker;
    int port;
    double now_s;
    bool held_pose;
} Arrival;

static void take_reading(void *context, const Reading *reading) {
    Arrival *arrival = context;
    Tracker *tracker = arrival->tracker;
    if (reading->form == FORM_OTHER) {
        if (tracker->state.reading.form == FORM_OTHER)
            tracker->state.reading = *reading;
        return;
    }
    Stream *stream = &tracker->streams[reading->form];
    if (strcmp(reading->address, stream->reading.address) != 0) {
        watch(tracker, arrival->now_s);
        if (tracker->state.has_axes || arrival->now_s - stream->heard_s < RESTART_S)
            return;
        *stream = (Stream){.reading = *reading};
        for (int i = 0; i < READING_VALUES; i++)
            stream->reading.values[i] = NAN;
    }
    for (int i = 0; i < form_value_count(reading->form); i++)
        if (!isnan(reading->values[i]) &&
            !is_welcome(&stream->senders[i], arrival->port, arrival->now_s))
            return;
    arrival->held_pose = true;
    add_values(tracker, stream, reading, arrival->now_s);
}

bool tracker_take(Tracker *tracker, const void *datagram, size_t size, int port, double now_s) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    Arrival arrival = {tracker, port, now_s, false};
    datagram_read(datagram, size, take_reading, &arrival);
    return arrival.held_pose;
}

bool tracker_settle(Tracker *tracker, double now_s) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    bool waits = false;
    for (Stream *stream = tracker->streams; stream < tracker->streams + FORM_OTHER; stream++) {
        if (stream->waiting && now_s - stream->heard_s >= SETTLING_S)
            finish_pose(tracker, stream);
        waits |= stream->waiting != 0;
    }
    if (tracker->path_lags)
        extend_path(tracker, now_s);
    return waits || tracker->path_lags;
}

// ---- What it knows

TrackerState tracker_state(Tracker *tracker, double now_s) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    watch(tracker, now_s);
    tracker->state.still_s = now_s - tracker->still.time_s;
    return tracker->state;
}

void tracker_set_axes(Tracker *tracker, const Axes *axes, double now_s) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    tracker->state.has_axes = true;
    tracker->state.axes = *axes;
    move_to(tracker, axes_pose(axes, &tracker->state.reading), now_s);
}

void tracker_forget_axes(Tracker *tracker) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    tracker->state.has_axes = false;
}

TrackerPace tracker_take_pace(Tracker *tracker) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    TrackerPace pace = {NAN, NAN, NAN};
    double count = tracker->intervals, sum_s = tracker->interval_sum_s;
    if (sum_s > 0) {
        double variance = tracker->interval_square_sum / count - pow(sum_s / count, 2);
        pace =
            (TrackerPace){count / sum_s, 1000 * sqrt(MAX(variance, 0)), tracker->changes / sum_s};
    }
    tracker->intervals = tracker->changes = 0;
    tracker->interval_sum_s = tracker->interval_square_sum = 0;
    return pace;
}

GArray *tracker_path(Tracker *tracker, double from_s, double to_s) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    const GArray *all = tracker->path;
    guint first = all->len;
    while (first > 0 && g_array_index(all, TimedPose, --first).time_s > from_s)
        continue;
    GArray *path = pose_path_new();
    for (guint i = first; i < all->len && g_array_index(all, TimedPose, i).time_s <= to_s; i++)
        g_array_append_val(path, g_array_index(all, TimedPose, i));
    return path;
}

void tracker_follow(Tracker *tracker, PoseFollower follow, void *context) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->mutex);
    tracker->follow = follow;
    tracker->follower = context;
    if (follow && tracker->path->len > 0)
        follow(context, g_array_index(tracker->path, TimedPose, tracker->path->len - 1));
}
