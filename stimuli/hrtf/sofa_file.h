// A SOFA file opened for reading: what it says, checked and in Earshot's coordinates.
#pragma once

#include "common/error.h"
#include "stimuli/hrtf/hrir_set.h"

typedef struct {
    const char *path;
    int id, responses_id; // libnetcdf's
    double rate_hz;
    size_t count, taps;
    Direction *directions; // [count]
    double *distances_m;   // [count]
    double *delays_frames; // [count][EAR_COUNT]
} SofaFile;

// libnetcdf is not thread-safe.
extern GMutex netcdf_lock;

SofaFile *sofa_file_open(const char *path, GError **error);
void sofa_file_close(SofaFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SofaFile, sofa_file_close)

// The measurements at these indices, with their delays applied.
HrirSet *sofa_file_responses(const SofaFile *file, const size_t *indices, size_t count,
                             GError **error);
