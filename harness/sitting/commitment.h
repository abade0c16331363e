// Putting a participant's plan on record before their first trial.
#pragma once

#include "harness/sitting/sitting.h"
#include "harness/store/participant.h"

// Afterwards the store has a plan for the participant, whose lock the caller holds: the one that
// they have begun to answer, or else one for the protocol as it is now.
bool commit_to_plan(Study *study, const Participant *participant, const SittingOptions *options,
                    GError **error);
