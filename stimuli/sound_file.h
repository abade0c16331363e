// Sound files, through libsndfile.
#pragma once

#include "common/error.h"
#include "stimuli/sound.h"

enum { LOWEST_RATE_HZ = 8000, HIGHEST_RATE_HZ = 192000 };

// Any mono or stereo file that libsndfile reads, as it is. Fails for a rate outside the limits
// above, a duration over `longest_s`, a file that is empty or damaged, or a sample that is not
// finite.
Sound *sound_read(const char *path, double longest_s, GError **error);

// Writes 32-bit float WAV, whole or not at all. Equal sounds give equal files.
bool sound_write(const char *path, const Sound *sound, GError **error);
