#include "common/table_reader.h"

#include "common/files.h"
#include "common/table/cell_text.h"
#include "common/table/row_scanner.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

enum { HEADER_SEARCH_ROWS = 100, MARK_SEARCH_ROWS = 10000, LONGEST_HEADING = 200 };

typedef struct {
    Heading *heading; // NULL if the table lacks the field
    size_t column;
} Field;

struct TableReader {
    TableLayout layout;
    RowScanner *rows;
    Field *fields;
    char **columns;
    size_t column_count;
    size_t fewest_cells, most_cells; // in a row; the most is 0 until the first row
    bool marks_known;
    unsigned marks; // each DecimalMark that the file's clear numbers use
};

typedef struct {
    char separator;
    size_t line;
    int field_count, word_count;
} HeaderPlace;

static int field_of_text(const TableLayout *layout, const char *text) {
    WrittenNumber number;
    if (!*text || strlen(text) > LONGEST_HEADING || number_scan(text, &number))
        return NO_FIELD;
    g_autoptr(Heading) heading = heading_new(text);
    return layout->field_of(heading, layout->context);
}

static int count_named_fields(const TableReader *reader) {
    g_autofree bool *named = g_new0(bool, reader->layout.field_count);
    int count = 0;
    for (size_t column = 0; column < reader->rows->cell_count; column++) {
        int field = field_of_text(&reader->layout, reader->rows->cells[column]);
        if (field != NO_FIELD && !named[field]) {
            named[field] = true;
            count++;
        }
    }
    return count;
}

static int count_words(const RowScanner *rows) {
    int count = 0;
    WrittenNumber number;
    for (size_t column = 0; column < rows->cell_count; column++)
        count += *rows->cells[column] && !number_scan(rows->cells[column], &number);
    return count;
}

// Leaves the scanner on the header. Where no row names a field, that is the one with most words.
static bool find_header(TableReader *reader, GError **error) {
    RowScanner *rows = reader->rows;
    HeaderPlace best = {0};
    g_autoptr(GError) failure = NULL;
    for (const char *separator = ",;\t|"; *separator; separator++) {
        row_scanner_start(rows, *separator);
        for (int row = 0; row < HEADER_SEARCH_ROWS && row_scanner_next(rows); row++) {
            HeaderPlace place = {*separator, rows->line, count_named_fields(reader),
                                 count_words(rows)};
            if (place.field_count > best.field_count ||
                (best.field_count == 0 && place.word_count > best.word_count))
                best = place;
        }
        if (!failure)
            failure = g_steal_pointer(&rows->failure);
    }
    if (best.field_count == 0 && best.word_count <= 1 && failure)
        return fail(error, "%s", failure->message);
    if (best.word_count == 0)
        return fail(error, "%s has no header. Begin it with a row that names the columns%s%s",
                    rows->path, reader->layout.expected ? " " : "",
                    reader->layout.expected ? reader->layout.expected : "");
    row_scanner_start(rows, best.separator);
    while (row_scanner_next(rows) && rows->line < best.line)
        continue;
    return true;
}

static bool read_header(TableReader *reader, GError **error) {
    const RowScanner *rows = reader->rows;
    reader->column_count = rows->cell_count;
    reader->columns = g_new0(char *, rows->cell_count + 1);
    for (size_t column = 0; column < rows->cell_count; column++) {
        const char *text = reader->columns[column] = g_strdup(rows->cells[column]);
        int field = field_of_text(&reader->layout, text);
        if (field == NO_FIELD)
            continue;
        if (reader->fields[field].heading)
            return table_reader_fail(reader, NO_FIELD, error,
                                     "the columns '%s' and '%s' name the same thing. Rename or "
                                     "remove one of them",
                                     reader->fields[field].heading->text, text);
        reader->fields[field] = (Field){heading_new(text), column};
        reader->fewest_cells = column + 1;
    }
    if (reader->fewest_cells > 0 || !reader->layout.expected)
        return true;
    g_autofree char *found = g_strjoinv(", ", reader->columns);
    return fail(error, "%s has the headings %.400s, but no row names the columns %s", rows->path,
                found, reader->layout.expected);
}

TableReader *table_reader_open(const char *path, const TableLayout *layout, GError **error) {
    if (!file_check(path, layout->limit_bytes, error))
        return NULL;
    if (has_extension(path, ".json")) // its commas would pass for those of a table
        return fail_null(error, "%s is JSON, which is not read. Give the table as CSV or TSV",
                         path);
    g_autoptr(TableReader) reader = g_new0(TableReader, 1);
    reader->layout = *layout;
    reader->fields = g_new0(Field, layout->field_count);
    reader->rows = row_scanner_open(path, error);
    if (!reader->rows || !find_header(reader, error) || !read_header(reader, error))
        return NULL;
    return g_steal_pointer(&reader);
}

void table_reader_free(TableReader *reader) {
    for (int field = 0; field < reader->layout.field_count; field++)
        g_clear_pointer(&reader->fields[field].heading, heading_free);
    g_free(reader->fields);
    g_strfreev(reader->columns);
    g_clear_pointer(&reader->rows, row_scanner_free);
    g_free(reader);
}

