// A participant's stimuli and estimated HRTFs, written to files. The study is not changed.
#pragma once

#include "harness/participants/enrolment.h"

// Writes FOLDER/METHOD_AZIMUTH.wav without roving or, `as_trials`, FOLDER/TRIAL_METHOD_AZIMUTH.wav
// at the rate and level at which each trial was last played. An elevation other than 0 follows the
// azimuth. Sets `count` to the number of files, and `awaited` to that of the sounds that are left
// out because they follow from a fit that is not done.
bool study_render(Study *study, const Participant *participant, const char *folder, bool as_trials,
                  size_t *count, size_t *awaited, GError **error);

typedef struct {
    const char *method;
    const char *model; // a file; NULL for the protocol's or else the shipped one
    const char *destination;
} EstimateRequest;

// Writes a SOFA file of every direction that the model covers, or of the stored result of the fit,
// neither matched in loudness nor equalised for headphones. Sets `count` to the number of
// directions, and adds a sentence to `notes` for each input that was limited or went unused, and
// for what the file lacks.
bool study_estimate(Study *study, const Participant *participant, const EstimateRequest *request,
                    size_t *count, GPtrArray *notes, GError **error);
