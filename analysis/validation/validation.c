#include "analysis/validation/validation.h"

#include "analysis/validation/evaluation_table.h"
#include "estimators/methods/methods.h"

Validation *validation_new(const ValidationRequest *request, GError **error) {
    TrainingRequest training = request->training;
    training.for_errors_only = true;
    Cohort *cohort = cohort_read(&training, error);
    if (!cohort)
        return NULL;
    double nyquist_hz = cohort->dataset->rate_hz / 2;
    g_autoptr(Validation) validation = g_new(Validation, 1);
    *validation = (Validation){
        .request = *request,
        .cohort = cohort,
        .band = {request->paper ? request->paper->fft_size : USUAL_FFT_SIZE, request->lowest_hz,
                 request->highest_hz > 0 ? request->highest_hz : nyquist_hz},
        .evaluations = g_ptr_array_new_with_free_func((GDestroyNotify)evaluation_free),
    };
    if (validation->band.highest_hz <= nyquist_hz)
        return g_steal_pointer(&validation);
    fail_call(error, "--band takes at most %g Hz, half the database's rate", nyquist_hz);
    return NULL;
}

void validation_free(Validation *validation) {
    g_ptr_array_unref(validation->evaluations);
    cohort_free(validation->cohort);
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
    if (sees_listener(request, method))
        return folds_all_seen(validation->cohort);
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
        Evaluation *evaluation = evaluation_new(validation->cohort, g_steal_pointer(&folds),
                                                *method, validation->band, trainer->jobs, error);
        if (!evaluation)
            return false;
        g_ptr_array_add(validation->evaluations, evaluation);
    }
    return true;
}

static void note_methods(Table *table, const Validation *validation) {
    const Cohort *cohort = validation->cohort;
    size_t others = cohort->dataset->count - cohort->subjects->len;
    g_autoptr(GString) undelayed = g_string_new(NULL);
    for (const Method *const *method = cohort->request.methods; *method; method++) {
        if (sees_listener(&validation->request, *method))
            table_add_note(table, "As in the paper, average includes the subject under test.");
        if ((*method)->learns_from_all && others > 0)
            table_add_note(table, "%s also learns from the database's other %zu subjects.",
                           (*method)->name, others);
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

Table *validation_table(const Validation *validation, bool by_subject) {
    const ValidationRequest *request = &validation->request;
    Table *table = evaluation_table(validation->evaluations, request->paper, by_subject);
    unsigned subjects = validation->cohort->subjects->len;
    if (has_fixed_split(request))
        table_add_note(table, "The first %zu of %u subjects train, and the rest are tested.",
                       request->paper->training_count, subjects);
    else if (request->fold_count)
        table_add_note(table, "Cross-validated in %zu folds of %u subjects.", request->fold_count,
                       subjects);
    else
        table_add_note(table, "Each of %u subjects is left out of training in turn.", subjects);
    table_add_note(table, "LSD from %g to %g Hz, with a %zu-point FFT.", validation->band.lowest_hz,
                   validation->band.highest_hz, validation->band.fft_size);
    note_methods(table, validation);
    return table;
}
