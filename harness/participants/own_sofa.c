#include "harness/participants/own_sofa.h"

#include "common/files.h"
#include "harness/store/participant.h"
#include "harness/study/study_files.h"

bool own_sofa_keep(Study *study, const char *path, const char *sha256, GError **error) {
    g_autofree char *folder = path_within(study_folder(study), MEASURED_FOLDER);
    g_autofree char *copy = measured_path(study_folder(study), sha256);
    return folder_make(folder, 0700, error) && file_copy(path, copy, error);
}

static bool erase_if_unused(Study *study, const char *name, GError **error) {
    if (!g_regex_match_simple("^[0-9a-f]{64}\\.sofa$", name, 0, 0))
        return true;
    g_autofree char *sha256 = g_strndup(name, 64);
    g_autofree char *path = measured_path(study_folder(study), sha256);
    bool used = store_uses_sofa(study_store(study), sha256);
    return store_check(study_store(study), error) && (used || file_erase(path, error));
}

bool own_sofa_sweep(Study *study, GError **error) {
    g_autofree char *folder = path_within(study_folder(study), MEASURED_FOLDER);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing)
        return true;
    // The transaction only keeps out an enrolment whose copy is made but not yet on record.
    store_begin(study_store(study));
    bool swept = true;
    for (const char *name; swept && (name = g_dir_read_name(listing));)
        swept = erase_if_unused(study, name, error);
    remove(folder); // only if that left it empty
    store_roll_back(study_store(study));
    return swept;
}
