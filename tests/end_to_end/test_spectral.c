#include "tests/support/testing.h"

#include <string.h>

#define PAPER_SUBJECTS                                                                             \
    "3,10,18,20,27,28,33,40,44,48,50,51,58,60,61,65,119,124,127,133,134,135,137,147,148,152,154,"  \
    "155,156,162,163"

static double overall_lsd_db(const char *csv, const char *method) {
    enum { LSD_COLUMN = 5 };
    g_autofree char *start = g_strdup_printf("\n%s,all,both,31,", method);
    assert_contains(csv, start);
    g_auto(GStrv) cells = g_strsplit(strstr(csv, start), ",", LSD_COLUMN + 2);
    return g_ascii_strtod(cells[LSD_COLUMN], NULL);
}

static void spectral_beats_its_baseline_on_unseen_subjects(void) {
    const char *cipic = data_path("cipic");
    if (!cipic)
        return;
    const char *csv = earshot_ok("evaluate --database '%s' --methods spectral,mean-spectrum "
                                 "--subjects " PAPER_SUBJECTS " --folds 5 --format csv",
                                 cipic);
    g_assert_cmpfloat(overall_lsd_db(csv, "spectral"), <, 5.45);
    g_assert_cmpfloat(overall_lsd_db(csv, "spectral"), <,
                      overall_lsd_db(csv, "mean-spectrum") - 0.1);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/spectral/five-folds", spectral_beats_its_baseline_on_unseen_subjects);
    return testing_run();
}
