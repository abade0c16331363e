// The files that a study keeps a copy or a hash of.
#pragma once

#include "common/error.h"

// `name` itself if it is absolute.
char *path_within(const char *folder, const char *name);

// In hexadecimal.
char *file_sha256(const char *path, GError **error);

// The copy is private to the user, and is made whole or not at all.
bool file_copy(const char *path, const char *destination, GError **error);

// Overwrites the file with zeros before deleting it.
bool file_erase(const char *path, GError **error);
