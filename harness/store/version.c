#include "harness/store/version.h"

#include "harness/store/sql.h"

#include <string.h>

static void used_file_free(void *data) {
    UsedFile *file = data;
    g_free(file->role);
    g_free(file->method);
    g_free(file->name);
    g_free(file->sha256);
    g_free(file->description);
    g_free(file);
}

Version *version_new(const char *text, const char *settings) {
    Version *version = g_new(Version, 1);
    *version = (Version){0, g_strdup(text), g_strdup(settings),
                         g_ptr_array_new_with_free_func(used_file_free)};
    return version;
}

void version_free(Version *version) {
    g_free(version->text);
    g_free(version->settings);
    g_ptr_array_unref(version->files);
    g_free(version);
}

void version_add_file(Version *version, const char *role, const char *method, const char *name,
                      const char *sha256, const char *description) {
    UsedFile *file = g_new(UsedFile, 1);
    *file = (UsedFile){g_strdup(role), g_strdup(method), g_strdup(name), g_strdup(sha256),
                       g_strdup(description)};
    g_ptr_array_add(version->files, file);
}

int store_add_version(Store *store, const Version *version, const Sound *source) {
    int64_t number =
        sql_insert(store,
                   "INSERT INTO versions (protocol_text, settings, source_rate_hz, source_samples, "
                   "program_version) VALUES (?, ?, ?, ?, ?)",
                   WITH(TEXT(version->text), TEXT(version->settings),
                        source ? NUMBER(source->rate_hz) : NOTHING,
                        source ? BYTES(source->samples, source->frames * sizeof(float)) : NOTHING,
                        TEXT(EARSHOT_VERSION)));
    for (size_t i = 0; i < version->files->len; i++) {
        const UsedFile *file = version->files->pdata[i];
        sql_run(store, "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
                WITH(INTEGER(number), TEXT(file->role), TEXT(file->method), TEXT(file->name),
                     TEXT(file->sha256), TEXT(file->description)));
    }
    return (int)number;
}

static void load_files(Store *store, Version *version) {
    g_autoptr(Rows) rows = sql_select(store, "SELECT * FROM files WHERE version = ? ORDER BY rowid",
                                      WITH(INTEGER(version->number)));
    while (rows_next(rows))
        version_add_file(version, rows_text(rows, "role"), rows_text(rows, "method"),
                         rows_text(rows, "name"), rows_text(rows, "sha256"),
                         rows_text(rows, "description"));
}

GPtrArray *store_load_versions(Store *store) {
    GPtrArray *versions = g_ptr_array_new_with_free_func((GDestroyNotify)version_free);
    g_autoptr(Rows) rows = sql_select(
        store, "SELECT version, protocol_text, settings FROM versions ORDER BY version", NULL);
    while (rows_next(rows)) {
        Version *version =
            version_new(rows_text(rows, "protocol_text"), rows_text(rows, "settings"));
        version->number = (int)rows_integer(rows, "version");
        load_files(store, version);
        g_ptr_array_add(versions, version);
    }
    return versions;
}

Sound *store_load_source(Store *store, int version) {
    g_autoptr(Rows) rows = sql_select(store,
                                      "SELECT source_rate_hz, source_samples FROM versions "
                                      "WHERE version = ? AND length(source_samples) >= 4",
                                      WITH(INTEGER(version)));
    if (!rows_next(rows))
        return NULL;
    size_t size;
    const void *samples = rows_bytes(rows, "source_samples", &size);
    Sound *source = sound_new(size / sizeof(float), 1, rows_number(rows, "source_rate_hz"));
    memcpy(source->samples, samples, source->frames * sizeof(float));
    return source;
}

void store_delete_unused_versions(Store *store) {
    sql_run(store, "DELETE FROM versions WHERE version NOT IN (SELECT version FROM plans)", NULL);
}
