// Changes of sample rate, through libsoxr with linear phase. Both give a copy at an equal rate.
#pragma once

#include "stimuli/hrtf/hrir_set.h"
#include "stimuli/sound.h"

// Keeps the duration, the level and the timing of each channel.
Sound *sound_resample(const Sound *sound, double rate_hz);

// Keeps each filter's gain and the ITDs. All responses get 2 ms or so more at both ends, to hold
// the resampler's ringing.
HrirSet *hrir_set_resample(const HrirSet *set, double rate_hz);
