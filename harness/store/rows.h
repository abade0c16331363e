// The rows that a query of the store gives, one at a time.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Rows Rows;

// Moves to the first or next row. False at the end and after a failure, which the store keeps.
bool rows_next(Rows *rows);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

// For an empty cell these give 0, NaN and NULL. Texts and bytes are valid until the next row.
int64_t rows_integer(const Rows *rows, const char *column);
double rows_number(const Rows *rows, const char *column);
const char *rows_text(const Rows *rows, const char *column);
const void *rows_bytes(const Rows *rows, const char *column, size_t *size);
