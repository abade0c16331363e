// A database of people with measured HRIRs. A new kind is a DatasetKind, chosen in dataset_open.
#pragma once

#include "common/error.h"
#include "estimators/person.h"
#include "stimuli/hrtf/hrir_set.h"

typedef struct {
    char *id;
    char *path; // of the file with the HRIRs
    Person person;
    HrirSet *hrirs; // NULL until dataset_load
} Subject;

typedef struct DatasetKind DatasetKind;

typedef struct {
    const DatasetKind *kind;
    char *folder;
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
    // Fills in all but `measurements` and the HRIRs. `table` may be NULL.
    bool (*list)(Dataset *dataset, const char *table, GError **error);
    HrirSet *(*read_hrirs)(const Subject *subject, GError **error);
    // NULL if this kind has no photos. A subject without one is left as it is.
    bool (*read_photo)(const char *folder, Subject *subject, GError **error);
};

// Lists the subjects with their measurements. Here and below, a faulty file is named.
Dataset *dataset_open(const char *folder, const char *table, GError **error);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

// Gives every subject HRIRs for these directions, in their order, at the dataset's rate and length.
bool dataset_load(Dataset *dataset, const GArray *directions, GError **error);

bool dataset_load_photos(Dataset *dataset, GError **error);

// All that was measured of one subject, at the rate and length of the subject's own file.
HrirSet *dataset_read_subject(const Dataset *dataset, const Subject *subject, GError **error);

// Leading zeros do not matter in an ID. Fails if there is no such subject.
Subject *dataset_find(const Dataset *dataset, const char *id, GError **error);

// New arrays of Direction: the whole grid, and its horizontal plane by rising azimuth.
GArray *dataset_sphere(const Dataset *dataset);
GArray *dataset_plane(const Dataset *dataset);

// How a measurement is spread over the subjects that have it.
typedef struct {
    double lowest, highest, mean,
        deviation; // NaN if none has. The deviation divides by their number.
} InputRange;

InputRange input_range(const Subject *const *subjects, size_t count, size_t measurement);

// A new, empty array of Direction.
static inline GArray *direction_list_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(Direction));
}

// The first index of the direction in such an array, or -1.
gssize direction_list_find(const GArray *list, Direction direction);
