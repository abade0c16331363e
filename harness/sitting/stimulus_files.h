// A participant's stimuli and estimated HRTFs, written to files. The study is not changed.
#pragma once

#include "harness/participants/enrolment.h"

// Writes FOLDER/METHOD_AZIMUTH.wav without roving or, `as_trials`, FOLDER/TRIAL_METHOD_AZIMUTH.wav
// at the rate and level at which each trial was last played. Sets `count` to the number of files.
bool study_render(Study *study, const Participant *participant, const char *folder, bool as_trials,
                  size_t *count, GError **error);

typedef struct {
    const char *method;
    const char *model; // a file; NULL for the protocol's or else the shipped one
    const char *destination;
} EstimateRequest;

// Writes a SOFA file of every direction that the model covers, neither matched in loudness nor
// equalised. Sets `count` to their number, and adds a string to `notes` for each limited input.
bool study_estimate(Study *study, const Participant *participant, const EstimateRequest *request,
                    size_t *count, GPtrArray *notes, GError **error);
