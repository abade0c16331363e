// What a virtual listener takes from the sound at its ears. No cue depends on the overall level.
#pragma once

#include "stimuli/hrtf/hrir_set.h"
#include "stimuli/sound.h"

// Each is one equivalent rectangular bandwidth of the ear wide, from 700 Hz to 17 kHz.
enum { AUDITORY_BANDS = 27, SLOPES = AUDITORY_BANDS - 1 };

typedef struct {
    double itd_s;
    double ild_db;                       // the mean over the bands
    double slopes_db[EAR_COUNT][SLOPES]; // the rise in level from each band to the next
} Cues;

// The sound is stereo.
Cues cues_of_sound(const Sound *sound);

// For each direction, the cues of a sound with the long-term spectrum of `source`, which is mono
// and has the rate of the HRIRs. Free them with g_free.
Cues *cues_of_hrirs(const HrirSet *hrirs, const Sound *source);

// The cues at `fraction` of the way from one to the other.
Cues cues_between(const Cues *from, const Cues *to, double fraction);
