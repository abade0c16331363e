#include "estimators/datasets/dataset.h"

#include "common/parallel.h"
#include "common/text.h"
#include "estimators/datasets/cipic.h"
#include "estimators/measurements/measurements.h"

#include <math.h>
#include <string.h>

// A measurement that most people lack would leave the methods that need it too few to learn from.
static MeasurementSet usual_measurements(const Dataset *dataset) {
    size_t measured = 0, counts[MEASUREMENT_COUNT] = {0};
    for (size_t s = 0; s < dataset->count; s++) {
        MeasurementSet known = measurements_known(dataset->subjects[s].person.measurements);
        measured += known != 0;
        for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
            counts[i] += known >> i & 1;
    }
    MeasurementSet usual = 0;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        if (2 * counts[i] > measured)
            usual |= ONE_MEASUREMENT(i);
    return usual;
}

Dataset *dataset_open(const char *folder, const char *table, GError **error) {
    g_autoptr(Dataset) dataset = g_new(Dataset, 1);
    *dataset = (Dataset){.kind = &cipic_kind,
                         .folder = g_strdup(folder),
                         .grid = direction_list_new(),
                         .notes = texts_new()};
    if (!dataset->kind->list(dataset, table, error))
        return NULL;
    dataset->measurements = usual_measurements(dataset);
    return g_steal_pointer(&dataset);
}

static void subject_clear(Subject *subject) {
    g_clear_pointer(&subject->hrirs, hrir_set_free);
    g_free(subject->id);
    g_free(subject->path);
}

void dataset_free(Dataset *dataset) {
    for (size_t i = 0; i < dataset->count; i++)
        subject_clear(&dataset->subjects[i]);
    g_free(dataset->subjects);
    g_free(dataset->folder);
    g_free(dataset->name);
    g_free(dataset->credit);
    g_free(dataset->licence);
    g_array_unref(dataset->grid);
    g_ptr_array_unref(dataset->notes);
    g_free(dataset);
}

HrirSet *dataset_read_subject(const Dataset *dataset, const Subject *subject, GError **error) {
    return dataset->kind->read_hrirs(subject, error);
}

typedef struct {
    Dataset *dataset;
    const GArray *directions;
} Loading;

static bool load_subject(size_t index, void *context, GError **error) {
    const Loading *loading = context;
    Subject *subject = &loading->dataset->subjects[index];
    g_autoptr(HrirSet) own = dataset_read_subject(loading->dataset, subject, error);
    if (!own)
        return false;
    g_clear_pointer(&subject->hrirs, hrir_set_free);
    HrirSet *set = subject->hrirs = hrir_set_new((const Direction *)loading->directions->data,
                                                 loading->directions->len, own->taps, own->rate_hz);
    for (size_t i = 0; i < set->count; i++) {
        gssize place = hrir_set_find(own, set->directions[i]);
        if (place < 0)
            return fail(error, "%s has no measurement at azimuth %g, elevation %g", subject->path,
                        set->directions[i].azimuth_deg, set->directions[i].elevation_deg);
        hrir_set_copy_pair(set, i, own, place);
    }
    return true;
}

bool dataset_load(Dataset *dataset, const GArray *directions, GError **error) {
    return parallel_for(dataset->count, 0, load_subject, &(Loading){dataset, directions}, error);
}

static bool load_photo(size_t index, void *context, GError **error) {
    Dataset *dataset = context;
    return dataset->kind->read_photo(dataset->folder, &dataset->subjects[index], error);
}

bool dataset_load_photos(Dataset *dataset, GError **error) {
    return !dataset->kind->read_photo ||
           parallel_for(dataset->count, 0, load_photo, dataset, error);
}

Subject *dataset_find(const Dataset *dataset, const char *id, GError **error) {
    for (Subject *subject = dataset->subjects; subject < dataset->subjects + dataset->count;
         subject++)
        if (*id && g_str_equal(subject->id + strspn(subject->id, "0"), id + strspn(id, "0")))
            return subject;
    return fail_null(error, "%s has no subject '%s'. Its IDs run from %s to %s", dataset->folder,
                     id, dataset->subjects[0].id, dataset->subjects[dataset->count - 1].id);
}

GArray *dataset_sphere(const Dataset *dataset) {
    return g_array_copy(dataset->grid);
}

static int compare_azimuths(const void *a, const void *b) {
    double first = ((const Direction *)a)->azimuth_deg;
    double second = ((const Direction *)b)->azimuth_deg;
    return (first > second) - (first < second);
}

GArray *dataset_plane(const Dataset *dataset) {
    GArray *plane = direction_list_new();
    for (size_t i = 0; i < dataset->grid->len; i++) {
        Direction direction = g_array_index(dataset->grid, Direction, i);
        Direction level = {direction.azimuth_deg, 0};
        if (direction_equal(direction, level))
            g_array_append_val(plane, level);
    }
    g_array_sort(plane, compare_azimuths);
    return plane;
}

InputRange input_range(const Subject *const *subjects, size_t count, size_t measurement) {
    double lowest = NAN, highest = NAN, known = 0, mean = 0, squares = 0;
    for (size_t s = 0; s < count; s++) {
        double value = subjects[s]->person.measurements[measurement], before = value - mean;
        if (isnan(value))
            continue;
        lowest = fmin(lowest, value);
        highest = fmax(highest, value);
        mean += before / ++known;
        squares += before * (value - mean);
    }
    if (known == 0)
        return (InputRange){NAN, NAN, NAN, NAN};
    return (InputRange){lowest, highest, mean, sqrt(squares / known)};
}

gssize direction_list_find(const GArray *list, Direction direction) {
    for (size_t i = 0; i < list->len; i++)
        if (direction_equal(g_array_index(list, Direction, i), direction))
            return (gssize)i;
    return -1;
}
