// The gain that makes a set of HRIRs as loud as the others, and bounds on what it then plays.
#pragma once

#include "harness/store/plan.h"
#include "stimuli/source.h"

// The fit's sounds are short and broad, whatever the test's source.
extern const Bursts FIT_BURSTS;

Bursts protocol_bursts(const Protocol *protocol);

// A trial's source when the protocol has no sound file.
Sound *protocol_noise(const Protocol *protocol, uint64_t seed);

typedef struct Leveller Leveller;

// `source` is the sound file, which must outlive the leveller, or NULL for the bursts.
Leveller *leveller_new(double level_lufs, const Sound *source, Bursts bursts);
void leveller_free(Leveller *leveller);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Leveller, leveller_free)

// Sets the gain and the levels from the HRIRs. Fails if one is silent or not finite.
// Safe on several threads.
bool leveller_match(const Leveller *leveller, Stimuli *stimuli, GError **error);
