// A trial, from its sound to its answer, correction, rating and feedback.
#pragma once

#include "harness/dialogue/stage.h"

Step trial_begin(Dialogue *dialogue, const Agenda *agenda);
Step trial_handle(Dialogue *dialogue, const Event *event);
Step trial_spoil(Dialogue *dialogue, SpoilCause cause);

// These are about the last trial that was answered.
void correction_begin(Dialogue *dialogue);
Step correction_handle(Dialogue *dialogue, const Event *event);
Step rating_handle(Dialogue *dialogue, const Event *event);
void feedback_begin(Dialogue *dialogue);
Step feedback_handle(Dialogue *dialogue, const Event *event);
