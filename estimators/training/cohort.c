#include "estimators/training/cohort.h"

bool cohort_is_horizontal(const Cohort *cohort) {
    for (size_t i = 0; i < cohort->directions->len; i++)
        if (g_array_index(cohort->directions, Direction, i).elevation_deg != 0)
            return false;
    return true;
}

static GArray *add_missing(GArray *directions, const GArray *others) {
    for (size_t i = 0; i < others->len; i++)
        if (direction_list_find(directions, g_array_index(others, Direction, i)) < 0)
            g_array_append_val(directions, g_array_index(others, Direction, i));
    return directions;
}

GArray *cohort_directions_for(const Cohort *cohort, const Method *method) {
    if (method->coverage == COVERS_SPHERE ||
        (method->coverage == COVERS_SPHERE_FOR_USE && !cohort->request.for_errors_only))
        return dataset_sphere(cohort->dataset);
    bool learns_plane = method->pooled && cohort_is_horizontal(cohort);
    return add_missing(learns_plane ? dataset_plane(cohort->dataset) : direction_list_new(),
                       cohort->directions);
}

static bool load_hrirs(const Cohort *cohort, GError **error) {
    g_autoptr(GArray) all = direction_list_new();
    for (const Method *const *method = cohort->request.methods; *method; method++) {
        g_autoptr(GArray) learnt = cohort_directions_for(cohort, method_trained(*method));
        add_missing(all, learnt);
    }
    return dataset_load(cohort->dataset, add_missing(all, cohort->directions), error);
}

static bool needs_photos(const TrainingRequest *request) {
    for (const Method *const *method = request->methods; *method; method++)
        if ((*method)->needs_ear_image)
            return true;
    return false;
}

static bool check_inputs(const Cohort *cohort, const Subject *subject, GError **error) {
    for (const Method *const *method = cohort->request.methods; *method; method++) {
        g_autofree char *missing =
            method_lacks(*method, cohort->dataset->measurements, &subject->person);
        if (missing)
            return fail(error, "subject %s lacks %s, which %s needs", subject->id, missing,
                        (*method)->name);
    }
    return true;
}

static bool choose_subjects(Cohort *cohort, GError **error) {
    const Dataset *dataset = cohort->dataset;
    char *const *ids = cohort->request.subject_ids;
    g_autofree bool *asked = g_new0(bool, dataset->count);
    for (char *const *id = ids; id && *id; id++) {
        const Subject *subject = dataset_find(dataset, *id, error);
        if (!subject || !check_inputs(cohort, subject, error))
            return false;
        asked[subject - dataset->subjects] = true;
    }
    for (size_t i = 0; i < dataset->count; i++)
        if (ids ? asked[i] : check_inputs(cohort, &dataset->subjects[i], NULL))
            g_ptr_array_add(cohort->subjects, &dataset->subjects[i]);
    if (cohort->subjects->len < FEWEST_TRAINING_SUBJECTS)
        return fail(error,
                    "training needs at least %d subjects with every method's inputs, and has %u%s",
                    FEWEST_TRAINING_SUBJECTS, cohort->subjects->len,
                    needs_photos(&cohort->request) && !ids
                        ? ". Without ear photos, leave cnn-dnn out of the methods"
                        : "");
    return true;
}

Cohort *cohort_read(const TrainingRequest *request, GError **error) {
    Dataset *dataset = dataset_open(request->database, request->measurements, error);
    if (!dataset)
        return NULL;
    g_autoptr(Cohort) cohort = g_new(Cohort, 1);
    *cohort = (Cohort){
        .request = *request,
        .dataset = dataset,
        .directions = request->directions ? g_array_copy((GArray *)request->directions)
                                          : request->region(dataset),
        .subjects = g_ptr_array_new(),
    };
    if ((needs_photos(request) && !dataset_load_photos(dataset, error)) ||
        !choose_subjects(cohort, error) || !load_hrirs(cohort, error))
        return NULL;
    return g_steal_pointer(&cohort);
}

void cohort_free(Cohort *cohort) {
    dataset_free(cohort->dataset);
    g_array_unref(cohort->directions);
    g_ptr_array_unref(cohort->subjects);
    g_free(cohort);
}
