// Sound files, through libsndfile and libmpg123.
#pragma once

#include "common/error.h"
#include "stimuli/sound.h"

enum { LOWEST_RATE_HZ = 8000, HIGHEST_RATE_HZ = 192000 };

// Any mono or stereo file that they read: its first `excerpt_s`, or all of it if that is 0
// or the file is shorter. Fails if this is over `longest_s`, for a rate outside the limits above,
// and for a file that is empty or damaged.
Sound *sound_read(const char *path, double excerpt_s, double longest_s, GError **error);

// Writes 32-bit float WAV, whole or not at all. Equal sounds give equal files.
bool sound_write(const char *path, const Sound *sound, GError **error);

// The same for a file that is deleted once it has been read. It does not wait for the disk.
bool sound_write_scratch(const char *path, const Sound *sound, GError **error);
