#include "analysis/report/report.h"

#include "analysis/compare/comparison_tables.h"
#include "analysis/plot/plots.h"
#include "analysis/ratings/rating_tables.h"
#include "analysis/report/methods_text.h"
#include "analysis/report/quality.h"
#include "analysis/report/summary.h"
#include "analysis/score/census.h"
#include "analysis/score/score_tables.h"
#include "common/files.h"
#include "common/text.h"

#include <math.h>

enum { MOST_FOLDED_ROWS = 5000, MOST_FOLDED_ANGLES = 72 };

static const char style[] =
    "body{font:16px/1.5 system-ui,sans-serif;color:#111;background:#fff;max-width:60em;"
    "margin:2em auto;padding:0 1em;overflow-wrap:anywhere}"
    "h2{margin-top:1.8em;border-bottom:1px solid #bbb}"
    ".table{overflow-x:auto;margin:1.2em 0;break-inside:avoid}"
    "table{border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums;"
    "border-block:2px solid #111;overflow-wrap:normal}"
    "caption{text-align:left;font-weight:bold;padding-bottom:.3em;white-space:nowrap}"
    "th{border-bottom:1px solid #111;vertical-align:bottom}th,td{padding:.15em "
    ".5em;text-align:left}"
    ".number{text-align:right;white-space:nowrap}th.number{white-space:normal}"
    ".note,figcaption{font-size:.9em;color:#333;margin:.4em 0}"
    "figure{margin:2em 0;break-inside:avoid}img{width:100%}summary{cursor:pointer}"
    ".simulated{border:3px solid #111;padding:.5em 1em;font-weight:bold}"
    "dt{font-weight:bold}";

typedef struct {
    FILE *page;
    const Results *results;
    const Slices *slices;
    const Comparison *comparison; // or NULL, because of the obstacle
    const GError *obstacle;
    const Comparison *ends; // or NULL
    int figures;            // so far
} Report;

static void write_element(FILE *page, const char *tag, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *safe = g_markup_escape_text(printable, -1);
    fprintf(page, "<%s>%s</%s>\n", tag, safe, tag);
}

static void write_list(FILE *page, const GPtrArray *texts) {
    for (size_t i = 0; i < texts->len; i++) {
        fputs(i == 0 ? "<ul>\n" : "", page);
        write_element(page, "li", texts->pdata[i]);
        fputs(i + 1 == texts->len ? "</ul>\n" : "", page);
    }
}

static void write_tables(FILE *page, const GPtrArray *tables) {
    for (size_t i = 0; i < tables->len; i++)
        table_write(tables->pdata[i], FORMAT_HTML, page);
}

static void write_opening(FILE *page, const Results *results) {
    g_autofree char *title =
        g_strconcat(trial_set_has_counting(results->trials) ? "Sound localization: " : "Ratings: ",
                    results->name, results_are_simulated(results) ? " (SIMULATED)" : "", NULL);
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          page);
    write_element(page, "title", title);
    fprintf(page, "<style>%s</style>\n</head>\n<body>\n", style);
    write_element(page, "h1", title);
    if (results_are_simulated(results))
        fputs("<p class=\"simulated\">These answers are SIMULATED. They come from a model of "
              "hearing, and are no evidence of how people hear.</p>\n",
              page);
}

static void write_summary(const Report *report) {
    FILE *page = report->page;
    g_autoptr(Table) table =
        summary_table(report->results, report->slices, report->comparison, report->ends);
    g_autoptr(GPtrArray) tests =
        summary_of_tests(report->results, report->comparison, report->ends);
    g_autoptr(GPtrArray) faults =
        summary_of_faults(report->results, report->slices, report->comparison, report->ends);
    write_element(page, "h2", "Main result");
    if (tests->len > 0) {
        g_autofree char *answer = g_ptr_array_steal_index(tests, 0);
        write_element(page, "p", answer);
    }
    write_list(page, tests);
    table_write(table, FORMAT_HTML, page);
    write_element(page, "h2", "Problems with the data");
    if (faults->len == 0)
        write_element(page, "p", "None was found.");
    write_list(page, faults);
}

static void write_breakdown(const Report *report, Factor factor, const char *title) {
    const Grouping *by = &report->slices->grouping;
    if (grouping_has(by, factor))
        return;
    g_autoptr(Slices) slices = slices_new(report->results->trials, grouping_with(*by, factor));
    bool is_angle = factor == BY_AZIMUTH || factor == BY_ELEVATION;
    if (slices->count > MOST_FOLDED_ROWS ||
        (is_angle && slices->count > MOST_FOLDED_ANGLES * report->slices->count)) {
        fprintf(report->page,
                "<p class=\"note\">%s: too many rows to show. Use earshot score --by.</p>\n",
                title);
        return;
    }
    g_autoptr(GPtrArray) tables =
        score_tables(report->results, slices, (ScoreRequest){FORMAT_HTML, .brief = true});
    fputs("<details>\n", report->page);
    write_element(report->page, "summary", title);
    write_tables(report->page, tables);
    fputs("</details>\n", report->page);
}

