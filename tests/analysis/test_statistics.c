// The expected values are from R 4.2: the function is named beside each.
#include "analysis/compare/comparison_tables.h"
#include "analysis/selection.h"
#include "common/random.h"
#include "tests/analysis/answers.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

static void assert_interval(Interval interval, double low, double high) {
    g_assert_cmpfloat_with_epsilon(interval.low, low, 1e-6);
    g_assert_cmpfloat_with_epsilon(interval.high, high, 1e-6);
}

static void intervals_match_r(void) {
    assert_interval(interval_wilson(3, 20), 0.05236875, 0.36041886); // prop.test
    const Cluster clusters[] = {{6, 3}, {12, 3}, {27, 3}, {15, 3}};
    assert_interval(interval_of_clustered_mean(clusters, 4), 0.3155659, 9.6844341); // t.test
}

// Listeners' true rates differ widely, which intervals over pooled trials ignore.
static void listener_intervals_cover_the_true_rate(void) {
    enum { STUDIES = 2000, LISTENERS = 8 };
    const double true_rate = 0.25;
    Random random = random_from_seed(3);
    int covered = 0, covered_pooled = 0;
    for (int study = 0; study < STUDIES; study++) {
        Cluster clusters[LISTENERS] = {{0}}, all = {0};
        for (int i = 0; i < LISTENERS; i++) {
            double rate = 2 * true_rate * random_uniform(&random);
            for (int trial = 0; trial < 16 + 4 * i; trial++, clusters[i].trials++)
                clusters[i].sum += random_uniform(&random) < rate;
            all = (Cluster){all.sum + clusters[i].sum, all.trials + clusters[i].trials};
        }
        Interval interval = interval_of_clustered_rate(clusters, LISTENERS);
        Interval pooled = interval_wilson(all.sum, all.trials);
        g_assert_true(interval.low >= 0 && interval.low <= pooled.low);
        g_assert_true(interval.high <= 1 && interval.high >= pooled.high);
        covered += interval.low <= true_rate && true_rate <= interval.high;
        covered_pooled += pooled.low <= true_rate && true_rate <= pooled.high;
    }
    g_assert_cmpfloat_with_epsilon((double)covered / STUDIES, 0.95, 0.02);
    g_assert_cmpfloat((double)covered_pooled / STUDIES, <, 0.8);
}

static void perfect_listeners_still_have_an_interval(void) {
    const Cluster perfect[] = {{24, 24}, {24, 24}, {24, 24}};
    Interval interval = interval_of_clustered_rate(perfect, 3);
    g_assert_cmpfloat(interval.high, ==, 1);
    g_assert_true(interval.low > 0.5 && interval.low < 0.95);
}

// With differences of one size, the sign-flip test is the binomial test.
static double p_of_signs(size_t positive, size_t negative, size_t zero) {
    double differences[100] = {0};
    for (size_t i = 0; i < positive + negative; i++)
        differences[zero + i] = i < positive ? 0.1 : -0.1;
    return difference_within(differences, positive + negative + zero).p;
}

static void sign_flips_match_the_binomial(void) {
    g_assert_cmpfloat(p_of_signs(5, 0, 0), ==, 0.0625);
    g_assert_cmpfloat(p_of_signs(0, 0, 9), ==, 1);
    g_assert_cmpfloat_with_epsilon(p_of_signs(15, 5, 30), 0.04138947, 1e-8); // binom.test
    g_assert_cmpfloat_with_epsilon(p_of_signs(13, 27, 0), 0.03847731, 2e-3);
    g_assert_cmpfloat(p_of_signs(13, 27, 0), ==, p_of_signs(13, 27, 5));
    g_assert_cmpfloat(p_of_signs(100, 0, 0), ==, 1.0 / (SIGN_FLIP_SAMPLES + 1));
}

