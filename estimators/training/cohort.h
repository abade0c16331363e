// The subjects, methods and directions of a training run.
#pragma once

#include "estimators/method.h"

// Chooses directions from a dataset's, as dataset_plane and dataset_sphere do.
typedef GArray *(*Region)(const Dataset *dataset);

// What to train. Everything is borrowed, and must outlive the cohort.
typedef struct {
    DatasetSource source;
    // Ended by NULL. NULL itself stands for all that ship, estimate from measurements, and can
    // learn from this dataset.
    const Method *const *methods;
    const GArray *directions; // of Direction; NULL for those of `region`
    Region region;
    char *const *subject_ids;  // ended by NULL; NULL for all whom every method can use, but repeats
    bool skips_ear[EAR_COUNT]; // no networks are trained for that ear
    bool for_errors_only;      // see Coverage
    unsigned epochs;           // 0 for each method's own
    uint64_t seed;
} TrainingRequest;

enum { DEFAULT_TRAINING_SEED = 1, FEWEST_TRAINING_SUBJECTS = 2 };

typedef struct {
    TrainingRequest request; // its methods are never NULL
    GPtrArray *usual_methods;
    Dataset *dataset;    // with HRIRs for the directions that are asked for or learnt
    GArray *directions;  // those that are asked for
    GPtrArray *subjects; // of const Subject, in the dataset's order; every method can use each
} Cohort;

// Takes over the dataset, which stands for the request's source. Fails if a subject that was asked
// for lacks an input, or too few subjects are left.
Cohort *cohort_new(const TrainingRequest *request, Dataset *dataset, GError **error);

void cohort_free(Cohort *cohort);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cohort, cohort_free)

bool cohort_is_horizontal(const Cohort *cohort);

// A new array of the directions that the method learns.
GArray *cohort_directions_for(const Cohort *cohort, const Method *method);

// A new array of the subjects that it learns from when nobody is withheld.
GPtrArray *cohort_subjects_for(const Cohort *cohort, const Method *method);

// What was done to these subjects' HRIRs at these directions, such as "2 subjects' HRIRs resampled
// to 48000 Hz"; "" if nothing.
char *cohort_changes(const GPtrArray *subjects, const GArray *directions);
