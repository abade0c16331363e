#include "analysis/compare/comparison_tables.h"
#include "analysis/names.h"
#include "analysis/ratings/rating_tables.h"
#include "analysis/report/summary.h"
#include "analysis/selection.h"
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

static char *compared(const Results *results, Grouping grouping) {
    g_autoptr(Comparison) comparison =
        comparison_new(results, &grouping, &(Score){SCORE_FRONT_BACK}, 1, NULL);
    g_autoptr(GPtrArray) tables = comparison_tables(results, comparison, TESTS_AS_DATA, NAN);
    return tables_as_text(tables, FORMAT_CSV);
}

// The first sentence of the report.
static char *opening_of(const Results *results) {
    g_autoptr(Comparison) comparison = comparison_new(results, NULL, NULL, 0, NULL);
    g_autoptr(Comparison) ends = comparison_of_ends(results, summary_score(results));
    g_autoptr(GPtrArray) sentences = summary_of_tests(results, comparison, ends);
    return g_strdup(sentences->pdata[0]);
}

static char *main_table_of(const Results *results) {
    g_autoptr(Slices) slices = slices_new(results->trials, grouping_usual(results->trials));
    g_autoptr(Comparison) comparison = comparison_new(results, NULL, NULL, 0, NULL);
    g_autoptr(Comparison) ends = comparison_of_ends(results, summary_score(results));
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    g_ptr_array_add(tables, summary_table(results, slices, comparison, ends));
    return tables_as_text(tables, FORMAT_MARKDOWN);
}

// More listeners of a group, who take a test in these sittings and make fewer confusions in each.
static void add_course(Results *results, const char *group, int listeners, const char *sittings) {
    for (int listener = 0; listener < listeners; listener++) {
        g_autofree char *id = g_strdup_printf("P%zu", results->trials->count);
        g_autoptr(Results) own = results_new(id);
        for (const char *digit = sittings; *digit; digit++)
            add_phase(own, id, "m", "test", *digit - '0', MAX('5' - *digit - listener % 2, 0));
        for (size_t i = 0; i < own->trials->count; i++) {
            own->trials->items[i].group = group;
            add_answers(results, 1, own->trials->items[i]);
        }
    }
}

static void phases_are_apart_and_in_running_order(void) {
    g_autoptr(Results) results = training_results();
    g_autofree char *usual = scores_as_text(results, grouping_usual(results->trials), in_brief),
                    *pooled = scores_as_text(results, by_method, in_brief);
    assert_contains(usual, "| Average | start | 64 | 25.0 | 25.0 | 75.0 |\n| Average | drill | 32 "
                           "| 50.0 | 50.0 | 50.0 |\n"
                           "| Average | end | 64 | 75.0 | 75.0 | 25.0 |\n| JSVR | start |");
    g_assert_null(strstr(usual, "phases"));
    assert_contains(pooled, "The phases and sittings are pooled");

    g_autoptr(Results) sorted = results_new("sorted");
    add_phase(sorted, "P1", "m", "after", 1, 0);
    add_phase(sorted, "P1", "m", "before", 1, 4);
    add_phase(sorted, "P1", "m", "training", 1, 2);
    g_autofree char *text = scores_as_text(sorted, (Grouping){{BY_PHASE}, 1}, in_brief);
    assert_contains(text, "100.0 |\n| training | 4 | 50.0 | 50.0 | 50.0 |\n| after |");
}

static void later_phases_are_tested_against_earlier_ones(void) {
    g_autoptr(Results) results = training_results();
    g_autofree char *csv = compared(results, grouping_usual(results->trials));
    assert_contains(csv, ",p_holm,protocol_version,compared,phase,test_low,test_high,t_p\n");
    // Eight equal signs have a p of 2/256, in a family of four pairs of phases.
    assert_contains(
        csv, ",no,average,start,8,-50.0000,-50.0000,-50.0000,,,0.0078125,0.03125,1,phase,end,");
    assert_contains(csv, ",no,jsvr,start,8,0.0000,0.0000,0.0000,,,1,1,1,phase,end,");
    assert_contains(
        csv, ",no,jsvr,average,8,-50.0000,-50.0000,-50.0000,,,0.0078125,0.015625,1,method,start,");
    g_autofree char *sittings = compared(results, (Grouping){{BY_SITTING}, 1});
    assert_contains(sittings, ",no,,1,8,2.5000,");

    g_autofree char *opening = opening_of(results);
    assert_contains(opening, "end in sitting 2 minus start in sitting 1, with Average: −50.0 (95% "
                             "interval −50.0 to −50.0), p = 0.008, or p = 0.016 after Holm");
}

