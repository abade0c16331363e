// A participant's plan with all that it takes to render its trials.
#pragma once

#include "harness/conditions/levels.h"
#include "harness/plan/fields.h"
#include "harness/store/participant.h"
#include "harness/study/study.h"
#include "stimuli/renderer.h"

typedef struct {
    Pool *pool;  // owns all but the fields
    int version; // 0 for a preview
    const Protocol *protocol;
    char *translation;
    Sound *sounds[MOST_SOURCES]; // of the protocol's sources; NULL for noise
    Plan *plan;
    Fields fields;
} Playback;

// From the store alone. The participant must have a plan.
Playback *playback_load(Study *study, const char *id, GError **error);

// What is on record if the participant has answers, else what they would hear now. Stores nothing.
// The study must outlive it.
Playback *playback_preview(Study *study, const Participant *participant, GError **error);

void playback_free(Playback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Playback, playback_free)

// Gives a field to each condition that lacks one, from the files that its HRIRs came from.
bool playback_add_fields(Playback *playback, Study *study, const Participant *participant,
                         GError **error);

// The renderers fail rather than give a sound that is unsafe. Safe on several threads.

// A voice for each of the trial's sounds. Unless they are still, the conditions must have fields.
Renderer *playback_trial(Playback *playback, const IssuedTrial *trial, Motion motion,
                         bool is_tracked, const Delivery *delivery, GError **error);

// The source through no HRTF, as loud as an average trial where both ears are `heard`.
Renderer *playback_plain(const Playback *playback, const bool heard[EAR_COUNT],
                         const Delivery *delivery, GError **error);

// The whole source, in stereo through the equaliser, which may be NULL.
Sound *playback_dry(const Playback *playback, const Source *source, const HrirSet *equaliser);
