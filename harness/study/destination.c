#include "harness/study/destination.h"

#include "harness/study/study_files.h"
#include "harness/study/study_state.h"

#include <stdlib.h>
#include <sys/stat.h>

static bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool belongs_to_study(const char *path) {
    static const char *const own[] = {PROTOCOL_FILE,
                                      DATABASE_FILE,
                                      DATABASE_FILE "-journal",
                                      DATABASE_FILE "-wal",
                                      DATABASE_FILE "-shm",
                                      LOCK_FILE,
                                      NULL};
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_ascii_strdown(base, -1); // some disks ignore letter case
    g_autofree char *database = g_build_filename(folder, DATABASE_FILE, NULL);
    return g_strv_contains(own, name) && g_file_test(database, G_FILE_TEST_EXISTS);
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

static bool is_study_material(Study *study, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *measured = path_within(study->folder, MEASURED_FOLDER);
    bool found = is_same_file(folder, measured);
    if (!study_protocol(study, NULL))
        return found;
    g_autoptr(GPtrArray) files = protocol_files(study->protocol);
    for (size_t i = 0; i < files->len && !found; i++) {
        g_autofree char *file = path_within(study->folder, *(char **)files->pdata[i]);
        found = is_same_file(path, file);
    }
    return found;
}

bool study_check_destination(Study *study, const char *path, GError **error) {
    return is_study_material(study, path) ? refuse_own_file(path, error)
                                          : check_destination(path, NULL, error);
}
