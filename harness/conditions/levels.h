// The gain that makes a set of HRIRs as loud as the others, and bounds on what it then plays.
#pragma once

#include "harness/store/plan.h"
#include "stimuli/sound.h"

// A trial's source when the protocol has no sound file.
Sound *protocol_noise(const Protocol *protocol, uint64_t seed);

typedef struct Leveller Leveller;

// `source` is the sound file, or NULL for noise. Both arguments must outlive the leveller.
Leveller *leveller_new(const Protocol *protocol, const Sound *source);
void leveller_free(Leveller *leveller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Leveller, leveller_free)

// Sets the gain and the levels from the HRIRs. Fails if one is silent or not finite.
// Safe on several threads.
bool leveller_match(const Leveller *leveller, PlannedCondition *condition, GError **error);
