#include "analysis/plot/panels.h"
#include "analysis/plot/plots.h"
#include "analysis/plot/sectors.h"
#include "analysis/plot/spectra.h"
#include "analysis/report/report.h"
#include "common/files.h"
#include "tests/analysis/answers.h"
#include "tests/support/testing.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <math.h>
#include <string.h>

// The text of a PDF, as a reader's search would find it.
static char *words_of(const char *path) {
    g_autoptr(Outcome) outcome = shell("pdftotext -raw %s - | tr '\\n' ' '", path);
    return g_steal_pointer(&outcome->out);
}

static void save(const Results *results, Plot plot, FigureFormat format, const char *path) {
    g_autoptr(GBytes) figure =
        plot_draw(results, grouping_usual(results->trials), plot, WIDTH_COLUMN, format, NULL);
    g_assert_true(file_write(path, figure, 0666, NULL));
}

static void every_plot_is_named_lettered_and_marked(void) {
    static const char *const words[PLOT_COUNT][2] = {
        {"(b) DNN(37)", "Judged azimuth"},       {"(c) Front/back confusions (%)", "JSVR"},
        {"(c) JSVR", "Mean absolute error"},     {"(a) Average", "percent of the target"},
        {"(b) DNN(37)", "Target lateral angle"}, {"(b) DNN(37)", "Judged polar angle"},
        {"(c) JSVR", "ahead is in the middle"},  {"(a) Mean absolute error", "Sitting"},
        {"(c) JSVR", "Judged elevation"}};
    for (int listeners = 1; listeners <= 5; listeners += 4) {
        g_autoptr(Results) results = noisy_results(listeners, 1);
        results->trials->items[0].simulated = listeners > 1;
        for (int plot = 0; plot < PLOT_RATINGS; plot++) {
            save(results, plot, FIGURE_SVG, "figure.svg");
            save(results, plot, FIGURE_PDF, "figure.pdf");
            g_autofree char *svg = read_text("figure.svg"), *text = words_of("figure.pdf");
            assert_contains(svg, "viewBox=\"0 0 241 ");
            g_assert_null(strstr(svg, "nan"));
            assert_contains(text, words[plot][0]);
            assert_contains(text, words[plot][1]);
            g_assert_cmpint(strstr(text, "SIMULATED answers") != NULL, ==, listeners > 1);
        }
    }
}

static bool is_blue(const guint8 *pixel) {
    return pixel[2] > pixel[0] + 30;
}

static bool is_orange(const guint8 *pixel) {
    return pixel[0] > pixel[2] + 100;
}

// The tests below read figure.pdf as a person would: they find a mark by its colour, and its value
// by the labels of the axes. All places are in points.

// The middle of such pixels within a box, which may reach past the page. NaN if there are none.
static Point find_colour(bool (*is_wanted)(const guint8 *), Point from, Point to) {
    const double scale = 4;
    outcome_free(shell("pdftoppm -png -singlefile -r %g figure.pdf figure", 72 * scale));
    g_autoptr(GdkPixbuf) image = gdk_pixbuf_new_from_file("figure.png", NULL);
    const guint8 *pixels = gdk_pixbuf_read_pixels(image);
    int stride = gdk_pixbuf_get_rowstride(image);
    double count = 0, right = fmin(to.x * scale, gdk_pixbuf_get_width(image));
    Point sum = {0, 0};
    for (int row = (int)(from.y * scale); row < fmin(to.y * scale, gdk_pixbuf_get_height(image));
         row++) {
        for (int column = (int)(from.x * scale); column < right; column++) {
            bool wanted = is_wanted(pixels + row * stride + column * 3);
            sum = (Point){sum.x + wanted * (column + 0.5), sum.y + wanted * (row + 0.5)};
            count += wanted;
        }
    }
    return (Point){sum.x / count / scale, sum.y / count / scale};
}

typedef enum { LEFTMOST, HIGHEST, LOWEST } Choice;

