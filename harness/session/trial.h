// A trial, from its sound to its answer, rating and correction.
#pragma once

#include "harness/session/stage.h"

void trial_begin(Session *session, const ScheduledTrial *trial);
Step trial_handle(Session *session, const Event *event);
Step trial_spoil(Session *session, SpoilCause cause);
void correction_begin(Session *session);
Step correction_handle(Session *session, const Event *event);
Step rating_handle(Session *session, const Event *event);
