#include "analysis/plot/terminal_scatter.h"
#include "analysis/score/score_tables.h"
#include "harness/cli/commands.h"
#include "harness/cli/results_options.h"

static bool run_score(const Call *call, GError **error) {
    TableFormat format;
    Grouping grouping;
    if (!call_table_format(call, &format, error))
        return false;
    g_autoptr(Results) results = call_results(call, error);
    if (!results || !call_grouping(call, results, &grouping, error))
        return false;

    ScoreLayout layout = format_is_data(format)     ? LAYOUT_DATA
                         : call_flag(call, "brief") ? LAYOUT_BRIEF
                                                    : LAYOUT_READING;
    g_autoptr(Groups) groups = groups_new(results->trials, grouping);
    g_autoptr(GPtrArray) tables = score_tables(results, groups, layout, call_flag(call, "pooled"));
    if (!give_tables(call, tables, error))
        return false;
    // The plot must not end up inside CSV or LaTeX.
    bool shares_output = format != FORMAT_TEXT && !call_text(call, "out");
    return !call_flag(call, "plot") ||
           terminal_scatter_write(results, shares_output ? stderr : stdout, error);
}

const Command score_command = {
    .name = "score",
    .arguments = "STUDY|CSV...",
    .summary = "Show accuracy, front/back confusions and errors",
    .example = "earshot score my-study --by method,participant",
    .options =
        (const Option[]){
            BY_OPTION,
            {"pooled", NULL, "Give intervals over pooled trials, not over listeners", false},
            {"brief", NULL, "Show only the main scores", false},
            {"plot", NULL, "Also draw judged against target angles", false},
            FORMAT_OPTION,
            OUT_TABLE_OPTION,
            PERSONAL_OPTION,
            RESULTS_OPTIONS,
            {0},
        },
    .run = run_score,
};
