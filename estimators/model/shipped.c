#include "estimators/model/model.h"

char *model_shipped_path(const Method *method) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *in_build = g_strdup_printf("%s/models/%s.model", folder, method->name);
    if (g_file_test(in_build, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&in_build);
    g_autofree char *installed = g_strdup_printf(INSTALLED_MODELS "/%s.model", method->name);
    return g_canonicalize_filename(installed, folder);
}
