#include "tests/harness/dialogue/rehearsal.h"

#include <math.h>

static void test_typed_ahead_and_early_answers(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(2);
    rehearsal_start(test);
    pass_time(test, 0.35); // played, but not yet at the output
    type_text(test, "12");
    press(test, EVENT_MISSED, 0);
    pass_time(test, 0.25);
    g_assert_false(test->view->pointer.azimuth.set);

    double first_key_s = test->now_s;
    type_text(test, "-80");
    press(test, EVENT_CONFIRM, 0);
    g_assert_cmpint(test->view->notice, ==, NOTICE_LISTEN_FIRST);
    pass_time(test, 2);
    g_assert_cmpuint(test->records->len, ==, 1);

    press(test, EVENT_CONFIRM, 0);
    const Answer *given = &last_record(test, RECORD_ANSWER)->answer;
    g_assert_cmpfloat(given->response.azimuth_deg, ==, -80);
    g_assert_cmpint(given->way, ==, ANSWERED_BY_TYPING);
    g_assert_cmpfloat_with_epsilon(given->first_key_ms, 1000 * (first_key_s - test->onset_s), 1e-6);
    g_assert_cmpfloat_with_epsilon(given->response_ms, given->first_key_ms + 2000, 1e-6);
}

static void test_pointer_starts_anywhere_and_must_move(void) {
    enum { TRIALS = 400 };
    g_autoptr(Rehearsal) test = rehearsal_new(TRIALS);
    rehearsal_start(test);
    int quadrants[4] = {0};
    for (int i = 0; i < TRIALS; i++) {
        wait_until_answerable(test);
        int start_deg = test->view->pointer.azimuth.angle_deg;
        quadrants[(start_deg + 179) / 90]++;
        press(test, EVENT_CONFIRM, 0);
        g_assert_cmpint(test->view->notice, ==, NOTICE_MOVE_FIRST);
        g_assert_false(test->view->pointer.azimuth.shown);
        press(test, EVENT_TURN, 5);
        g_assert_true(test->view->pointer.azimuth.shown);
        press(test, EVENT_CONFIRM, 0);
        const Answer *given = &last_record(test, RECORD_ANSWER)->answer;
        g_assert_cmpfloat(given->pointer_start.azimuth_deg, ==, start_deg);
        g_assert_cmpfloat(given->response.azimuth_deg, ==, start_deg == 180 ? -175 : start_deg + 5);
    }
    for (int i = 0; i < 4; i++)
        g_assert_cmpfloat_with_epsilon(quadrants[i], TRIALS / 4.0, 30);
}

static void test_typed_angles(void) {
    static const struct {
        const char *typed;
        double azimuth_deg;
    } cases[] = {{"0", 0},     {"-0", 0},    {"+45", 45}, {"007", 7},   {"-180", 180},
                 {"270", -90}, {"360", 0},   {"9-8", -8}, {"361", NAN}, {"-181", NAN},
                 {"4.5", NAN}, {"4,5", NAN}, {"-", NAN},  {"1/0", NAN}, {"-1355", NAN}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rehearsal) test = rehearsal_new(1);
        rehearsal_start(test);
        wait_until_answerable(test);
        type_text(test, cases[i].typed);
        press(test, EVENT_CONFIRM, 0);
        if (isnan(cases[i].azimuth_deg)) {
            g_assert_cmpint(test->view->notice, ==, NOTICE_NO_AZIMUTH);
            press(test, EVENT_CONFIRM, 0);
            g_assert_cmpint(count_records(test, RECORD_ANSWER), ==, 0);
        } else {
            g_assert_cmpfloat(last_record(test, RECORD_ANSWER)->answer.response.azimuth_deg, ==,
                              cases[i].azimuth_deg);
        }
    }
}

// How far twelve presses of an arrow turn the pointer.
static int turn_by_presses(double gap_s) {
    g_autoptr(Rehearsal) test = rehearsal_new(1);
    rehearsal_start(test);
    wait_until_answerable(test);
    press(test, EVENT_POINT, 0);
    for (int i = 0; i < 12; i++) {
        press(test, EVENT_TURN, 5);
        pass_time(test, gap_s);
    }
    return test->view->pointer.azimuth.angle_deg;
}

static void test_only_held_keys_speed_up(void) {
    g_assert_cmpint(turn_by_presses(0.15), ==, 60);
    g_assert_cmpint(turn_by_presses(0), ==, 60);
    g_assert_cmpint(turn_by_presses(0.03), ==, 120);
}

