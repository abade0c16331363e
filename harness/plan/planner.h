// From the protocol's materials and a participant's inputs to their plan.
#pragma once

#include "harness/conditions/materials.h"
#include "harness/store/trials.h"

// All of the program's methods that could serve them, such as "average, dnn17".
char *usable_methods(const Participant *participant);

// The materials must be loaded, with no faults. Unless the participant has all inputs, fails with
// what they lack and the methods that would work. A condition that awaits answers gets provisional
// levels and no HRIRs. Stores nothing; safe on several threads.
Plan *plan_make(const Study *study, const Materials *materials, HrtfRequest request,
                GError **error);

// An array of Part.
GArray *plan_parts(const Plan *plan);

// One condition's HRIRs as they are convolved, matched in loudness. `equaliser` may be NULL.
bool stimuli_make(const Materials *materials, size_t condition, const HrtfRequest *request,
                  const HrirSet *equaliser, Stimuli *stimuli, GError **error);

// The HRIRs to convolve for any targets, of stimuli that have a field.
HrirSet *stimuli_from_field(const Stimuli *stimuli, const Direction *targets, size_t count);

// From HRIRs at any rate to those that are convolved. `targets` has one for each pair.
HrirSet *hrirs_as_convolved(const Protocol *protocol, const HrirSet *hrirs,
                            const Direction *targets, const HrirSet *equaliser);

typedef struct {
    // An edit since the last answers starts a new version of the protocol, and is not refused.
    // Whoever has begun finishes with the version that they began with.
    bool new_version;
    Materials *materials;    // of the study, for many sittings to share; NULL to read them anew
    const HrirSet *measured; // replaces the participant's SOFA file; may be NULL

    // Asked once the sounds are made and before anything is stored; may be NULL.
    bool (*may_begin)(void *context, GError **error);
    void *context;
} SittingOptions;

// Afterwards the store has a plan for the participant, whose lock the caller holds: the one that
// they have begun to answer, or else one for the materials. Gives the number of the stored version
// that the materials are, or 0 on failure.
int plan_settle(Study *study, Materials *materials, const Participant *participant,
                const SittingOptions *options, GError **error);
