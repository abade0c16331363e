// SOFA files of the SimpleFreeFieldHRIR convention. Their azimuths, which are positive to the left,
// are converted here and nowhere else. No other thread may be running.
#pragma once

#include "common/error.h"
#include "stimuli/hrtf/hrir_set.h"

// The two mistakes that mirror a file, and a protocol's words for them: `flip = azimuths|ears`.
typedef enum { SOFA_FLIP_NONE, SOFA_FLIP_AZIMUTHS, SOFA_FLIP_EARS } SofaFlip;

enum { SOFA_DEFAULT_TOLERANCE_DEG = 5 };

typedef struct {
    const Direction *directions;
    size_t count;
    double tolerance_deg; // the nearest measured direction may be this far off, inclusive
    double distance_m;    // the nearest measured distance is used; 0 asks for the farthest
    SofaFlip flip;
} SofaRequest;

// The responses nearest to the wanted directions, in their order, at the file's rate and with
// Data.Delay applied. The set holds the directions and distances that were really used. Ties go
// toward the median plane, so alike on left and right. Fails for a direction that is not covered,
// a file that is damaged or past the limits, and one that sounds mirrored after `flip`.
HrirSet *sofa_read(const char *path, const SofaRequest *request, GError **error);

typedef struct {
    const char *title;
    const char *listener;
    const char *comment; // how the responses were made
} SofaDescription;

// Writes a file that is private to the user, whole or not at all.
bool sofa_write(const char *path, const HrirSet *set, const SofaDescription *description,
                GError **error);
