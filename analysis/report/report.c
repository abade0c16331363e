#include "analysis/report/report.h"

#include "analysis/compare/comparison_tables.h"
#include "analysis/plot/plots.h"
#include "analysis/report/methods_text.h"
#include "analysis/report/quality.h"
#include "analysis/score/census.h"
#include "analysis/score/score_tables.h"
#include "common/files.h"
#include "common/text.h"

#include <math.h>

enum { MOST_FOLDED_ROWS = 5000 };

static const char style[] =
    "body{font:16px/1.5 system-ui,sans-serif;color:#111;background:#fff;max-width:58em;"
    "margin:2em auto;padding:0 1em;overflow-wrap:anywhere}"
    "h2{margin-top:1.8em;border-bottom:1px solid #bbb}"
    ".table{overflow-x:auto;margin:1.2em 0;break-inside:avoid}"
    "table{border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums;"
    "border-block:2px solid #111;overflow-wrap:normal}"
    "caption{text-align:left;font-weight:bold;padding-bottom:.3em;white-space:nowrap}"
    "th{border-bottom:1px solid #111}th,td{padding:.15em .7em;text-align:left}"
    ".number{text-align:right;white-space:nowrap}"
    ".note,figcaption{font-size:.9em;color:#333;margin:.4em 0}"
    "figure{margin:2em 0;break-inside:avoid}img{width:100%}summary{cursor:pointer}"
    ".simulated{border:3px solid #111;padding:.5em 1em;font-weight:bold}"
    "dt{font-weight:bold}";

static void write_element(FILE *page, const char *tag, const char *text) {
    g_autofree char *printable = text_printable(text);
    g_autofree char *safe = g_markup_escape_text(printable, -1);
    fprintf(page, "<%s>%s</%s>\n", tag, safe, tag);
}

static void write_tables(FILE *page, const GPtrArray *tables) {
    for (size_t i = 0; i < tables->len; i++)
        table_write(tables->pdata[i], FORMAT_HTML, page);
}

static void write_opening(FILE *page, const Results *results) {
    g_autofree char *title =
        g_strconcat("Sound localization: ", results->name,
                    results_are_simulated(results) ? " (SIMULATED)" : "", NULL);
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

static void write_breakdown(FILE *page, const Results *results, Factor factor, const char *title) {
    g_autoptr(Groups) groups = groups_new(results->trials, (Grouping){{BY_METHOD, factor}, 2});
    if (groups->count > MOST_FOLDED_ROWS) {
        fprintf(page, "<p class=\"note\">%s: too many rows to show. Use earshot score --by.</p>\n",
                title);
        return;
    }
    g_autoptr(GPtrArray) tables = score_tables(results, groups, LAYOUT_BRIEF, false);
    fputs("<details>\n", page);
    write_element(page, "summary", title);
    write_tables(page, tables);
    fputs("</details>\n", page);
}

static void write_scores(FILE *page, const Results *results) {
    g_autoptr(Groups) groups = groups_new(results->trials, by_method);
    g_autoptr(GPtrArray) tables = score_tables(results, groups, LAYOUT_READING, false);
    write_element(page, "h2", "Scores");
    write_tables(page, tables);
    write_breakdown(page, results, BY_PARTICIPANT, "Scores of each participant");
    write_breakdown(page, results, BY_AZIMUTH, "Scores at each azimuth");
}

// A study with one method still gets a report, which says why it has no tests.
static void write_comparisons(FILE *page, const Results *results) {
    g_autoptr(GError) obstacle = NULL;
    g_autoptr(Comparison) comparison =
        comparison_new(results, grouping_usual(results->trials), NULL, 0, &obstacle);
    write_element(page, "h2", "Comparisons");
    if (!comparison) {
        write_element(page, "p", obstacle->message);
        return;
    }
    if (!results->primary_score && results->planned_pairs->len == 0)
        write_element(page, "p", "No comparison was fixed beforehand, so all are exploratory.");
    g_autoptr(GPtrArray) tables = comparison_tables(results, comparison, false, NAN);
    write_tables(page, tables);
}

static bool write_figures(FILE *page, const Results *results, GError **error) {
    write_element(page, "h2", "Figures");
    for (int plot = 0; plot < PLOT_COUNT; plot++) {
        g_autoptr(GBytes) figure = plot_draw(results, grouping_usual(results->trials), plot,
                                             WIDTH_PAGE, FIGURE_SVG, error);
        if (!figure)
            return false;
        // As images, because the names of cairo's glyphs would clash within one document.
        g_autofree char *encoded =
            g_base64_encode(g_bytes_get_data(figure, NULL), g_bytes_get_size(figure));
        fprintf(page, "<figure><img alt=\"Figure %d\" src=\"data:image/svg+xml;base64,%s\">\n",
                plot + 1, encoded);
        g_autofree char *caption = g_strdup_printf("Figure %d. %s", plot + 1, plot_caption(plot));
        write_element(page, "figcaption", caption);
        fputs("</figure>\n", page);
    }
    return true;
}

static void write_quality(FILE *page, const Results *results) {
    g_autoptr(Table) table = quality_table(results);
    write_element(page, "h2", "Quality of the data");
    table_write(table, FORMAT_HTML, page);
    const GPtrArray *adjustments = results->facts[FACT_ADJUSTMENT];
    if (adjustments->len == 0)
        return;
    fputs("<details>\n<summary>Adjustments on record</summary>\n<ul>\n", page);
    for (size_t i = 0; i < adjustments->len; i++)
        write_element(page, "li", adjustments->pdata[i]);
    fputs("</ul>\n</details>\n", page);
}

static void write_methods(FILE *page, const Results *results) {
    g_autoptr(GPtrArray) paragraphs = methods_paragraphs(results);
    write_element(page, "h2", "Methods");
    for (size_t i = 0; i < paragraphs->len; i++)
        write_element(page, "p", paragraphs->pdata[i]);
    write_element(page, "h2", "Definitions");
    fputs("<dl>\n", page);
    for (int score = 0; score < HORIZONTAL_SCORE_COUNT; score++) {
        write_element(page, "dt", score_facts(score)->name);
        write_element(page, "dd", score_facts(score)->meaning);
    }
    fputs("</dl>\n", page);
}

static bool write_page(FILE *page, const Results *results, GError **error) {
    write_opening(page, results);
    write_scores(page, results);
    if (!write_figures(page, results, error))
        return false;
    write_comparisons(page, results);
    write_quality(page, results);
    write_methods(page, results);
    fputs("</body>\n</html>\n", page);
    return true;
}

// The page is made in memory, so that an interruption leaves no draft behind.
bool report_save(const Results *results, const char *path, GError **error) {
    char *text;
    size_t size;
    FILE *page = open_memstream(&text, &size);
    bool complete = write_page(page, results, error);
    if (fclose(page) != 0)
        return fail(error, "there is not enough memory for the report");
    g_autoptr(GBytes) html = g_bytes_new_take(text, size);
    return complete && file_write(path, html, 0666, error);
}
