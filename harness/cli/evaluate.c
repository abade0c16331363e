#include "analysis/plot/figure.h"
#include "analysis/validation/evaluation_plot.h"
#include "analysis/validation/evaluation_table.h"
#include "estimators/methods/methods.h"
#include "harness/cli/commands.h"
#include "harness/cli/output.h"
#include "harness/cli/training_options.h"

#include <math.h>

enum { NARROWEST_BAND_HZ = 100, BOTH_EARS = 2 };

typedef struct {
    const Paper *paper; // may be NULL
    int64_t fold_count; // 0 if it was not given
    int64_t plotted_subject;
    int ear;
    Band band;
} Setup;

static bool read_band(const Call *call, Band *band, GError **error) {
    const char *text = call_text(call, "band");
    if (!text)
        return true;
    char *dash, *end = NULL;
    band->lowest_hz = g_ascii_strtod(text, &dash);
    band->highest_hz = *dash == '-' ? g_ascii_strtod(dash + 1, &end) : NAN;
    if (!end || *end ||
        !(band->lowest_hz >= 0 && band->highest_hz <= CIPIC_RATE_HZ / 2.0 &&
          band->highest_hz - band->lowest_hz >= NARROWEST_BAND_HZ))
        return fail_call(
            error, "--band takes LOW-HIGH in Hz, at least %d Hz apart and within 0-%d, not '%s'",
            NARROWEST_BAND_HZ, CIPIC_RATE_HZ / 2, text);
    return true;
}

static bool read_setup(const Call *call, Setup *setup, GError **error) {
    int paper = -1;
    if (!call_choice(call, "paper", &paper, error))
        return false;
    *setup = (Setup){.ear = BOTH_EARS, .band = {USUAL_FFT_SIZE, 0, CIPIC_RATE_HZ / 2.0}};
    if (paper >= 0) {
        setup->paper = &papers[paper];
        setup->ear = setup->paper->left_ear_only ? EAR_LEFT : BOTH_EARS;
        setup->band.fft_size = setup->paper->fft_size;
    }
    const char *plot = call_text(call, "plot");
    return call_choice(call, "ear", &setup->ear, error) && read_band(call, &setup->band, error) &&
           call_integer(call, "folds", 2, MOST_FOLDS, &setup->fold_count, error) &&
           call_integer(call, "plot-subject", 1, G_MAXINT, &setup->plotted_subject, error) &&
           check_format(call, error) && (!plot || figure_check_path(plot, error));
}

static bool has_fixed_split(const Setup *setup) {
    return setup->paper && setup->paper->training_count && !setup->fold_count;
}

static bool sees_listener(const Setup *setup, const Method *method) {
    return setup->paper && setup->paper->average_sees_listener && method == &average_method;
}

static Folds *make_folds(const Setup *setup, const Cohort *cohort, const Method *method,
                         GError **error) {
    if (sees_listener(setup, method))
        return folds_all_seen(cohort);
    if (has_fixed_split(setup))
        return folds_split(cohort, setup->paper->training_count, error);
    return folds_new(cohort, (size_t)setup->fold_count, error);
}

static void add_notes(Table *table, const Call *call, const Setup *setup, const Cohort *cohort) {
    unsigned subjects = cohort->subjects->len;
    if (has_fixed_split(setup))
        table_add_note(table, "The first %zu of %u subjects train, and the rest are tested.",
                       setup->paper->training_count, subjects);
    else if (setup->fold_count)
        table_add_note(table, "Cross-validated in %d folds of %u subjects.", (int)setup->fold_count,
                       subjects);
    else
        table_add_note(table, "Each of %u subjects is left out of training in turn.", subjects);
    table_add_note(table, "LSD from %g to %g Hz, with a %zu-point FFT.", setup->band.lowest_hz,
                   setup->band.highest_hz, setup->band.fft_size);

    g_autoptr(GString) undelayed = g_string_new(NULL);
    for (const Method *const *method = cohort->syllabus.methods; *method; method++) {
        if (sees_listener(setup, *method))
            table_add_note(table, "As in the paper, average includes the subject under test.");
        if ((*method)->learns_from_all && cohort->database->count > subjects)
            table_add_note(table, "%s also learns from the database's other %zu subjects.",
                           (*method)->name, cohort->database->count - subjects);
        if ((*method)->minimum_phase)
            g_string_append_printf(undelayed, "%s%s", undelayed->len ? ", " : "", (*method)->name);
        if ((*method)->default_epochs && cohort->syllabus.epochs)
            table_add_note(table, "%s was trained for %u epochs; the paper's recipe has %u.",
                           (*method)->name, cohort->syllabus.epochs, (*method)->default_epochs);
    }
    if (undelayed->len)
        table_add_note(table,
                       "Compared in minimum phase, so that RMSE and fit leave out the delay: %s.",
                       undelayed->str);
    const char *const departures[] = {"azimuths", "subjects", "ear", "folds", "band"};
    for (size_t i = 0; setup->paper && i < G_N_ELEMENTS(departures); i++)
        if (call_text(call, departures[i]))
            table_add_note(table, "Not the paper's own set-up: --%s %s.", departures[i],
                           call_text(call, departures[i]));
}

