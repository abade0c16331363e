// The subjects and directions of a training run.
#pragma once

#include "estimators/method.h"

// What to train. The arrays are borrowed, and must outlive the cohort.
typedef struct {
    const char *database;
    const Method *const *methods; // ended by NULL
    const GArray *directions;     // of Direction
    const GArray *subject_ids;    // of int; NULL for every subject that all the methods can use
    bool skips_ear[EAR_COUNT];    // no networks are trained for that ear
    unsigned epochs;              // 0 for each method's own
    uint64_t seed;
} Syllabus;

bool syllabus_is_horizontal(const Syllabus *syllabus);

enum { DEFAULT_TRAINING_SEED = 1, FEWEST_TRAINING_SUBJECTS = 2 };

typedef struct {
    Syllabus syllabus;
    // Its HRIRs are for the whole horizontal plane if all the directions lie in it, since pooled
    // methods learn from neighbouring directions. Otherwise they are for the syllabus's directions.
    Database *database;
    GPtrArray *subjects; // of const Subject, by rising id; every method can use each
} Cohort;

// Fails if a subject that was asked for lacks an input, or too few subjects are left.
Cohort *cohort_read(const Syllabus *syllabus, GError **error);
void cohort_free(Cohort *cohort);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cohort, cohort_free)
