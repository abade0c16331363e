// Small parts of sentences and labels.
#pragma once

#include "common/text.h"

#include <stddef.h>

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// What goes before item `index` of "a, b and c".
static inline const char *joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}
