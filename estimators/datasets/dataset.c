#include "estimators/datasets/dataset.h"

#include "common/parallel.h"
#include "common/text.h"
#include "estimators/datasets/cipic.h"
#include "estimators/datasets/sofa_folder.h"
#include "estimators/measurements/measurements.h"
#include "stimuli/hrtf/interpolation.h"
#include "stimuli/resample.h"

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

static bool exclude(Dataset *dataset, char *const *ids, GError **error) {
    for (; ids && *ids; ids++) {
        Subject *subject = dataset_find(dataset, *ids, error);
        if (!subject)
            return false;
        if (dataset->count == 1)
            return fail(error, "--exclude leaves nobody in %s", dataset->folder);
        dataset->count--;
        memmove(subject, subject + 1,
                (dataset->subjects + dataset->count - subject) * sizeof *subject);
    }
    for (const Subject *one = dataset->subjects; one < dataset->subjects + dataset->count; one++)
        if (one->problem)
            return fail(error, "%s. Or leave the row out with --exclude %s", one->problem, one->id);
    return true;
}

// A few rounded measurements may agree by chance.
static bool are_one_person(const Person *a, const Person *b) {
    const size_t fewest = 6;
    MeasurementSet set = measurements_known(a->measurements);
    MeasurementList known = measurement_list(set);
    for (size_t i = 0; i < known.count; i++)
        if (a->measurements[known.indices[i]] != b->measurements[known.indices[i]])
            return false;
    return known.count >= fewest && set == measurements_known(b->measurements);
}

static void mark_repeats(Dataset *dataset) {
    for (Subject *one = dataset->subjects; one < dataset->subjects + dataset->count; one++)
        for (const Subject *earlier = dataset->subjects; !one->repeats && earlier < one; earlier++)
            if (are_one_person(&one->person, &earlier->person))
                one->repeats = earlier;
}

Dataset *dataset_open_source(const DatasetSource *source, GError **error) {
    Pool *pool = pool_new();
    g_autoptr(Dataset) dataset = pool_alloc(pool, Dataset, 1);
    *dataset = (Dataset){.pool = pool,
                         .kind = cipic_is_in(source->folder) ? &cipic_kind : &sofa_folder_kind,
                         .folder = pool_text(pool, source->folder),
                         .flip = source->flip,
                         .trust = source->trust,
                         .grid = pool_array(pool, Direction),
                         .notes = pool_keep(pool, texts_new(), g_ptr_array_unref)};
    if (!dataset->kind->list(dataset, source->table, error) ||
        !exclude(dataset, source->excluded_ids, error) || !dataset->kind->describe(dataset, error))
        return NULL;
    mark_repeats(dataset);
    dataset->measurements = usual_measurements(dataset);
    return g_steal_pointer(&dataset);
}

void dataset_free(Dataset *dataset) {
    for (size_t i = 0; i < dataset->count; i++)
        g_clear_pointer(&dataset->subjects[i].hrirs, hrir_set_free);
    pool_free(dataset->pool);
}

HrirSet *dataset_read_subject(const Dataset *dataset, const Subject *subject, GError **error) {
    return dataset->kind->read_hrirs(dataset, subject, NULL, error);
}

// The resampler adds as much at each end. Without its lead, the responses stay in time with those
// of the other subjects.
static HrirSet *conformed(const HrirSet *own, const Dataset *dataset) {
    g_autoptr(HrirSet) resampled = hrir_set_resample(own, dataset->rate_hz);
    double own_taps = (double)own->taps * dataset->rate_hz / own->rate_hz;
    size_t lead = (size_t)lround(((double)resampled->taps - own_taps) / 2);
    HrirSet *set = hrir_set_new_like(own, dataset->taps, dataset->rate_hz);
    for (size_t i = 0; i < set->count * EAR_COUNT; i++)
        memcpy(&set->samples[i * set->taps], &resampled->samples[i * resampled->taps + lead],
               MIN(set->taps, resampled->taps - lead) * sizeof(float));
    return set;
}

typedef struct {
    Dataset *dataset;
    const GArray *directions;
    GPtrArray *warnings; // a list for each subject
} Loading;

static bool load_subject(size_t index, void *context, GError **error) {
    const double same_deg = 1; // a tracker never reports quite the same place twice
    const Loading *loading = context;
    const Dataset *dataset = loading->dataset;
    const GArray *directions = loading->directions;
    Subject *subject = &dataset->subjects[index];
    g_autoptr(HrirSet) own =
        dataset->kind->read_hrirs(dataset, subject, loading->warnings->pdata[index], error);
    g_autoptr(HrirSet) chosen = own ? hrir_set_at(own, (const Direction *)directions->data,
                                                  directions->len, same_deg, subject->path, error)
                                    : NULL;
    if (!chosen)
        return false;
    memcpy(chosen->directions, directions->data, directions->len * sizeof(Direction));
    g_clear_pointer(&subject->hrirs, hrir_set_free);
    subject->hrirs = conformed(chosen, dataset);
    subject->resampled = own->rate_hz != dataset->rate_hz;
    subject->trusted = dataset->trust;
    return true;
}

bool dataset_load(Dataset *dataset, const GArray *directions, GError **error) {
    g_autoptr(GPtrArray) warnings =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (warnings->len < dataset->count)
        g_ptr_array_add(warnings, texts_new());
    bool loaded = parallel_for(dataset->count, 0, load_subject,
                               &(Loading){dataset, directions, warnings}, error);
    for (size_t s = 0; s < dataset->count; s++)
        texts_add_all(dataset->notes, warnings->pdata[s]);
    return loaded;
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
    const int fewest = 4, step_deg = 10;
    g_autoptr(Grid) bare =
        plane->len < fewest ? grid_new((const Direction *)dataset->grid->data, dataset->grid->len)
                            : NULL;
    for (int azimuth_deg = 180; bare && azimuth_deg > -180; azimuth_deg -= step_deg)
        if (grid_blend(bare, (Direction){azimuth_deg, 0}, &(Blend){0}))
            direction_list_add(plane, (Direction){azimuth_deg, 0});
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
