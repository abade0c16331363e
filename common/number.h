// Numbers as people write them, in files, on the command line and on the screen.
#pragma once

#include "common/error.h"

#include <stdint.h>

typedef enum { MARK_NONE = 0, MARK_POINT = 1, MARK_COMMA = 2 } DecimalMark;

typedef struct {
    double value; // with the mark taken as the decimal one
    DecimalMark mark;
    bool may_be_thousands; // as in 1,234 and 12.500
} WrittenNumber;

// False unless the text is one finite number. A Unicode minus and a degree sign are allowed.
bool number_scan(const char *text, WrittenNumber *number);

// A typed number from `lowest` to `highest`, never -0. Fails for "1,000", which is a thousand to
// some people and one to others.
bool number_parse(const char *text, double lowest, double highest, double *number, GError **error);

// The same for a whole number.
bool integer_parse(const char *text, int64_t lowest, int64_t highest, int64_t *number,
                   GError **error);
