#include "analysis/table.h"

#include "analysis/writers/writers.h"

#include <math.h>
#include <string.h>

static const Column simulated_column = {"simulated", NULL, COLUMN_TEXT, 0,
                                        "Yes: the answers were simulated, not given by people."};

static const char *keep(Table *table, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return g_string_chunk_insert_const(table->texts, valid);
}

Table *table_new(const char *title, const Column *columns, size_t column_count) {
    Table *table = g_new0(Table, 1);
    table->texts = g_string_chunk_new(1024);
    table->title = keep(table, title);
    table->source = "";
    table->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    table->notes = g_ptr_array_new();
    table_add_columns(table, columns, column_count);
    return table;
}

void table_add_columns(Table *table, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Column column = columns[i];
        column.heading = keep(table, column.heading ? column.heading : column.name);
        column.name = keep(table, column.name);
        column.meaning = keep(table, column.meaning);
        g_array_append_val(table->columns, column);
    }
}

void table_free(Table *table) {
    g_ptr_array_unref(table->notes);
    g_array_unref(table->cells);
    g_array_unref(table->columns);
    g_string_chunk_free(table->texts);
    g_free(table);
}

void table_add_text(Table *table, const char *text) {
    table_add_labelled(table, text, NULL);
}

void table_add_labelled(Table *table, const char *name, const char *label) {
    Cell cell = {.number = NAN};
    if (name && *name)
        cell = (Cell){keep(table, name), .label = label ? keep(table, label) : NULL};
    g_array_append_val(table->cells, cell);
}

void table_set_source(Table *table, const char *source) {
    table->source = keep(table, source);
}

void table_add_number(Table *table, double number) {
    Cell cell = {.number = number};
    g_array_append_val(table->cells, cell);
}

void table_copy_row(Table *table, const Table *source, size_t row) {
    for (size_t column = 0; column < table_column_count(source); column++) {
        Cell cell = table_cell(source, row, column);
        if (cell.text)
            table_add_text(table, cell.text);
        else
            table_add_number(table, cell.number);
    }
}

void table_drop_column(Table *table, size_t column) {
    Cell *cells = (Cell *)table->cells->data;
    guint kept = 0;
    for (size_t i = 0; i < table->cells->len; i++)
        if (i % table->columns->len != column)
            cells[kept++] = cells[i];
    g_array_set_size(table->cells, kept);
    g_array_remove_index(table->columns, (guint)column);
}

void table_add_note(Table *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *note = g_strdup_vprintf(format, values);
    va_end(values);
    g_ptr_array_add(table->notes, (char *)keep(table, note));
}

void table_mark_simulated(Table *table) {
    table->simulated = true;
}

void table_mark_personal(Table *table) {
    table->personal = true;
}

size_t table_row_count(const Table *table) {
    return table->cells->len / table->columns->len;
}

size_t table_column_count(const Table *table) {
    return table->columns->len;
}

size_t table_data_column_count(const Table *table) {
    bool needs_mark = table->simulated;
    for (size_t column = 0; column < table->columns->len; column++)
        needs_mark &= strcmp(table_column(table, column)->name, simulated_column.name) != 0;
    return table->columns->len + needs_mark;
}

const Column *table_column(const Table *table, size_t column) {
    return column < table->columns->len ? &g_array_index(table->columns, Column, column)
                                        : &simulated_column;
}

Cell table_cell(const Table *table, size_t row, size_t column) {
    if (column == table->columns->len)
        return (Cell){.text = "yes"};
    return g_array_index(table->cells, Cell, row * table->columns->len + column);
}

static const char *number_text(double number, int decimals, NumberText *room) {
    char *digits = room->digits;
    if (decimals >= 0 && fabs(number) < 1e17) {
        snprintf(digits, sizeof room->digits, "%.*f", decimals, number);
    } else {
        // The fewest digits that read back as the same number.
        for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
            snprintf(digits, sizeof room->digits, "%.*g", precision, number);
            if (g_ascii_strtod(digits, NULL) == number)
                break;
        }
    }
    bool negative_zero = digits[0] == '-' && digits[strspn(digits, "-0.")] == '\0';
    return digits + negative_zero;
}

const char *table_cell_text(const Table *table, size_t row, size_t column, NumberText *room) {
    Cell cell = table_cell(table, row, column);
    if (cell.text)
        return cell.text;
    if (isnan(cell.number))
        return "";
    const Column *format = table_column(table, column);
    return number_text(cell.number, format->type == COLUMN_NUMBER ? format->decimals : -1, room);
}

char *table_caption(const Table *table) {
    if (!table->simulated)
        return g_strdup(table->title);
    return g_strconcat(table->title, *table->title ? " " : "", "(SIMULATED answers)", NULL);
}

static const struct {
    const char *extension;
    void (*write)(const Table *table, FILE *stream);
    bool is_data;
} formats[] = {
    [FORMAT_TEXT] = {".txt", write_aligned, false},
    [FORMAT_CSV] = {".csv", write_csv, true},
    [FORMAT_JSON] = {".json", write_json, true},
    [FORMAT_MARKDOWN] = {".md", write_markdown, false},
    [FORMAT_LATEX] = {".tex", write_latex, false},
    [FORMAT_TSV] = {".tsv", write_tsv, true},
    [FORMAT_HTML] = {NULL, write_html, false},
    [FORMAT_WORKBOOK] = {".xlsx", NULL, true},
};

bool format_is_data(TableFormat format) {
    return formats[format].is_data;
}

bool format_of_path(const char *path, TableFormat *format, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (formats[i].extension && has_extension(path, formats[i].extension)) {
            *format = (TableFormat)i;
            return true;
        }
    }
    return fail_call(error,
                     "cannot tell the format of %s: end its name with .csv, .tsv, .json, .xlsx, "
                     ".md, .tex or .txt",
                     path);
}

void table_write(const Table *table, TableFormat format, FILE *stream) {
    formats[format].write(table, stream);
}

bool table_save(const Table *table, const char *path, GError **error) {
    return tables_save(&table, 1, path, error);
}

bool tables_save(const Table *const *tables, size_t count, const char *path, GError **error) {
    TableFormat format;
    if (!format_of_path(path, &format, error))
        return false;
    g_assert(count == 1 || !format_is_data(format));
    g_autoptr(Draft) draft = draft_new(path, tables[0]->personal ? 0600 : 0666, error);
    if (!draft)
        return false;
    if (format == FORMAT_WORKBOOK)
        return write_workbook(tables[0], draft, error) && draft_publish(draft, error);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "\n" : "", draft->stream);
        table_write(tables[i], format, draft->stream);
    }
    return draft_publish(draft, error);
}
