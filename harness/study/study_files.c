#include "harness/study/study_files.h"

#include "common/text.h"
#include "harness/store/participant.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *const own_files[] = {PROTOCOL_FILE,
                                        DATABASE_FILE,
                                        DATABASE_FILE "-journal",
                                        DATABASE_FILE "-wal",
                                        DATABASE_FILE "-shm",
                                        LOCK_FILE,
                                        NULL};

bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool is_study_file(const char *folder, const char *path) {
    for (const char *const *name = own_files; *name; name++) {
        g_autofree char *own = path_within(folder, *name);
        if (is_same_file(path, own))
            return true;
    }
    return false;
}

char *measured_path(const char *folder, const char *sha256) {
    return g_strdup_printf("%s/" MEASURED_FOLDER "/%s.sofa", folder, sha256);
}

static char *kept_model_path(const char *folder, const char *sha256) {
    return g_strdup_printf("%s/" MODELS_FOLDER "/%s.model", folder, sha256);
}

bool study_keep_model(Study *study, const Model *model, GError **error) {
    g_autofree char *copy = kept_model_path(study_folder(study), model_sha256(model)),
                    *folder = g_path_get_dirname(copy);
    return study_is_scratch(study) || g_file_test(copy, G_FILE_TEST_EXISTS) ||
           (folder_make(folder, 0700, error) && file_copy(model_path(model), copy, error));
}

static Model *open_if_same(const char *path, const char *sha256) {
    g_autoptr(Model) model = path ? model_open(path, NULL) : NULL;
    return model && strcmp(model_sha256(model), sha256) == 0 ? g_steal_pointer(&model) : NULL;
}

static Model *open_in_folder(const char *study_folder, const char *folder, const char *sha256) {
    g_autoptr(GPtrArray) names = folder_list(folder, "", NULL);
    Model *model = NULL;
    for (size_t i = 0; names && i < names->len && !model; i++) {
        g_autofree char *path = path_within(folder, names->pdata[i]);
        model = is_study_file(study_folder, path) ? NULL : open_if_same(path, sha256);
    }
    return model;
}

Model *study_find_model(const char *folder, const char *sha256) {
    g_autofree char *kept = kept_model_path(folder, sha256), *models = g_path_get_dirname(kept);
    Model *model = open_if_same(kept, sha256);
    g_autofree char *released = model ? NULL : model_find_released(sha256);
    model = model ? model : open_if_same(released, sha256);
    model = model ? model : open_in_folder(folder, models, sha256);
    return model ? model : open_in_folder(folder, folder, sha256);
}

// ---- Destinations

static bool belongs_to_study(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *database = g_build_filename(folder, DATABASE_FILE, NULL);
    // Some disks ignore letter case.
    return text_index(base, own_files) >= 0 && g_file_test(database, G_FILE_TEST_EXISTS);
}

static bool refuse_own_file(const char *path, GError **error) {
    return fail(error, "will not write %s: it is a study's own file. Choose another name", path);
}

bool check_destination(const char *path, const char *input, GError **error) {
    if (input && is_same_file(path, input))
        return fail(error, "will not write %s: it is the input. Choose another name", path);
    g_autofree char *target = realpath(path, NULL);
    if (belongs_to_study(path) || (target && belongs_to_study(target)))
        return refuse_own_file(path, error);
    return true;
}

static bool is_or_holds(const char *study_folder, const char *name, const char *path) {
    g_autofree char *own = path_within(study_folder, name), *folder = g_path_get_dirname(path);
    return is_same_file(path, own) || is_same_file(folder, own);
}

static bool check_not_shared(Study *study, const char *path, GError **error) {
    const char *folder = study_folder(study);
    bool is_own =
        is_or_holds(folder, MEASURED_FOLDER, path) || is_or_holds(folder, MODELS_FOLDER, path);
    const Protocol *protocol = study_protocol(study, NULL);
    g_autoptr(GPtrArray) files =
        protocol ? protocol_files((Protocol *)protocol) : g_ptr_array_new();
    for (size_t i = 0; i < files->len && !is_own; i++)
        is_own = is_or_holds(folder, *(char **)files->pdata[i], path);
    return is_own ? refuse_own_file(path, error) : check_destination(path, NULL, error);
}

// ---- Each participant's own files

char *personal_path(const char *folder, const char *name, const char *id, GError **error) {
    g_autofree char *own = file_name_for_id(name, id, error);
    return own ? path_within(folder, own) : NULL;
}

char *personal_file_missing(const char *folder, const char *name, const char *id) {
    g_autofree char *path = file_name_has_id(name) ? personal_path(folder, name, id, NULL) : NULL;
    return path && !g_file_test(path, G_FILE_TEST_EXISTS) ? g_strconcat("the file ", path, NULL)
                                                          : NULL;
}

static bool is_personal_file(Study *study, const char *path) {
    const Protocol *protocol = study_protocol(study, NULL);
    if (!protocol || !g_file_test(path, G_FILE_TEST_EXISTS))
        return false;
    g_autoptr(GPtrArray) files = protocol_files((Protocol *)protocol);
    g_autoptr(GPtrArray) participants = store_load_participants(study_store(study));
    for (size_t i = 0; i < files->len; i++) {
        const char *name = *(char **)files->pdata[i];
        for (size_t j = 0; file_name_has_id(name) && j < participants->len; j++) {
            const Participant *participant = participants->pdata[j];
            g_autofree char *own = personal_path(study_folder(study), name, participant->id, NULL);
            if (own && is_same_file(path, own))
                return true;
        }
    }
    return false;
}

bool study_check_destination(Study *study, const char *path, GError **error) {
    return is_personal_file(study, path) ? refuse_own_file(path, error)
                                         : check_not_shared(study, path, error);
}
