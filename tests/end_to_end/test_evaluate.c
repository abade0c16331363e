// `train` and `evaluate` on CIPIC. The expected values were computed with NumPy and SciPy.
#include "tests/support/testing.h"

#include <string.h>

#define PAPER_SUBJECTS                                                                             \
    "3,10,18,20,27,28,33,40,44,48,50,51,58,60,61,65,119,124,127,133,134,135,137,147,148,152,154,"  \
    "155,156,162,163"

enum { RMSE = 4, LSD = 5, FIT = 6, PAPER_RMSE = 8, PAPER_LSD = 9, PAPER_FIT = 10 };

static double cell(const char *csv, const char *row_start, size_t column) {
    assert_contains(csv, row_start);
    g_auto(GStrv) cells = g_strsplit(strstr(csv, row_start), ",", (int)column + 2);
    return g_ascii_strtod(cells[column], NULL);
}

static void assert_three_azimuths(const char *csv, const char *method, size_t column,
                                  const double expected[3]) {
    const int azimuths[] = {-135, -80, -45};
    for (size_t i = 0; i < G_N_ELEMENTS(azimuths); i++) {
        g_autofree char *row = g_strdup_printf("\n%s,%d,left,31,", method, azimuths[i]);
        g_assert_cmpfloat_with_epsilon(cell(csv, row, column), expected[i], 0.002);
    }
}

static void baselines_match_the_reference(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    const char *csv = earshot_ok(
        "evaluate --database '%s' --methods average,silence,mean-spectrum --ear left "
        "--azimuths -135,-80,-45 --format csv --plot spectra.svg --subjects " PAPER_SUBJECTS,
        cipic);
    assert_contains(csv, "method,azimuth_deg,ear,subjects,rmse_db,lsd_db,fit_pct");
    assert_three_azimuths(csv, "average", RMSE, (double[]){-20.722, -19.004, -17.174});
    assert_three_azimuths(csv, "average", LSD, (double[]){13.530, 9.524, 12.602});
    assert_three_azimuths(csv, "silence", RMSE, (double[]){-20.216, -15.997, -16.530});
    g_assert_cmpfloat_with_epsilon(cell(csv, "average,all,", LSD), (13.530 + 9.524 + 12.602) / 3,
                                   0.002);
    // Rebuilding the response in 200 samples moves the mean spectrum's LSD a little.
    g_assert_cmpfloat_with_epsilon(cell(csv, "mean-spectrum,-135,", LSD), 5.389, 0.005);
    g_assert_cmpfloat_with_epsilon(cell(csv, "mean-spectrum,-80,", LSD), 5.192, 0.005);
    g_assert_cmpfloat_with_epsilon(cell(csv, "mean-spectrum,-45,", LSD), 4.845, 0.005);
    g_autofree char *plot = read_text("spectra.svg");
    assert_contains(plot, "<svg");
}

static void lee_and_kim_include_the_listener(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    const char *csv = earshot_ok(
        "evaluate --database '%s' --paper lee-kim-2018 --methods average --format csv", cipic);
    assert_three_azimuths(csv, "average", RMSE, (double[]){-21.007, -19.288, -17.459});
    assert_three_azimuths(csv, "average", LSD, (double[]){13.685, 9.449, 12.555});
    assert_three_azimuths(csv, "average", PAPER_LSD, (double[]){11.29, 4.12, 7.41});
    g_assert_cmpfloat_with_epsilon(cell(csv, "average,all,", PAPER_RMSE), -19.23, 0.005);
}

static void wang_and_chan_test_seven(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    const char *csv = earshot_ok(
        "evaluate --database '%s' --paper wang-chan-2013 --methods jsvr --format csv", cipic);
    g_assert_cmpfloat(cell(csv, "jsvr,all,left,7,", LSD), <, 4.57 + 0.3);
    g_assert_cmpfloat(cell(csv, "jsvr,all,right,7,", LSD), <, 4.75 + 0.3);
    g_assert_cmpfloat(cell(csv, "jsvr,all,right,7,", PAPER_FIT), ==, 87.5);
    g_assert_cmpfloat(cell(csv, "jsvr,all,left,7,", FIT), >, 80);
}

