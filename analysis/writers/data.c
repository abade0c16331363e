// CSV, TSV and JSON: nothing but the header and the cells.
#include "analysis/writers/writers.h"
#include "common/table/cell_text.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

// These formats are printed to terminals too. Tabs and line feeds are kept.
static char *without_controls(const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, "\t", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *raw = *part;
        *part = text_printable(raw);
    }
    return g_strjoinv("\t", parts);
}

static void write_field(const char *text, FILE *stream) {
    g_autofree char *safe = without_controls(text);
    // Any separator is quoted, as are the marks that R takes for quotes and comments.
    const char *quote = strpbrk(safe, ",;\t\n\"'#") || cell_looks_like_formula(safe) ? "\"" : "";
    fprintf(stream, "%s%s", quote, cell_looks_like_formula(safe) ? "'" : "");
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            fputc('"', stream);
        fputc(*at, stream);
    }
    fputs(quote, stream);
}

static void write_delimited(const Table *table, char separator, FILE *stream) {
    size_t column_count = table_data_column_count(table);
    for (size_t column = 0; column < column_count; column++) {
        write_field(table_column(table, column)->name, stream);
        fputc(column + 1 < column_count ? separator : '\n', stream);
    }
    for (size_t row = 0; row < table_row_count(table); row++) {
        for (size_t column = 0; column < column_count; column++) {
            NumberText room;
            const char *text = table_cell(table, row, column).text;
            if (text)
                write_field(text, stream);
            else
                fputs(table_cell_text(table, row, column, &room), stream);
            fputc(column + 1 < column_count ? separator : '\n', stream);
        }
    }
}

void write_csv(const Table *table, FILE *stream) {
    write_delimited(table, ',', stream);
}

void write_tsv(const Table *table, FILE *stream) {
    write_delimited(table, '\t', stream);
}

static void write_json_string(const char *text, FILE *stream) {
    fputc('"', stream);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '"' || character == '\\')
            fprintf(stream, "\\%c", *at);
        else if (g_unichar_iscntrl(character))
            fprintf(stream, "\\u%04x", character);
        else
            fwrite(at, 1, g_utf8_next_char(at) - at, stream);
    }
    fputc('"', stream);
}

static void write_json_cell(const Table *table, size_t row, size_t column, FILE *stream) {
    Cell cell = table_cell(table, row, column);
    NumberText room;
    write_json_string(table_column(table, column)->name, stream);
    fputs(": ", stream);
    if (cell.text)
        write_json_string(cell.text, stream);
    else
        fputs(isfinite(cell.number) ? table_cell_text(table, row, column, &room) : "null", stream);
}

void write_json(const Table *table, FILE *stream) {
    size_t column_count = table_data_column_count(table);
    fputc('[', stream);
    for (size_t row = 0; row < table_row_count(table); row++) {
        fputs(row > 0 ? ",\n  {" : "\n  {", stream);
        for (size_t column = 0; column < column_count; column++) {
            fputs(column > 0 ? ", " : "", stream);
            write_json_cell(table, row, column, stream);
        }
        fputc('}', stream);
    }
    fputs("\n]\n", stream);
}