static void picking_phases_eases_no_planned_test(void) {
    g_autoptr(Results) results = training_results();
    results->primary_score = "front_back_pct";
    g_array_append_vals(results->planned_pairs, &(LevelPair){"jsvr", "average", BY_METHOD}, 1);
    const char *planned = ",yes,jsvr,average,8,-50.0000,-50.0000,-50.0000,,,0.0078125,0.015625,";
    g_autofree char *whole = compared(results, grouping_usual(results->trials)),
                    *pooled = compared(results, by_method);
    assert_contains(whole, planned);
    g_assert_null(strstr(pooled, ",yes,"));
    g_assert_true(selection_apply(results, (char *[]){"phase=start", NULL}, NULL));
    g_autofree char *picked = compared(results, grouping_usual(results->trials));
    assert_contains(picked, planned);
}

static void give_feedback(Results *results, const char *phase) {
    for (size_t i = 0; i < results->trials->count; i++)
        results->trials->items[i].with_feedback =
            g_str_equal(results->trials->items[i].phase, phase);
}

static void the_last_test_is_set_against_the_first(void) {
    g_autoptr(Results) results = results_new("ten");
    for (int listener = 0; listener < 8; listener++) {
        g_autofree char *id = g_strdup_printf("P%d", listener);
        for (int sitting = 1; sitting <= 10; sitting++) {
            add_phase(results, id, "m", "game", sitting, 2);
            add_phase(results, id, "m", "test", sitting, 3 - sitting / 3);
        }
    }
    give_feedback(results, "game");
    g_autofree char *opening = opening_of(results),
                    *csv = compared(results, (Grouping){{BY_SITTING}, 1});
    assert_contains(
        opening,
        "sitting 10 minus sitting 1: −75.0 (95% interval −75.0 to −75.0), p = 0.008 (exploratory)");
    assert_contains(csv, ",no,,1,8,-75.0000,");

    g_array_append_vals(results->planned_pairs, &(LevelPair){"6", "1", BY_SITTING}, 1);
    results->primary_score = "front_back_pct";
    g_autofree char *planned = compared(results, (Grouping){{BY_METHOD, BY_SITTING}, 2});
    assert_contains(planned, "\nfront_back_pct,sign-flip,yes,m,1,8,-50.0000,-50.0000,-50.0000,,,0."
                             "0078125,0.0078125,1,sitting,6,");
}

static void the_last_test_is_one_that_enough_took(void) {
    static const struct {
        const char *groups[2];
        int listeners[2];
        const char *sittings[2], *opening;
    } cases[] = {
        {{NULL, NULL}, {9, 1}, {"123", "1234"}, "sitting 3 minus sitting 1"},
        {{NULL, NULL}, {1, 5}, {"12", "1234"}, "sitting 4 minus sitting 1"},
        {{NULL, NULL}, {14, 6}, {"12", "1234"}, "sitting 4 minus sitting 1"},
        {{"control", "trained"}, {6, 7}, {"13", "12345"}, "from sitting 1 to sitting 3, trained"},
        {{"control", "trained"}, {6, 7}, {"24", "1234"}, "from sitting 2 to sitting 4, trained"},
        {{"control", "trained"}, {6, 7}, {"1", "123"}, "sitting 3 minus sitting 1, in the group"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Results) results = results_new("uneven");
        for (size_t k = 0; k < 2; k++)
            add_course(results, cases[i].groups[k], cases[i].listeners[k], cases[i].sittings[k]);
        g_autofree char *opening = opening_of(results);
        assert_contains(opening, cases[i].opening);
    }
}

static void the_main_table_has_what_was_compared(void) {
    g_autoptr(Results) daily = training_results(), planned = results_new("planned");
    g_autofree char *ends = main_table_of(daily);
    assert_contains(ends, "start in sitting 1, and end in sitting 2.");

    add_course(planned, NULL, 8, "123");
    g_array_append_vals(planned->planned_pairs, &(LevelPair){"3", "1", BY_SITTING}, 1);
    g_autofree char *sittings = main_table_of(planned);
    assert_contains(sittings, "| 1 | 8 | 87.5 ");
    assert_contains(sittings, "| 3 | 8 | 37.5 ");
}

