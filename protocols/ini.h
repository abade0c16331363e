// The syntax of a protocol file: sections, keys and comments, each with its line.
#pragma once

#include "common/error.h"
#include "common/pool.h"

// The one section that holds free text in place of keys.
#define TEXT_SECTION "instructions"

typedef enum { INI_SECTION, INI_SETTING, INI_TEXT, INI_COMMENT, INI_MALFORMED } IniKind;

typedef struct {
    IniKind kind;
    size_t line;
    char *name;    // of a section or key, in lower case
    char *value;   // of a key; the rest of a section's heading; or the whole line
    char *comment; // from its ; or # to the end of the line; NULL if the line has none
} IniEntry;

// An array of IniEntry for valid UTF-8, with or without a BOM and with any line ends.
GArray *ini_split(Pool *pool, const char *text);

// A value as it must be written for ini_split to give it back.
char *ini_quote(const char *value);