static bool has_several_sittings(const TrialSet *trials) {
    for (size_t i = 1; i < trials->count; i++)
        if (trials->items[i].sitting != trials->items[0].sitting)
            return true;
    return false;
}

static void write_scores(const Report *report) {
    g_autoptr(GPtrArray) tables =
        score_tables(report->results, report->slices, (ScoreRequest){.format = FORMAT_HTML});
    write_element(report->page, "h2", "Scores");
    write_tables(report->page, tables);
    write_breakdown(report, BY_PARTICIPANT, "Scores of each participant");
    write_breakdown(report, BY_AZIMUTH, "Scores at each azimuth");
    if (report->slices->space != SPACE_HORIZONTAL)
        write_breakdown(report, BY_ELEVATION, "Scores at each elevation");
    if (has_several_sittings(report->results->trials))
        write_breakdown(report, BY_SITTING, "Scores in each sitting");
    if (report->slices->pools[BY_SOURCE])
        write_breakdown(report, BY_SOURCE, "Scores for each source");
}

static void write_tests(const Report *report, const Comparison *comparison) {
    g_autoptr(GPtrArray) tables =
        comparison_tables(report->results, comparison, TESTS_THAT_COUNT, NAN);
    write_tables(report->page, tables);
    size_t hopeless = 0;
    for (size_t i = 0; i < comparison->pairs->len; i++)
        hopeless += !g_array_index(comparison->pairs, PairTest, i).can_be_significant;
    if (hopeless > 0)
        fprintf(report->page,
                "<p class=\"note\">Not shown: %zu pair%s that could not be significant with so few "
                "listeners, whatever they answered.%s</p>\n",
                hopeless, plural(hopeless),
                comparison->ends[0] ? "" : " earshot compare shows all.");
}

// A study with one method still gets a report, which says why it has no tests.
static void write_comparisons(const Report *report) {
    write_element(report->page, "h2", "Comparisons");
    if ((report->comparison || report->ends) && !results_have_plan(report->results))
        write_element(report->page, "p",
                      "No comparison was fixed beforehand, so all are exploratory.");
    if (report->ends)
        write_tests(report, report->ends);
    if (report->comparison)
        write_tests(report, report->comparison);
    else
        write_element(report->page, "p", report->obstacle->message);
}

static bool suits_the_test(const Report *report, Plot plot) {
    Space space = report->slices->space;
    switch (plot) {
    case PLOT_ACCURACY:
        return true;
    case PLOT_LATERAL:
        return space == SPACE_SPHERE;
    case PLOT_ELEVATION:
        return slices_have(report->slices, SCORE_ELEVATION_GAIN);
    case PLOT_POLAR:
    case PLOT_MAP:
        return space != SPACE_HORIZONTAL;
    case PLOT_LEARNING:
        return slices_vary_in(report->slices, BY_PHASE) || report->slices->pools[BY_PHASE] ||
               has_several_sittings(report->results->trials);
    default:
        return space == SPACE_HORIZONTAL;
    }
}

// With too many panels the phases are pooled, and then whatever else it takes.
static bool write_figure(Report *report, const TrialSet *trials, Grouping by, Plot plot,
                         GError **error) {
    int number = ++report->figures;
    by = plot_grouping(plot, by);
    g_autoptr(Slices) panels = slices_outline(trials, by, NULL, NULL);
    while (panels->count > MOST_PANELS && by.count > 0) {
        by.count--;
        slices_free(panels);
        panels = slices_outline(trials, by, NULL, NULL);
    }
    if (panels->count > MOST_PANELS) // versions of the protocol
        return true;
    g_autoptr(GBytes) figure = plot_draw(report->results, by, plot, WIDTH_PAGE, FIGURE_SVG, error);
    if (!figure)
        return false;
    // As images, because the names of cairo's glyphs would clash within one document.
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(figure, NULL), g_bytes_get_size(figure));
    fprintf(report->page, "<figure><img alt=\"Figure %d\" src=\"data:image/svg+xml;base64,%s\">\n",
            number, encoded);
    g_autofree char *text = plot_caption(report->results, by, plot);
    g_autofree char *caption = g_strdup_printf("Figure %d. %s", number, text);
    write_element(report->page, "figcaption", caption);
    fputs("</figure>\n", report->page);
    return true;
}

