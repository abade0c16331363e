// Runs a sitting with a person: the loop that joins the dialogue, the screen, the sound and the
// study.
#pragma once

#include "harness/audio/device.h"
#include "harness/sitting/sitting.h"

typedef struct {
    const char *device;               // as typed; NULL for the remembered one, or else the default
    Channels channels;                // zeros for the remembered ones, or else the front pair
    const char *trackers[LIMB_COUNT]; // where each sends to, as "[HOST:]PORT"; or NULL
    bool new_version;
    bool (*ends_early)(Study *study); // asked before each trial; may be NULL
    bool is_one_part; // it will end early with its first part, so no other is announced
    // Asked before a sitting that comes too soon after the last; NULL lets it begin.
    bool (*confirm_early)(const char *id, double hours, double least_hours, GError **error);
} RunOptions;

// Fails, saying which, unless there is a terminal and a default sound output that works.
bool runner_check_machine(GError **error);

// Returns when the sitting is finished, the participant quits, or a signal asks to end.
// `progress` tells how far it got.
bool runner_run(Study *study, const char *id, const RunOptions *options, SittingProgress *progress,
                GError **error);