static void tests_match_r(void) {
    const double values[] = {1, 2, 3, 2, 2, 5, 1, 4, 3, 3, 3, 3, 0, 1, 9};
    Friedman friedman = friedman_test(values, 5, 3); // friedman.test
    g_assert_cmpfloat_with_epsilon(friedman.chi_squared, 5.7333, 1e-4);
    g_assert_cmpfloat_with_epsilon(friedman.p, 0.05689, 1e-5);

    double p[] = {0.01, 0.04, NAN, 0.03, 0.005, 0.6};
    const double adjusted[] = {0.04, 0.09, NAN, 0.09, 0.025, 0.6}; // p.adjust
    holm_correct(p, G_N_ELEMENTS(p), 5);
    for (size_t i = 0; i < G_N_ELEMENTS(p); i++)
        g_assert_true(isnan(adjusted[i]) ? isnan(p[i]) : fabs(p[i] - adjusted[i]) < 1e-12);

    g_assert_cmpfloat(listeners_needed(5, 10, 1, false), ==, 34); // power.t.test: 33.4 and 57.2
    g_assert_cmpfloat(listeners_needed(5, 10, 10, false), ==, 58);
    g_assert_cmpfloat(listeners_needed(11.95, 10, 6, false), ==, 13); // 12.04
    g_assert_cmpfloat(listeners_needed(50, 1, 1, false), ==, 6);
    g_assert_cmpfloat(listeners_needed(5, 10, 1, true), ==, 64); // 63.8 and 16.7
    g_assert_cmpfloat(listeners_needed(10, 10, 1, true), ==, 17);
    g_assert_cmpuint(fewest_listeners(10, false), ==, 9);
    g_assert_cmpuint(fewest_listeners(1, true), ==, 4);
}

// From SciPy: ttest_ind with equal_var=False, and permutation_test of the size of its t.
static void groups_match_scipy(void) {
    const double few[] = {12.5, 3, 25, 19, 31}, many[] = {4, 6.5, 2, 9, 5, 7.5, 3, 11};
    Difference difference = difference_between(few, 5, many, 8);
    assert_interval(difference.t.interval, -1.2662210, 25.4662210);
    g_assert_cmpfloat_with_epsilon(difference.t.freedom, 4.4043953, 1e-6);
    g_assert_cmpfloat_with_epsilon(difference.t.p, 0.0665464, 1e-6);
    g_assert_cmpfloat_with_epsilon(difference.permutation_p, 0.0341880, 1e-6);
    g_assert_cmpfloat(difference.p, ==, difference.t.p);
    g_assert_cmpfloat(difference_between(many, 8, few, 5).p, ==, difference.p);

    const double none[] = {0, 0, 0, 0}, all[] = {100, 100, 100, 100};
    g_assert_cmpfloat(difference_between(none, 4, none, 4).p, ==, 1);
    g_assert_cmpfloat(difference_between(all, 4, none, 4).p, ==, 2.0 / 70);
    g_assert_true(isnan(difference_between(all, 3, none, 3).interval.low));
    g_assert_true(isnan(difference_between(all, 1, none, 4).p));
}

static void draw_normal(Random *random, double *values, size_t count, double spread) {
    for (size_t i = 0; i < count; i++)
        values[i] = spread * random_normal(random);
}

// Here the permutation test alone rejects 7% to 10% of the time.
static void equal_groups_seldom_differ(void) {
    enum { STUDIES = 3000 };
    static const struct {
        size_t few, many;
        double spread;
    } designs[] = {{2, 12, 2}, {3, 12, 2}, {3, 12, 4}, {4, 8, 10}, {4, 8, 0.25}, {5, 5, 4}};
    Random random = random_from_seed(19);
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        double few[12], many[12], rejected = 0;
        for (int study = 0; study < STUDIES; study++) {
            draw_normal(&random, few, designs[i].few, designs[i].spread);
            draw_normal(&random, many, designs[i].many, 1);
            rejected += difference_between(few, designs[i].few, many, designs[i].many).p <= 0.05;
        }
        g_assert_cmpfloat(rejected / STUDIES, <, 0.05 + 2.5 * sqrt(0.05 * 0.95 / STUDIES));
    }
}

