#include "estimators/datasets/mat_file.h"

#include "common/files.h"

#include <matio.h>

enum { MOST_BYTES = 64 * 1000 * 1000 };

struct MatFile {
    char *path;
    mat_t *mat;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(matvar_t, Mat_VarFree)

// matio reports some damage only through its log.
static _Thread_local bool complained;

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is matio's.
static void note_complaint(G_GNUC_UNUSED int level, G_GNUC_UNUSED char *message) {
    complained = true;
}

static bool fail_damaged(const char *path, const char *name, GError **error) {
    return fail(error, "%s is damaged: its array '%s' is missing or unreadable. Copy it again",
                path, name);
}

// matio reads the lost end of a truncated array as zeros. After its header, a MAT file is a run of
// elements that each state their length, so a whole one ends where its last element does.
static bool is_whole(const char *path) {
    enum { HEADER_BYTES = 128 };
    g_autoptr(FILE) stream = fopen(path, "rbe");
    char header[HEADER_BYTES];
    if (!stream || fread(header, sizeof header, 1, stream) != 1)
        return false;
    bool little_endian = header[HEADER_BYTES - 1] == 'M';
    long end = HEADER_BYTES;
    guint32 tag[2]; // the type, and the length
    while (fseek(stream, end, SEEK_SET) == 0 && fread(tag, sizeof tag, 1, stream) == 1)
        end +=
            (long)sizeof tag + (little_endian ? GUINT32_FROM_LE(tag[1]) : GUINT32_FROM_BE(tag[1]));
    return fseek(stream, 0, SEEK_END) == 0 && ftell(stream) >= end;
}

MatFile *mat_file_open(const char *path, GError **error) {
    static gsize log_is_set;
    if (g_once_init_enter(&log_is_set)) {
        // Versions of matio disagree on whether the message is const.
        __extension__ Mat_LogInitFunc("earshot", (void *)note_complaint);
        g_once_init_leave(&log_is_set, 1);
    }
    if (!file_check(path, MOST_BYTES, error))
        return NULL;
    mat_t *mat = is_whole(path) ? Mat_Open(path, MAT_ACC_RDONLY) : NULL;
    if (!mat)
        return fail_null(
            error,
            "%s is damaged: it is truncated, or not a MAT file of version 5 to 7. Copy it again",
            path);

    MatFile *file = g_new(MatFile, 1);
    *file = (MatFile){g_strdup(path), mat};
    return file;
}

void mat_file_close(MatFile *file) {
    Mat_Close(file->mat);
    g_free(file->path);
    g_free(file);
}

bool mat_file_rows(MatFile *file, const char *name, size_t *rows, GError **error) {
    g_autoptr(matvar_t) array = Mat_VarReadInfo(file->mat, name);
    if (!array || array->rank < 1 || !array->dims)
        return fail_damaged(file->path, name, error);
    *rows = array->dims[0];
    return true;
}

static bool has_form(const matvar_t *array, const size_t shape[MAT_FILE_RANK]) {
    if (array->isComplex || array->rank > MAT_FILE_RANK || !array->dims)
        return false;
    for (int i = 0; i < MAT_FILE_RANK; i++)
        if (shape[i] != (i < array->rank ? array->dims[i] : 1))
            return false;
    return array->class_type == MAT_C_DOUBLE || array->class_type == MAT_C_SINGLE;
}

double *mat_file_read(MatFile *file, const char *name, const size_t shape[MAT_FILE_RANK],
                      GError **error) {
    complained = false;
    g_autoptr(matvar_t) array = Mat_VarReadInfo(file->mat, name);
    if (array && !has_form(array, shape))
        return fail_null(error, "%s: the array '%s' should hold %zu x %zu x %zu real numbers",
                         file->path, name, shape[0], shape[1], shape[2]);
    if (!array || Mat_VarReadDataAll(file->mat, array) != 0 || complained || !array->data) {
        fail_damaged(file->path, name, error);
        return NULL;
    }

    size_t count = shape[0] * shape[1] * shape[2];
    if (array->class_type == MAT_C_DOUBLE)
        return g_memdup2(array->data, count * sizeof(double));
    const float *singles = array->data;
    double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = singles[i];
    return values;
}
