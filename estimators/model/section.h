// The layout of a model file: a line that names the format, the record as a section, and a section
// for each part of the weights. A section is its payload's size (32 bits, little-endian), a SHA-256
// and the payload. A part's hash also covers the record's hash and the part's number, so a part
// cannot pass for another.
#pragma once

#include "common/error.h"

#include <stdint.h>
#include <stdio.h>

#define MODEL_SIGNATURE "EARSHOT MODEL "
#define MODEL_FORMAT 2
#define MODEL_FIRST_LINE MODEL_SIGNATURE G_STRINGIFY(MODEL_FORMAT) "\n"

enum { LARGEST_SECTION_BYTES = 1 << 30 };

typedef struct {
    uint8_t bytes[32];
} Digest;

// Where a section lies in its file.
typedef struct {
    Digest digest;
    off_t start, end; // of the payload
} Section;

// `record` is NULL for the record's own section.
Digest section_digest(GBytes *payload, const Digest *record, size_t part);

void section_write(FILE *stream, GBytes *payload, Digest digest);

// Reads the head of the section at `offset`. Fails if the file ends before the section does.
bool section_locate(int descriptor, off_t offset, Section *section, GError **error);

// The payload. Fails unless it has the digest that section_digest would give.
GBytes *section_read(int descriptor, const Section *section, const Digest *record, size_t part,
                     GError **error);