static void departures_from_a_paper_are_told(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    const char *text = earshot_ok("evaluate --database '%s' --paper lee-kim-2018 --methods "
                                  "spectral --ear right --folds 2 --format markdown",
                                  cipic);
    assert_contains(text, "| LSD (dB) |");
    assert_contains(text, "Not the paper's own set-up: --ear right.");
    assert_contains(text, "spectral also learns from the database's other 14 subjects.");
}

static void spectral_beats_its_baseline_on_unseen_subjects(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    const char *csv = earshot_ok("evaluate --database '%s' --methods spectral,mean-spectrum "
                                 "--subjects " PAPER_SUBJECTS " --folds 5 --format csv",
                                 cipic);
    double spectral_db = cell(csv, "\nspectral,all,both,31,", LSD);
    g_assert_cmpfloat(spectral_db, <, 5.45);
    g_assert_cmpfloat(spectral_db, <, cell(csv, "\nmean-spectrum,all,both,31,", LSD) - 0.1);
}

static void shards_merge_to_a_single_run(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    g_autofree char *call = g_strdup_printf(
        "evaluate --database '%s' --methods dnn17 --epochs 5 --folds 3 --azimuths 45 "
        "--subjects 3,10,18,20,27,28 --by-subject --format csv",
        cipic);
    g_assert_cmpstr(earshot_ok("%s --cache shared --shard 2/2", call), ==, "");
    g_autoptr(Outcome) merged = earshot("%s --cache shared", call);
    assert_contains(merged->err, "dnn17: 3 of 6 networks trained");
    assert_contains(merged->out, "\ndnn17,45,right,1,");
    g_assert_cmpstr(merged->out, ==, earshot_ok("%s --cache single --jobs 1", call));
}

static void train_makes_the_shipped_average(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    earshot_ok("train --database '%s' --out models --methods average --subjects " PAPER_SUBJECTS,
               cipic);
    // The weights end the file, whatever its format.
    g_autoptr(Outcome) same =
        shell("cmp <(tail -c 80000 models/average.model) <(tail -c 80000 '%s')",
              source_path("estimators/pretrained/average.model"));
    g_assert_cmpint(same->status, ==, 0);
    earshot_refuses(1, "subject 8 lacks",
                    "train --database '%s' --out none --methods dnn17 --subjects 3,8,10", cipic);
    g_assert_false(g_file_test("none", G_FILE_TEST_EXISTS));
}

static void wrong_calls_are_named(void) {
    earshot_refuses(2, "Did you mean 'dnn17'", "train --database x --out y --methods dn17");
    earshot_refuses(2, "lists 180 twice", "train --database x --out y --azimuths 180,-180");
    earshot_refuses(2, "not ''", "train --database x --out y --azimuths ''");
    earshot_refuses(2, "--shard takes I/N", "train --database x --out y --shard 0/4");
    earshot_refuses(2, "--band takes", "evaluate --database x --band 9000-200");
    earshot_refuses(2, "--database DIR is missing", "evaluate");
    earshot_refuses(1, "nowhere", "evaluate --database nowhere");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/evaluate/baselines", baselines_match_the_reference);
    g_test_add_func("/evaluate/lee-kim", lee_and_kim_include_the_listener);
    g_test_add_func("/evaluate/wang-chan", wang_and_chan_test_seven);
    g_test_add_func("/evaluate/departures", departures_from_a_paper_are_told);
    g_test_add_func("/evaluate/spectral", spectral_beats_its_baseline_on_unseen_subjects);
    g_test_add_func("/evaluate/shards", shards_merge_to_a_single_run);
    g_test_add_func("/train/shipped-average", train_makes_the_shipped_average);
    g_test_add_func("/train/wrong-calls", wrong_calls_are_named);
    return testing_run();
}
