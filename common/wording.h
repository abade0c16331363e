// Small parts of sentences and labels.
#pragma once

#include "common/text.h"

#include <glib.h>

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// What goes before item `index` of "a, b and c".
static inline const char *joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

// As text_printable, with spaces for tabs and line ends.
static inline char *text_one_line(const char *text) {
    g_autofree char *line = g_strdelimit(g_strdup(text), "\t\r\n", ' ');
    return text_printable(line);
}
