// Child processes for libraries that may hang, crash or write on the screen. In a child with no
// terminal, each of those is only a failure.
#pragma once

#include "common/error.h"

// Zeroed memory that children started later share. Only the pages that are used cost anything.
void *shared_memory_new(size_t bytes, GError **error);
void shared_memory_free(void *memory, size_t bytes);

// Runs `work` in a child that holds none of our files or locks, and does not outlive us.
// If other threads are running, `work` may take no lock but malloc's.
// Gives 0 on failure.
GPid child_start(void (*work)(void *context), void *context, GError **error);

// Runs `work` in such a child, and tells whether it returned within `cpu_limit_s` of CPU time.
bool child_survives(void (*work)(void *context), void *context, unsigned cpu_limit_s);

bool child_has_ended(GPid child);

// Ends it if need be. Call this once for every child.
void child_free(GPid child);