// A gamma distribution about 0: exponential for a shape of 1, and nearer to normal for more.
static void draw_skewed(Random *random, double *values, size_t count, double spread, int shape) {
    for (size_t i = 0; i < count; i++) {
        double sum = 0;
        for (int term = 0; term < shape; term++)
            sum -= log(1 - random_uniform(random));
        values[i] = spread * (sum - shape);
    }
}

// Here Welch's test rejects 7% to 12% of the time, with or without permutations.
static void equal_groups_of_skewed_scores_seldom_differ(void) {
    enum { STUDIES = 2000 };
    static const struct {
        size_t few, many;
        double sign;
        int shape;
    } designs[] = {{3, 12, 1, 2}, {4, 14, -1, 2}, {5, 15, 1, 1}, {5, 15, -1, 4}};
    Random random = random_from_seed(20);
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        double few[5], many[15], rejected = 0;
        for (int study = 0; study < STUDIES; study++) {
            draw_skewed(&random, few, designs[i].few, 4 * designs[i].sign, designs[i].shape);
            draw_skewed(&random, many, designs[i].many, designs[i].sign, designs[i].shape);
            rejected += difference_between(few, designs[i].few, many, designs[i].many).p <= 0.05;
        }
        g_test_message("%.1f%%", 100 * rejected / STUDIES);
        g_assert_cmpfloat(rejected / STUDIES, <, 0.05 + 2.5 * sqrt(0.05 * 0.95 / STUDIES));
    }
}

// Counts of confusions: skewed, with ties and many zeros.
static void draw_counts(Random *random, double *values, size_t count, double shift) {
    for (size_t i = 0; i < count; i++)
        values[i] = round(pow(random_normal(random) + shift, 3) / 2) * 100 / 24;
}

static bool agrees(Difference difference) {
    return (difference.p <= 0.05) == (difference.interval.low > 0 || difference.interval.high < 0);
}

static void an_interval_agrees_with_its_p(void) {
    Random random = random_from_seed(5);
    int t_disagreed = 0;
    for (size_t study = 0; study < 400; study++) {
        size_t count = study < 40 ? 18 + study : 2 + study % 12, other_count = 2 + study % 7;
        double values[60], others[8];
        draw_counts(&random, values, count, 0.5);
        draw_counts(&random, others, other_count, -0.5);
        Difference within = difference_within(values, count);
        g_assert_true(agrees(within));
        g_assert_true(agrees(difference_between(values, count, others, other_count)));
        g_assert_true(isnan(within.interval.low) == (count < 6));
        t_disagreed += (within.p <= 0.05) != (within.t.p <= 0.05);
    }
    g_assert_cmpint(t_disagreed, >, 10);
}

static double p_if_true(const double *differences, size_t count, double truth) {
    double shifted[12];
    for (size_t i = 0; i < count; i++)
        shifted[i] = differences[i] - truth;
    return difference_within(shifted, count).p;
}

static void an_interval_ends_where_its_test_rejects(void) {
    Random random = random_from_seed(8);
    for (size_t count = 6; count <= 12; count++) {
        double values[12];
        draw_normal(&random, values, count, 3);
        Interval ends = difference_within(values, count).interval;
        g_assert_cmpfloat(p_if_true(values, count, ends.low - 1e-6), <=, 0.05);
        g_assert_cmpfloat(p_if_true(values, count, ends.low + 1e-6), >, 0.05);
        g_assert_cmpfloat(p_if_true(values, count, ends.high - 1e-6), >, 0.05);
        g_assert_cmpfloat(p_if_true(values, count, ends.high + 1e-6), <=, 0.05);
    }
}

// Every listener confuses more trials with "average" than with the other two methods.
static Results *clear_results(int listener_count) {
    Results *results = results_new("clear");
    for (int i = 0; i < listener_count; i++) {
        g_autofree char *id = g_strdup_printf("P%d", i);
        add_answers(results, 1, answer(id, "average", 45, 135));
        add_answers(results, 1, answer(id, "dnn37", 45, 45));
        add_answers(results, 1, answer(id, "jsvr", 45, 45));
    }
    return results;
}

