#include "protocols/trial_queue.h"

typedef enum { TRIAL_FRESH, TRIAL_SPOILED, TRIAL_ANSWERED } TrialState;

// Consecutive trials of one sitting, phase and role.
typedef struct {
    const ScheduledTrial *first;
    TrialCount count;
} Stretch;

struct TrialQueue {
    GArray *trials;
    TrialState *states; // one for each trial
    size_t first_fresh;
    GQueue spoiled;    // of ScheduledTrial, in the order in which they were last spoiled
    GArray *stretches; // of Stretch
};

static const ScheduledTrial *trial_at(const TrialQueue *queue, size_t index) {
    return index < queue->trials->len ? &g_array_index(queue->trials, ScheduledTrial, index) : NULL;
}

static bool in_one_stretch(const ScheduledTrial *a, const ScheduledTrial *b) {
    return a->sitting == b->sitting && a->phase == b->phase && a->role == b->role;
}

static Stretch *stretch_of(const TrialQueue *queue, const ScheduledTrial *trial) {
    Stretch *stretch = &g_array_index(queue->stretches, Stretch, queue->stretches->len - 1);
    while (stretch->first > trial)
        stretch--;
    return stretch;
}

TrialQueue *trial_queue_new(GArray *trials) {
    TrialQueue *queue = g_new0(TrialQueue, 1);
    queue->trials = g_array_ref(trials);
    queue->states = g_new0(TrialState, trials->len);
    queue->stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
    for (size_t i = 0; i < trials->len; i++) {
        const ScheduledTrial *trial = trial_at(queue, i);
        if (i == 0 || !in_one_stretch(trial - 1, trial))
            g_array_append_vals(queue->stretches, &(Stretch){.first = trial}, 1);
        stretch_of(queue, trial)->count.total++;
    }
    return queue;
}

void trial_queue_free(TrialQueue *queue) {
    g_array_unref(queue->trials);
    g_free(queue->states);
    g_queue_clear(&queue->spoiled);
    g_array_unref(queue->stretches);
    g_free(queue);
}

static const ScheduledTrial *open_trial(const TrialQueue *queue, int number) {
    const ScheduledTrial *trial = trial_at(queue, (size_t)number - 1);
    return trial && queue->states[number - 1] != TRIAL_ANSWERED ? trial : NULL;
}

static void set_state(TrialQueue *queue, size_t index, TrialState state) {
    if (queue->states[index] == TRIAL_SPOILED)
        g_queue_remove(&queue->spoiled, trial_at(queue, index));
    queue->states[index] = state;
    while (queue->first_fresh < queue->trials->len &&
           queue->states[queue->first_fresh] != TRIAL_FRESH)
        queue->first_fresh++;
}

void trial_queue_answer(TrialQueue *queue, int number) {
    const ScheduledTrial *trial = open_trial(queue, number);
    if (!trial)
        return;
    set_state(queue, number - 1, TRIAL_ANSWERED);
    stretch_of(queue, trial)->count.done++;
}

void trial_queue_spoil(TrialQueue *queue, int number) {
    const ScheduledTrial *trial = open_trial(queue, number);
    if (!trial || trial->role == ROLE_FIT)
        return;
    set_state(queue, number - 1, TRIAL_SPOILED);
    g_queue_push_tail(&queue->spoiled, (void *)trial);
}

// A block's spoiled trials wait until it has no fresh ones.
static const ScheduledTrial *next_trial(const TrialQueue *queue) {
    const ScheduledTrial *fresh = trial_at(queue, queue->first_fresh);
    const ScheduledTrial *spoiled = queue->spoiled.head ? queue->spoiled.head->data : NULL;
    if (!fresh || !spoiled)
        return fresh ? fresh : spoiled;
    bool in_one_block = in_one_stretch(fresh, spoiled) && fresh->block == spoiled->block;
    return in_one_block || fresh < spoiled ? fresh : spoiled;
}

int trial_queue_sitting(const TrialQueue *queue) {
    const ScheduledTrial *next = next_trial(queue);
    return next ? next->sitting : 0;
}

const ScheduledTrial *trial_queue_next(const TrialQueue *queue, int sitting) {
    return trial_queue_sitting(queue) == sitting ? next_trial(queue) : NULL;
}

TrialCount trial_queue_count(const TrialQueue *queue, int sitting, const Phase *phase,
                             TrialRole role) {
    TrialCount count = {0};
    for (size_t i = 0; i < queue->stretches->len; i++) {
        const Stretch *stretch = &g_array_index(queue->stretches, Stretch, i);
        const ScheduledTrial *trial = stretch->first;
        if (trial->role == role && (!phase || trial->phase == phase) &&
            (sitting == 0 || trial->sitting == sitting)) {
            count.done += stretch->count.done;
            count.total += stretch->count.total;
        }
    }
    return count;
}

bool trial_queue_break_follows(const TrialQueue *queue, int number) {
    const ScheduledTrial *trial = trial_at(queue, (size_t)number - 1);
    if (!trial || trial->role != ROLE_SCORED || trial->phase->break_every == 0)
        return false;
    TrialCount count = stretch_of(queue, trial)->count;
    return count.done % trial->phase->break_every == 0 && count.done < count.total;
}