static void a_named_pair_comes_before_all_else(void) {
    g_autoptr(Results) results = training_results();
    g_array_append_vals(results->planned_pairs, &(LevelPair){"jsvr", "average", BY_METHOD}, 1);
    g_autofree char *opening = opening_of(results);
    assert_contains(opening, "Front/back confusions (%), JSVR minus Average, in the phase start");
    assert_contains(opening, "(planned)");
}

static void a_flat_phase_is_not_tested_on_elevation(void) {
    g_autoptr(Results) results = results_new("mixed");
    for (int i = 0; i < 8 * 4; i++) {
        g_autofree char *id = g_strdup_printf("P%d", i / 4);
        Trial trial = answer(id, i % 2 ? "b" : "a", 0, 10);
        trial.phase = i / 2 % 2 ? "high" : "flat";
        trial.response.elevation_deg = i / 2 % 2 * (10 + i);
        add_answers(results, 1, trial);
    }
    g_autoptr(Comparison) comparison =
        comparison_new(results, NULL, &(Score){SCORE_POLAR_RMS}, 1, NULL);
    g_assert_cmpuint(comparison->pairs->len, ==, 1);
    g_assert_cmpuint(comparison->overall->len, ==, 1);
    g_assert_cmpstr(g_array_index(comparison->pairs, PairTest, 0).versus.phase, ==, "high");
    g_autofree char *text = scores_as_text(results, by_method, in_brief);
    assert_contains(text, "Nothing has an elevation in flat, so");

    GError *error = NULL;
    g_assert_null(
        comparison_new(results, &(Grouping){{BY_PHASE}, 1}, &(Score){SCORE_POLAR_RMS}, 1, &error));
    assert_fails_with(error, "only one phase with elevations");
}

// Everyone gains by practice, and the trained gain two or three confusions in four more.
static Results *controlled_results(const char *trained_method) {
    Results *results = results_new("controlled");
    for (int listener = 0; listener < 12; listener++) {
        g_autofree char *id = g_strdup_printf("P%d", listener);
        bool is_trained = listener >= 6;
        const char *method = is_trained ? trained_method : "m";
        g_autoptr(Results) own = results_new(id);
        add_phase(own, id, method, "before", 1, 4);
        if (is_trained)
            add_phase(own, id, method, "training", 2, 0);
        add_phase(own, id, method, "after", 3, (is_trained ? 0 : 2) + listener % 2);
        for (size_t i = 0; i < own->trials->count; i++) {
            own->trials->items[i].group = is_trained ? "trained" : "control";
            add_answers(results, 1, own->trials->items[i]);
        }
    }
    give_feedback(results, "training");
    return results;
}

static void a_controlled_study_opens_with_the_gains(void) {
    // Welch's t is −6.32 with 10 degrees of freedom, and 2 of the 924 regroupings reach it.
    const char *gains =
        "The difference between the groups' gains in front/back confusions (%) from "
        "before to after, trained minus control: −50.0 (95% interval";
    g_autoptr(Results) results = controlled_results("m"), nested = controlled_results("other");
    g_autofree char *opening = opening_of(results), *other = opening_of(nested);
    g_assert_true(g_str_has_prefix(opening, gains) && g_str_has_prefix(other, gains));
    assert_contains(
        opening,
        "changed by −87.5 in the group trained (6 listeners) and −37.5 in the group control");
    assert_contains(opening, "), p = 0.002 (exploratory).");
    g_autofree char *csv = compared(results, grouping_usual(results->trials));
    g_assert_null(strstr(csv, "training"));
    g_autofree char *scores = scores_as_text(results, (Grouping){{BY_PHASE}, 1}, in_brief);
    assert_contains(scores, "| training | 24 | 100.0 | 100.0 | 0.0 |\n| after |");
    assert_contains(scores, "The groups are pooled.");
}

