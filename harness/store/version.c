#include "harness/store/version.h"

#include "common/text.h"
#include "harness/store/sql.h"

#include <string.h>

Version *version_new(const char *text, const char *settings) {
    Pool *pool = pool_new();
    Version *version = pool_alloc(pool, Version, 1);
    *version = (Version){pool, .text = pool_text(pool, text), .settings = pool_text(pool, settings),
                         .files = pool_list(pool)};
    return version;
}

void version_free(Version *version) {
    pool_free(version->pool);
}

const UsedFile *version_add_file(Version *version, const char *role, const char *method,
                                 const char *name, const char *sha256, const char *description) {
    Pool *pool = version->pool;
    UsedFile *file = pool_alloc(pool, UsedFile, 1);
    *file = (UsedFile){pool_text(pool, role), pool_text(pool, method), pool_text(pool, name),
                       pool_text(pool, sha256), pool_text(pool, description)};
    g_ptr_array_add(version->files, file);
    return file;
}

static bool has_use(const UsedFile *file, const char *role, const char *method) {
    return strcmp(file->role, role) == 0 && g_strcmp0(file->method, method) == 0;
}

UsedFile *version_find_file(const Version *version, const char *role, const char *method) {
    for (size_t i = 0; i < version->files->len; i++)
        if (has_use(version->files->pdata[i], role, method))
            return version->files->pdata[i];
    return NULL;
}

// Of all its files that have the same use as this one.
static char *hashes_like(const Version *version, const UsedFile *like) {
    GString *hashes = g_string_new(NULL);
    for (size_t i = 0; i < version->files->len; i++) {
        const UsedFile *file = version->files->pdata[i];
        if (has_use(file, like->role, like->method) && file->sha256)
            g_string_append(hashes, file->sha256);
    }
    return g_string_free(hashes, FALSE);
}

void version_list_file_changes(const Version *before, const Version *after, GPtrArray *changes) {
    for (size_t i = 0; i < before->files->len; i++) {
        const UsedFile *old = before->files->pdata[i];
        if (strcmp(old->role, "candidate") == 0 || // its folder's files tell of it
            version_find_file(before, old->role, old->method) != old ||
            !version_find_file(after, old->role, old->method))
            continue;
        g_autofree char *was = hashes_like(before, old), *is = hashes_like(after, old);
        if (strcmp(was, is) == 0)
            continue;
        if (strcmp(old->role, "model") == 0)
            texts_add(changes,
                      "the model of %s is not the one that was used (any file in the study's "
                      "folder with the SHA-256 %.12s will do)",
                      old->method, was);
        else
            texts_add(changes, "the %s file (%s) has other contents", old->role,
                      old->method ? old->method : old->name);
    }
}

const Version *versions_find(const GPtrArray *versions, int number) {
    for (size_t i = 0; i < versions->len; i++)
        if (((const Version *)versions->pdata[i])->number == number)
            return versions->pdata[i];
    return NULL;
}

int store_add_version(Store *store, const Version *version, const Protocol *protocol,
                      Sound *const *sounds) {
    const Sound *source = NULL;
    for (size_t i = 0; i < protocol->sources->len; i++)
        source = protocol_source(protocol, i)->name ? source : sounds[i];
    int64_t number =
        sql_insert(store,
                   "INSERT INTO versions (protocol_text, settings, source_rate_hz, source_samples, "
                   "translation, program_version) VALUES (?, ?, ?, ?, ?, ?)",
                   WITH(TEXT(version->text), TEXT(version->settings),
                        source ? NUMBER(source->rate_hz) : NOTHING,
                        source ? BYTES(source->samples, source->frames * sizeof(float)) : NOTHING,
                        TEXT(version->translation), TEXT(EARSHOT_VERSION)));
    for (size_t i = 0; i < version->files->len; i++) {
        const UsedFile *file = version->files->pdata[i];
        sql_run(store, "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)",
                WITH(INTEGER(number), TEXT(file->role), TEXT(file->method), TEXT(file->name),
                     TEXT(file->sha256), TEXT(file->description)));
    }
    for (size_t i = 0; i < protocol->sources->len; i++)
        if (sounds[i] && protocol_source(protocol, i)->name)
            sql_run(store, "INSERT INTO sources VALUES (?, ?, ?)",
                    WITH(INTEGER(number), TEXT(protocol_source(protocol, i)->name),
                         BYTES(sounds[i]->samples, sounds[i]->frames * sizeof(float))));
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
        store,
        "SELECT version, protocol_text, settings, format, answered FROM versions ORDER BY version",
        NULL);
    while (rows_next(rows)) {
        Version *version =
            version_new(rows_text(rows, "protocol_text"), rows_text(rows, "settings"));
        version->number = (int)rows_integer(rows, "version");
        version->format = (int)rows_integer(rows, "format");
        version->answered = rows_integer(rows, "answered");
        load_files(store, version);
        g_ptr_array_add(versions, version);
    }
    return versions;
}

char *store_load_translation(Store *store, int version) {
    g_autoptr(Rows) row = sql_select(store, "SELECT translation FROM versions WHERE version = ?",
                                     WITH(INTEGER(version)));
    return rows_next(row) ? g_strdup(rows_text(row, "translation")) : NULL;
}

Sound *store_load_source(Store *store, int version, const Source *of) {
    g_autoptr(Rows) rows = sql_select(
        store,
        "SELECT source_rate_hz, source_samples FROM versions WHERE version = ?1 AND ?2 IS NULL AND "
        "length(source_samples) >= 4 "
        "UNION ALL SELECT 44100, samples FROM sources WHERE version = ?1 AND source = ?2",
        WITH(INTEGER(version), TEXT(of->name)));
    if (!rows_next(rows))
        return NULL;
    size_t size;
    const void *samples = rows_bytes(rows, "source_samples", &size);
    Sound *source = sound_new(size / sizeof(float), 1, rows_number(rows, "source_rate_hz"));
    memcpy(source->samples, samples, source->frames * sizeof(float));
    return source;
}

void store_delete_unused_versions(Store *store) {
    sql_run(
        store,
        "DELETE FROM versions WHERE NOT answered AND version NOT IN (SELECT version FROM plans)",
        NULL);
}

Rows *store_hearers_of(Store *store, const char *sha256) {
    return sql_select(
        store, "SELECT DISTINCT participant FROM conditions WHERE origin_sha256 = ? ORDER BY 1",
        WITH(TEXT(sha256)));
}

void store_forget_candidate(Store *store, const char *name) {
    sql_run(store, "UPDATE rankings SET file = 'an erased file' WHERE file = ?", WITH(TEXT(name)));
    sql_run(store,
            "UPDATE files SET name = 'an erased file', sha256 = NULL, description = NULL "
            "WHERE role IN ('sofa', 'candidate') AND name = ?",
            WITH(TEXT(name)));
}
