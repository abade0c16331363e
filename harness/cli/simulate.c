#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/cli/training_options.h"
#include "harness/participants/sheet.h"
#include "harness/simulation/simulation.h"

enum { DEFAULT_TIMEOUT_S = 30, LONGEST_TIMEOUT_S = 86400 };

// Fails if one of the options, which are separated by spaces, was given although not `allowed`.
static bool check_allowed(const Call *call, const char *options, bool allowed, const char *rule,
                          GError **error) {
    g_auto(GStrv) names = g_strsplit(options, " ", -1);
    for (char **name = names; *name && !allowed; name++)
        if (call_text(call, *name) || call_flag(call, *name))
            return fail_call(error, "--%s %s", *name, rule);
    return true;
}

static bool check_options(const Call *call, GError **error) {
    bool has_database = call_text(call, "database");
    bool has_command = call_text(call, "listener-command");
    if (has_database + !!call_text(call, "sofa") + !!call_text(call, "listeners") != 1)
        return fail_call(error, "say who listens, with one of --database, --sofa and --listeners");
    return check_allowed(call, "measurements subjects exclude folds epochs jobs cache",
                         has_database, "goes only with --database", error) &&
           check_allowed(call, "listener-model guessing", !has_command,
                         "does not go with --listener-command", error) &&
           check_allowed(call, "listener-timeout", has_command, "goes only with --listener-command",
                         error);
}

static bool simulate_database(const Call *call, Simulation *simulation, GError **error) {
    int64_t folds = 0;
    const TrainingOptions *options = training_options_read(call, (TrainingDefaults){0}, error);
    if (!options || !call_integer(call, "folds", 2, MOST_FOLDS, &folds, error))
        return false;
    CrossValidation validation = {options->request, options->trainer, (size_t)folds,
                                  call_text(call, "cache")};
    return simulate_subjects(simulation, &validation, error);
}

static bool simulate_listeners(const Call *call, Simulation *simulation, Enrolment *listeners,
                               size_t count, GError **error) {
    for (size_t i = 0; i < count; i++) {
        listeners[i].sofa_trust = call_flag(call, "trust");
        if (!call_flip(call, &listeners[i].sofa_flip, error))
            return false;
    }
    return simulate_enrolments(simulation, listeners, count, error);
}

static bool simulate_sheet(const Call *call, Simulation *simulation, GError **error) {
    Sheet *sheet = sheet_read(call_pool(call), call_text(call, "listeners"),
                              study_protocol(simulation->original, NULL), error);
    if (!sheet)
        return false;
    say_each("Note: ", sheet->table->notes);
    g_autoptr(GPtrArray) faults = texts_new();
    g_autoptr(GArray) rows = sheet_enrolments(sheet, false, faults);
    return check_no_faults(faults, error) &&
           simulate_listeners(call, simulation, (Enrolment *)rows->data, rows->len, error);
}

static bool simulate(const Call *call, GError **error) {
    int model = LISTENER_SLOPES;
    g_autoptr(GPtrArray) notes = texts_new();
    Simulation simulation = {.folder = call_text(call, "out"),
                             .command = call_text(call, "listener-command"),
                             .timeout_s = DEFAULT_TIMEOUT_S,
                             .notes = notes};
    if (!check_options(call, error) || !call_choice(call, "listener-model", &model, error) ||
        !call_number(call, "guessing", 0, 1, &simulation.guessing, error) ||
        !call_number(call, "listener-timeout", 0.1, LONGEST_TIMEOUT_S, &simulation.timeout_s,
                     error))
        return false;
    simulation.model = (ListenerModel)model;
    g_autoptr(Study) study = simulation.original =
        study_open(call_argument(call, 0), STUDY_READ, error);
    if (!study)
        return false;
    Enrolment only = {.id = "virtual", .sofa = call_text(call, "sofa")};
    bool done = call_text(call, "database") ? simulate_database(call, &simulation, error)
                : only.sofa                 ? simulate_listeners(call, &simulation, &only, 1, error)
                                            : simulate_sheet(call, &simulation, error);
    say_each("Note: ", notes);
    if (done)
        say("%s holds %zu simulated answers from %zu virtual listener%s. 'earshot score' shows the "
            "results.",
            simulation.folder, simulation.scored, simulation.listeners,
            plural(simulation.listeners));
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
            {"database", "DIR", "Its subjects listen, with models trained without them", false},
            {"sofa", "FILE", "One listener with these ears, and no measurements", false},
            {"listeners", "CSV", "A table of participants, each with a sofa file for ears", false},
            FLIP_OPTION,
            TRUST_OPTION,
            {"listener-model", "slopes|levels", "What the listeners match (default: slopes)",
             false},
            {"guessing", "SHARE", "This share of a fit's answers, from 0 to 1, is random", false},
            {"listener-command", "COMMAND",
             "An outside model answers: it reads ID<TAB>WAV and writes AZIMUTH ELEVATION", false},
            {"listener-timeout", "SECONDS", "The time that it gets for an answer (default: 30)",
             false},
            MEASUREMENTS_OPTION,
            SUBJECTS_OPTION,
            EXCLUDE_OPTION,
            {"folds", "K", "Cross-validate in K folds (default: 5)", false},
            EPOCHS_OPTION,
            JOBS_OPTION,
            CACHE_OPTION,
            {0},
        },
    .run = simulate,
};
