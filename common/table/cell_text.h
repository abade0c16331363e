// What the text of one cell means.
#pragma once

#include <stdbool.h>

// True for "", NA, N/A, #N/A and NaN, in any letter case.
bool cell_is_missing(const char *text);

// True if a spreadsheet would run the text. Writers put an apostrophe before it, which the reader
// takes off again.
bool cell_looks_like_formula(const char *text);

typedef enum { MARK_NONE = 0, MARK_POINT = 1, MARK_COMMA = 2 } DecimalMark;

typedef struct {
    double value; // with the mark taken as the decimal one
    DecimalMark mark;
    bool may_be_thousands; // as in 1,234 and 12.500
} CellNumber;

// False unless the text is one finite number. A Unicode minus and a degree sign are allowed.
bool cell_number(const char *text, CellNumber *number);
