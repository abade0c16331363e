// The keys of a protocol. One table drives reading, writing and the comments that `init` writes.
#pragma once

#include "protocols/protocol.h"

typedef struct Key Key;

typedef struct {
    const Key *key;
    const char *text;
    const Vocabulary *vocabulary;
    Protocol *protocol;
} Reading;

// How one kind of value is read and written.
typedef struct {
    bool (*read)(const Reading *reading, GError **error);
    char *(*write)(const Key *key, const Protocol *protocol);
} ValueKind;

struct Key {
    const char *section, *name;
    const ValueKind *kind;
    size_t offset;              // of its member in Protocol
    const char *usual;          // the value of a key that is left out
    double lowest, highest;     // of a number
    const char *const *choices; // in the order of their enum, ended by NULL
    const char *comment;
};

// In the order of the file, which is also the order of reading.
extern const Key protocol_keys[];
extern const size_t protocol_key_count;

// Single values, in values.c.
extern const ValueKind whole_number_kind, number_kind, format_kind, replays_kind, switch_kind,
    choice_kind, source_kind, optional_file_kind, score_kind;

// Lists, in lists.c.
extern const ValueKind methods_kind, azimuths_kind, pairs_kind;

// A decimal number as people type it, between `lowest` and `highest`.
bool read_number(const char *text, double lowest, double highest, double *number, GError **error);

// True for the ways of leaving an optional value out.
bool says_none(const char *text);

// The index of `text` in the NULL-ended list, in any letter case. Else -1, with an error that gives
// the nearest name and all the others.
int read_choice(const char *text, const char *const *choices, GError **error);
