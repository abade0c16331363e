// Users' text, made safe to show and matched against known names.
#pragma once

#include <stdbool.h>

// A copy that cannot steer a terminal: invalid bytes, direction overrides and control characters
// other than the line feed become U+FFFD.
char *text_printable(const char *text);

// As text_printable, with spaces for tabs and line ends.
char *text_one_line(const char *text);

// The name in the NULL-ended list that `typed` is most likely a slip for, or NULL if none is close.
const char *text_nearest(const char *typed, const char *const *names);

// " Did you mean 'NAME'?" or "", to end a message about an unknown name.
char *text_suggestion(const char *typed, const char *const *names);
