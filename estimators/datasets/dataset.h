// A database of people with measured HRIRs. A new kind is a DatasetKind, chosen in dataset.c.
#pragma once

#include "common/pool.h"
#include "estimators/person.h"
#include "stimuli/hrtf/sofa.h"

enum { DATASET_MOST_TAPS = 4096 };

typedef struct Subject {
    char *id;
    char *path; // of the file with the HRIRs
    Person person;
    char *problem; // why the measurements must not be used; NULL in a dataset that has opened
    // The earlier subject who has the very same measurements, and so is the same person; or NULL.
    const struct Subject *repeats;
    HrirSet *hrirs;          // NULL until dataset_load
    bool resampled, trusted; // by dataset_load
} Subject;

static inline const Subject *subject_original(const Subject *subject) {
    return subject->repeats ? subject->repeats : subject;
}

typedef struct DatasetKind DatasetKind;

typedef struct {
    Pool
        *pool; // owns the dataset and all its parts but the HRIRs, which are loaded on many threads
    const DatasetKind *kind;
    char *folder;
    Flip flip;
    bool trust;
    char *name, *credit, *licence; // a line each
    double rate_hz;
    size_t taps;
    GArray *grid;                // of Direction
    MeasurementSet measurements; // those that it has
    Subject *subjects;
    size_t count;
    GPtrArray *notes; // of strings for the user: what was converted or left out
} Dataset;

struct DatasetKind {
    // Fills in the subjects. `table` may be NULL.
    bool (*list)(Dataset *dataset, const char *table, GError **error);
    // Fills in the name, credit, licence, rate, length and grid, for the subjects that are left.
    bool (*describe)(Dataset *dataset, GError **error);
    HrirSet *(*read_hrirs)(const Dataset *dataset, const Subject *subject, GPtrArray *warnings,
                           GError **error);
    // NULL if this kind has no photos. A subject without one is left as it is.
    bool (*read_photo)(const char *folder, Subject *subject, GError **error);
};

typedef struct {
    const char *folder;
    const char *table;         // of measurements; may be NULL
    char *const *excluded_ids; // ended by NULL; may be NULL
    Flip flip;
    bool trust; // the cues of SOFA files go unchecked
} DatasetSource;

// Lists the subjects with their measurements. Here and below, a faulty file is named.
Dataset *dataset_open_source(const DatasetSource *source, GError **error);

static inline Dataset *dataset_open(const char *folder, const char *table, GError **error) {
    return dataset_open_source(&(DatasetSource){.folder = folder, .table = table}, error);
}

void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

// Gives every subject HRIRs for these directions, in their order, at the dataset's rate and length.
// A direction over a degree from any that was measured is interpolated, and one in a hole fails.
bool dataset_load(Dataset *dataset, const GArray *directions, GError **error);

bool dataset_load_photos(Dataset *dataset, GError **error);

// All that was measured of one subject, at the rate and length of the subject's own file.
HrirSet *dataset_read_subject(const Dataset *dataset, const Subject *subject, GError **error);

// Leading zeros do not matter in an ID. Fails if there is no such subject.
Subject *dataset_find(const Dataset *dataset, const char *id, GError **error);

// New arrays of Direction: the whole grid, and its horizontal plane by rising azimuth. A grid that
// has hardly a direction in that plane gets one of 10-degree steps.
GArray *dataset_sphere(const Dataset *dataset);
GArray *dataset_plane(const Dataset *dataset);

// How a measurement is spread over the subjects that have it.
typedef struct {
    double lowest, highest, mean,
        deviation; // NaN if none has. The deviation divides by their number.
} InputRange;

InputRange input_range(const Subject *const *subjects, size_t count, size_t measurement);
