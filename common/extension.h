// The ending of a file's name, which picks the format that it is written in.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

// `extension` is such as ".csv". Letter case is ignored.
static inline bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}
