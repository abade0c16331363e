#include "harness/store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1164014163 // "EarS"

enum { PATIENCE_MS = 20000 }; // with another program that holds the file

static const char schema[] = {
#include "schema.inc"
    '\0'};

// The rollback journal keeps study.db whole in itself, so that it can be copied or read from a
// read-only disk, and leaves no erased data in a log. EXTRA also syncs the journal's removal.
static const char settings[] = "PRAGMA foreign_keys = ON; PRAGMA synchronous = EXTRA;"
                               "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;";

// Even a reader asks for write access, to undo what a killed writer left half done.
static Store *connect_to(const char *path, bool writable) {
    Store *store = g_new0(Store, 1);
    store->path = g_strdup(path);
    store->writable = writable;
    g_autofree char *not_a_uri = g_build_filename(g_path_is_absolute(path) ? "" : ".", path, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(not_a_uri, &store->connection, flags, NULL) != SQLITE_OK)
        sql_fail(store);
    sqlite3_busy_timeout(store->connection, PATIENCE_MS);
    sql_script(store, settings);
    if (!writable)
        sql_script(store, "PRAGMA query_only = ON");
    return store;
}

Store *store_create(const char *path, uint64_t seed, bool simulated, GError **error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return fail_null(error, "cannot make %s: %s", path, g_strerror(errno));
    close(descriptor);

    g_autoptr(Store) store = connect_to(path, true);
    store->seed = seed;
    store->simulated = simulated;
    g_autofree char *marks = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, STORE_FORMAT);
    store_begin(store);
    sql_script(store, marks);
    sql_script(store, schema);
    sql_run(store, "INSERT INTO study (id, seed, simulated, program_version) VALUES (1, ?, ?, ?)",
            WITH(INTEGER(seed), INTEGER(simulated), TEXT(EARSHOT_VERSION)));
    if (store_commit(store, error))
        return g_steal_pointer(&store);
    unlink(path);
    return NULL;
}

// The mode counts even for root, who could write regardless.
static bool may_write(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & 0222) && access(path, W_OK) == 0;
}

static void verify_format(Store *store) {
    if (sql_integer(store, "PRAGMA application_id", NULL) != APPLICATION_ID)
        sql_fail_as_damaged(store, "it is not an Earshot study");
    int64_t format = sql_integer(store, "PRAGMA user_version", NULL);
    if (format > STORE_FORMAT)
        fail(&store->failure,
             "%s has format %" G_GINT64_FORMAT ", from a newer Earshot than this one, which reads "
             "up to format %d. Update Earshot",
             store->path, format, STORE_FORMAT);
}

static void verify_contents(Store *store) {
    g_autoptr(Rows) faults = sql_select(store, "PRAGMA quick_check(1)", NULL);
    if (rows_next(faults) && g_strcmp0(rows_text(faults, "quick_check"), "ok") != 0)
        sql_fail_as_damaged(store, "it fails SQLite's check");

    g_autoptr(Rows) study = sql_select(store, "SELECT seed, simulated FROM study", NULL);
    if (!rows_next(study)) {
        sql_fail_as_damaged(store, "its seed is missing");
        return;
    }
    store->seed = (uint64_t)rows_integer(study, "seed");
    store->simulated = rows_integer(study, "simulated");
}

Store *store_open(const char *path, bool writable, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(path, R_OK) != 0)
        return fail_null(error, "cannot read %s: %s", path, g_strerror(errno));
    if (writable && !(may_write(path) && may_write(folder)))
        return fail_null(error, "%s is read-only. Make it writable, or work on a copy of the study",
                         may_write(path) ? folder : path);

    g_autoptr(Store) store = connect_to(path, writable);
    verify_format(store);
    verify_contents(store);
    return store_check(store, error) ? g_steal_pointer(&store) : NULL;
}

void store_free(Store *store) {
    g_clear_pointer(&store->statements, g_hash_table_unref);
    sqlite3_close(store->connection);
    g_clear_error(&store->failure);
    g_free(store->path);
    g_free(store);
}

uint64_t store_seed(const Store *store) {
    return store->seed;
}

bool store_is_simulated(const Store *store) {
    return store->simulated;
}

void store_begin(Store *store) {
    if (store->depth++ == 0) {
        sql_run(store, store->writable ? "BEGIN IMMEDIATE" : "BEGIN", NULL);
        return;
    }
    // After some failures, such as a full disk, SQLite has ended the outer transaction by itself.
    if (sqlite3_get_autocommit(store->connection) && !store->failure)
        fail(&store->failure, "cannot change %s after an earlier failure", store->path);
    sql_run(store, "SAVEPOINT step", NULL);
}

void store_roll_back(Store *store) {
    const char *sql = --store->depth == 0 ? "ROLLBACK" : "ROLLBACK TO step; RELEASE step";
    sqlite3_exec(store->connection, sql, NULL, NULL, NULL);
    g_clear_error(&store->failure);
}

bool store_commit(Store *store, GError **error) {
    sql_run(store, store->depth == 1 ? "COMMIT" : "RELEASE step", NULL);
    if (!store_check(store, error)) {
        store_roll_back(store);
        return false;
    }
    store->depth--;
    return true;
}

bool store_conclude(Store *store, bool succeeded, GError **error) {
    if (succeeded)
        return store_commit(store, error);
    store_roll_back(store);
    return false;
}

bool store_check(Store *store, GError **error) {
    if (!store->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&store->failure));
    return false;
}

bool store_compact(Store *store, GError **error) {
    sql_script(store, "VACUUM");
    return store_check(store, error);
}
