// What the text of one cell means.
#pragma once

#include "common/number.h"

// True for "", NA, N/A, #N/A and NaN, in any letter case.
bool cell_is_missing(const char *text);

// True if a spreadsheet would run the text. Writers put an apostrophe before it, which the reader
// takes off again.
bool cell_looks_like_formula(const char *text);

// What is left of a UTF-8 name without its letter case, the way that its accents are encoded, a
// closing full stop, and what a spreadsheet adds to or takes from a whole number. Names with equal
// keys, such as 007 and 7, are too alike to stand for two people.
char *cell_name_key(const char *name);
