// Numeric arrays from MATLAB files.
#pragma once

#include "common/error.h"

typedef struct MatFile MatFile;

MatFile *mat_file_open(const char *path, GError **error);
void mat_file_close(MatFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatFile, mat_file_close)

enum { MAT_FILE_RANK = 3 };

// The length of an array's first dimension.
bool mat_file_rows(MatFile *file, const char *name, size_t *rows, GError **error);

// A real array in single or double precision, with its first index running fastest. Fails unless
// it has this shape, in which unused dimensions are 1. Free it with g_free.
double *mat_file_read(MatFile *file, const char *name, const size_t shape[MAT_FILE_RANK],
                      GError **error);
