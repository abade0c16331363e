// Reads tables as people save them, one row at a time and in constant memory.
//
// The file is UTF-8, with or without a BOM, with any line ends. Commas, semicolons, tabs or bars
// part the cells, which may be quoted. Titles above the header, empty rows, repeats of the header
// and columns that the caller does not know are passed over.
#pragma once

#include "common/error.h"

typedef struct {
    char *text; // as written: "Head Width (mm)"
    char *name; // without the unit, in lower case, with "_" between words: "head_width"
    // From "(mm)", "[mm]" or an ending such as "_mm" or " in mm". Known units are spelt
    // "mm", "cm", "m", "in", "ft", "deg", "rad", "ms" or "s"; anything else in brackets is kept, in
    // lower case. "" if there is none. The caller must convert, or refuse, what it does not expect.
    char *unit;
} Heading;

Heading *heading_new(const char *text);
void heading_free(Heading *heading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heading, heading_free)

// How a Heading spells the unit: "in" for "Inches". NULL if it is not a known unit.
const char *unit_symbol(const char *word);

enum { NO_FIELD = -1 };

// What a caller wants from a table: its fields, numbered from 0.
typedef struct {
    int field_count;
    int (*field_of)(const Heading *heading, const void *context); // or NO_FIELD
    const void *context;
    // Ends "no row names the columns ...": "id, x1, x2 and so on". With NULL such a table opens, so
    // that the caller can advise on its headings.
    const char *expected;
    size_t limit_bytes;
} TableLayout;

typedef struct TableReader TableReader;

// The header is the row, among the first 100, that names the most fields. Fails if none names any,
// if two columns name one field, and for workbooks and other encodings. `layout` is copied.
TableReader *table_reader_open(const char *path, const TableLayout *layout, GError **error);
void table_reader_free(TableReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableReader, table_reader_free)

// NULL if the table has no column for the field.
const Heading *table_reader_heading(const TableReader *reader, int field);

// All headings as written, known or not, ended by NULL.
const char *const *table_reader_columns(const TableReader *reader);

// Moves to the next row. False at the end and after any failure, so that a loop reads
//     while (table_reader_next(reader)) { ... }
//     return table_reader_finish(reader, error);
bool table_reader_next(TableReader *reader);
bool table_reader_finish(TableReader *reader, GError **error);

// The line on which the current row starts, from 1.
size_t table_reader_line(const TableReader *reader);

// The cell, trimmed, valid until the next row. NULL if the column is absent, or the cell is empty
// or says NA, N/A, #N/A or NaN.
const char *table_reader_text(const TableReader *reader, int field);

// The same for a name, which may be "NA": NULL only if the column is absent or the cell empty.
const char *table_reader_name(const TableReader *reader, int field);

// The cell under one of table_reader_columns, as it stands.
const char *table_reader_cell(const TableReader *reader, size_t column);

// A finite number, with a decimal point or comma, or NaN for a cell that is missing as above or
// holds a lone dash, None or null. Fails for anything else, and for a number such as 1,234 unless
// the file's other numbers show which mark is the decimal one.
bool table_reader_number(TableReader *reader, int field, double *number, GError **error);

// Fails with "PATH, line N, column HEADING: " and the message. NO_FIELD leaves the column out.
bool table_reader_fail(const TableReader *reader, int field, GError **error, const char *format,
                       ...) G_GNUC_PRINTF(4, 5);
