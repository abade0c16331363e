#include "estimators/training/cohort.h"

bool syllabus_is_horizontal(const Syllabus *syllabus) {
    const GArray *directions = syllabus->directions;
    for (size_t i = 0; i < directions->len; i++)
        if (g_array_index(directions, Direction, i).elevation_deg != 0)
            return false;
    return true;
}

static bool needs_photos(const Syllabus *syllabus) {
    for (const Method *const *method = syllabus->methods; *method; method++)
        if ((*method)->needs_ear_image)
            return true;
    return false;
}

static bool check_inputs(const Syllabus *syllabus, const Subject *subject, GError **error) {
    for (const Method *const *method = syllabus->methods; *method; method++) {
        g_autofree char *missing = method_missing_inputs(*method, &subject->person);
        if (missing)
            return fail(error, "subject %d lacks %s, which %s needs", subject->id, missing,
                        (*method)->name);
    }
    return true;
}

static bool is_listed(const GArray *ids, int id) {
    for (size_t i = 0; i < ids->len; i++)
        if (g_array_index(ids, int, i) == id)
            return true;
    return false;
}

static bool choose_subjects(Cohort *cohort, GError **error) {
    const Syllabus *syllabus = &cohort->syllabus;
    const GArray *asked = syllabus->subject_ids;
    g_autoptr(GArray) present = g_array_new(FALSE, FALSE, sizeof(int));
    for (size_t i = 0; i < cohort->database->count; i++) {
        Subject *subject = &cohort->database->subjects[i];
        g_array_append_val(present, subject->id);
        if (asked && !is_listed(asked, subject->id))
            continue;
        if (check_inputs(syllabus, subject, asked ? error : NULL))
            g_ptr_array_add(cohort->subjects, subject);
        else if (asked)
            return false;
    }
    for (size_t i = 0; asked && i < asked->len; i++)
        if (!is_listed(present, g_array_index(asked, int, i)))
            return fail(error, "%s has no subject %d", syllabus->database,
                        g_array_index(asked, int, i));
    if (cohort->subjects->len < FEWEST_TRAINING_SUBJECTS)
        return fail(error,
                    "training needs at least %d subjects with every method's inputs, and has %u%s",
                    FEWEST_TRAINING_SUBJECTS, cohort->subjects->len,
                    needs_photos(syllabus) && !asked
                        ? ". Without ear photos, leave cnn-dnn out of the methods"
                        : "");
    return true;
}

Cohort *cohort_read(const Syllabus *syllabus, GError **error) {
    if (!cipic_check_directions(syllabus->directions, error))
        return NULL;
    g_autoptr(GArray) plane = cipic_horizontal_plane();
    const GArray *directions = syllabus_is_horizontal(syllabus) ? plane : syllabus->directions;
    g_autoptr(Cohort) cohort = g_new(Cohort, 1);
    *cohort = (Cohort){
        .syllabus = *syllabus,
        .database = cipic_read(syllabus->database, directions, needs_photos(syllabus), error),
        .subjects = g_ptr_array_new(),
    };
    if (!cohort->database || !choose_subjects(cohort, error))
        return NULL;
    return g_steal_pointer(&cohort);
}

void cohort_free(Cohort *cohort) {
    g_clear_pointer(&cohort->database, database_free);
    g_ptr_array_unref(cohort->subjects);
    g_free(cohort);
}
