// Takes out the colouring that all of a set's directions share. Safe on several threads.
#pragma once

#include "stimuli/hrtf/hrir_set.h"

// A minimum-phase filter of 12 ms for hrir_set_equalised, at the set's rate. It is the same for
// both ears, so ILDs and ITDs stay. It brings the set's power, averaged over the ears and by area
// over the directions, to 0 dB from 100 Hz to 18 kHz. Beyond those its gain stays as it is there,
// and it raises no band by over 15 dB against the rest. Give it the whole set, not only the
// targets; grid_description says what it averaged over.
HrirSet *diffuse_field_filter(const HrirSet *set);
