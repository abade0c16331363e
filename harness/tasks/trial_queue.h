// Which trial is due. It takes a sitting's parts in turn, asks their tasks for trials, and stores
// each when it is due. A new queue on the same record goes on exactly where the last one was.
#pragma once

#include "harness/dialogue/booth.h"
#include "harness/tasks/task.h"

typedef struct TrialQueue TrialQueue;

// For the participant's first unfinished sitting. Call trial_queue_advance next.
TrialQueue *trial_queue_new(const TaskContext *context);
void trial_queue_free(TrialQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialQueue, trial_queue_free)

// Tells of the answer to the trial that is due, or that it was spoiled, once that is on record. A
// spoiled one comes again at the end of its block, or at once if it is adaptive.
void trial_queue_take(TrialQueue *queue, const Record *record);

// Finds the trial that is due now. After a failure it can be called again.
bool trial_queue_advance(TrialQueue *queue, GError **error);

// Its trial is valid as long as the queue. It knows nothing of hearings.
Agenda trial_queue_agenda(const TrialQueue *queue);
const IssuedTrial *trial_queue_due(const TrialQueue *queue);

typedef struct {
    int sitting, sittings;       // this one, from 1, and how many the participant has
    int done, total;             // trials of this sitting, without practice and implied phases
    bool is_done, has_time_left; // the second, in a timed phase, whose trials are not in the total
    const char *lead_in;         // the task of an implied phase that is under way, or NULL
    int lead_in_done, lead_in_total;
} SittingProgress;

SittingProgress trial_queue_progress(const TrialQueue *queue);

// All of a plan's trials that can be known: those in the store, if the context has one, and those
// that will follow them. `parts` is an array of Part. Adds the number of the others to `unknown`.
GPtrArray *trials_foresee(Pool *pool, const TaskContext *context, const GArray *parts,
                          size_t *unknown, GError **error);
