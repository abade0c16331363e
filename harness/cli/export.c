#include "analysis/trial_file/trial_table.h"
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/output.h"
#include "harness/results/study_results.h"
#include "harness/study/study_files.h"

static bool run_export(const Call *call, GError **error) {
    const char *folder = call_argument(call, 0), *out = call_text(call, "out");
    bool personal = call_flag(call, "personal"), all = call_flag(call, "all");
    TableFormat format;
    if (!check_destination(out, folder, error) || !format_of_path(out, &format, error))
        return false;
    g_autoptr(Results) results = study_results_with_details(folder, personal, error);
    if (!results)
        return false;
    g_autoptr(Table) table = trial_table(results, all);
    if (!table_save(table, out, error))
        return false;
    table_write_notes(table, stderr);
    size_t rows = table_row_count(table);
    say("Wrote %zu trial%s to %s.%s", rows, plural(rows), out,
        rows < results->trials->count ? " --all adds those that were left out." : "");
    return true;
}

const Command export_command = {
    .name = "export",
    .arguments = "STUDY",
    .summary = "Write one row for each trial",
    .example = "earshot export my-study --out trials.csv",
    .options =
        (const Option[]){
            {"out", "FILE", "The file to write: .csv, .tsv, .json or .xlsx", true},
            {"all", NULL,
             "Add practice, fit, superseded and spoiled trials, and excluded participants", false},
            {"personal", NULL,
             "Add personal data, such as measurements, age, notes and reasons for exclusion",
             false},
            {0},
        },
    .run = run_export,
};
