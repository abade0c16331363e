#include "common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

bool file_check(const char *path, size_t limit_bytes, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, "cannot read %s: it is not a file", path);
    if ((size_t)status.st_size > limit_bytes) {
        g_autofree char *size = g_format_size(status.st_size);
        g_autofree char *limit = g_format_size(limit_bytes);
        return fail(error, "%s is too large: %s, where the limit is %s", path, size, limit);
    }
    return true;
}

GBytes *file_read(const char *path, size_t limit_bytes, GError **error) {
    char *contents;
    size_t size;
    if (!file_check(path, limit_bytes, error) ||
        !g_file_get_contents(path, &contents, &size, error))
        return NULL;
    return g_bytes_new_take(contents, size);
}

bool file_write(const char *path, GBytes *contents, int mode, GError **error) {
    g_autoptr(Draft) draft = draft_new(path, mode, error);
    if (!draft)
        return false;
    fwrite(g_bytes_get_data(contents, NULL), 1, g_bytes_get_size(contents), draft->stream);
    return draft_publish(draft, error);
}

bool folder_make(const char *path, int mode, GError **error) {
    if (g_mkdir_with_parents(path, mode) != 0)
        return fail(error, "cannot make the folder %s: %s", path, g_strerror(errno));
    return true;
}

Draft *draft_new(const char *destination, int mode, GError **error) {
    struct stat status;
    if (stat(destination, &status) == 0 && !S_ISREG(status.st_mode))
        return fail_null(error, "cannot write %s: it exists and is not a file", destination);

    g_autofree char *folder = g_path_get_dirname(destination);
    g_autofree char *path = g_build_filename(folder, ".earshot-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, mode);
    if (descriptor < 0)
        return fail_null(error, "cannot write %s: %s", destination, g_strerror(errno));

    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){g_strdup(destination), g_steal_pointer(&path), fdopen(descriptor, "w+b")};
    return draft;
}

bool draft_publish(Draft *draft, GError **error) {
    if (fflush(draft->stream) != 0 || ferror(draft->stream) || fsync(fileno(draft->stream)) != 0 ||
        rename(draft->path, draft->destination) != 0)
        return fail(error, "cannot write %s: %s", draft->destination, g_strerror(errno));
    g_clear_pointer(&draft->path, g_free);
    return true;
}

void draft_free(Draft *draft) {
    fclose(draft->stream);
    if (draft->path)
        unlink(draft->path);
    g_free(draft->path);
    g_free(draft->destination);
    g_free(draft);
}