// The middle of a word. Of several that are alike, the choice takes one, and then the one further
// left.
static Point find_word(const char *word, Choice choice) {
    g_autoptr(Outcome) outcome = shell("pdftotext -bbox figure.pdf - | grep -F '>%s<'", word);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(outcome->out), "\n", -1);
    Point best = {NAN, NAN};
    double least = INFINITY;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "\"", -1); // left, top, right and bottom are quoted
        Point at = {(g_ascii_strtod(parts[1], NULL) + g_ascii_strtod(parts[5], NULL)) / 2,
                    (g_ascii_strtod(parts[3], NULL) + g_ascii_strtod(parts[7], NULL)) / 2};
        double rank = choice == LEFTMOST ? 1000 * at.x + at.y
                                         : (choice == HIGHEST ? 1000 : -1000) * at.y + at.x;
        best = rank < least ? at : best;
        least = fmin(rank, least);
    }
    g_assert_false(isnan(best.x));
    return best;
}

static void assert_at(Point found, double x, double y) {
    g_assert_cmpfloat_with_epsilon(found.x, x, 1);
    g_assert_cmpfloat_with_epsilon(found.y, y, 1);
}

// The one answer lies above the key, which begins with this word.
static Point find_answer(Plot plot, Direction target, Direction response, const char *key) {
    g_autoptr(Results) results = results_new("one");
    add_answers(results, 1, answer_at(target, response));
    save(results, plot, FIGURE_PDF, "figure.pdf");
    return find_colour(is_blue, (Point){0, 0}, (Point){INFINITY, find_word(key, LOWEST).y});
}