static char *compared(const Results *results) {
    g_autoptr(Comparison) comparison = comparison_new(results, NULL, NULL, 0, NULL);
    g_autoptr(GPtrArray) tables = comparison_tables(results, comparison, TESTS_TO_READ, NAN);
    return tables_as_text(tables, FORMAT_MARKDOWN);
}

static void planned_tests_are_their_own_family(void) {
    g_autoptr(Results) results = clear_results(6);
    add_answers(results, 1, answer("lone", "average", 45, 45));
    results->primary_score = "front_back_pct";
    g_array_append_vals(results->planned_pairs, &(LevelPair){"average", "jsvr", BY_METHOD}, 1);
    g_autofree char *text = compared(results);
    g_assert_true(g_str_has_prefix(text, "**Planned comparisons**"));
    assert_contains(text, "| Front/back confusions (%) | Average | JSVR | 6 | 100.00 \\[100.00, "
                          "100.00\\] | 0.0312 | 0.0312 |");
    assert_contains(text,
                    "| DNN(37) | Average | 6 | -100.00 \\[-100.00, -100.00\\] | 0.0312 | 0.0625 |");
    assert_contains(text, "with 6, no exploratory pair can be significant");
    g_assert_null(strstr(text, "no planned pair"));
}

static void picking_methods_keeps_the_planned_family(void) {
    g_autoptr(Results) results = clear_results(6);
    results->primary_score = "front_back_pct";
    g_assert_true(selection_apply(results, (char *[]){"method=average,jsvr", NULL}, NULL));
    g_autofree char *text = compared(results);
    assert_contains(text, "| Front/back confusions (%) | JSVR | Average | 6 | -100.00 \\[-100.00, "
                          "-100.00\\] | 0.0312 | 0.0938 |");
    assert_contains(text, "Methods left out on request: DNN(37).");
}

static void too_few_listeners_are_told(void) {
    g_autoptr(Results) one = clear_results(1), five = clear_results(5), seven = clear_results(7);
    g_autofree char *alone = compared(one), *few = compared(five), *enough = compared(seven);
    assert_contains(alone, "| DNN(37) | Average | 1 | -100.00 |  |  |");
    assert_contains(alone, "family of 3 tests that takes at least 7 listeners");
    assert_contains(few, "family of 3 tests that takes at least 7 listeners");
    g_assert_null(strstr(enough, "Too few"));
    assert_contains(enough, "| 0.0156 | 0.0469 |");
}

static void versions_are_compared_apart(void) {
    g_autoptr(Results) results = clear_results(8);
    for (size_t i = 0; i < 9; i++)
        results->trials->items[i].protocol_version = 2;
    g_autofree char *text = compared(results);
    assert_contains(text, "| Front/back confusions (%) | 5 | 10.00 | 2 | 0.0067 | 1 |");
    assert_contains(text, "| Front/back confusions (%) | 3 | 6.00 | 2 | 0.0498 | 2 |");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/statistics/intervals", intervals_match_r);
    g_test_add_func("/statistics/coverage", listener_intervals_cover_the_true_rate);
    g_test_add_func("/statistics/perfect", perfect_listeners_still_have_an_interval);
    g_test_add_func("/statistics/sign-flip", sign_flips_match_the_binomial);
    g_test_add_func("/statistics/tests", tests_match_r);
    g_test_add_func("/statistics/groups", groups_match_scipy);
    g_test_add_func("/statistics/false-alarms", equal_groups_seldom_differ);
    g_test_add_func("/statistics/skewed-groups", equal_groups_of_skewed_scores_seldom_differ);
    g_test_add_func("/statistics/agreement", an_interval_agrees_with_its_p);
    g_test_add_func("/statistics/inversion", an_interval_ends_where_its_test_rejects);
    g_test_add_func("/comparison/planned", planned_tests_are_their_own_family);
    g_test_add_func("/comparison/picked", picking_methods_keeps_the_planned_family);
    g_test_add_func("/comparison/too-few", too_few_listeners_are_told);
    g_test_add_func("/comparison/versions", versions_are_compared_apart);
    return testing_run();
}
