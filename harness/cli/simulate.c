#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/cli/training_options.h"
#include "harness/participants/sheet.h"
#include "harness/simulation/simulation.h"

enum { DEFAULT_FOLDS = 5 };

static bool check_options(const Call *call, GError **error) {
    bool has_database = call_text(call, "database");
    if (has_database + !!call_text(call, "sofa") + !!call_text(call, "listeners") != 1)
        return fail_call(error,
                         "say whose ears listen, with one of --database, --sofa and --listeners");
    const char *const training[] = {"subjects", "folds", "epochs", "jobs", "cache"};
    for (size_t i = 0; i < G_N_ELEMENTS(training); i++)
        if (!has_database && call_text(call, training[i]))
            return fail_call(error, "--%s goes only with --database", training[i]);
    if (has_database && call_text(call, "flip"))
        return fail_call(error, "--flip goes only with --sofa or --listeners");
    return true;
}

static bool simulate_database(const Call *call, Study *study, SimulationSize *size,
                              GError **error) {
    int64_t folds = DEFAULT_FOLDS;
    g_autoptr(TrainingOptions) options = training_options_read(call, (TrainingDefaults){0}, error);
    if (!options || !call_integer(call, "folds", 2, MOST_FOLDS, &folds, error))
        return false;
    CrossValidation validation = {options->request, options->trainer, (size_t)folds,
                                  call_text(call, "cache")};
    return simulate_subjects(study, call_text(call, "out"), &validation, size, error);
}

static bool simulate_sofa(const Call *call, Study *study, SimulationSize *size, GError **error) {
    Enrolment listener = {.id = "virtual", .sofa = call_text(call, "sofa")};
    return call_flip(call, &listener.sofa_flip, error) &&
           simulate_enrolments(study, call_text(call, "out"), &listener, 1, size, error);
}

static bool simulate_sheet(const Call *call, Study *study, SimulationSize *size, GError **error) {
    g_autoptr(Sheet) sheet = sheet_read(call_text(call, "listeners"), error);
    if (!sheet)
        return false;
    say_each("Note: ", sheet->table->notes);
    g_autoptr(GPtrArray) faults = texts_new();
    g_autoptr(GArray) rows = sheet_enrolments(sheet, false, faults);
    Enrolment *listeners = (Enrolment *)rows->data;
    for (size_t i = 0; i < rows->len; i++)
        if (!call_flip(call, &listeners[i].sofa_flip, error))
            return false;
    return check_no_faults(faults, error) &&
           simulate_enrolments(study, call_text(call, "out"), listeners, rows->len, size, error);
}

static bool simulate(const Call *call, GError **error) {
    if (!check_options(call, error))
        return false;
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_READ, error);
    if (!study)
        return false;
    SimulationSize size;
    bool done = call_text(call, "database") ? simulate_database(call, study, &size, error)
                : call_text(call, "sofa")   ? simulate_sofa(call, study, &size, error)
                                            : simulate_sheet(call, study, &size, error);
    if (done)
        say("%s holds %zu simulated answers from %zu virtual listener%s. 'earshot score' shows the "
            "results.",
            call_text(call, "out"), size.trials, size.listeners, plural(size.listeners));
    return done;
}

const Command simulate_command = {
    .name = "simulate",
    .arguments = "STUDY",
    .summary = "Let virtual listeners take the test, into a new study",
    .example = "earshot simulate pilot --database cipic --out pilot-simulated",
    .options =
        (const Option[]){
            {"out", "DIR", "The new study", true},
            {"database", "DIR", "CIPIC's subjects listen, with models trained without them", false},
            {"sofa", "FILE", "One listener with these ears, and no measurements", false},
            {"listeners", "CSV", "A table of participants, each with a sofa file for ears", false},
            FLIP_OPTION,
            SUBJECTS_OPTION,
            {"folds", "K", "Cross-validate in K folds (default: 5)", false},
            EPOCHS_OPTION,
            JOBS_OPTION,
            CACHE_OPTION,
            {0},
        },
    .run = simulate,
};