static void targets_run_across_and_answers_up(void) {
    static const struct {
        Plot plot;
        Direction target, response;
        const char *across, *up;
    } cases[] = {
        {PLOT_SCATTER, {-90, 0}, {30, 0}, "−90", "30"},
        {PLOT_LATERAL, {90, 60}, {-135, 45}, "30", "−30"},
        {PLOT_POLAR, {0, -45}, {180, 0}, "−45", "180"},
        {PLOT_ELEVATION, {20, 60}, {40, -15}, "60", "−15"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Point found = find_answer(cases[i].plot, cases[i].target, cases[i].response, "correct");
        assert_at(found, find_word(cases[i].across, LOWEST).x, find_word(cases[i].up, LEFTMOST).y);
    }
    g_assert_true(
        isnan(find_answer(PLOT_POLAR, (Direction){0, 20}, (Direction){45, 0}, "correct").x));
}

static void the_map_has_right_on_the_right_and_up_above(void) {
    Point ahead = find_answer(PLOT_MAP, (Direction){0, 0}, (Direction){0, 20}, "Azimuth");
    assert_at(ahead, find_word("0", LOWEST).x, find_word("0", LEFTMOST).y);
    Point right = find_answer(PLOT_MAP, (Direction){90, 0}, (Direction){90, 20}, "Azimuth");
    Point upper_left = find_answer(PLOT_MAP, (Direction){-90, 45}, (Direction){0, 0}, "Azimuth");
    g_assert_cmpfloat(right.x, >, find_word("90", HIGHEST).x);
    g_assert_cmpfloat_with_epsilon(right.y, ahead.y, 1);
    // In Hammer's projection the second lies 0.754 times as far to the side as the first.
    g_assert_cmpfloat_with_epsilon((ahead.x - upper_left.x) / (right.x - ahead.x), 0.754, 0.02);
    g_assert_cmpfloat(upper_left.y, <, find_word("30", LEFTMOST).y);
    g_assert_cmpfloat(upper_left.y, >, find_word("60", LEFTMOST).y);
}

// The height of the second curve in the first panel, at the middle of a step.
static double curve_at(const char *phase) {
    double x = find_word(phase, LOWEST).x, bottom = find_word("Front/back", HIGHEST).y;
    return find_colour(is_orange, (Point){x + 1, 0}, (Point){x + 6, bottom}).y;
}

static void the_learning_curve_follows_the_tests(void) {
    static const char *const phases[] = {"before", "game", "after"};
    static const double errors_deg[] = {60, 20, 40};
    for (int feedback = false; feedback <= true; feedback++) {
        g_autoptr(Results) results = results_new("training");
        for (int i = 0; i < 6; i++) {
            Trial trial =
                answer("P1", i % 2 ? "second" : "first", 0, i % 2 ? errors_deg[i / 2] : 15);
            trial.phase = phases[i / 2];
            trial.with_feedback = feedback && i / 2 == 1;
            add_answers(results, 1, trial);
        }
        save(results, PLOT_LEARNING, FIGURE_PDF, "figure.pdf");
        g_assert_cmpfloat_with_epsilon(curve_at("before"), find_word("60", HIGHEST).y, 1);
        g_assert_cmpfloat_with_epsilon(curve_at("after"), find_word("40", HIGHEST).y, 1);
        // With feedback the curve passes over the game's own mark, half way from 60° to 40°.
        double above = find_word("30", HIGHEST).y, x = find_word("game", LOWEST).x;
        double line = find_colour(is_orange, (Point){x + 1, 0}, (Point){x + 6, above}).y;
        g_assert_true(feedback ? fabs(line - find_word("50", HIGHEST).y) < 1 : isnan(line));
    }
}

static void axes_fit_the_data_and_labels_stay_whole(void) {
    const char *long_name = "measured_in_the_anechoic_room_with_open_headphones";
    g_autoptr(Results) results = results_new("close");
    for (int i = 0; i < 400; i++)
        add_answers(results, 1,
                    answer(i % 2 ? "P1" : "P2", i % 4 < 2 ? long_name : "m", 20, i % 25 ? 25 : 60));
    for (int plot = 0; plot < PLOT_RATINGS; plot++) {
        save(results, plot, FIGURE_PDF, "figure.pdf");
        g_autoptr(Outcome) outcome = shell("pdftotext -raw figure.pdf - | tr -d '\\n '");
        assert_contains(outcome->out, long_name);
        g_autofree char *text = words_of("figure.pdf");
        if (plot == PLOT_SCATTER || plot == PLOT_ACCURACY)
            g_assert_false(g_regex_match_simple(plot == PLOT_SCATTER ? "180|−90" : " (25|50|75) ",
                                                text, 0, 0));
    }
}

static void answers_stay_beside_their_target(void) {
    g_autoptr(Results) results = results_new("edge");
    add_answers(results, 2, answer("P1", "m", 180, -170));
    add_answers(results, 1, answer("P1", "m", 180, -45));
    g_autoptr(Pool) pool = pool_new();
    const Panels *panels = panels_new(pool, results, by_method, NULL);
    Density density = density_new(panels, ANGLE_AZIMUTH, 5, 5, 210);
    g_assert_cmpuint(*density_at(&density, 0, 36, 38), ==, 2);
    g_assert_cmpuint(*density_at(&density, 0, 36, -9), ==, 1);
}

static void sectors_treat_both_sides_alike(void) {
    g_autoptr(Results) results = noisy_results(1, 1);
    Sectors sectors = target_sectors(results->trials);
    g_assert_cmpuint(response_sectors(&sectors).count, ==, 8);
    for (int halves = 0; halves <= 360; halves++)
        g_assert_cmpfloat(
            sectors.centres_deg[nearest_sector(&sectors, halves / 2.0)], ==,
            azimuth_wrap(-sectors.centres_deg[nearest_sector(&sectors, -halves / 2.0)]));

    Sectors frontal = {{-30, 0, 30}, 3}, around = response_sectors(&frontal);
    g_assert_cmpfloat(around.centres_deg[nearest_sector(&around, 170)], ==, 180);
    for (int target = 1; target < 20; target++)
        add_answers(results, 1, answer("P1", "jsvr", target, 0));
    g_assert_cmpuint(target_sectors(results->trials).count, ==, 12);
}

static void spectra_are_drawn_to_scale(void) {
    const double measured[] = {0, 3, -5, -INFINITY, 10}, flat[] = {-20, -20, -20, -20, -20};
    const SpectraPanel panels[] = {{"left", {measured, flat}}, {"right", {measured, NULL}}};
    const Spectra spectra = {"Spectra", {"measured", "average"}, 2, 5, 44100, panels, 2, 2};
    g_assert_true(spectra_save(&spectra, "figure.pdf", NULL));
    g_autofree char *text = words_of("figure.pdf");
    assert_contains(text, "(b) right");
    assert_contains(text, "average");

    // The silent bin does not stretch the axis. The flat curve runs from 5,512.5 to 22,050 Hz.
    g_assert_null(strstr(text, "−70"));
    Point second = {find_word("(b)", LEFTMOST).x, find_word("Frequency", LOWEST).y};
    double at_8_khz = find_word("8", LEFTMOST).x, octave = at_8_khz - find_word("4", LEFTMOST).x;
    assert_at(find_colour(is_orange, (Point){0, 0}, second), at_8_khz + octave * log2(11.025 / 8),
              find_word("−20", LEFTMOST).y);
    g_assert_true(
        isnan(find_colour(is_orange, (Point){second.x, 0}, (Point){INFINITY, second.y}).x));

    g_autoptr(GError) error = NULL;
    g_assert_false(spectra_save(&spectra, "spectra.gif", &error));
    assert_fails_with(error, ".svg, .pdf or .png");
}

static void the_report_tells_what_was_run(void) {
    g_autoptr(Results) results = noisy_results(2, 1);
    Trial trial = answer("<i>", "jsvr", 0, 0);
    trial.excluded = true;
    trial.replays = 7;
    add_answers(results, 1, trial);
    const ListenerFacts listeners[] = {{"P1", NULL, "female", .age_years = 20},
                                       {"P2", NULL, NULL, .age_years = 31},
                                       {"<i>", "<script>", "male", .age_years = 90}};
    Protocol *protocol = protocol_parse(
        "[design]\nmethods = average\nsittings = 3\nrepetitions = 2\n[stimulus]\nroving_db = "
        "5\n[procedure]\nlanguage = de\nreplays = 2\n",
        "protocol",
        &(Vocabulary){(const char *const[]){"average", NULL}, .scores = outcome_names()}, NULL);
    g_array_append_vals(results->listeners, listeners, G_N_ELEMENTS(listeners));
    g_array_append_vals(results->versions,
                        &(ProtocolVersion){1, protocol, 44100, .source_s = {0.8}}, 1);
    results_add_fact(results, FACT_HEADPHONES, "A&B");
    results->primary_score = "abs_error_deg";
    g_assert_true(report_save(results, NULL, "report.html", NULL));

    static const char *const parts[] = {
        "2 listeners gave 96 scored answers; 1 more was excluded. Age was 20 to 31 (mean 25.5)",
        "Sex: 1 female, 1 not recorded.",
        "3 conditions (Average, DNN(37) and JSVR) at 8 azimuths",
        "roved by up to ±5 dB",
        "Up to 2 replays",
        "attend 3 sittings",
        "in German, model-translated",
        "Chance is 90.0°.",
        "</h1>\n<h2>Main result</h2>",
        "headphones were A&amp;B.",
        "JSVR is an adaptation",
        "one filter per ear",
        "Not shown: 12 pairs that could not be significant",
        "20° at ±80°",
        "Chance, for answers",
        "Figure 4.",
        ">7</td><td>excluded: &#60;script&#62;"};
    g_autofree char *page = read_text("report.html");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(page, parts[i]);
    g_assert_false(g_regex_match_simple("<script|<i>|<link|src=\"(?!data:)", page, 0, 0));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/figures/every-plot", every_plot_is_named_lettered_and_marked);
    g_test_add_func("/figures/axes", targets_run_across_and_answers_up);
    g_test_add_func("/figures/map", the_map_has_right_on_the_right_and_up_above);
    g_test_add_func("/figures/learning", the_learning_curve_follows_the_tests);
    g_test_add_func("/figures/fit", axes_fit_the_data_and_labels_stay_whole);
    g_test_add_func("/figures/wrapping", answers_stay_beside_their_target);
    g_test_add_func("/figures/sectors", sectors_treat_both_sides_alike);
    g_test_add_func("/figures/spectra", spectra_are_drawn_to_scale);
    g_test_add_func("/figures/report", the_report_tells_what_was_run);
    return testing_run();
}
