#include "analysis/ratings/rating_tables.h"
#include "analysis/trial_file/trial_table.h"
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/results_options.h"
#include "harness/results/head_table.h"
#include "harness/results/study_results.h"
#include "harness/study/study_files.h"

static bool export_head_paths(const char *folder, const char *out, bool all, GError **error) {
    g_autoptr(Study) study = study_open(folder, STUDY_READ, error);
    g_autoptr(Table) table = study ? head_table(study, all, error) : NULL;
    if (!table)
        return false;
    size_t rows = table_row_count(table);
    if (rows == 0)
        return fail(error,
                    "%s has no head paths to export. They come from phases that use a tracker",
                    folder);
    if (!table_save(table, out, error))
        return false;
    say("Wrote %zu pose%s to %s.", rows, plural(rows), out);
    return true;
}

static bool run_export(const Call *call, GError **error) {
    const char *folder = call_argument(call, 0), *out = call_text(call, "out");
    bool personal = call_flag(call, "personal"), all = call_flag(call, "all");
    TableFormat format;
    if (!check_destination(out, folder, error) || !format_of_path(out, &format, error))
        return false;
    if (call_flag(call, "head-paths"))
        return call_flag(call, "ratings")
                   ? fail_call(error, "give --head-paths or --ratings, not both")
                   : export_head_paths(folder, out, all, error);
    g_autoptr(Results) results = study_results(folder, personal, true, error);
    if (!results)
        return false;
    size_t rating_count = results->rating_details ? table_row_count(results->rating_details) : 0,
           trial_count = results->trials->count - rating_count;
    bool of_ratings = call_flag(call, "ratings") || (trial_count == 0 && rating_count > 0);
    if (of_ratings && rating_count == 0)
        return fail(error, "%s has no ratings from a phase with 'task = rating'", folder);
    g_autoptr(Table) table = of_ratings ? rating_export(results, all) : trial_table(results, all);
    if (!table_save(table, out, error))
        return false;
    table_write_notes(table, stderr);
    size_t rows = table_row_count(table);
    say("Wrote %zu %s%s to %s.%s%s", rows, of_ratings ? "rating" : "trial", plural(rows), out,
        rows < (of_ratings ? rating_count : trial_count) ? " --all adds those that were left out."
                                                         : "",
        !of_ratings && rating_count > 0 ? " --ratings writes the ratings." : "");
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
            RATINGS_OPTION,
            {"head-paths", NULL, "Write a row for each pose of a tracked head instead", false},
            {"personal", NULL,
             "Add personal data, such as measurements, age, notes and reasons for exclusion",
             false},
            {0},
        },
    .run = run_export,
};