const Heading *table_reader_heading(const TableReader *reader, int field) {
    return reader->fields[field].heading;
}

const char *const *table_reader_columns(const TableReader *reader) {
    return (const char *const *)reader->columns;
}

// Files that were joined end to end repeat their header.
static bool repeats_header(const TableReader *reader) {
    const RowScanner *rows = reader->rows;
    if (rows->cell_count != reader->column_count || *rows->cells[0] != *reader->columns[0])
        return false;
    for (size_t column = 0; column < rows->cell_count; column++)
        if (strcmp(rows->cells[column], reader->columns[column]) != 0)
            return false;
    return true;
}

static bool is_comment(const TableReader *reader) {
    return reader->rows->cell_count == 1 && reader->column_count > 1 &&
           reader->rows->cells[0][0] == '#';
}

// A row of another length may have its values under the wrong headings.
static bool check_length(TableReader *reader) {
    RowScanner *rows = reader->rows;
    if (reader->most_cells == 0)
        reader->most_cells = MAX(reader->column_count, rows->cell_count);
    bool too_many = rows->cell_count > reader->most_cells;
    for (size_t column = reader->column_count; column < rows->cell_count; column++)
        too_many |= *rows->cells[column] != '\0';
    if (!too_many && rows->cell_count >= reader->fewest_cells)
        return true;
    return row_scanner_fail(rows, "the row has %zu cell%s, but the header has %zu. %s",
                            rows->cell_count, plural(rows->cell_count), reader->column_count,
                            too_many ? "Put quotation marks around a cell that holds the separator"
                                     : "Complete the row, or remove it");
}

bool table_reader_next(TableReader *reader) {
    while (row_scanner_next(reader->rows))
        if (!repeats_header(reader) && !is_comment(reader))
            return check_length(reader);
    return false;
}

bool table_reader_finish(TableReader *reader, GError **error) {
    return !reader->rows->failure || fail(error, "%s", reader->rows->failure->message);
}

size_t table_reader_line(const TableReader *reader) {
    return reader->rows->line;
}

const char *table_reader_cell(const TableReader *reader, size_t column) {
    return column < reader->rows->cell_count ? reader->rows->cells[column] : "";
}

const char *table_reader_name(const TableReader *reader, int field) {
    if (!reader->fields[field].heading)
        return NULL;
    const char *text = reader->rows->cells[reader->fields[field].column];
    if (*text == '\'' && cell_looks_like_formula(text + 1))
        return text + 1;
    return *text ? text : NULL;
}

const char *table_reader_text(const TableReader *reader, int field) {
    const char *text = table_reader_name(reader, field);
    return text && !cell_is_missing(text) ? text : NULL;
}

static unsigned find_decimal_marks(const TableReader *reader) {
    g_autoptr(RowScanner) rows = row_scanner_open(reader->rows->path, NULL);
    if (!rows)
        return MARK_NONE;
    row_scanner_start(rows, reader->rows->separator);
    unsigned marks = MARK_NONE;
    for (int row = 0; row < MARK_SEARCH_ROWS && row_scanner_next(rows); row++) {
        for (int i = 0; i < reader->layout.field_count; i++) {
            const Field *field = &reader->fields[i];
            WrittenNumber number;
            if (field->heading && field->column < rows->cell_count &&
                number_scan(rows->cells[field->column], &number) && !number.may_be_thousands)
                marks |= number.mark;
        }
    }
    return marks;
}

static bool is_decimal_mark(TableReader *reader, DecimalMark mark) {
    if (!reader->marks_known) {
        reader->marks = find_decimal_marks(reader);
        reader->marks_known = true;
    }
    // Semicolons come from countries where a point may part thousands.
    if (reader->marks == MARK_NONE)
        return mark == MARK_POINT && reader->rows->separator != ';';
    return reader->marks == mark;
}

// As text these can be meant: a participant's experience may be "None".
static bool stands_for_no_number(const char *text) {
    static const char *const spellings[] = {"-",         "–",    "—",  "none", "null",
                                            "undefined", "<na>", "[]", NULL};
    return cell_is_missing(text) || text_index(text, spellings) >= 0;
}

bool table_reader_number(TableReader *reader, int field, double *number, GError **error) {
    const char *text = table_reader_name(reader, field);
    WrittenNumber cell = {.value = NAN};
    if (text && !number_scan(text, &cell) && !stands_for_no_number(text))
        return table_reader_fail(reader, field, error,
                                 "'%.60s' is not a number. Write it like 12.5, with no unit and no "
                                 "mark between thousands",
                                 text);
    if (cell.may_be_thousands && !is_decimal_mark(reader, cell.mark))
        return table_reader_fail(reader, field, error,
                                 "'%s' could be %g or %.0f. Write it as %.4f or as %.0f", text,
                                 cell.value, 1000 * cell.value, cell.value, 1000 * cell.value);
    *number = cell.value;
    return true;
}

bool table_reader_fail(const TableReader *reader, int field, GError **error, const char *format,
                       ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    const Heading *heading = field == NO_FIELD ? NULL : reader->fields[field].heading;
    return fail(error, "%s, line %zu%s%s: %s", reader->rows->path, reader->rows->line,
                heading ? ", column " : "", heading ? heading->text : "", message);
}
