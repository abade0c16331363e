#include "analysis/plot/figure.h"
#include "analysis/validation/evaluation_plot.h"
#include "analysis/validation/validation.h"
#include "common/number.h"
#include "harness/cli/commands.h"
#include "harness/cli/output.h"
#include "harness/cli/training_options.h"

enum { NARROWEST_BAND_HZ = 100, HIGHEST_HZ = 200000, BOTH_EARS = 2 };

static bool read_band(const Call *call, ValidationRequest *request, GError **error) {
    const char *text = call_text(call, "band");
    if (!text)
        return true;
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    if (g_strv_length(ends) != 2 ||
        !number_parse(ends[0], 0, HIGHEST_HZ, &request->lowest_hz, NULL) ||
        !number_parse(ends[1], request->lowest_hz + NARROWEST_BAND_HZ, HIGHEST_HZ,
                      &request->highest_hz, NULL))
        return fail_call(error, "--band takes LOW-HIGH in Hz, at least %d Hz apart, not '%s'",
                         NARROWEST_BAND_HZ, text);
    return true;
}

static bool read_request(const Call *call, ValidationRequest *request, GError **error) {
    int chosen = -1;
    if (!call_choice(call, "paper", &chosen, error))
        return false;
    const Paper *paper = chosen < 0 ? NULL : &papers[chosen];
    TrainingDefaults defaults = {0};
    if (paper)
        defaults = (TrainingDefaults){paper->methods, paper->subjects, paper->directions};
    const TrainingOptions *options = training_options_read(call, defaults, error);
    int ear = paper && paper->left_ear_only ? EAR_LEFT : BOTH_EARS;
    int64_t folds = 0;
    if (!options || !call_choice(call, "ear", &ear, error) ||
        !call_integer(call, "folds", 2, MOST_FOLDS, &folds, error))
        return false;
    *request = (ValidationRequest){.training = options->request,
                                   .trainer = options->trainer,
                                   .cache = call_text(call, "cache"),
                                   .paper = paper,
                                   .fold_count = (size_t)folds};
    for (int other = 0; other < EAR_COUNT; other++)
        request->training.skips_ear[other] = ear != BOTH_EARS && ear != other;
    return read_band(call, request, error);
}

static bool check_test_options(const Call *call, GError **error) {
    if (call_text(call, "test-on") && (call_text(call, "folds") || call_text(call, "paper")))
        return fail_call(
            error,
            "--test-on trains on the whole database, so it takes neither --folds nor --paper");
    if (!call_text(call, "test-on") &&
        (call_text(call, "test-measurements") || call_text(call, "test-exclude") ||
         call_text(call, "test-flip")))
        return fail_call(
            error, "--test-measurements, --test-exclude and --test-flip go only with --test-on");
    return true;
}

static bool print_results(const Call *call, const Validation *validation, GError **error) {
    g_autoptr(Table) table = validation_table(validation, call_flag(call, "by-subject"));
    const char *const departures[] = {"measurements", "azimuths", "elevations",
                                      "directions",   "exclude",  "subjects",
                                      "ear",          "folds",    "band"};
    for (size_t i = 0; validation->request.paper && i < G_N_ELEMENTS(departures); i++)
        if (call_text(call, departures[i]))
            table_add_note(table, "Not the paper's own set-up: --%s %s.", departures[i],
                           call_text(call, departures[i]));
    const char *plot = call_text(call, "plot");
    return print_table(call, table, error) &&
           (!plot ||
            evaluation_plot(validation->evaluations, call_text(call, "plot-subject"), plot, error));
}

static bool evaluate(const Call *call, GError **error) {
    ValidationRequest request;
    const char *plot = call_text(call, "plot");
    if (!read_request(call, &request, error) || !check_test_options(call, error) ||
        !call_format(call, &(TableFormat){0}, error) ||
        (plot && !figure_format_of_path(plot, &(FigureFormat){0}, error)))
        return false;
    int flip = FLIP_OFF;
    if (!call_choice(call, "test-flip", &flip, error))
        return false;
    request.test = (DatasetSource){.folder = call_text(call, "test-on"),
                                   .table = call_text(call, "test-measurements"),
                                   .excluded_ids = call_list(call, "test-exclude"),
                                   .flip = (Flip)flip,
                                   .trust = call_flag(call, "trust")};
    g_autoptr(Validation) validation = validation_new(&request, error);
    if (!validation || (plot && !evaluation_plot_check(validation->cohort, error)))
        return false;
    say_each("Note: ", validation->cohort->dataset->notes);
    if (request.test.folder)
        say_each("Note: ", validation->tested->dataset->notes);
    if (!validation_run(validation, error))
        return false;
    if (!request.trainer.shard_count)
        return print_results(call, validation, error);
    say_shard_finished(&request.trainer);
    return true;
}

const Command evaluate_command = {
    .name = "evaluate",
    .summary = "Cross-validate the methods on a database, or reproduce a paper's table",
    .example = "earshot evaluate --database cipic --methods average,dnn17,spectral --folds 5",
    .options =
        (const Option[]){
            TRAINING_OPTIONS,
            {"ear", "left|right|both", "The ears to train and test (default: both)", false},
            {"folds", "K", "Cross-validate in K folds (default: leave one subject out)", false},
            {"band", "LOW-HIGH", "Take the LSD over this band, in Hz (default: all)", false},
            {"paper", PAPER_NAMES, "Use the paper's set-up, and print its figures beside ours",
             false},
            {"test-on", "DIR", "Train on all of the database, and test on this other one", false},
            {"test-measurements", "CSV", "As --measurements, for that one", false},
            {"test-exclude", "LIST", "As --exclude, for that one", false},
            {"test-flip", "off|azimuths|ears", "As --flip, for that one", false},
            {"by-subject", NULL, "Give the rows for each subject", false},
            {"plot", "FILE", "Draw measured and estimated spectra: .svg, .pdf or .png", false},
            {"plot-subject", "ID", "The subject to draw (default: the first)", false},
            CACHE_OPTION,
            FORMAT_OPTION,
            {0},
        },
    .run = evaluate,
};
