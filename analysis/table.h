// The one type through which every table is printed or saved.
#pragma once

#include "common/error.h"

typedef enum { COLUMN_TEXT, COLUMN_NUMBER } ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    int decimals;        // shown for a number; negative for as many as it needs
    const char *meaning; // one sentence, with the unit
} Column;

typedef struct Table Table;

// The title and the columns are copied.
Table *table_new(const char *title, const Column *columns, size_t column_count);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// Cells are added from left to right, row after row. NULL and NaN leave a cell empty.
void table_add_text(Table *table, const char *text);
void table_add_number(Table *table, double number);

// A remark that readers need beside the table.
void table_add_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
