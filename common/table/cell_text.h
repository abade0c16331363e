// What the text of one cell means.
#pragma once

#include "common/number.h"

// True for "", NA, N/A, #N/A and NaN, in any letter case.
bool cell_is_missing(const char *text);

// True if a spreadsheet would run the text. Writers put an apostrophe before it, which the reader
// takes off again.
bool cell_looks_like_formula(const char *text);
