// A protocol file's lines, sorted to the keys that they set. Their values are not yet read.
#pragma once

#include "protocols/ini.h"
#include "protocols/keys.h"

// One section with a name, such as [phase NAME], or all of the sections that have no name.
typedef struct {
    const IniEntry *heading;   // its value is the name; NULL for those without
    const IniEntry **settings; // [protocol_key_count]; NULL where the key is left out
    GPtrArray *lines;          // of instructions
} Section;

typedef struct {
    Pool *pool; // the protocol's, which may therefore point into the entries
    const char *name;
    GArray *entries;
    Section *general;
    GPtrArray *hrtfs, *phases, *sources, *groups, *scales, *instructions; // of Section
    GPtrArray *models, *labels;                                           // of IniEntry
    GArray *faults;
} Outline;

// Unknown, misplaced and repeated keys become faults.
Outline *outline_new(Pool *pool, const char *text, const char *name);

// `entry` gives the line. It is NULL for a fault of the whole file.
void outline_fault(Outline *outline, const IniEntry *entry, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Fails with the faults in the order of their lines, if there are any.
bool outline_check(const Outline *outline, GError **error);

// The section with this name in any letter case, or NULL.
const Section *sections_find(const GPtrArray *sections, const char *name);

// The line of the section that sets the key of this name, or NULL.
const IniEntry *section_setting(const Section *section, const char *key_name);

// Reads all keys of one kind of holder. What the section leaves out is inherited from the general
// sections, or else has its usual value. A bad value becomes a fault. Gives a bit for each key that
// the section sets.
uint64_t outline_read_section(Outline *outline, const Section *section, Holder kind,
                              const Vocabulary *vocabulary, void *holder);
