#include "analysis/compare/comparison_tables.h"
#include "analysis/names.h"
#include "analysis/report/summary.h"
#include "analysis/score/score_tables.h"
#include "tests/analysis/answers.h"
#include "tests/support/testing.h"

#include <string.h>

// Of four trials at 45°, `confusions` are heard behind.
static void add_phase(Results *results, const char *id, const char *method, const char *phase,
                      int sitting, int confusions) {
    for (int i = 0; i < 4; i++) {
        Trial trial = answer(id, method, 45, i < confusions ? 135 : 45);
        trial.phase = phase;
        trial.sitting = sitting;
        add_answers(results, 1, trial);
    }
}

// Only the second sitting has training, which helps with "average" alone.
static Results *training_results(void) {
    Results *results = results_new("training");
    for (int listener = 0; listener < 8; listener++) {
        g_autofree char *id = g_strdup_printf("P%d", listener);
        for (int sitting = 1; sitting <= 2; sitting++) {
            add_phase(results, id, "average", "start", sitting, 3);
            add_phase(results, id, "jsvr", "start", sitting, 1);
            if (sitting == 2)
                add_phase(results, id, "average", "drill", sitting, 2);
            add_phase(results, id, "average", "end", sitting, 1);
            add_phase(results, id, "jsvr", "end", sitting, 1);
        }
    }
    return results;
}

static char *scored(const Results *results, Grouping grouping) {
    g_autoptr(Groups) groups = groups_new(results->trials, grouping);
    g_autoptr(GPtrArray) tables = score_tables(results, groups, LAYOUT_BRIEF, false);
    return tables_as_text(tables, FORMAT_MARKDOWN);
}

static char *compared(const Results *results, Grouping grouping) {
    g_autoptr(Comparison) comparison =
        comparison_new(results, grouping, &(Score){SCORE_FRONT_BACK}, 1, NULL);
    g_autoptr(GPtrArray) tables = comparison_tables(results, comparison, true, NAN);
    return tables_as_text(tables, FORMAT_CSV);
}

static void phases_are_apart_and_in_running_order(void) {
    g_autoptr(Results) results = training_results();
    g_autofree char *usual = scored(results, grouping_usual(results->trials)),
                    *pooled = scored(results, by_method);
    assert_contains(usual, "| Average | start | 64 | 25.0 | 25.0 | 75.0 |\n| Average | drill | 32 "
                           "| 50.0 | 50.0 | 50.0 |\n"
                           "| Average | end | 64 | 75.0 | 75.0 | 25.0 |\n| JSVR | start |");
    g_assert_null(strstr(usual, "pooled"));
    assert_contains(pooled, "The phases are pooled");

    g_autoptr(Results) sorted = results_new("sorted");
    add_phase(sorted, "P1", "m", "after", 1, 0);
    add_phase(sorted, "P1", "m", "before", 1, 4);
    add_phase(sorted, "P1", "m", "training", 1, 2);
    g_autofree char *text = scored(sorted, (Grouping){{BY_PHASE}, 1});
    assert_contains(text, "100.0 |\n| training | 4 | 50.0 | 50.0 | 50.0 |\n| after |");
}

static void later_phases_are_tested_against_earlier_ones(void) {
    g_autoptr(Results) results = training_results();
    g_autofree char *csv = compared(results, grouping_usual(results->trials));
    assert_contains(csv, ",p_holm,protocol_version,compared,phase\n");
    // Eight equal signs have a p of 2/256, in a family of four pairs of phases.
    assert_contains(
        csv, ",no,average,start,8,-50.0000,-50.0000,-50.0000,,,0.0078125,0.03125,1,phase,end\n");
    assert_contains(csv, ",no,jsvr,start,8,0.0000,0.0000,0.0000,,,1,1,1,phase,end\n");
    assert_contains(
        csv, ",no,jsvr,average,8,-50.0000,-50.0000,-50.0000,,,0.0078125,0.015625,1,method,start\n");
    g_autofree char *sittings = compared(results, (Grouping){{BY_SITTING}, 1});
    assert_contains(sittings, ",no,,1,8,2.5000,");

    g_autoptr(Groups) groups = groups_new(results->trials, grouping_usual(results->trials));
    g_autoptr(Comparison) comparison = comparison_new(results, groups->grouping, NULL, 0, NULL);
    g_autoptr(GPtrArray) sentences = summary_of_tests(results, groups, comparison);
    assert_contains(sentences->pdata[0],
                    "end minus start, with Average: −50.0 (−50.0 to −50.0), p = 0.031");
}

static void picking_phases_eases_no_planned_test(void) {
    g_autoptr(Results) results = training_results();
    results->primary_score = "front_back_pct";
    g_array_append_vals(results->planned_pairs, &(MethodPair){"jsvr", "average"}, 1);
    const char *planned = ",yes,jsvr,average,8,-50.0000,-50.0000,-50.0000,,,0.0078125,0.0234375,";
    g_autofree char *whole = compared(results, grouping_usual(results->trials)),
                    *pooled = compared(results, by_method);
    assert_contains(whole, planned);
    g_assert_null(strstr(pooled, ",yes,"));
    g_assert_true(results_keep_phases(results, (char *[]){"start", NULL}, NULL));
    g_autofree char *picked = compared(results, grouping_usual(results->trials));
    assert_contains(picked, planned);
}

static void listed_methods_keep_their_order_and_signs(void) {
    g_autoptr(Results) results = noisy_results(3, 1);
    g_hash_table_insert(results->labels, "jsvr", "Wang & Chan");
    g_assert_true(results_keep_methods(results, (char *[]){"jsvr", "average", NULL}, NULL));
    g_autofree char *text = scored(results, by_method), *csv = compared(results, by_method);
    g_assert_nonnull(strstr(strstr(text, "| Wang \\& Chan |"), "| Average |"));
    assert_contains(csv, ",no,jsvr,average,");
}

static void shortened_names_still_differ(void) {
    const char *const names[] = {"measured_in_the_lab_day1_open_headphones_equalised",
                                 "measured_in_the_lab_day2_open_headphones_equalised",
                                 "measured_in_the_lab_day2_shut_headphones_equalised",
                                 "längerer_näme_öhne_geschwister", NULL};
    for (long length = 12; length < 55; length++) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (const char *const *name = names; *name; name++) {
            char *shortened = name_shortened(*name, names, length);
            g_assert_cmpint(g_utf8_strlen(shortened, -1), <=, length);
            g_assert_true(g_utf8_validate(shortened, -1, NULL));
            g_assert_true(g_hash_table_add(seen, shortened));
        }
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/phases/apart", phases_are_apart_and_in_running_order);
    g_test_add_func("/phases/compared", later_phases_are_tested_against_earlier_ones);
    g_test_add_func("/phases/planned", picking_phases_eases_no_planned_test);
    g_test_add_func("/names/order", listed_methods_keep_their_order_and_signs);
    g_test_add_func("/names/shortened", shortened_names_still_differ);
    return testing_run();
}
