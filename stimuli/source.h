// The mono sounds from which stimuli are rendered.
#pragma once

#include "common/error.h"
#include "stimuli/sound.h"

#include <stdint.h>

enum {
    SOURCE_LEVEL_DBFS = -20, // the RMS of pink noise, before its ramps
    LONGEST_SOURCE_S = 60,
};

typedef struct {
    unsigned count; // at least 1; one long burst is steady noise, as for calibration
    double burst_s; // ramps included
    double gap_s;
    double ramp_s;
} Bursts;

// Bursts of pink noise from 100 Hz to 18 kHz. Each burst and each seed has other phases but the
// same spectrum and level, so the loudness of one seed holds for all.
Sound *pink_bursts(const Bursts *bursts, uint64_t seed, double rate_hz);

typedef struct {
    Sound *sound;  // mono, at the wanted rate, ramped
    char *changes; // for the record: "mixed to mono, resampled from 48000 Hz"; NULL if none
    char *warning; // a sentence, if the band is too narrow to carry front/back cues; else NULL
} SourceFile;

// Reads and fails as sound_read does. Also fails for a file that is silent, under 10 ms long, or
// whose channels cancel. A constant offset is removed.
SourceFile *source_file_read(const char *path, double excerpt_s, double rate_hz, double ramp_s,
                             GError **error);
void source_file_free(SourceFile *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFile, source_file_free)
