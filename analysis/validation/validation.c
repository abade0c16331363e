#include "analysis/validation/validation.h"

#include "analysis/names.h"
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
    return fail_call_null(error, "--band takes at most %g Hz, half the database's rate",
                          nyquist_hz);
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

static const Column usual_columns[] = {
    {"method", "Method", COLUMN_TEXT, 0, "The estimator."},
    {"azimuth_deg", "Azimuth (°)", COLUMN_TEXT, 0,
     "Positive to the right, or all for the mean over directions."},
    {"ear", "Ear", COLUMN_TEXT, 0, "Left, right or both."},
    {"subjects", "Subjects", COLUMN_NUMBER, 0, "The number of tested subjects in the mean."},
    {"rmse_db", "RMSE (dB)", COLUMN_NUMBER, 3, "The RMS error of the impulse response, in dB."},
    {"lsd_db", "LSD (dB)", COLUMN_NUMBER, 3, "The log-spectral distance, in dB."},
    {"fit_pct", "Fit (%)", COLUMN_NUMBER, 1,
     "The share of the impulse response's energy that is explained."},
    {"itd_error_us", "ITD error (µs)", COLUMN_NUMBER, 0,
     "The absolute error of the ITD, in microseconds."},
};
static const Column elevation_column = {"elevation_deg", "Elevation (°)", COLUMN_NUMBER, 2,
                                        "Positive upward."};
static const Column subject_column = {"subject", "Subject", COLUMN_TEXT, 0, "The database's ID."};
static const Column paper_columns[] = {
    {"paper_rmse_db", "Paper's RMSE (dB)", COLUMN_NUMBER, 2,
     "The RMS error that the paper prints."},
    {"paper_lsd_db", "Paper's LSD (dB)", COLUMN_NUMBER, 2,
     "The log-spectral distance that the paper prints."},
    {"paper_fit_pct", "Paper's fit (%)", COLUMN_NUMBER, 1, "The fit that the paper prints."},
};

typedef struct {
    Table *table;
    const Paper *paper;
    bool by_direction, with_elevation;
} Layout;

static const char *ears_text(const Cohort *cohort, int ear) {
    if (ear != EVERY)
        return ear_name((Ear)ear);
    if (cohort->request.skips_ear[EAR_LEFT] || cohort->request.skips_ear[EAR_RIGHT])
        return ear_name(cohort->request.skips_ear[EAR_LEFT] ? EAR_RIGHT : EAR_LEFT);
    return "both";
}

static void add_row(const Layout *layout, const Evaluation *evaluation, Selection selection) {
    const Cohort *cohort = evaluation->cohort;
    Table *table = layout->table;
    Direction direction = {NAN, NAN};
    if (selection.direction != EVERY)
        direction = g_array_index(cohort->directions, Direction, selection.direction);
    g_autofree char *azimuth = g_strdup_printf("%.5g", direction.azimuth_deg);
    Distance mean = evaluation_mean(evaluation, selection);

    table_add_labelled(table, evaluation->method->name, method_label(evaluation->method->name));
    table_add_text(table, selection.direction == EVERY ? "all" : azimuth);
    table_add_text(table, ears_text(cohort, selection.ear));
    table_add_number(table, selection.subject == EVERY ? evaluation->subjects->len : 1);
    table_add_number(table, mean.rmse_db);
    table_add_number(table, mean.lsd_db);
    table_add_number(table, mean.fit_pct);
    table_add_number(table, mean.itd_error_us);
    if (layout->with_elevation)
        table_add_number(table, direction.elevation_deg);
    if (selection.subject != EVERY)
        table_add_text(table,
                       ((const Subject *)evaluation->subjects->pdata[selection.subject])->id);
    if (layout->paper) {
        Distance printed = paper_figures(layout->paper, evaluation, selection);
        table_add_number(table, printed.rmse_db);
        table_add_number(table, printed.lsd_db);
        table_add_number(table, printed.fit_pct);
    }
}

static void add_rows(const Layout *layout, const Evaluation *evaluation, int subject) {
    const Cohort *cohort = evaluation->cohort;
    int directions = layout->by_direction ? (int)cohort->directions->len : 1;
    for (int d = 0; d < directions; d++)
        for (int ear = 0; ear < EAR_COUNT; ear++)
            if (!cohort->request.skips_ear[ear])
                add_row(layout, evaluation,
                        (Selection){subject, layout->by_direction ? d : EVERY, ear});
    if (layout->by_direction)
        add_row(layout, evaluation, (Selection){subject, EVERY, EVERY});
}

static Table *evaluation_table(const GPtrArray *evaluations, const Paper *paper, bool by_subject) {
    const Evaluation *first = evaluations->pdata[0];
    Layout layout = {.paper = by_subject ? NULL : paper,
                     .by_direction = !(paper && paper->reports_region_only)};
    layout.with_elevation = layout.by_direction && !cohort_is_horizontal(first->cohort);

    g_autofree char *title = g_strconcat("Errors of the estimated HRIRs", paper ? ", after " : NULL,
                                         paper ? paper->citation : NULL, NULL);
    layout.table = table_new(title, usual_columns, G_N_ELEMENTS(usual_columns));
    table_add_columns(layout.table, &elevation_column, layout.with_elevation);
    table_add_columns(layout.table, &subject_column, by_subject);
    table_add_columns(layout.table, paper_columns, layout.paper ? G_N_ELEMENTS(paper_columns) : 0);

    for (size_t i = 0; i < evaluations->len; i++) {
        const Evaluation *evaluation = evaluations->pdata[i];
        for (size_t s = 0; s < (by_subject ? evaluation->subjects->len : 1); s++)
            add_rows(&layout, evaluation, by_subject ? (int)s : EVERY);
    }
    return layout.table;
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
