// From a mono source and HRIRs to the sound at the two ears.
#pragma once

#include "stimuli/hrtf/hrir_set.h"
#include "stimuli/sound.h"

// The whole convolution, `taps - 1` frames longer than the source, with the direction at `index`.
// The rates must be equal. It takes a few milliseconds for 10 s, so render each trial when needed.
Sound *render_direction(const Sound *source, const HrirSet *hrirs, size_t index, double gain_db);

// The highest sample of any direction at a gain of 0 dB, or `floor_dbfs` if that is higher. Only
// directions that could pass the floor are rendered, so asking for enough headroom is cheap.
double render_peak_dbfs(const Sound *source, const HrirSet *hrirs, double floor_dbfs);
