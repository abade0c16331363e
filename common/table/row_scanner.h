// Parts a delimited file into rows of cells, knowing nothing of what they mean.
#pragma once

#include "common/error.h"

#include <stdio.h>

enum { ROW_MOST_BYTES = 1000 * 1000, ROW_MOST_CELLS = 2000, SCANNER_BLOCK_BYTES = 1 << 16 };

typedef struct {
    char *path;
    FILE *stream;
    char separator;
    unsigned char kinds[UCHAR_MAX + 1]; // of each byte
    size_t line, next_line;             // where this row starts, and the next one
    size_t cell_count;
    char *cells[ROW_MOST_CELLS];         // unquoted and trimmed
    GError *failure;                     // why the rows ended early
    char *next, *block_end;              // the part of the block that is still to be scanned
    char block[SCANNER_BLOCK_BYTES + 1]; // followed by a NUL
    char text[ROW_MOST_BYTES + SCANNER_BLOCK_BYTES + 1];
} RowScanner;

RowScanner *row_scanner_open(const char *path, GError **error);
void row_scanner_free(RowScanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowScanner, row_scanner_free)

// Goes to before the first row, forgetting any failure.
void row_scanner_start(RowScanner *scanner, char separator);

// Moves to the next row that is not blank. False at the end, or with `failure` set.
bool row_scanner_next(RowScanner *scanner);

// Sets `failure` to "PATH, line N: " and the message, and gives false.
bool row_scanner_fail(RowScanner *scanner, const char *format, ...) G_GNUC_PRINTF(2, 3);
