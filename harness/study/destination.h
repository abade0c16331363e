// Keeps the files that commands write away from what must not be lost.
#pragma once

#include "common/error.h"

// Call before writing any file that the user named. Fails if `path` is the file `input` (which may
// be a folder, or NULL) or the database or protocol of any study, also by way of a link.
bool check_destination(const char *path, const char *input, GError **error);
