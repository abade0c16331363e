#include "analysis/compare/comparison_tables.h"
#include "harness/cli/commands.h"
#include "harness/cli/results_options.h"

#include <math.h>

static bool run_compare(const Call *call, GError **error) {
    TableFormat format;
    double difference = NAN;
    if (!call_table_format(call, &format, error) ||
        !call_number(call, "difference", 0.001, 360, &difference, error))
        return false;
    g_auto(GStrv) names = call_list(call, "outcome");
    size_t score_count = names ? g_strv_length(names) : 0;
    g_autofree Score *scores = g_new(Score, score_count);
    for (size_t i = 0; i < score_count; i++)
        if (!score_find(names[i], &scores[i], error))
            return false;

    g_autoptr(Results) results = call_results(call, error);
    g_autoptr(Comparison) comparison =
        results ? comparison_new(results, scores, score_count, error) : NULL;
    if (!comparison)
        return false;
    g_autoptr(GPtrArray) tables =
        comparison_tables(results, comparison, format_is_data(format), difference);
    return give_tables(call, tables, error);
}

const Command compare_command = {
    .name = "compare",
    .arguments = "STUDY|CSV...",
    .summary = "Test the differences between methods",
    .example = "earshot compare my-study --outcome front_back_pct --difference 10",
    .options =
        (const Option[]){
            {"outcome", "COLUMN,...",
             "Columns of 'score' to compare (default: the three main ones)", false},
            {"difference", "SIZE",
             "Also tell how many listeners would find a difference of this size", false},
            FORMAT_OPTION,
            OUT_TABLE_OPTION,
            RESULTS_OPTIONS,
            {0},
        },
    .run = run_compare,
};
