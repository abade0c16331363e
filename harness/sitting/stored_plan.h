// Putting a participant's plan, its version and its models on record before their first trial.
#pragma once

#include "harness/sitting/sitting.h"

// Afterwards the store has a plan for the participant, whose lock the caller holds: the one that
// they have begun to answer, or else one for the materials. Gives the number of the stored version
// that the materials are, or 0 on failure.
int plan_settle(Study *study, Materials *materials, const Participant *participant,
                const SittingOptions *options, GError **error);