static void test_start_is_even_over_the_sphere(void) {
    enum { DRAWS = 40000 };
    Random random = random_from_seed(2);
    double means[3] = {0}, squares[3] = {0};
    for (int i = 0; i < DRAWS; i++) {
        Vector start = direction_vector(pointer_at_random(&random, true).start);
        const double parts[] = {start.x, start.y, start.z};
        for (int axis = 0; axis < 3; axis++) {
            means[axis] += parts[axis] / DRAWS;
            squares[axis] += parts[axis] * parts[axis] / DRAWS;
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat_with_epsilon(means[axis], 0, 0.01);
        g_assert_cmpfloat_with_epsilon(squares[axis], 1.0 / 3, 0.01);
    }
}

static Rehearsal *start_on_sphere(void) {
    Rehearsal *test = rehearsal_new(2);
    rehearsal_raise(&test->phase);
    rehearsal_start(test);
    wait_until_answerable(test);
    return test;
}

static void assert_answered(const Rehearsal *test, RecordKind kind, Direction expected) {
    g_assert_true(direction_equal(last_record(test, kind)->answer.response, expected));
}

static void test_both_angles_must_be_set(void) {
    g_autoptr(Rehearsal) test = start_on_sphere();
    answer(test, -60);
    g_assert_cmpint(test->view->notice, ==, NOTICE_RAISE_FIRST);
    g_assert_false(test->view->pointer.elevation.shown);
    press(test, EVENT_POINT_SIDE, 150); // above and behind
    press(test, EVENT_CONFIRM, 0);
    assert_answered(test, RECORD_ANSWER, (Direction){-120, 30});

    press(test, EVENT_CORRECT, 0);
    press(test, EVENT_MIRROR, 0);
    press(test, EVENT_CONFIRM, 0);
    assert_answered(test, RECORD_CORRECTION, (Direction){-60, 30});

    wait_until_answerable(test);
    press(test, EVENT_POINT_SIDE, -20);
    press(test, EVENT_CONFIRM, 0);
    g_assert_cmpint(test->view->notice, ==, NOTICE_TURN_FIRST);
    for (int i = 0; i < 5; i++)
        press(test, EVENT_RAISE, 30);
    press(test, EVENT_CONFIRM, 0);
    assert_answered(test, RECORD_ANSWER, (Direction){0, 90});
}

static void test_typed_directions(void) {
    static const struct {
        const char *typed;
        Direction meant;
    } cases[] = {{"-45/30", {-45, 30}}, {"270/-90", {0, -90}}, {"-135/-40", {-135, -40}},
                 {"0/+5", {0, 5}},      {"45", {NAN, 0}},      {"45/", {NAN, 0}},
                 {"/30", {NAN, 0}},     {"45/91", {NAN, 0}},   {"400/10", {NAN, 0}},
                 {"1/2/3", {NAN, 0}},   {"45,30", {NAN, 0}},   {"45/2.5", {NAN, 0}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Rehearsal) test = start_on_sphere();
        type_text(test, cases[i].typed);
        press(test, EVENT_CONFIRM, 0);
        press(test, EVENT_CONFIRM, 0);
        if (isnan(cases[i].meant.azimuth_deg))
            g_assert_cmpint(count_records(test, RECORD_ANSWER), ==, 0);
        else
            assert_answered(test, RECORD_ANSWER, cases[i].meant);
    }
}

static void test_replays_are_limited(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(1);
    test->phase.replays = 2;
    rehearsal_start(test);
    wait_until_answerable(test);
    double first_onset_s = test->onset_s;
    for (int i = 0; i < 100; i++) {
        press(test, EVENT_REPLAY, 0);
        pass_time(test, 0.05);
    }
    g_assert_cmpint(test->view->notice, ==, NOTICE_NO_REPLAYS);
    g_assert_cmpint(test->sounds, ==, 3);
    g_assert_cmpint(test->silenced, ==, 0);
    g_assert_cmpint(last_record(test, RECORD_PRESENTATION)->replay, ==, 2);
    answer(test, 10);
    const Answer *given = &last_record(test, RECORD_ANSWER)->answer;
    g_assert_cmpint(given->replays, ==, 2);
    g_assert_cmpfloat_with_epsilon(given->response_ms, 1000 * (test->now_s - first_onset_s), 1e-6);
}

static const EventKind detours[][2] = {{EVENT_PAUSE, EVENT_CONFIRM},
                                       {EVENT_HELP, EVENT_CONFIRM},
                                       {EVENT_QUIT, EVENT_CANCEL},
                                       {EVENT_CORRECT, EVENT_CANCEL}};

static void take_detour(Rehearsal *test, size_t detour) {
    press(test, detours[detour][0], 0);
    pass_time(test, 60);
    press(test, detours[detour][1], 0);
}

// The paper's sound: 10 s, all of which must be heard.
static Rehearsal *start_second_long_trial(int replays) {
    Rehearsal *test = rehearsal_new(3);
    test->phase.replays = replays;
    test->phase.min_listening_ms = 10000;
    test->duration_s = 10;
    rehearsal_start(test);
    answer(test, 0);
    pass_time(test, 8.4);
    return test;
}

static void test_every_hearing_takes_a_replay(void) {
    g_autoptr(Rehearsal) test = start_second_long_trial(5);
    for (size_t i = 0; i < G_N_ELEMENTS(detours); i++) {
        take_detour(test, i);
        pass_time(test, 8.4);
    }
    rehearsal_restart(test);
    wait_until_answerable(test);
    g_assert_cmpint(test->view->replays_left, ==, 0);
    answer(test, 10);
    g_assert_cmpint(test->sounds, ==, 7);
    g_assert_cmpint(last_record(test, RECORD_ANSWER)->answer.replays, ==, 5);
    g_assert_cmpfloat(last_record(test, RECORD_ANSWER)->answer.response_ms, <, 10100);
}

static void test_no_detour_gives_a_forbidden_replay(void) {
    g_autoptr(Rehearsal) test = start_second_long_trial(0);
    for (size_t i = 0; i < G_N_ELEMENTS(detours); i++) {
        take_detour(test, i);
        pass_time(test, 3);
        g_assert_cmpint(test->view->notice, ==, NOTICE_FROM_MEMORY);
    }
    answer(test, 10);
    g_assert_cmpint(test->sounds, ==, 2);
    const Answer *given = &last_record(test, RECORD_ANSWER)->answer;
    g_assert_cmpint(given->trial, ==, 2);
    g_assert_cmpint(given->replays, ==, 0);
    g_assert_cmpfloat_with_epsilon(given->response_ms, 8000 + 4 * 3000, 50);
}

static void test_a_trial_past_recall_is_put_back_and_counted(void) {
    for (int way = 0; way < 3; way++) {
        g_autoptr(Rehearsal) test = start_second_long_trial(0);
        if (way == 0) {
            rehearsal_restart(test);
        } else {
            press(test, way == 1 ? EVENT_PAUSE : EVENT_TICK, 0);
            press(test, EVENT_DEVICE_LOST, 0);
            press(test, EVENT_DEVICE_READY, 0);
            while (test->view->stage != STAGE_RISE)
                press(test, EVENT_CONFIRM, 0);
            hear_rise(test);
        }
        answer(test, 0);
        g_assert_cmpint(last_record(test, RECORD_ANSWER)->trial, ==, 3);
        answer(test, 0);
        g_assert_cmpint(last_record(test, RECORD_ANSWER)->trial, ==, 2);
        g_assert_cmpint(last_record(test, RECORD_ANSWER)->answer.replays, ==, 1);
    }
}

static void test_a_correction_leaves_out_the_break(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(2);
    test->phase.break_every = 1;
    rehearsal_start(test);
    answer(test, 40);
    double first_ms = last_record(test, RECORD_ANSWER)->answer.response_ms;
    for (int i = 1; i <= 2; i++) {
        pass_time(test, 300);
        press(test, EVENT_CORRECT, 0);
        pass_time(test, 2);
        answer(test, 50);
        g_assert_cmpfloat_with_epsilon(last_record(test, RECORD_CORRECTION)->answer.response_ms,
                                       first_ms + i * 2000, 1e-3);
    }
}

static void test_only_long_sounds_are_cut(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(3);
    rehearsal_start(test);
    answer(test, 0);
    double end_s = test->onset_s + test->duration_s;
    test->duration_s = 10;
    wait_until_answerable(test);
    g_assert_cmpfloat(test->onset_s, >=, end_s + 0.3);
    g_assert_cmpint(test->silenced, ==, 0);
    answer(test, 0);
    g_assert_cmpint(test->silenced, ==, 1);
}

static void test_correction(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(2);
    rehearsal_start(test);
    press(test, EVENT_CORRECT, 0);
    g_assert_cmpint(test->view->stage, ==, STAGE_TRIAL);
    answer(test, 40);
    wait_until_answerable(test);
    press(test, EVENT_CORRECT, 0);
    g_assert_cmpint(test->view->pointer.azimuth.angle_deg, ==, 40);
    answer(test, -40);
    g_assert_cmpint(last_record(test, RECORD_CORRECTION)->trial, ==, 1);
    g_assert_cmpfloat(last_record(test, RECORD_CORRECTION)->answer.response.azimuth_deg, ==, -40);

    answer(test, 90);
    g_assert_cmpint(test->view->stage, ==, STAGE_FINISHED);
    press(test, EVENT_CORRECT, 0);
    answer(test, 95);
    g_assert_cmpint(last_record(test, RECORD_CORRECTION)->trial, ==, 2);
    pass_time(test, 10);
    g_assert_cmpint(test->view->stage, ==, STAGE_ENDED);
}

static void test_rating_follows_the_saved_direction(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(1);
    test->phase.rating = true;
    rehearsal_start(test);
    answer(test, 40);
    g_assert_cmpint(count_records(test, RECORD_ANSWER), ==, 1);
    press(test, EVENT_QUIT, 0);
    press(test, EVENT_CANCEL, 0);
    g_assert_cmpint(test->view->stage, ==, STAGE_RATING);
    press(test, EVENT_CHOOSE, 4);
    g_assert_cmpint(last_record(test, RECORD_RATING)->answer.rating, ==, 4);
    g_assert_cmpint(test->view->stage, ==, STAGE_FINISHED);
}

static void test_feedback_only_in_practice(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(3);
    test->phase.practice = 1;
    test->phase.feedback = FEEDBACK_PRACTICE;
    rehearsal_start(test);
    answer(test, 40);
    g_assert_cmpfloat(test->view->target.azimuth_deg, ==, TARGET_DEG);
    press(test, EVENT_CORRECT, 0); // not once the target is known
    pass_time(test, 2);
    g_assert_cmpint(test->view->stage, ==, STAGE_READY);
    press(test, EVENT_CONFIRM, 0);
    answer(test, 40);
    g_assert_cmpint(test->view->stage, ==, STAGE_TRIAL);
    g_assert_true(isnan(test->view->target.azimuth_deg));
}

static void test_break_has_its_least_length(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(4);
    test->phase.break_every = 2;
    test->phase.break_s = 30;
    rehearsal_start(test);
    answer(test, 0);
    answer(test, 0);
    pass_time(test, 29.5);
    press(test, EVENT_CONFIRM, 0);
    g_assert_cmpint(test->view->stage, ==, STAGE_BREAK);
    g_assert_cmpint(test->view->break_left_s, ==, 1);
    pass_time(test, 1);
    press(test, EVENT_CONFIRM, 0);
    answer(test, 0);
    answer(test, 0);
    g_assert_cmpint(test->view->stage, ==, STAGE_FINISHED);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/answering/typed-ahead-and-early", test_typed_ahead_and_early_answers);
    g_test_add_func("/answering/pointer-start", test_pointer_starts_anywhere_and_must_move);
    g_test_add_func("/answering/typed-angles", test_typed_angles);
    g_test_add_func("/answering/replays", test_replays_are_limited);
    g_test_add_func("/answering/every-hearing", test_every_hearing_takes_a_replay);
    g_test_add_func("/answering/past-recall", test_a_trial_past_recall_is_put_back_and_counted);
    g_test_add_func("/answering/correction-time", test_a_correction_leaves_out_the_break);
    g_test_add_func("/answering/held-keys", test_only_held_keys_speed_up);
    g_test_add_func("/answering/sphere-start", test_start_is_even_over_the_sphere);
    g_test_add_func("/answering/sphere", test_both_angles_must_be_set);
    g_test_add_func("/answering/typed-directions", test_typed_directions);
    g_test_add_func("/answering/no-forbidden-replay", test_no_detour_gives_a_forbidden_replay);
    g_test_add_func("/answering/only-long-sounds-are-cut", test_only_long_sounds_are_cut);
    g_test_add_func("/answering/correction", test_correction);
    g_test_add_func("/answering/rating", test_rating_follows_the_saved_direction);
    g_test_add_func("/answering/feedback", test_feedback_only_in_practice);
    g_test_add_func("/answering/break", test_break_has_its_least_length);
    return testing_run();
}
