#include "estimators/measurements/table.h"

#include "common/text.h"
#include "estimators/measurements/units.h"

#include <math.h>

// The reader's fields are the measurements, the id, and then the caller's text columns.
enum { ID_FIELD = MEASUREMENT_COUNT, FIRST_TEXT_FIELD, MOST_BYTES = 50 * 1000 * 1000 };

static const char *const id_names[] = {
    "id",         "participant", "participant_id", "participantid", "subject",
    "subject_id", "subjectid",   "listener",       "listener_id",   NULL,
};

typedef struct {
    const char *path;
    const char *const *text_columns;
    int field_count;
    TableReader *reader;
    ColumnUnits units;
    MeasurementTable *table;
} MeasurementRows;

static int field_of(const Heading *heading, const void *context) {
    const char *const *text_columns = context;
    if (g_strv_contains(id_names, heading->name))
        return ID_FIELD;
    for (int i = 0; text_columns[i]; i++)
        if (g_str_equal(text_columns[i], heading->name))
            return FIRST_TEXT_FIELD + i;
    int index = measurement_find(heading->name);
    if (index < 0)
        index = measurement_find(heading->text); // "d1 (left)"
    return index < 0 ? NO_FIELD : index;
}

static void note_conversions(const MeasurementRows *reading) {
    MeasurementSet converted = 0;
    for (int i = 0; i < MEASUREMENT_COUNT; i++)
        if (column_units_factor(&reading->units, i) != 1)
            converted |= ONE_MEASUREMENT(i);
    g_autofree char *names = measurement_set_text(converted);
    if (converted)
        texts_add(reading->table->notes,
                  "%s: converted %s from the units in the header to cm and degrees", reading->path,
                  names);
}

static void note_unused_columns(const MeasurementRows *reading) {
    enum { MOST_NAMED = 12 };
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (const char *const *text = table_reader_columns(reading->reader); *text; text++) {
        g_autoptr(Heading) heading = heading_new(*text);
        if (**text && field_of(heading, reading->text_columns) == NO_FIELD && ++count <= MOST_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", *text);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(names, " and %d more", count - MOST_NAMED);
    if (count > 0)
        texts_add(reading->table->notes, "%s: columns not used: %s", reading->path, names->str);
}

// A row keeps its first problem.
static void set_problem(const char *path, MeasurementRow *row, const char *problem) {
    if (row->problem)
        return;
    row->problem = row->id
                       ? g_strdup_printf("%s, line %zu (%s): %s", path, row->line, row->id, problem)
                       : g_strdup_printf("%s, line %zu: %s", path, row->line, problem);
}

static void read_measurements(const MeasurementRows *reading, MeasurementRow *row) {
    for (int i = 0; i < MEASUREMENT_COUNT; i++) {
        g_autoptr(GError) unreadable = NULL;
        double value;
        if (!table_reader_number(reading->reader, i, &value, &unreadable)) {
            value = NAN;
            if (!row->problem)
                row->problem = g_strdup(unreadable->message);
        }
        row->measurements[i] = value * column_units_factor(&reading->units, i);
    }
    g_autoptr(GError) impossible = NULL;
    if (!measurements_check(row->measurements, &impossible))
        set_problem(reading->path, row, impossible->message);
}

static MeasurementRow *read_row(const MeasurementRows *reading) {
    MeasurementRow *row = g_new0(MeasurementRow, 1);
    row->id = g_strdup(table_reader_name(reading->reader, ID_FIELD));
    row->line = table_reader_line(reading->reader);
    row->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int i = 0; reading->text_columns[i]; i++) {
        const char *text = table_reader_text(reading->reader, FIRST_TEXT_FIELD + i);
        if (text)
            g_hash_table_insert(row->texts, g_strdup(reading->text_columns[i]), g_strdup(text));
    }
    read_measurements(reading, row);
    return row;
}

static void row_free(void *item) {
    MeasurementRow *row = item;
    g_hash_table_unref(row->texts);
    g_free(row->problem);
    g_free(row->id);
    g_free(row);
}

static void mark_repeat(const char *path, MeasurementRow *row, const MeasurementRow *other) {
    g_autofree char *problem =
        g_strdup_printf("line %zu has the same id. Keep one row for each person", other->line);
    set_problem(path, row, problem);
}

static void mark_repeated_ids(const char *path, const GPtrArray *rows) {
    g_autoptr(GHashTable) first_rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < rows->len; i++) {
        MeasurementRow *row = rows->pdata[i];
        if (!row->id)
            continue;
        MeasurementRow *first = g_hash_table_lookup(first_rows, row->id);
        if (first) {
            mark_repeat(path, first, row);
            mark_repeat(path, row, first);
        } else {
            g_hash_table_insert(first_rows, row->id, row);
        }
    }
}

