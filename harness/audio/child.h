// A child process for the sound libraries, which are never called in the main one.
//
// When a device or a server vanishes, PortAudio and ALSA may hang, abort or write on the screen.
// In a child with no terminal, each of those is only a lost device.
#pragma once

#include "common/error.h"

// Zeroed memory that children started later share. Only the pages that are used cost anything.
void *shared_memory_new(size_t bytes, GError **error);
void shared_memory_free(void *memory, size_t bytes);

// Runs `work` in a child that holds none of our files or locks, and does not outlive us.
// No other thread may be running. Gives 0 on failure.
GPid child_start(void (*work)(void *context), void *context, GError **error);

bool child_has_ended(GPid child);

// Ends it if need be. Call this once for every child.
void child_free(GPid child);