static void gains_end_with_the_last_phase_of_both_groups(void) {
    g_autoptr(Results) results = controlled_results("m");
    for (size_t i = 0, count = results->trials->count; i < count; i++) {
        Trial later = results->trials->items[i];
        later.sitting = 4;
        later.phase = "retention";
        add_answers(results, !later.with_feedback && g_str_equal(later.group, "trained"), later);
    }
    g_autofree char *opening = opening_of(results);
    assert_contains(opening, "gains in front/back confusions (%) from before to after, trained");
}

static void one_hypothesis_can_be_planned_alone(void) {
    g_autoptr(Results) results = controlled_results("m");
    const LevelPair pairs[] = {{"after", "before", BY_PHASE}, {"control", "trained", BY_GROUP}};
    results->primary_score = "front_back_pct";
    g_array_append_vals(results->planned_pairs, pairs, G_N_ELEMENTS(pairs));
    g_autofree char *csv = compared(results, grouping_usual(results->trials));
    assert_contains(csv, "\nfront_back_pct,welch-permutation,yes,m,trained,12,50.0000,32.3850,67."
                         "6150,,10,0.0021645,0.0021645,1,group,control,after,");
    g_assert_null(strstr(strstr(csv, ",yes,") + 1, ",yes,"));

    // A test of some listeners is not the one that was planned.
    g_assert_true(selection_apply(results, (char *[]){"participant=P0,P1,P6,P7", NULL}, NULL));
    g_autofree char *picked = compared(results, grouping_usual(results->trials));
    g_assert_null(strstr(picked, ",yes,"));
}

static void listed_methods_keep_their_order(void) {
    g_autoptr(Results) results = noisy_results(3, 1);
    g_hash_table_insert(results->labels, "jsvr", "Wang & Chan");
    g_assert_true(selection_apply(results, (char *[]){"method=jsvr,average", NULL}, NULL));
    g_autofree char *text = scores_as_text(results, by_method, in_brief),
                    *csv = compared(results, by_method);
    g_assert_nonnull(strstr(strstr(text, "| Wang \\& Chan |"), "| Average |"));
    assert_contains(csv, ",no,average,jsvr,");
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

// Six listeners reach p = 1/32, which is enough for one scale and too little for two.
static void the_scales_are_one_family_in_the_warning_too(void) {
    g_autoptr(Results) results = results_new("rated");
    g_array_append_vals(results->planned_pairs, &(LevelPair){"b", "a", BY_METHOD}, 1);
    for (int i = 0; i < 6 * 4; i++) {
        g_autofree char *id = g_strdup_printf("P%d", i / 4);
        Trial rating = answer(id, i % 2 ? "b" : "a", 0, 0);
        rating.scale = i / 2 % 2 ? "path" : "outside";
        rating.rating = 50 * (i % 2) + i;
        add_answers(results, 1, rating);
    }
    g_autoptr(Ratings) ratings = ratings_new(results, NULL);
    g_autoptr(GPtrArray) tables = rating_comparison_tables(ratings, NULL, TESTS_TO_READ, NAN, NULL);
    g_autofree char *text = tables_as_text(tables, FORMAT_MARKDOWN);
    assert_contains(text, "0.0625");
    assert_contains(text, "with 6, no planned pair can be significant");
    assert_contains(text, "For a family of 2 tests that takes at least 7 listeners");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/phases/apart", phases_are_apart_and_in_running_order);
    g_test_add_func("/phases/compared", later_phases_are_tested_against_earlier_ones);
    g_test_add_func("/phases/planned", picking_phases_eases_no_planned_test);
    g_test_add_func("/phases/ends", the_last_test_is_set_against_the_first);
    g_test_add_func("/phases/uneven-ends", the_last_test_is_one_that_enough_took);
    g_test_add_func("/phases/main-table", the_main_table_has_what_was_compared);
    g_test_add_func("/phases/plan-first", a_named_pair_comes_before_all_else);
    g_test_add_func("/phases/flat", a_flat_phase_is_not_tested_on_elevation);
    g_test_add_func("/groups/gains", a_controlled_study_opens_with_the_gains);
    g_test_add_func("/groups/retention", gains_end_with_the_last_phase_of_both_groups);
    g_test_add_func("/groups/planned", one_hypothesis_can_be_planned_alone);
    g_test_add_func("/scales/one-family", the_scales_are_one_family_in_the_warning_too);
    g_test_add_func("/names/order", listed_methods_keep_their_order);
    g_test_add_func("/names/shortened", shortened_names_still_differ);
    return testing_run();
}
