#include "analysis/score/outcome.h"
#include "common/text.h"
#include "estimators/method.h"
#include "harness/study/study_files.h"
#include "harness/study/study_state.h"

Study *study_open(const char *folder, StudyAccess access, GError **error) {
    g_autofree char *path = path_within(folder, DATABASE_FILE);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_null(error,
                         "%s is not a study: found no " DATABASE_FILE " in it. "
                         "Name a study's folder, or make one with 'earshot init'",
                         folder);
    Store *store = store_open(path, access == STUDY_WRITE, error);
    if (!store)
        return NULL;
    Study *study = g_new(Study, 1);
    *study = (Study){.folder = g_strdup(folder), .store = store, .warnings = texts_new()};
    return study;
}

void study_free(Study *study) {
    g_clear_pointer(&study->protocol, protocol_free);
    g_clear_pointer(&study->made, g_ptr_array_unref);
    g_ptr_array_unref(study->warnings);
    store_free(study->store);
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

const GPtrArray *study_warnings(const Study *study) {
    return study->warnings;
}

Protocol *parse_known_protocol(const char *text, const char *name, GError **error) {
    g_auto(GStrv) methods = method_names();
    Vocabulary vocabulary = {(const char *const *)methods, outcome_names()};
    return protocol_parse(text, name, &vocabulary, error);
}

const Protocol *study_protocol(Study *study, GError **error) {
    g_autofree char *path = path_within(study->folder, PROTOCOL_FILE);
    if (!study->protocol_text)
        study->protocol_text = protocol_read_text(path, error);
    if (study->protocol_text && !study->protocol)
        study->protocol = parse_known_protocol(study->protocol_text, path, error);
    return study->protocol;
}

bool study_begin_batch(Study *study, GError **error) {
    store_begin(study->store);
    if (store_check(study->store, error))
        return true;
    store_roll_back(study->store);
    return false;
}

bool study_commit_batch(Study *study, GError **error) {
    return store_commit(study->store, error);
}
