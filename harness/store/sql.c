#include "harness/store/sql.h"

#include <math.h>
#include <string.h>

typedef struct {
    sqlite3_stmt *handle;
    GHashTable *columns; // from a name to its index plus 1
} Statement;

struct Rows {
    Store *store;
    Statement *statement; // NULL after a failure
};

void sql_fail_as_damaged(Store *store, const char *symptom) {
    if (!store->failure)
        fail(&store->failure,
             "%s is damaged (%s). Earshot has left it as it is: restore the study from a copy",
             store->path, symptom);
}

void sql_fail(Store *store) {
    if (store->failure)
        return;
    const char *message = sqlite3_errmsg(store->connection);
    switch (sqlite3_errcode(store->connection)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        sql_fail_as_damaged(store, message);
        break;
    case SQLITE_FULL:
        fail(&store->failure, "cannot write %s: the disk is full. Free some space", store->path);
        break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        fail(&store->failure, "cannot use %s: %s. Check that its disk is there and is not full",
             store->path, message);
        break;
    case SQLITE_BUSY:
        fail(&store->failure, "another program holds %s. Close it and try again", store->path);
        break;
    default:
        fail(&store->failure, "cannot use %s: %s", store->path, message);
    }
}

static void statement_free(void *data) {
    Statement *statement = data;
    sqlite3_finalize(statement->handle);
    g_hash_table_unref(statement->columns);
    g_free(statement);
}

static Statement *prepare(Store *store, const char *sql) {
    if (!store->statements)
        store->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, statement_free);
    Statement *statement = g_hash_table_lookup(store->statements, sql);
    if (statement)
        return statement;

    sqlite3_stmt *handle;
    if (sqlite3_prepare_v2(store->connection, sql, -1, &handle, NULL) != SQLITE_OK) {
        sql_fail(store);
        return NULL;
    }
    statement = g_new(Statement, 1);
    *statement = (Statement){handle, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (int i = 0; i < sqlite3_column_count(handle); i++)
        g_hash_table_insert(statement->columns, g_strdup(sqlite3_column_name(handle, i)),
                            GINT_TO_POINTER(i + 1));
    g_hash_table_insert(store->statements, g_strdup(sql), statement);
    return statement;
}

static int bind(sqlite3_stmt *handle, int place, Value value) {
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(handle, place, value.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(handle, place, value.number);
    case SQLITE_TEXT:
        return sqlite3_bind_text(handle, place, value.data, -1, SQLITE_TRANSIENT);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(handle, place, value.data, value.size, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_null(handle, place);
    }
}

Rows *sql_select(Store *store, const char *sql, const Value *values) {
    Rows *rows = g_new(Rows, 1);
    *rows = (Rows){store, store->failure ? NULL : prepare(store, sql)};
    if (!rows->statement || !values)
        return rows;
    sqlite3_stmt *handle = rows->statement->handle;
    for (int i = 0; i < sqlite3_bind_parameter_count(handle); i++)
        if (bind(handle, i + 1, values[i]) != SQLITE_OK)
            sql_fail(store);
    return rows;
}

bool rows_next(Rows *rows) {
    if (rows->store->failure || !rows->statement)
        return false;
    int status = sqlite3_step(rows->statement->handle);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sql_fail(rows->store);
    return status == SQLITE_ROW;
}

void rows_free(Rows *rows) {
    if (rows->statement) {
        sqlite3_reset(rows->statement->handle);
        sqlite3_clear_bindings(rows->statement->handle);
    }
    g_free(rows);
}

static sqlite3_value *cell(const Rows *rows, const char *column) {
    int index = GPOINTER_TO_INT(g_hash_table_lookup(rows->statement->columns, column)) - 1;
    if (index < 0)
        sql_fail_as_damaged(rows->store, "a column is missing");
    return sqlite3_column_value(rows->statement->handle, index); // NULL's value for -1
}

int64_t rows_integer(const Rows *rows, const char *column) {
    return sqlite3_value_int64(cell(rows, column));
}

double rows_number(const Rows *rows, const char *column) {
    sqlite3_value *value = cell(rows, column);
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

const char *rows_text(const Rows *rows, const char *column) {
    return (const char *)sqlite3_value_text(cell(rows, column));
}

const void *rows_bytes(const Rows *rows, const char *column, size_t *size) {
    sqlite3_value *value = cell(rows, column);
    const void *bytes = sqlite3_value_blob(value);
    *size = (size_t)sqlite3_value_bytes(value);
    return bytes;
}

int sql_run(Store *store, const char *sql, const Value *values) {
    g_autoptr(Rows) rows = sql_select(store, sql, values);
    rows_next(rows);
    return store->failure ? 0 : sqlite3_changes(store->connection);
}

int64_t sql_insert(Store *store, const char *sql, const Value *values) {
    return sql_run(store, sql, values) > 0 ? sqlite3_last_insert_rowid(store->connection) : 0;
}

int64_t sql_integer(Store *store, const char *sql, const Value *values) {
    g_autoptr(Rows) rows = sql_select(store, sql, values);
    return rows_next(rows) ? sqlite3_column_int64(rows->statement->handle, 0) : 0;
}

void sql_script(Store *store, const char *sql) {
    if (!store->failure && sqlite3_exec(store->connection, sql, NULL, NULL, NULL) != SQLITE_OK)
        sql_fail(store);
}
