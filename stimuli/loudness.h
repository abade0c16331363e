// How loud a source will be through a set of HRIRs, worked out from spectra without rendering.
#pragma once

#include "stimuli/hrtf/hrir_set.h"
#include "stimuli/sound.h"

// A mono source's short-time spectra. Make one, and use it for every method.
typedef struct SourceSpectra SourceSpectra;

SourceSpectra *source_spectra_new(const Sound *source);
void source_spectra_free(SourceSpectra *spectra);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceSpectra, source_spectra_free)

// At a gain of 0 dB. Neither is finite if a direction is silent or a response is not finite.
typedef struct {
    // BS.1770 integrated loudness, as the mean over the directions. A method's gain in dB is the
    // wanted loudness minus this. A sound shorter than the standard's 400 ms block is one block.
    double loudness_lufs;
    // What sound_level_dbfs would give for the loudest direction, within about 0.5 dB.
    double highest_level_dbfs;
} Loudness;

// The rates must be equal.
Loudness loudness_predict(const SourceSpectra *spectra, const HrirSet *hrirs);
