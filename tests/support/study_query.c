#include "tests/support/study_query.h"

#include <sqlite3.h>

enum { PATIENCE_MS = 60000 };

static int keep_first_cell(void *cells, G_GNUC_UNUSED int count, char **row,
                           G_GNUC_UNUSED char **names) {
    g_ptr_array_add(cells, g_strdup(row[0] ? row[0] : ""));
    return SQLITE_OK;
}

G_GNUC_PRINTF(2, 0) static char **run_query(const char *study, const char *format, va_list values) {
    g_autofree char *sql = g_strdup_vprintf(format, values);
    g_autofree char *path = g_build_filename(study, "study.db", NULL);
    sqlite3 *database;
    g_assert_cmpint(sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL), ==, SQLITE_OK);
    sqlite3_busy_timeout(database, PATIENCE_MS);
    GPtrArray *cells = g_ptr_array_new();
    if (sqlite3_exec(database, sql, keep_first_cell, cells, NULL) != SQLITE_OK)
        g_error("%s: %s", sql, sqlite3_errmsg(database));
    sqlite3_close(database);
    g_ptr_array_add(cells, NULL);
    return (char **)g_ptr_array_free(cells, FALSE);
}

char **query_column(const char *study, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char **cells = run_query(study, format, values);
    va_end(values);
    return cells;
}

double query_number(const char *study, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_auto(GStrv) cells = run_query(study, format, values);
    va_end(values);
    g_assert_true(cells[0] && *cells[0]);
    return g_ascii_strtod(cells[0], NULL);
}
