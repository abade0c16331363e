#include "analysis/score/chance.h"
#include "analysis/score/score_tables.h"
#include "common/random.h"
#include "tests/analysis/answers.h"
#include "tests/support/testing.h"

#include <string.h>

static double score_of(Direction target, Direction response, Score score) {
    Trial trial = answer_at(target, response);
    Tally tally = {0};
    tally_add_trial(&tally, &trial);
    return tally_value(&tally, score);
}

static void assert_near(double a, double b, double tolerance) {
    if (!isnan(a) || !isnan(b))
        g_assert_cmpfloat_with_epsilon(a, b, tolerance);
}

static Direction anywhere(Random *random) {
    return (Direction){azimuth_wrap(360 * random_uniform(random)),
                       to_degrees(asin(2 * random_uniform(random) - 1))};
}

// As the definitions put it, by way of other code than the scores use.
static void assert_definitions(Direction target, Direction response) {
    double error = direction_separation_deg(target, response);
    double mirror = direction_separation_deg(direction_front_back_mirror(target), response);
    double side = fabs(direction_lateral_deg(response));
    double lateral = fabs(direction_lateral_deg(response) - direction_lateral_deg(target));
    double polar = fabs(azimuth_wrap(direction_polar_deg(response) - direction_polar_deg(target)));
    bool reversed = (fabs(target.azimuth_deg) < 90) != (fabs(response.azimuth_deg) < 90);
    const struct {
        Score score;
        double value;
    } expected[] = {
        {SCORE_WITHIN_15, 100 * (error <= 15)},
        {SCORE_FRONT_BACK, 100 * (error > 30 && mirror <= 30)},
        {SCORE_HEMIFIELD, fabs(angle_ahead_deg(target)) > 15 ? 100.0 * reversed : NAN},
        {SCORE_ABS_ERROR, error},
        {SCORE_LATERAL_ERROR, lateral},
        {SCORE_BIAS, azimuth_wrap(response.azimuth_deg - target.azimuth_deg)},
        {SCORE_QUADRANT, side <= 30 ? 100.0 * (polar > 90) : NAN},
        {SCORE_POLAR_RMS, side <= 30 && polar <= 90 ? polar : NAN},
        {SCORE_LOCAL_LATERAL_RMS, side <= 60 ? lateral : NAN},
        {SCORE_PRECISE, 100 * (error <= 45)},
        {SCORE_MIRRORED, 100 * (error > 45 && mirror <= 45)},
        {SCORE_IN_CONE, 100 * (error > 45 && mirror > 45 && lateral <= 45)},
        {SCORE_OFF_CONE, 100 * (lateral > 45)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_near(score_of(target, response, expected[i].score), expected[i].value, 1e-7);
}

static void random_trials_follow_the_definitions(void) {
    Random random = random_from_seed(5);
    for (int i = 0; i < 3000; i++) {
        Direction target = anywhere(&random), response = anywhere(&random);
        assert_definitions(target, response);
        assert_definitions((Direction){target.azimuth_deg, 0},
                           (Direction){response.azimuth_deg, 0});
    }
}

static void limits_and_poles_hold(void) {
    for (int elevation = -90; elevation <= 60; elevation++) {
        Direction target = {37, elevation};
        assert_near(score_of(target, (Direction){37, elevation + 15}, SCORE_WITHIN_15), 100, 1e-9);
        assert_near(score_of(target, (Direction){37, elevation + 15.001}, SCORE_WITHIN_15), 0,
                    1e-9);
        assert_near(score_of(target, (Direction){37, elevation + 30}, SCORE_WITHIN_30), 100, 1e-9);
    }
    assert_near(score_of((Direction){0, 90}, (Direction){123, 90}, SCORE_ABS_ERROR), 0, 1e-9);
    assert_near(score_of((Direction){0, 90}, (Direction){123, 80}, SCORE_BIAS), NAN, 0);
    assert_near(score_of((Direction){0, 0}, (Direction){0, 90}, SCORE_POLAR_RMS), 90, 1e-9);
    assert_near(score_of((Direction){0, -80}, (Direction){180, -80}, SCORE_POLAR_RMS), 20, 1e-9);
    // It is the response that must be near the median plane.
    assert_near(score_of((Direction){60, 10}, (Direction){170, 10}, SCORE_QUADRANT), 100, 1e-9);
    assert_near(score_of((Direction){170, 10}, (Direction){60, 10}, SCORE_QUADRANT), NAN, 0);
}

static Direction even_direction(Space space, int index, int count) {
    double share = (index + 0.5) / count;
    if (space == SPACE_SPHERE)
        return (Direction){azimuth_wrap(index * 137.50776405), to_degrees(asin(2 * share - 1))};
    double angle_deg = azimuth_wrap(360 * share);
    if (space == SPACE_HORIZONTAL)
        return (Direction){angle_deg, 0};
    return (Direction){fabs(angle_deg) > 90 ? 180 : 0, azimuth_lateral(angle_deg)};
}

static void chance_is_what_even_answers_score(void) {
    enum { TARGETS = 7, ANSWERS = 7200 };
    for (Space space = SPACE_HORIZONTAL; space <= SPACE_SPHERE; space++) {
        g_autoptr(Results) results = results_new("even");
        for (int i = 0; i < TARGETS * ANSWERS; i++)
            add_answers(results, 1,
                        answer_at(even_direction(space, i % TARGETS, TARGETS),
                                  even_direction(space, i / TARGETS, ANSWERS)));
        g_autoptr(Groups) groups = groups_new(results->trials, by_method);
        g_assert_cmpint(groups->space, ==, space);
        Chance chance = chance_of(results->trials, space);
        for (int score = 0; score < SCORE_COUNT; score++)
            if (score_facts(score)->kind != KIND_CIRCULAR)
                assert_near(chance.values[score], tally_value(&groups->items->total, score), 0.15);
    }
}

static char *scored(const Results *results, ScoreLayout layout) {
    g_autoptr(Groups) groups = groups_new(results->trials, by_method);
    g_autoptr(GPtrArray) tables = score_tables(results, groups, layout, false);
    return tables_as_text(tables, layout == LAYOUT_DATA ? FORMAT_CSV : FORMAT_MARKDOWN);
}

static void only_elevation_lengthens_the_tables(void) {
    g_autoptr(Results) results = noisy_results(3, 1);
    g_autofree char *short_data = scored(results, LAYOUT_DATA),
                    *short_text = scored(results, LAYOUT_READING);
    results->trials->items[0].response.elevation_deg = 20;
    g_autofree char *long_data = scored(results, LAYOUT_DATA),
                    *long_text = scored(results, LAYOUT_READING);
    assert_contains(short_data, ",rating_high\n");
    g_assert_true(strncmp(short_data, long_data, strcspn(short_data, "\n")) == 0);
    assert_contains(long_data, ",rating_high,quadrant_pct,quadrant_count,quadrant_trials,");
    g_assert_null(strstr(short_text, "uadrant"));
    assert_contains(long_text, "| Method | Quadrant errors (%) | Local RMS polar error (°) |");
    g_assert_false(g_regex_match_simple("_pct|_deg|[0-9] \\\\\\[", long_text, 0, 0));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/sphere-scores/definitions", random_trials_follow_the_definitions);
    g_test_add_func("/sphere-scores/limits", limits_and_poles_hold);
    g_test_add_func("/sphere-scores/chance", chance_is_what_even_answers_score);
    g_test_add_func("/sphere-scores/tables", only_elevation_lengthens_the_tables);
    return testing_run();
}