// Such a table would read as people named x1, x2 and so on, of whom nothing is known.
static bool lists_measurements_downward(const MeasurementRows *reading) {
    for (int field = 0; field < reading->field_count; field++)
        if (field != ID_FIELD && table_reader_heading(reading->reader, field))
            return false;
    const GPtrArray *rows = reading->table->rows;
    for (guint i = 0; i < rows->len; i++) {
        const MeasurementRow *row = rows->pdata[i];
        if (row->id && measurement_find(row->id) >= 0)
            return true;
    }
    return false;
}

// Such as a row of dashes, or one with only a remark in a column that is not used.
static bool says_nothing(const MeasurementRow *row) {
    return !row->id && !row->problem && !measurements_known(row->measurements) &&
           g_hash_table_size(row->texts) == 0;
}

static bool read_rows(MeasurementRows *reading, GError **error) {
    GPtrArray *rows = reading->table->rows;
    while (table_reader_next(reading->reader)) {
        if (rows->len == MEASUREMENT_TABLE_MOST_ROWS)
            return fail(error, "%s has more than %d rows, which is the limit. Split it",
                        reading->path, MEASUREMENT_TABLE_MOST_ROWS);
        if (rows->len == 0 && column_units_are_in_row(reading->reader)) {
            if (!column_units_read_row(&reading->units, reading->reader, error))
                return false;
            continue;
        }
        MeasurementRow *row = read_row(reading);
        if (says_nothing(row))
            row_free(row);
        else
            g_ptr_array_add(rows, row);
    }
    if (!table_reader_finish(reading->reader, error))
        return false;
    if (rows->len == 0 || lists_measurements_downward(reading))
        return fail(error,
                    "%s has no rows of people. It needs a row for each person, and a column for "
                    "each measurement",
                    reading->path);
    mark_repeated_ids(reading->path, rows);
    return true;
}

MeasurementTable *measurement_table_read(const char *path, const char *const *text_columns,
                                         GError **error) {
    static const char *const none[] = {NULL};
    if (!text_columns)
        text_columns = none;
    TableLayout layout = {
        .field_count = FIRST_TEXT_FIELD + (int)g_strv_length((char **)text_columns),
        .field_of = field_of,
        .context = text_columns,
        .expected = "id, x1 or head_width, d1_left and so on",
        .limit_bytes = MOST_BYTES,
    };
    g_autoptr(TableReader) reader = table_reader_open(path, &layout, error);
    if (!reader)
        return NULL;

    g_autoptr(MeasurementTable) table = g_new(MeasurementTable, 1);
    *table = (MeasurementTable){g_strdup(path), g_ptr_array_new_with_free_func(row_free),
                                g_ptr_array_new_with_free_func(g_free)};
    MeasurementRows reading = {.path = path,
                               .text_columns = text_columns,
                               .field_count = layout.field_count,
                               .reader = reader,
                               .table = table};
    if (!column_units_read_header(&reading.units, reader, error) || !read_rows(&reading, error))
        return NULL;
    note_conversions(&reading);
    note_unused_columns(&reading);
    return g_steal_pointer(&table);
}

void measurement_table_free(MeasurementTable *table) {
    g_ptr_array_unref(table->rows);
    g_ptr_array_unref(table->notes);
    g_free(table->path);
    g_free(table);
}

const MeasurementRow *measurement_table_find(const MeasurementTable *table, const char *id,
                                             GError **error) {
    const MeasurementRow *found = NULL;
    for (guint i = 0; !found && i < table->rows->len; i++) {
        const MeasurementRow *row = table->rows->pdata[i];
        if (table->rows->len == 1 || g_strcmp0(row->id, id) == 0)
            found = row;
    }
    if (!found)
        return fail_null(error,
                         "none of the %u rows of %s has '%s' in an id column. Add the row, "
                         "or give a file with this person's row alone",
                         table->rows->len, table->path, id);
    return found->problem ? fail_null(error, "%s", found->problem) : found;
}

const char *measurement_row_text(const MeasurementRow *row, const char *column) {
    return g_hash_table_lookup(row->texts, column);
}
