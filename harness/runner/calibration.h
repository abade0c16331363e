// Ties a study's levels to dB SPL: noise in one earphone at a time, and the experimenter's meter.
#pragma once

#include "harness/audio/output.h"
#include "harness/study/study.h"

enum {
    CALIBRATION_DBFS = -30,
    CALIBRATION_NOISE_S = 30,
    LOWEST_READING_DB_SPL = 30,
    HIGHEST_READING_DB_SPL = 130,
};

// Starts pink noise in one ear. Fails if the output has been lost.
bool calibration_play(Output *output, Ear ear, GError **error);

// Reads what was typed: "74.5", "74,5" or "74.5 dB".
bool calibration_parse(const char *typed, double *reading_db_spl, GError **error);

// Records the louder ear's reading, so that the ceiling holds in both. Fails if the output or its
// volume has changed since it was opened.
bool calibration_save(Study *study, Output *output, const double readings_db_spl[EAR_COUNT],
                      GError **error);
