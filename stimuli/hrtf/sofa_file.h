// What a SOFA file says, checked for form and in Earshot's coordinates.
#pragma once

#include "common/error.h"
#include "stimuli/hrtf/hrir_set.h"

typedef struct {
    HrirSet *stored;       // every measurement, without its delays; samples may be anything
    double *delays_frames; // [stored->count][EAR_COUNT]
    char *database, *listener, *licence, *credit;
} SofaFile;

// Directions are as seen from the head, wherever the file puts and turns it. `ignore_pose` takes
// them from SourcePosition alone. Without `with_samples` the responses are silent.
SofaFile *sofa_file_read(const char *path, bool ignore_pose, bool with_samples, GError **error);
void sofa_file_free(SofaFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SofaFile, sofa_file_free)
