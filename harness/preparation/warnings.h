// What does not stop a test, but the experimenter should know. Each adds strings to `warnings`.
#pragma once

#include "harness/conditions/materials.h"
#include "harness/store/participant.h"
#include "harness/store/plan.h"

// Measurements that a model uses, and that lie outside the range of its training subjects.
void doubt_inputs(const Materials *materials, const Participant *participant, GPtrArray *warnings);

// A measurement on which the whole group is far from the training subjects.
void doubt_group(const Materials *materials, const GPtrArray *participants, GPtrArray *warnings);

// Limited inputs, estimates that pull straight ahead or behind to one side, and a lowered level.
void doubt_plan(const Protocol *protocol, const char *id, const Plan *plan, GPtrArray *warnings);
