// A participant's plan with all that it takes to render its trials.
#pragma once

#include "harness/store/participant.h"
#include "harness/store/plan.h"
#include "harness/study/study.h"
#include "stimuli/sound.h"

typedef struct {
    int version; // 0 for a preview
    Protocol *protocol;
    char *translation;
    Sound *source; // NULL for noise
    Plan *plan;
} Playback;

// From the store alone. The participant must have a plan.
Playback *playback_load(Study *study, const char *id, GError **error);

// What is on record if the participant has answers, else what they would hear now. Stores nothing.
Playback *playback_preview(Study *study, const Participant *participant, GError **error);

void playback_free(Playback *playback);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Playback, playback_free)

// How sounds reach a device or a file.
typedef struct {
    double rate_hz;
    double ceiling_dbfs; // for sound_check_safe
    double level_db;
} Delivery;

// The highest level at which no trial can clip or pass the delivery's ceiling, however it roves.
double plan_highest_level_db(const Plan *plan, const Protocol *protocol, const Delivery *delivery);

// In the louder ear, over all methods and targets, at a level of 0 dB.
double plan_mean_level_dbfs(const Plan *plan);

// The next two fail rather than give a sound that is unsafe.
Sound *playback_trial(const Playback *playback, const ScheduledTrial *trial,
                      const Delivery *delivery, GError **error);

// The source through no HRTF, as loud as an average trial where both ears are `heard`.
Sound *playback_plain(const Playback *playback, const bool heard[EAR_COUNT],
                      const Delivery *delivery, GError **error);

// The whole source of the test or the fit, in stereo through the equaliser, which may be NULL.
Sound *playback_dry(const Playback *playback, bool of_fit, const HrirSet *equaliser);