static bool write_figures(Report *report, GError **error) {
    static const Plot order[] = {PLOT_LEARNING, PLOT_SCATTER,   PLOT_LATERAL,
                                 PLOT_POLAR,    PLOT_ELEVATION, PLOT_ACCURACY,
                                 PLOT_ERROR,    PLOT_MAP,       PLOT_CONFUSION};
    write_element(report->page, "h2", "Figures");
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
        if (suits_the_test(report, order[i]) &&
            !write_figure(report, report->results->trials, report->slices->grouping, order[i],
                          error))
            return false;
    return true;
}

static bool write_ratings(Report *report, const Ratings *ratings, const Grouping *grouping,
                          GError **error) {
    const TrialSet *trials = ratings->all->trials;
    g_autoptr(GPtrArray) tables = rating_tables(ratings, (RatingRequest){.grouping = grouping});
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(GPtrArray) tests =
        rating_comparison_tables(ratings, grouping, TESTS_TO_READ, NAN, &obstacle);
    write_element(report->page, "h2", "Ratings");
    if (!write_figure(report, trials, grouping ? *grouping : grouping_usual(trials), PLOT_RATINGS,
                      error))
        return false;
    write_tables(report->page, tables);
    write_element(report->page, "h2", "Comparisons of ratings");
    if (tests)
        write_tables(report->page, tests);
    else
        write_element(report->page, "p", obstacle->message);
    return true;
}

static void write_quality(FILE *page, const Results *results) {
    g_autoptr(Table) table = quality_table(results);
    write_element(page, "h2", "Quality of the data");
    table_write(table, FORMAT_HTML, page);
    const GPtrArray *adjustments = results->facts[FACT_ADJUSTMENT];
    if (adjustments->len == 0)
        return;
    fputs("<details>\n<summary>Adjustments on record</summary>\n", page);
    write_list(page, adjustments);
    fputs("</details>\n", page);
}

static void write_methods(FILE *page, const Results *results, const Comparison *comparison) {
    g_autoptr(GPtrArray) paragraphs = methods_paragraphs(results, comparison);
    write_element(page, "h2", "Methods");
    for (size_t i = 0; i < paragraphs->len; i++)
        write_element(page, "p", paragraphs->pdata[i]);
}

static void write_definitions(FILE *page, const Slices *slices) {
    write_element(page, "h2", "Definitions");
    fputs("<dl>\n", page);
    for (int score = 0; score < SCORE_COUNT; score++) {
        if (!slices_suit(slices, score))
            continue;
        write_element(page, "dt", score_facts(score)->label);
        write_element(page, "dd", score_facts(score)->meaning);
    }
    fputs("</dl>\n", page);
}

static bool write_ratings_alone(FILE *page, const Ratings *ratings, const Grouping *grouping,
                                GError **error) {
    const GPtrArray *faults = ratings->whole->facts[FACT_FAULT];
    if (faults->len > 0)
        write_element(page, "h2", "Problems with the data");
    write_list(page, faults);
    if (!write_ratings(&(Report){.page = page, .results = ratings->whole}, ratings, grouping,
                       error))
        return false;
    write_methods(page, ratings->all, NULL);
    return true;
}

static bool write_body(FILE *page, const Results *results, const Grouping *grouping,
                       GError **error) {
    g_autoptr(Ratings) ratings = ratings_new(results, NULL);
    if (ratings && !trial_set_has_counting(results->trials))
        return write_ratings_alone(page, ratings, grouping, error);
    g_autoptr(Slices) slices =
        slices_new(results->trials, grouping ? *grouping : grouping_usual(results->trials));
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(Comparison) comparison = comparison_new(results, grouping, NULL, 0, &obstacle);
    g_autoptr(Comparison) ends = comparison_of_ends(results, summary_score(results));
    Report report = {page, results, slices, comparison, obstacle, ends, 0};
    write_summary(&report);
    write_scores(&report);
    if (!write_figures(&report, error))
        return false;
    write_comparisons(&report);
    if (ratings && !write_ratings(&report, ratings, grouping, error))
        return false;
    write_quality(page, results);
    write_methods(page, results, comparison ? comparison : ends);
    write_definitions(page, slices);
    return true;
}

// The page is made in memory, so that an interruption leaves no draft behind.
bool report_save(const Results *results, const Grouping *grouping, const char *path,
                 GError **error) {
    char *text;
    size_t size;
    FILE *page = open_memstream(&text, &size);
    write_opening(page, results);
    bool complete = write_body(page, results, grouping, error);
    fputs("</body>\n</html>\n", page);
    if (fclose(page) != 0)
        return fail(error, "there is not enough memory for the report");
    g_autoptr(GBytes) html = g_bytes_new_take(text, size);
    return complete && file_write(path, html, results->personal ? 0600 : 0666, error);
}