static bool print_results(const Call *call, const Setup *setup, const Cohort *cohort,
                          const GPtrArray *evaluations, GError **error) {
    g_autoptr(Table) table =
        evaluation_table(evaluations, setup->paper, call_flag(call, "by-subject"));
    add_notes(table, call, setup, cohort);
    const char *plot = call_text(call, "plot");
    return print_table(call, table, error) &&
           (!plot || evaluation_plot(evaluations, (int)setup->plotted_subject, plot, error));
}

static bool evaluate(const Call *call, GError **error) {
    Setup setup;
    if (!read_setup(call, &setup, error))
        return false;
    TrainingDefaults defaults = {0};
    if (setup.paper)
        defaults = (TrainingDefaults){setup.paper->methods, setup.paper->subjects,
                                      setup.paper->directions};
    g_autoptr(TrainingOptions) options = training_options_read(call, defaults, error);
    if (!options || (call_text(call, "plot") && !evaluation_plot_check(&options->syllabus, error)))
        return false;
    for (int ear = 0; ear < EAR_COUNT; ear++)
        options->syllabus.skips_ear[ear] = setup.ear != BOTH_EARS && setup.ear != ear;
    g_autoptr(Cohort) cohort = cohort_read(&options->syllabus, error);
    if (!cohort)
        return false;

    const Trainer *trainer = &options->trainer;
    g_autoptr(GPtrArray) evaluations =
        g_ptr_array_new_with_free_func((GDestroyNotify)evaluation_free);
    for (const Method *const *method = options->syllabus.methods; *method; method++) {
        g_autoptr(Folds) folds = make_folds(&setup, cohort, *method, error);
        if (!folds || !folds_train(folds, *method, call_text(call, "cache"), trainer, error))
            return false;
        if (trainer->shard_count)
            continue;
        Evaluation *evaluation = evaluation_new(cohort, g_steal_pointer(&folds), *method,
                                                setup.band, trainer->jobs, error);
        if (!evaluation)
            return false;
        g_ptr_array_add(evaluations, evaluation);
    }
    if (!trainer->shard_count)
        return print_results(call, &setup, cohort, evaluations, error);
    say_shard_finished(trainer);
    return true;
}

const Command evaluate_command = {
    .name = "evaluate",
    .summary = "Cross-validate the methods on CIPIC, or reproduce a paper's table",
    .example = "earshot evaluate --database cipic --methods average,dnn17,spectral --folds 5",
    .options =
        (const Option[]){
            TRAINING_OPTIONS,
            {"ear", "left|right|both", "The ears to train and test (default: both)", false},
            {"folds", "K", "Cross-validate in K folds (default: leave one subject out)", false},
            {"band", "LOW-HIGH", "Take the LSD over this band, in Hz (default: 0-22050)", false},
            {"paper", PAPER_NAMES, "Use the paper's set-up, and print its figures beside ours",
             false},
            {"by-subject", NULL, "Give the rows for each subject", false},
            {"plot", "FILE", "Draw measured and estimated spectra: .svg, .pdf or .png", false},
            {"plot-subject", "N", "The subject to draw (default: the first)", false},
            CACHE_OPTION,
            FORMAT_OPTION,
            {0},
        },
    .run = evaluate,
};
