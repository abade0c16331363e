#include "harness/study/study.h"

#include "analysis/score/outcome.h"
#include "common/files.h"
#include "common/text.h"
#include "estimators/method.h"
#include "harness/store/version.h"
#include "harness/study/study_files.h"

#include <stdio.h>

struct Study {
    char *folder;
    Store *store;
    char *protocol_text; // NULL until study_protocol has read it
    Protocol *protocol;
    GPtrArray *made_folders; // by study_new, the innermost first
    bool is_scratch;
};

static Study *study_around(const char *folder, Store *store) {
    Study *study = g_new(Study, 1);
    *study = (Study){.folder = g_strdup(folder), .store = store, .made_folders = texts_new()};
    return study;
}

bool study_check_new_folder(const char *folder, GError **error) {
    if (!folder_is_new(folder))
        return fail(error, "%s already exists. A new study needs a new or empty folder", folder);
    return true;
}

static void remove_made_folders(const GPtrArray *folders) {
    for (size_t i = 0; i < folders->len; i++)
        remove(folders->pdata[i]);
}

Study *study_new(const char *folder, uint64_t seed, bool simulated, GError **error) {
    if (!study_check_new_folder(folder, error))
        return NULL;
    g_autoptr(Study) study = study_around(folder, NULL);
    char *missing = g_canonicalize_filename(folder, NULL);
    for (; !g_file_test(missing, G_FILE_TEST_EXISTS); missing = g_path_get_dirname(missing))
        g_ptr_array_add(study->made_folders, missing);
    g_free(missing);

    // Of two programs that start together, only one can make the database.
    g_autofree char *path = path_within(folder, DATABASE_FILE);
    study->store =
        folder_make(folder, 0700, error) ? store_create(path, seed, simulated, error) : NULL;
    if (study->store)
        return g_steal_pointer(&study);
    remove_made_folders(study->made_folders);
    return NULL;
}

void study_mark_scratch(Study *study) {
    study->is_scratch = true;
    store_set_durable(study->store, false);
}

bool study_is_scratch(const Study *study) {
    return study->is_scratch;
}

void study_discard(Study *study) {
    g_clear_pointer(&study->store, store_free);
    folder_empty(study->folder);
    remove_made_folders(study->made_folders);
    study_free(study);
}

Study *study_open(const char *folder, StudyAccess access, GError **error) {
    g_autofree char *path = path_within(folder, DATABASE_FILE);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_null(error,
                         "%s is not a study: found no " DATABASE_FILE " in it. "
                         "Name a study's folder, or make one with 'earshot init'",
                         folder);
    Store *store = store_open(path, access == STUDY_WRITE, error);
    return store ? study_around(folder, store) : NULL;
}

void study_free(Study *study) {
    g_clear_pointer(&study->protocol, protocol_free);
    g_clear_pointer(&study->store, store_free);
    g_ptr_array_unref(study->made_folders);
    g_free(study->protocol_text);
    g_free(study->folder);
    g_free(study);
}

const char *study_folder(const Study *study) {
    return study->folder;
}

Store *study_store(const Study *study) {
    return study->store;
}

bool study_is_simulated(const Study *study) {
    return store_is_simulated(study->store);
}

static Protocol *parse_with(const char *text, const char *name, Vocabulary vocabulary,
                            GError **error) {
    vocabulary.methods = method_names();
    vocabulary.scores = outcome_names();
    return protocol_parse(text, name, &vocabulary, error);
}

static size_t count_in_folder(const Condition *chosen, const void *folder) {
    g_autofree char *path = path_within(folder, chosen->choose_from);
    g_autoptr(GPtrArray) names = folder_list(path, ".sofa", NULL);
    return names ? names->len : 0;
}

static size_t count_on_record(const Condition *chosen, const void *version) {
    const GPtrArray *files = ((const Version *)version)->files;
    size_t count = 0;
    for (size_t i = 0; i < files->len; i++) {
        const UsedFile *file = files->pdata[i];
        count += strcmp(file->role, "sofa") == 0 && g_strcmp0(file->method, chosen->name) == 0;
    }
    return count;
}

Protocol *parse_known_protocol(const char *text, const char *name, const char *folder,
                               GError **error) {
    return parse_with(text, name,
                      (Vocabulary){.count_candidates = count_in_folder, .context = folder}, error);
}

Protocol *parse_stored_protocol(const Version *version, const char *name, GError **error) {
    return parse_with(version->settings, name,
                      (Vocabulary){.count_candidates = count_on_record, .context = version}, error);
}

// Before format 3, leaving the key out meant off. A study that began then keeps its sounds.
static void keep_diffuse_field(Study *study, Protocol *protocol) {
    if (!protocol || !protocol->diffuse_field_is_auto || !protocol->diffuse_field)
        return;
    g_autoptr(GPtrArray) versions = store_load_versions(study->store);
    for (size_t i = 0; i < versions->len; i++) {
        const Version *version = versions->pdata[i];
        g_autoptr(Protocol) stored = version->answered && version->format < 3
                                         ? parse_stored_protocol(version, DATABASE_FILE, NULL)
                                         : NULL;
        if (stored && protocol_mixes_timbres(stored))
            protocol->diffuse_field = stored->diffuse_field;
    }
}

const Protocol *study_protocol(Study *study, GError **error) {
    g_autofree char *path = path_within(study->folder, PROTOCOL_FILE);
    if (!study->protocol_text)
        study->protocol_text = protocol_read_text(path, error);
    if (study->protocol_text && !study->protocol) {
        study->protocol = parse_known_protocol(study->protocol_text, path, study->folder, error);
        keep_diffuse_field(study, study->protocol);
    }
    return study->protocol;
}

const char *study_protocol_text(const Study *study) {
    return study->protocol_text;
}
