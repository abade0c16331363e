// Columns lined up for a terminal.
#include "analysis/writers/writers.h"
#include "common/text.h"

enum { GAP = 2, NOTE_WIDTH = 79 };

static size_t display_width(const char *text) {
    size_t width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

// Line 0 is the header.
static char *shown_text(const Table *table, size_t line, size_t column) {
    NumberText room;
    const char *text = line == 0 ? table_column(table, column)->name
                                 : table_cell_text(table, line - 1, column, &room);
    return text_one_line(text);
}

static void write_line(const Table *table, size_t line, const size_t *widths, FILE *stream) {
    size_t blanks = 0; // held back, so that no line ends in spaces
    for (size_t column = 0; column < table_column_count(table); column++) {
        g_autofree char *text = shown_text(table, line, column);
        size_t padding = widths[column] - display_width(text);
        bool flush_right = table_column(table, column)->type == COLUMN_NUMBER;
        blanks += flush_right ? padding : 0;
        if (*text) {
            fprintf(stream, "%*s%s", (int)blanks, "", text);
            blanks = 0;
        }
        blanks += GAP + (flush_right ? 0 : padding);
    }
    fputc('\n', stream);
}

// Later lines are indented, to show where the next note starts.
static void write_note(const char *note, FILE *stream) {
    g_autofree char *safe = text_printable(note);
    g_auto(GStrv) words = g_strsplit(safe, " ", -1);
    size_t used = 0;
    for (char **word = words; *word; word++) {
        size_t width = display_width(*word);
        if (word != words) {
            bool fits = used + 1 + width <= NOTE_WIDTH;
            fputs(fits ? " " : "\n  ", stream);
            used = fits ? used + 1 : 2;
        }
        fputs(*word, stream);
        used += width;
    }
    fputc('\n', stream);
}

void table_write_notes(const Table *table, FILE *stream) {
    for (size_t i = 0; i < table->notes->len; i++)
        write_note(table->notes->pdata[i], stream);
}

void write_aligned(const Table *table, FILE *stream) {
    size_t line_count = table_row_count(table) + 1;
    g_autofree size_t *widths = g_new0(size_t, table_column_count(table));
    for (size_t line = 0; line < line_count; line++) {
        for (size_t column = 0; column < table_column_count(table); column++) {
            g_autofree char *text = shown_text(table, line, column);
            size_t width = display_width(text);
            widths[column] = MAX(widths[column], width);
        }
    }
    g_autofree char *caption = table_caption(table);
    if (*caption)
        write_note(caption, stream);
    for (size_t line = 0; line < line_count; line++)
        write_line(table, line, widths, stream);
    if (table->notes->len > 0)
        fputc('\n', stream);
    table_write_notes(table, stream);
}
