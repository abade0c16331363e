#include "estimators/training/cohort.h"

#include "common/text.h"
#include "estimators/measurements/measurements.h"

bool cohort_is_horizontal(const Cohort *cohort) {
    return directions_are_level((const Direction *)cohort->directions->data,
                                cohort->directions->len);
}

static GArray *add_missing(GArray *directions, const GArray *others) {
    for (size_t i = 0; i < others->len; i++)
        direction_list_add(directions, g_array_index(others, Direction, i));
    return directions;
}

GArray *cohort_directions_for(const Cohort *cohort, const Method *method) {
    if (method->coverage != COVERS_PLANE && !cohort->request.for_errors_only)
        return dataset_sphere(cohort->dataset);
    if (method->coverage == COVERS_SPHERE)
        return add_missing(dataset_sphere(cohort->dataset), cohort->directions);
    bool learns_plane = method->pooled && cohort_is_horizontal(cohort);
    return add_missing(learns_plane ? dataset_plane(cohort->dataset) : direction_list_new(),
                       cohort->directions);
}

GPtrArray *cohort_subjects_for(const Cohort *cohort, const Method *method) {
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < cohort->dataset->count; i++) {
        Subject *subject = &cohort->dataset->subjects[i];
        g_autofree char *missing =
            method_lacks(method, cohort->dataset->measurements, &subject->person);
        if ((method->learns_from_all && !missing && !subject->repeats) ||
            g_ptr_array_find(cohort->subjects, subject, NULL))
            g_ptr_array_add(subjects, subject);
    }
    return subjects;
}

char *cohort_changes(const GPtrArray *subjects, const GArray *directions) {
    const Subject *const *list = (const Subject *const *)subjects->pdata;
    size_t resampled = 0, interpolated = 0;
    for (size_t s = 0; s < subjects->len; s++)
        resampled += list[s]->resampled;
    for (size_t d = 0; d < directions->len; d++) {
        gssize place = hrir_set_find(list[0]->hrirs, g_array_index(directions, Direction, d));
        bool any = false;
        for (size_t s = 0; s < subjects->len; s++)
            any |= list[s]->hrirs->interpolated[place];
        interpolated += any;
    }
    g_autoptr(GPtrArray) changes = texts_new();
    if (list[0]->trusted)
        texts_add(changes, "HRIRs taken on trust");
    if (resampled)
        texts_add(changes, "HRIRs of %zu subject%s resampled to %g Hz", resampled,
                  plural(resampled), list[0]->hrirs->rate_hz);
    if (interpolated)
        texts_add(changes, "HRIRs at %zu of %u direction%s interpolated", interpolated,
                  directions->len, plural(directions->len));
    return changes->len ? texts_join(changes, ", ") : g_strdup("");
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

static bool check_method(const Dataset *dataset, const Method *method, GError **error) {
    if (method->needs_ear_image && !dataset->kind->read_photo)
        return fail(error,
                    "%s needs ear photos, which %s does not have. Leave it out of the methods",
                    method->name, dataset->folder);
    if (!method->required || (method->required & dataset->measurements))
        return true;
    g_autofree char *names = measurement_set_text(method->required);
    return fail(
        error,
        "%s needs some of %s, and most subjects of %s have none of them. Give their table with "
        "--measurements, or leave it out of the methods",
        method->name, names, dataset->folder);
}

static bool choose_methods(Cohort *cohort, GError **error) {
    for (const Method *const *method = cohort->request.methods; method && *method; method++)
        if (!check_method(cohort->dataset, *method, error))
            return false;
    if (cohort->request.methods)
        return true;
    g_autoptr(GPtrArray) unusable = texts_new();
    for (const char *const *name = method_names(); *name; name++) {
        const Method *method = method_find(*name);
        if (!check_method(cohort->dataset, method, NULL))
            texts_add(unusable, "%s", *name);
        else if (!method_trained(method)->from_answers)
            g_ptr_array_add(cohort->usual_methods, (void *)method);
    }
    g_autofree char *list = texts_join(unusable, ", ");
    if (list)
        texts_add(cohort->dataset->notes, "Left out, for want of photos or measurements: %s", list);
    g_ptr_array_add(cohort->usual_methods, NULL);
    cohort->request.methods = (const Method *const *)cohort->usual_methods->pdata;
    return true;
}

static bool check_subject_inputs(const Cohort *cohort, const Subject *subject, GError **error) {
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
        if (!subject || !check_subject_inputs(cohort, subject, error))
            return false;
        asked[subject - dataset->subjects] = true;
    }
    g_autoptr(GPtrArray) lacking = texts_new();
    for (size_t i = 0; i < dataset->count; i++) {
        Subject *subject = &dataset->subjects[i];
        if (ids ? asked[i] : !subject->repeats && check_subject_inputs(cohort, subject, NULL))
            g_ptr_array_add(cohort->subjects, subject);
        else if (subject->repeats)
            texts_add(dataset->notes,
                      "Subject %s is left out as a repeat: %s has the same measurements",
                      subject->id, subject->repeats->id);
        else if (!ids)
            texts_add(lacking, "%s", subject->id);
    }
    g_autofree char *list = texts_join(lacking, ", ");
    if (list)
        texts_add(dataset->notes, "Subjects without every method's inputs: %s", list);
    if (cohort->subjects->len < FEWEST_TRAINING_SUBJECTS)
        return fail(error,
                    "training needs at least %d subjects with every method's inputs, and has %u%s",
                    FEWEST_TRAINING_SUBJECTS, cohort->subjects->len,
                    needs_photos(&cohort->request) && !ids
                        ? ". Without ear photos, leave cnn-dnn out of the methods"
                        : "");
    return true;
}

Cohort *cohort_new(const TrainingRequest *request, Dataset *dataset, GError **error) {
    g_autoptr(Cohort) cohort = g_new(Cohort, 1);
    *cohort = (Cohort){
        .request = *request,
        .usual_methods = g_ptr_array_new(),
        .dataset = dataset,
        .directions = request->directions ? g_array_copy((GArray *)request->directions)
                                          : request->region(dataset),
        .subjects = g_ptr_array_new(),
    };
    if (cohort->directions->len == 0)
        return fail_null(error, "%s has none of those directions. List others with --directions",
                         dataset->folder);
    if (!choose_methods(cohort, error) ||
        (needs_photos(&cohort->request) && !dataset_load_photos(dataset, error)) ||
        !choose_subjects(cohort, error) || !load_hrirs(cohort, error))
        return NULL;
    return g_steal_pointer(&cohort);
}

void cohort_free(Cohort *cohort) {
    g_ptr_array_unref(cohort->usual_methods);
    dataset_free(cohort->dataset);
    g_array_unref(cohort->directions);
    g_ptr_array_unref(cohort->subjects);
    g_free(cohort);
}
