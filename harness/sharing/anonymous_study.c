#include "harness/sharing/anonymous_study.h"

#include "common/files.h"
#include "common/random.h"
#include "estimators/measurements/measurements.h"
#include "harness/participants/erasure.h"
#include "harness/store/anonymity.h"
#include "harness/store/participant.h"
#include "harness/store/version.h"
#include "harness/study/versions.h"
#include "protocols/writer.h"

#include <math.h>

static bool has_numbered(char **ids, const char *prefix) {
    for (; *ids; ids++)
        if (g_ascii_strncasecmp(*ids, prefix, strlen(prefix)) == 0 &&
            g_ascii_isdigit((*ids)[strlen(prefix)]))
            return true;
    return false;
}

// L01, L02 and so on, with more letters if old IDs look like that.
static char **make_new_ids(char **ids) {
    guint count = g_strv_length(ids);
    g_autoptr(GString) prefix = g_string_new("L");
    while (has_numbered(ids, prefix->str))
        g_string_append_c(prefix, 'X');
    char **new_ids = g_new0(char *, count + 1);
    for (guint i = 0; i < count; i++)
        new_ids[i] = g_strdup_printf("%s%0*u", prefix->str, MAX((int)log10(count) + 1, 2), i + 1);
    return new_ids;
}

static bool names_someone(const AnonymousStudy *anonymous, const char *name) {
    for (char **id = anonymous->old_ids; *id; id++)
        if (name_holds_id(name, *id))
            return true;
    return false;
}

// Folders outside the study tell of the lab's computer. `renamed` keeps the names that were given.
static const char *public_name(const AnonymousStudy *anonymous, const char *name,
                               GHashTable *renamed) {
    char *given = g_hash_table_lookup(renamed, name);
    if (given)
        return given;
    given = path_stays_within(name) ? g_strdup(name) : g_path_get_basename(name);
    if (names_someone(anonymous, given)) {
        const char *extension = strrchr(name, '.');
        g_free(given);
        given = g_strdup_printf("withheld-%u%s", g_hash_table_size(renamed) + 1,
                                extension && !names_someone(anonymous, extension) ? extension : "");
    }
    g_hash_table_insert(renamed, g_strdup(name), given);
    return given;
}

static void note_personal(AnonymousStudy *anonymous, const char *sha256) {
    if (sha256)
        g_hash_table_insert(anonymous->personal_hashes, g_strdup(sha256), NULL);
}

static void note_people(AnonymousStudy *anonymous) {
    g_autoptr(GPtrArray) people = store_load_participants(study_store(anonymous->study));
    for (size_t i = 0; i < people->len; i++) {
        const Participant *participant = people->pdata[i];
        note_personal(anonymous, participant->sofa_sha256);
        anonymous->had_measurements |= participant->person.has_ear_image ||
                                       measurements_known(participant->person.measurements);
    }
}

static bool rename_files(AnonymousStudy *anonymous, const Version *version, GHashTable *renamed,
                         GError **error) {
    Store *store = study_store(anonymous->study);
    g_autoptr(Protocol) protocol = stored_protocol(anonymous->study, version->number, error);
    if (!protocol)
        return false;
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (condition->kind != CONDITION_MEASURED && !file_name_has_id(condition->file))
            continue;
        g_autoptr(Rows) rows = store_origin_hashes(store, version->number, condition->name);
        while (rows_next(rows))
            note_personal(anonymous, rows_text(rows, "origin_sha256"));
    }
    for (size_t i = 0; i < version->files->len; i++) {
        const UsedFile *file = version->files->pdata[i];
        bool is_sofa = file->sha256 && strcmp(file->role, "sofa") == 0;
        if (is_sofa &&
            (names_someone(anonymous, file->name) || names_someone(anonymous, file->method)))
            note_personal(anonymous, file->sha256);
        else if (is_sofa)
            g_hash_table_insert(anonymous->shared_paths, g_strdup(file->sha256),
                                path_within(study_folder(anonymous->study), file->name));
        store_rename_file(store, file->name, public_name(anonymous, file->name, renamed));
    }
    g_autoptr(GPtrArray) names = protocol_files(protocol);
    for (size_t i = 0; i < names->len; i++) {
        char **name = names->pdata[i];
        *name = pool_text(protocol->pool, public_name(anonymous, *name, renamed));
    }
    g_autofree char *settings = protocol_plain_text(protocol);
    store_replace_settings(store, version->number, settings);
    return true;
}

static GHashTable *text_table_new(Pool *pool) {
    return pool_keep(pool, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     g_hash_table_unref);
}

AnonymousStudy *anonymous_study_open(Pool *pool, const char *folder, GError **error) {
    Study *study = pool_keep(pool, study_open(folder, STUDY_READ, error), study_free);
    if (!study)
        return NULL;
    Store *store = study_store(study);
    store_move_into_memory(store);
    AnonymousStudy *anonymous = pool_alloc(pool, AnonymousStudy, 1);
    *anonymous = (AnonymousStudy){study, pool_keep(pool, store_participant_ids(store), g_strfreev),
                                  text_table_new(pool), text_table_new(pool), false};
    note_people(anonymous);
    Random random = random_from_seed(seed_fresh());
    char **ids = anonymous->old_ids;
    random_shuffle(&random, (void *)ids, g_strv_length(ids), sizeof *ids);
    g_auto(GStrv) new_ids = make_new_ids(ids);
    store_anonymise(store, (const char *const *)ids, (const char *const *)new_ids);

    g_autoptr(GPtrArray) versions = store_load_versions(store);
    GHashTable *renamed = text_table_new(pool);
    for (size_t i = 0; i < versions->len; i++)
        if (!rename_files(anonymous, versions->pdata[i], renamed, error))
            return NULL;
    return store_check(store, error) ? anonymous : NULL;
}
