// What the commands that work on a study share. Their arguments begin "STUDY" or "STUDY ID".
#pragma once

#include "harness/audio/device.h"
#include "harness/cli/output.h"
#include "harness/participants/enrolment.h"

// Prints the table that `make` gives for the study.
bool print_study_table(const Call *call, Table *(*make)(Study *, GError **), GError **error);

// Shows the edges that CNN-DNN gets from the participant's photo, if they have one.
void print_ear_image(const Participant *participant, FILE *stream);

#define FLIP_OPTION                                                                                \
    {                                                                                              \
        "flip", "off|azimuths|ears", "What to swap in a SOFA file with left and right mirrored",   \
            false                                                                                  \
    }

bool call_flip(const Call *call, Flip *flip, GError **error);

// The options with which `run`, `calibrate`, `fit` and `demo` choose where the sound goes.
#define DEVICE_OPTION                                                                              \
    {                                                                                              \
        "device", "NAME", "A name from 'earshot devices', or part of one (default: as last time)", \
            false                                                                                  \
    }
#define CHANNELS_OPTION                                                                            \
    {                                                                                              \
        "channels", "LEFT,RIGHT", "Which two of its outputs, such as 3,4 (default: as last time)", \
            false                                                                                  \
    }

// Gives zeros if the option was not given.
bool call_channels(const Call *call, Channels *channels, GError **error);
