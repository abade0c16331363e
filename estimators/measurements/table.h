// Tables with a row of measurements for each person, as people save them.
#pragma once

#include "estimators/measurements/measurements.h"

enum { MEASUREMENT_TABLE_MOST_ROWS = 100000 };

typedef struct {
    char *id; // NULL if the table has no id column, or the cell is empty
    size_t line;
    double measurements[MEASUREMENT_COUNT]; // in cm and degrees; NaN if not given
    // Why this row must not be used, naming the file, line, id and column; NULL if it is sound.
    char *problem;
    GHashTable *texts; // read through measurement_row_text
} MeasurementRow;

typedef struct {
    char *path;
    GPtrArray *rows;  // of MeasurementRow, at least one
    GPtrArray *notes; // of strings for the user: units that were converted, columns not used
} MeasurementTable;

// `text_columns` is NULL, or the NULL-ended names of further columns to keep, such as "left_ear".
// Fails if the file as a whole cannot be read. A bad value or a repeated id only sets its row's
// `problem`, so that the other rows stay usable.
MeasurementTable *measurement_table_read(const char *path, const char *const *text_columns,
                                         GError **error);
void measurement_table_free(MeasurementTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MeasurementTable, measurement_table_free)

// The row with this id, or else the only row. Fails if there is neither, or it has a problem.
const MeasurementRow *measurement_table_find(const MeasurementTable *table, const char *id,
                                             GError **error);

// The row's cell in one of the `text_columns`; NULL if the column is absent or the cell is empty.
const char *measurement_row_text(const MeasurementRow *row, const char *column);
