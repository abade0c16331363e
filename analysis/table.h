// The one type through which every table is printed or saved.
#pragma once

#include "common/error.h"

#include <stdio.h>

typedef enum { COLUMN_TEXT, COLUMN_NUMBER } ColumnType;

typedef struct {
    const char *name;
    const char *heading; // for readers of a paper, such as "Within ±15° (%)"; NULL for the name
    ColumnType type;
    int decimals;        // shown for a number; negative for as many as it needs
    const char *meaning; // one sentence, with the unit
} Column;

typedef struct Table Table;

// The title and the columns are copied.
Table *table_new(const char *title, const Column *columns, size_t column_count);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

// More of them, before the first cell.
void table_add_columns(Table *table, const Column *columns, size_t count);

// Cells are added from left to right, row after row. NULL and NaN leave a cell empty.
void table_add_text(Table *table, const char *text);
void table_add_number(Table *table, double number);

// Markdown, LaTeX and HTML are for readers of a paper, and show the label in place of the name.
void table_add_labelled(Table *table, const char *name, const char *label);

// Names the study or file that the table is of. It joins the title in LaTeX's \label.
void table_set_source(Table *table, const char *source);

// A remark that readers need beside the table.
void table_add_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Every format then says that the answers are simulated: data formats in a last column named
// "simulated", unless there is one, and the others in the title.
void table_mark_simulated(Table *table);

// A file saved from the table is then readable by its owner alone.
void table_mark_personal(Table *table);

size_t table_row_count(const Table *table);
size_t table_column_count(const Table *table);
const Column *table_column(const Table *table, size_t column);

// Data formats have one more column where they must mark the table as simulated. table_column
// reaches that one too.
size_t table_data_column_count(const Table *table);

// With its cells. The last row must be complete.
void table_drop_column(Table *table, size_t column);

// Adds the cells of one row of `source` to `table`.
void table_copy_row(Table *table, const Table *source, size_t row);

typedef enum {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_LATEX,
    FORMAT_TSV,
    FORMAT_HTML,
    FORMAT_WORKBOOK, // cannot be streamed
} TableFormat;

// True for the formats that programs read.
bool format_is_data(TableFormat format);

// The format that a file's extension asks for.
bool format_of_path(const char *path, TableFormat *format, GError **error);

// Data formats hold neither the title nor the notes: show these with table_write_notes.
void table_write(const Table *table, TableFormat format, FILE *stream);
void table_write_notes(const Table *table, FILE *stream);

// Writes the file, in the format of its extension, whole or not at all.
bool table_save(const Table *table, const char *path, GError **error);

// The same for several tables, one after the other. Data formats take only one.
bool tables_save(const Table *const *tables, size_t count, const char *path, GError **error);
