// One virtual listener's way through the test.
#pragma once

#include "analysis/listener/hearing.h"
#include "harness/simulation/listener_command.h"
#include "harness/sitting/sitting.h"

// What gives the answers.
typedef struct {
    ListenerModel model;
    double guessing;          // the share of the model's answers in a fit that are random
    ListenerCommand *command; // if not NULL, it answers in the model's place
} Answerer;

// Answers every trial that is left, in all sittings, and adds the scored ones to `scored`. A model
// hears with `ears`, which are all that was measured; a command needs none.
bool simulate_sittings(Study *study, const char *id, const Answerer *answerer, const HrirSet *ears,
                       const SittingOptions *options, size_t *scored, GError **error);
