#include "harness/study/destination.h"

#include <stdlib.h>
#include <sys/stat.h>

bool is_same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool belongs_to_study(const char *path) {
    static const char *const own[] = {"protocol.ini", "study.db",         "study.db-wal",
                                      "study.db-shm", "study.db-journal", NULL};
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_ascii_strdown(base, -1); // some disks ignore letter case
    g_autofree char *database = g_build_filename(folder, "study.db", NULL);
    return g_strv_contains(own, name) && g_file_test(database, G_FILE_TEST_EXISTS);
}

bool check_destination(const char *path, const char *input, GError **error) {
    if (input && is_same_file(path, input))
        return fail(error, "will not write %s: it is the input. Choose another name", path);
    g_autofree char *target = realpath(path, NULL);
    if (belongs_to_study(path) || (target && belongs_to_study(target)))
        return fail(error, "will not write %s: it is a study's own file. Choose another name",
                    path);
    return true;
}
