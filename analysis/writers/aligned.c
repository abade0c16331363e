// Columns lined up for a terminal.
#include "analysis/writers/writers.h"
#include "common/lines.h"
#include "common/text.h"

enum { GAP = 2, NOTE_WIDTH = 79, NARROWEST_WRAPPED = 24 };

// Line 0 is the header.
static char *shown_text(const Table *table, size_t line, size_t column) {
    NumberText room;
    const char *text = line == 0 ? table_column(table, column)->name
                                 : table_cell_text(table, line - 1, column, &room);
    return text_one_line(text);
}

// A text that is wider than its column goes on in the lines below.
static void write_line(const Table *table, size_t line, const int *widths, int gap, FILE *stream) {
    size_t count = table_column_count(table), height = 1;
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t column = 0; column < count; column++) {
        g_autofree char *text = shown_text(table, line, column);
        g_ptr_array_add(cells, lines_wrap(text, widths[column]));
        height = MAX(height, g_strv_length(cells->pdata[column]));
    }
    for (size_t i = 0; i < height; i++) {
        int blanks = 0; // held back, so that no line ends in spaces
        for (size_t column = 0; column < count; column++) {
            char **pieces = cells->pdata[column];
            const char *text = i < g_strv_length(pieces) ? pieces[i] : "";
            int padding = widths[column] - line_columns(text);
            bool flush_right = table_column(table, column)->type == COLUMN_NUMBER;
            blanks += flush_right ? padding : 0;
            if (*text) {
                fprintf(stream, "%*s%s", blanks, "", text);
                blanks = 0;
            }
            blanks += gap + (flush_right ? 0 : padding);
        }
        fputc('\n', stream);
    }
}

void table_write_notes(const Table *table, FILE *stream) {
    for (size_t i = 0; i < table->notes->len; i++)
        lines_print(stream, table->notes->pdata[i], NOTE_WIDTH);
}

static int longest_word(const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int longest = 0;
    for (char **word = words; *word; word++)
        longest = MAX(longest, line_columns(*word));
    return longest;
}

// Narrows the widest columns of prose or else the gaps, if that makes the table fit the terminal.
// Gives the gap.
static int fit_widths(const Table *table, int *widths, int columns) {
    size_t count = table_column_count(table);
    g_autofree int *spare = g_new0(int, count);
    int excess = -GAP - columns, all_spare = 0;
    for (size_t column = 0; column < count; column++) {
        int least = NARROWEST_WRAPPED;
        for (size_t line = 0; widths[column] > least && line <= table_row_count(table); line++) {
            g_autofree char *text = shown_text(table, line, column);
            least = MAX(least, longest_word(text));
        }
        spare[column] = MAX(widths[column] - least, 0);
        all_spare += spare[column];
        excess += widths[column] + GAP;
    }
    for (; excess > 0 && excess <= all_spare; excess--) {
        size_t widest = 0;
        for (size_t column = 1; column < count; column++)
            widest = spare[column] > spare[widest] ? column : widest;
        spare[widest]--;
        widths[widest]--;
    }
    return excess > 0 && excess < (int)count ? GAP - 1 : GAP;
}

void write_aligned(const Table *table, FILE *stream) {
    size_t line_count = table_row_count(table) + 1;
    g_autofree int *widths = g_new0(int, table_column_count(table));
    for (size_t line = 0; line < line_count; line++) {
        for (size_t column = 0; column < table_column_count(table); column++) {
            g_autofree char *text = shown_text(table, line, column);
            widths[column] = MAX(widths[column], line_columns(text));
        }
    }
    int columns = stream_columns(stream);
    int gap = columns > 0 ? fit_widths(table, widths, columns) : GAP;
    g_autofree char *caption = table_caption(table);
    if (*caption)
        lines_print(stream, caption, NOTE_WIDTH);
    for (size_t line = 0; line < line_count; line++)
        write_line(table, line, widths, gap, stream);
    if (table->notes->len > 0)
        fputc('\n', stream);
    table_write_notes(table, stream);
}
