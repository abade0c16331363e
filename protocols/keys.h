// The keys of a protocol. One table drives reading, writing and the comments that `init` writes.
#pragma once

#include "protocols/protocol.h"

#define PHASE_SECTION "phase"
#define HRTF_SECTION "hrtf"
#define SOURCE_SECTION "source"
#define GROUP_SECTION "group"
#define SCALE_SECTION "scale"

typedef struct Key Key;

// The struct that holds a key's value. What a Phase holds, a [phase] section may set, and likewise
// for the others.
typedef enum { IN_PROTOCOL, IN_PHASE, IN_CONDITION, IN_SOURCE, IN_GROUP, IN_SCALE } Holder;

typedef struct {
    const Key *key;
    const char *text;
    const Vocabulary *vocabulary;
    void *holder;
    Pool *pool; // for what the holder points to
} ValueContext;

// How one kind of value is read and written.
typedef struct {
    bool (*read)(const ValueContext *reading, GError **error);
    char *(*write)(const Key *key, const void *holder);
} ValueKind;

struct Key {
    const char *section, *name;
    const ValueKind *kind;
    Holder holder;
    size_t offset;              // of its member there
    const char *usual;          // the value of a key that is left out
    double lowest, highest;     // of a number
    const char *const *choices; // in the order of their enum, ended by NULL
    int since_format;           // 0 for the first
    const char *comment;
};

#define KEY_MEMBER(type, key, holder) G_STRUCT_MEMBER(type, holder, (key)->offset)

// In the order of the file, which is also the order of reading.
extern const Key protocol_keys[];
extern const size_t protocol_key_count;

// NULL for an unknown name.
const Key *key_find(const char *name);

// The same among the keys of one holder, as a few names serve several.
const Key *key_find_in(Holder holder, const char *name);

static inline size_t key_index(const Key *key) {
    return (size_t)(key - protocol_keys);
}

bool key_is_under(const Key *key, const char *section);

// False for a key that belongs only under a heading with a name, such as [hrtf NAME].
bool key_is_general(const Key *key);

// Single values, in values.c.
extern const ValueKind whole_number_kind, number_kind, format_kind, replays_kind, switch_kind,
    diffuse_field_kind, choice_kind, source_kind, language_kind, optional_file_kind, text_kind,
    score_kind;

// Lists, in lists.c.
extern const ValueKind methods_kind, names_kind, labels_kind, angles_kind, range_kind,
    directions_kind, sittings_kind, pairs_kind;

// In any letter case.
bool names_have(const GPtrArray *names, const char *name);

// True for the ways of leaving an optional value out.
bool value_says_none(const char *text);

// The items between any of the separators, trimmed, without empty ones.
GPtrArray *value_split(const char *text, const char *separators);

// The index of `text` in the NULL-ended list, in any letter case. Else -1, with an error that gives
// the nearest name and all the others.
int value_read_choice(const char *text, const char *const *choices, GError **error);

// The index of the direction in an array of Direction, or its length if it is not there.
size_t directions_find(const GArray *directions, Direction direction);

// The target at these angles: to a thousandth of a degree, and with the azimuth 0 at a pole.
Direction target_at(double azimuth_deg, double elevation_deg);
