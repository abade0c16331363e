#include "analysis/validation/validation.h"

#include "analysis/validation/evaluation_table.h"
#include "estimators/measurements/measurements.h"
#include "estimators/methods/methods.h"

#include <math.h>

// Both get the measurements that they share, the rate of the first, and the greater length.
static void match_datasets(Dataset *learnt, Dataset *tested) {
    learnt->measurements = tested->measurements = learnt->measurements & tested->measurements;
    size_t taps = (size_t)ceil((double)tested->taps * learnt->rate_hz / tested->rate_hz);
    learnt->taps = tested->taps = MIN(MAX(learnt->taps, taps), DATASET_MOST_TAPS);
    tested->rate_hz = learnt->rate_hz;
}

static bool read_cohorts(Validation *validation, GError **error) {
    TrainingRequest training = validation->request.training;
    training.for_errors_only = true;
    const DatasetSource *test = &validation->request.test;
    g_autoptr(Dataset) learnt = dataset_open_source(&training.source, error);
    g_autoptr(Dataset) other = learnt && test->folder ? dataset_open_source(test, error) : NULL;
    if (!learnt || (test->folder && !other))
        return false;
    if (other)
        match_datasets(learnt, other);
    validation->tested = validation->cohort =
        cohort_new(&training, g_steal_pointer(&learnt), error);
    if (validation->cohort && other) {
        training.methods = validation->cohort->request.methods;
        training.directions = validation->cohort->directions;
        training.subject_ids = NULL;
        validation->tested = cohort_new(&training, g_steal_pointer(&other), error);
    }
    return validation->tested != NULL;
}

Validation *validation_new(const ValidationRequest *request, GError **error) {
    g_autoptr(Validation) validation = g_new(Validation, 1);
    *validation = (Validation){
        .request = *request,
        .evaluations = g_ptr_array_new_with_free_func((GDestroyNotify)evaluation_free),
    };
    if (!read_cohorts(validation, error))
        return NULL;
    double nyquist_hz = validation->cohort->dataset->rate_hz / 2;
    validation->band =
        (Band){request->paper ? request->paper->fft_size : USUAL_FFT_SIZE, request->lowest_hz,
               request->highest_hz > 0 ? request->highest_hz : nyquist_hz};
    if (validation->band.highest_hz <= nyquist_hz)
        return g_steal_pointer(&validation);
    fail_call(error, "--band takes at most %g Hz, half the database's rate", nyquist_hz);
    return NULL;
}

void validation_free(Validation *validation) {
    g_ptr_array_unref(validation->evaluations);
    if (validation->tested != validation->cohort)
        g_clear_pointer(&validation->tested, cohort_free);
    g_clear_pointer(&validation->cohort, cohort_free);
    g_free(validation);
}

static bool has_fixed_split(const ValidationRequest *request) {
    return request->paper && request->paper->training_count && !request->fold_count;
}

static bool sees_listener(const ValidationRequest *request, const Method *method) {
    return request->paper && request->paper->average_sees_listener && method == &average_method;
}

static Folds *make_folds(const Validation *validation, const Method *method, GError **error) {
    const ValidationRequest *request = &validation->request;
    if (request->test.folder || sees_listener(request, method))
        return folds_across(validation->cohort, validation->tested);
    if (has_fixed_split(request))
        return folds_split(validation->cohort, request->paper->training_count, error);
    return folds_new(validation->cohort, request->fold_count, error);
}

bool validation_run(Validation *validation, GError **error) {
    const Trainer *trainer = &validation->request.trainer;
    for (const Method *const *method = validation->cohort->request.methods; *method; method++) {
        g_autoptr(Folds) folds = make_folds(validation, *method, error);
        if (!folds || !folds_train(folds, *method, validation->request.cache, trainer, error))
            return false;
        if (trainer->shard_count)
            continue;
        Evaluation *evaluation = evaluation_new(validation->tested, g_steal_pointer(&folds),
                                                *method, validation->band, trainer->jobs, error);
        if (!evaluation)
            return false;
        g_ptr_array_add(validation->evaluations, evaluation);
    }
    return true;
}

static void note_methods(Table *table, const Validation *validation) {
    const Cohort *cohort = validation->cohort;
    g_autoptr(GString) undelayed = g_string_new(NULL);
    for (const Method *const *method = cohort->request.methods; *method; method++) {
        if (sees_listener(&validation->request, *method))
            table_add_note(table, "As in the paper, average includes the subject under test.");
        g_autoptr(GPtrArray) learnt = cohort_subjects_for(cohort, *method);
        size_t others = learnt->len - cohort->subjects->len;
        if (others > 0)
            table_add_note(table, "%s also learns from the database's other %zu subjects.",
                           (*method)->name, others);
        MeasurementSet wanted = method_measurements(*method);
        g_autofree char *used = measurement_set_text(wanted & cohort->dataset->measurements);
        if (wanted & ~cohort->dataset->measurements)
            table_add_note(table, "%s uses %s%s.", (*method)->name,
                           *used ? "only " : "no measurements", used);
        if ((*method)->minimum_phase)
            g_string_append_printf(undelayed, "%s%s", undelayed->len ? ", " : "", (*method)->name);
        if ((*method)->default_epochs && cohort->request.epochs)
            table_add_note(table, "%s was trained for %u epochs; the paper's recipe has %u.",
                           (*method)->name, cohort->request.epochs, (*method)->default_epochs);
    }
    if (undelayed->len)
        table_add_note(table,
                       "Compared in minimum phase, so that RMSE and fit leave out the delay: %s.",
                       undelayed->str);
}

static void note_data(Table *table, const Cohort *cohort) {
    const Dataset *dataset = cohort->dataset;
    g_autofree char *changes = cohort_changes(cohort->subjects, cohort->directions);
    table_add_note(table, "%s: %zu samples at %g Hz%s%s.", dataset->name, dataset->taps,
                   dataset->rate_hz, *changes ? ", " : "", changes);
}

Table *validation_table(const Validation *validation, bool by_subject) {
    const ValidationRequest *request = &validation->request;
    Table *table = evaluation_table(validation->evaluations, request->paper, by_subject);
    unsigned subjects = validation->cohort->subjects->len;
    if (request->test.folder)
        table_add_note(table, "Trained on %u subjects of %s, and tested on %u of %s.", subjects,
                       validation->cohort->dataset->name, validation->tested->subjects->len,
                       validation->tested->dataset->name);
    else if (has_fixed_split(request))
        table_add_note(table, "The first %zu of %u subjects train, and the rest are tested.",
                       request->paper->training_count, subjects);
    else if (request->fold_count)
        table_add_note(table, "Cross-validated in %zu folds of %u subjects.", request->fold_count,
                       subjects);
    else
        table_add_note(table, "Each of %u subjects is left out of training in turn.", subjects);
    table_add_note(table, "LSD from %g to %g Hz, with a %zu-point FFT.", validation->band.lowest_hz,
                   validation->band.highest_hz, validation->band.fft_size);
    note_data(table, validation->cohort);
    if (request->test.folder)
        note_data(table, validation->tested);
    note_methods(table, validation);
    return table;
}
