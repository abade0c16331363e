// A protocol file's lines, sorted to the keys that they set. Their values are not yet read.
#pragma once

#include "protocols/ini.h"
#include "protocols/keys.h"

typedef struct {
    const IniEntry *heading, *file, *flip; // the last two may be NULL
} HrtfSection;

typedef struct {
    const char *name;
    GArray *entries;
    const IniEntry **settings; // [protocol_key_count]; NULL where the key is left out
    GPtrArray *models;         // of IniEntry, from [models]
    GArray *hrtfs;             // of HrtfSection
    GString *instructions;
    GString *faults; // one on each line
    size_t fault_count;
} Outline;

// Unknown, misplaced and repeated keys become faults.
Outline *outline_new(const char *text, const char *name);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

// `entry` gives the line. It is NULL for a fault of the whole file.
void outline_fault(Outline *outline, const IniEntry *entry, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
