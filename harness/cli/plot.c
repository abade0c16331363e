#include "analysis/plot/plots.h"
#include "common/files.h"
#include "harness/cli/commands.h"
#include "harness/cli/results_options.h"

static bool run_plot(const Call *call, GError **error) {
    const char *out = call_text(call, "out");
    int plot = PLOT_SCATTER, width = WIDTH_COLUMN;
    FigureFormat format;
    if (!call_choice(call, "figure", &plot, error) || !call_choice(call, "width", &width, error) ||
        !call_check_out(call, error) || !figure_format_of_path(out, &format, error))
        return false;
    g_autoptr(Results) results = call_results(call, error);
    Grouping grouping;
    if (!results || !call_grouping(call, results, &grouping, error))
        return false;
    if (!call_text(call, "figure") && !trial_set_has_counting(results->trials))
        plot = PLOT_RATINGS;
    g_autoptr(Ratings) ratings = plot == PLOT_RATINGS ? ratings_new(results, NULL) : NULL;
    if (ratings && !call_grouping(call, ratings->all, &grouping, error))
        return false;
    g_autoptr(GBytes) figure = plot_draw(results, grouping, plot, width, format, error);
    if (!figure || !file_write(out, figure, 0666, error))
        return false;
    g_autofree char *caption = plot_caption(results, grouping, plot);
    say("Wrote %s. %s", out, caption);
    say_each("", results->facts[FACT_READING]);
    return true;
}

const Command plot_command = {
    .name = "plot",
    .arguments = "STUDY|CSV...",
    .summary = "Draw a figure for a paper",
    .example = "earshot plot my-study --figure accuracy --out accuracy.pdf",
    .options =
        (const Option[]){
            {"figure", PLOT_NAMES, "Which figure (default: scatter)", false},
            {"out", "FILE", "The file to write: .svg, .pdf or .png", true},
            {"width", "column|page", "85 mm or 178 mm (default: column)", false},
            BY_OPTION,
            RESULTS_OPTIONS,
            {0},
        },
    .run = run_plot,
};
