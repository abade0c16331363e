// A study's sound output: found again by name, described for the record, and calibrated.
#pragma once

#include "harness/audio/output.h"
#include "harness/study/study.h"

// Starts to open the device that was typed, or else the one that the participant or the study last
// used, or else the default. `id` and `typed` may be NULL.
Output *study_open_output(Study *study, const char *id, const char *typed, GError **error);

// The result points into the device.
DeviceFacts device_facts(const Device *device);

// "headphones at 48000 Hz, volume -6.0 dB"
char *device_summary(const Device *device);
