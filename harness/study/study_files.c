#include "harness/study/study_files.h"

#include "common/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024 };

char *path_within(const char *folder, const char *name) {
    return g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
}

typedef void (*ChunkUser)(const guchar *chunk, size_t size, void *context);

static bool read_in_chunks(const char *path, ChunkUser use, void *context, GError **error) {
    if (!file_check(path, G_MAXSIZE, error))
        return false;
    g_autoptr(FILE) stream = fopen(path, "rbe");
    guchar chunk[CHUNK_BYTES];
    for (size_t size; stream && (size = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        use(chunk, size, context);
    if (!stream || ferror(stream))
        return fail(error, "cannot read %s: %s", path, g_strerror(errno));
    return true;
}

static void hash_chunk(const guchar *chunk, size_t size, void *checksum) {
    g_checksum_update(checksum, chunk, (gssize)size);
}

char *file_sha256(const char *path, GError **error) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    if (!read_in_chunks(path, hash_chunk, checksum, error))
        return NULL;
    return g_strdup(g_checksum_get_string(checksum));
}

static void write_chunk(const guchar *chunk, size_t size, void *stream) {
    fwrite(chunk, 1, size, stream);
}

bool file_copy(const char *path, const char *destination, GError **error) {
    g_autoptr(Draft) draft = draft_new(destination, 0600, error);
    return draft && read_in_chunks(path, write_chunk, draft->stream, error) &&
           draft_publish(draft, error);
}

static bool overwrite_with_zeros(const char *path, off_t size) {
    static const char zeros[CHUNK_BYTES];
    g_autoptr(FILE) stream = fopen(path, "r+be");
    for (off_t left = size; stream && left > 0; left -= CHUNK_BYTES)
        fwrite(zeros, 1, (size_t)MIN(left, CHUNK_BYTES), stream);
    return stream && fflush(stream) == 0 && fsync(fileno(stream)) == 0;
}

bool file_erase(const char *path, GError **error) {
    struct stat status;
    // The contents behind a link also belong to someone else, such as a copy of the study.
    bool is_ours = lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1;
    if ((is_ours && !overwrite_with_zeros(path, status.st_size)) || unlink(path) != 0)
        return fail(error, "cannot erase %s: %s", path, g_strerror(errno));
    return true;
}
