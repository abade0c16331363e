// Which trial comes next, given the answers so far. The same answers and spoiled attempts, told in
// the same order, always lead to the same trial: to resume, tell them again. Calls are cheap
// however many trials there are.
#pragma once

#include "protocols/schedule.h"

typedef struct TrialQueue TrialQueue;

// Keeps a reference to the array of ScheduledTrial, whose `phase` and `role` must be set.
TrialQueue *trial_queue_new(GArray *trials);
void trial_queue_free(TrialQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TrialQueue, trial_queue_free)

// These take a trial's number. They ignore one that is unknown or has an answer.
void trial_queue_answer(TrialQueue *queue, int number);

// A test trial comes again at the end of its block, and a fit trial at once.
void trial_queue_spoil(TrialQueue *queue, int number);

// The first sitting that has a trial left; 0 once the participant has finished.
int trial_queue_sitting(const TrialQueue *queue);

// The trial to do now. NULL says that the sitting is done.
const ScheduledTrial *trial_queue_next(const TrialQueue *queue, int sitting);

typedef struct {
    int done, total;
} TrialCount;

// Answered and planned trials of a role. `phase` NULL counts all phases, `sitting` 0 all sittings.
TrialCount trial_queue_count(const TrialQueue *queue, int sitting, const Phase *phase,
                             TrialRole role);

// True if the phase puts a break between the answer to trial `number`, just given, and its next.
bool trial_queue_break_follows(const TrialQueue *queue, int number);
