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

static char *drawn(const Results *results, Plot plot, FigureFormat format) {
    g_autoptr(GBytes) figure = plot_draw(results, by_method, plot, WIDTH_COLUMN, format, NULL);
    return g_strndup(g_bytes_get_data(figure, NULL), g_bytes_get_size(figure));
}

static void every_plot_fits_a_column_and_marks_simulation(void) {
    for (int listeners = 1; listeners <= 5; listeners += 4) {
        g_autoptr(Results) results = noisy_results(listeners, 1);
        for (int plot = 0; plot < PLOT_COUNT; plot++) {
            results->trials->items[0].simulated = false;
            g_autofree char *human = drawn(results, plot, FIGURE_SVG);
            results->trials->items[0].simulated = true;
            g_autofree char *simulated = drawn(results, plot, FIGURE_SVG);
            g_autofree char *pdf = drawn(results, plot, FIGURE_PDF);
            assert_contains(human, "viewBox=\"0 0 241 ");
            g_assert_null(strstr(human, "nan"));
            g_assert_cmpuint(strlen(simulated), >, strlen(human) + 1000);
            g_assert_true(g_str_has_prefix(pdf, "%PDF"));
        }
    }
}

// The middle of the blue pixels in the top two thirds of a scatter, as fractions of its width.
static void find_blue(double target_deg, double response_deg, double *x, double *y) {
    g_autoptr(Results) results = results_new("one");
    add_answers(results, 1, answer("P1", "m", target_deg, response_deg));
    g_autoptr(GBytes) figure =
        plot_draw(results, by_method, PLOT_SCATTER, WIDTH_COLUMN, FIGURE_PNG, NULL);
    g_assert_true(file_write("figure.png", figure, 0666, NULL));
    g_autoptr(GdkPixbuf) image = gdk_pixbuf_new_from_file("figure.png", NULL);
    int width = gdk_pixbuf_get_width(image), stride = gdk_pixbuf_get_rowstride(image);
    const guint8 *pixels = gdk_pixbuf_read_pixels(image);
    double count = *x = *y = 0;
    for (int row = 0; row < gdk_pixbuf_get_height(image) * 2 / 3; row += 4) {
        for (int column = 0; column < width; column += 4) {
            const guint8 *pixel = pixels + row * stride + column * 3;
            bool blue = pixel[2] > pixel[0] + 30;
            *x += blue * column;
            *y += blue * row;
            count += blue;
        }
    }
    *x /= count * width;
    *y /= count * width;
}

static void targets_run_across_and_answers_up(void) {
    // The panel is 190 of 241 points wide, from 41 across and 13 down, and spans ±210°.
    double x, y;
    find_blue(-105, 105, &x, &y);
    g_assert_cmpfloat_with_epsilon(x * 241, 41 + 190 * 0.25, 1);
    g_assert_cmpfloat_with_epsilon(y * 241, 13 + 190 * 0.25, 1);
}

static void answers_stay_beside_their_target(void) {
    g_autoptr(Results) results = results_new("edge");
    add_answers(results, 2, answer("P1", "m", 180, -170));
    add_answers(results, 1, answer("P1", "m", 180, -45));
    g_autoptr(Panels) panels = panels_new(results, by_method, NULL);
    g_auto(Density) density = density_new(panels, ANGLE_AZIMUTH, 5, 5, 210);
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

static void spectra_survive_silent_bins(void) {
    const double measured[] = {0, 3, -5, -INFINITY, 10}, flat[5] = {0};
    const SpectraPanel panels[] = {{"left", {measured, flat}}, {"right", {measured, NULL}}};
    const Spectra spectra = {"Spectra", {"measured", "average"}, 2, 5, 44100, panels, 2, 2};
    g_autoptr(GError) error = NULL;
    g_assert_true(spectra_save(&spectra, "spectra.svg", NULL));
    g_autofree char *figure = read_text("spectra.svg");
    assert_contains(figure, "</svg>");
    g_assert_false(spectra_save(&spectra, "spectra.gif", &error));
    assert_fails_with(error, ".svg, .pdf or .png");
}

static void the_report_tells_what_was_run(void) {
    g_autoptr(Results) results = noisy_results(2, 1);
    Trial trial = answer("<i>", "jsvr", 0, 0);
    trial.excluded = true;
    trial.replays = 7;
    add_answers(results, 1, trial);
    const ListenerFacts listeners[] = {{"P1", NULL, "female", 20, NULL},
                                       {"P2", NULL, NULL, 31, NULL},
                                       {"<i>", "<script>", "male", 90, NULL}};
    const Procedure procedure = {1, 3, "pink-noise bursts", 0.8, .rove_db = 5};
    const PhaseProcedure phase = {1, .repetitions = 2, .replay_limit = 2};
    g_array_append_val(results->phase_procedures, phase);
    g_array_append_vals(results->listeners, listeners, G_N_ELEMENTS(listeners));
    g_array_append_val(results->procedures, procedure);
    results_add_fact(results, FACT_HEADPHONES, "A&B");
    results->primary_score = "abs_error_deg";
    g_assert_true(report_save(results, "report.html", NULL));

    static const char *const parts[] = {
        "2 listeners gave 96 scored answers; 1 more was excluded. Age was 20 to 31 (mean 25.5)",
        "Sex: 1 female, 1 not recorded.",
        "3 conditions (Average, DNN(37) and JSVR) at 8 azimuths",
        "roved by up to ±5 dB",
        "Up to 2 replays",
        "headphones were A&amp;B.",
        "JSVR is an adaptation",
        "one filter per ear",
        "Planned comparisons",
        "Exploratory comparisons",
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
    g_test_add_func("/figures/every-plot", every_plot_fits_a_column_and_marks_simulation);
    g_test_add_func("/figures/axes", targets_run_across_and_answers_up);
    g_test_add_func("/figures/wrapping", answers_stay_beside_their_target);
    g_test_add_func("/figures/sectors", sectors_treat_both_sides_alike);
    g_test_add_func("/figures/spectra", spectra_survive_silent_bins);
    g_test_add_func("/figures/report", the_report_tells_what_was_run);
    return testing_run();
}
