#include "harness/dialogue/checks.h"
#include "tests/harness/dialogue/rehearsal.h"

static Rehearsal *start_with_checks(void) {
    Rehearsal *test = rehearsal_new(2);
    test->protocol.checks = true;
    rehearsal_start(test);
    hear_rise(test);
    return test;
}

static void confirm_level(Rehearsal *test) {
    g_assert_cmpint(test->view->stage, ==, STAGE_LEVEL);
    while (test->view->stage == STAGE_LEVEL) {
        pass_time(test, 0.5);
        press(test, EVENT_CONFIRM, 0);
    }
}

// `heard` tells what the participant answers to a sound on the left, and on the right.
static void check_sides(Rehearsal *test, const Side heard[2]) {
    while (test->view->stage == STAGE_SIDES) {
        wait_until_answerable(test);
        press(test, EVENT_CHOOSE, heard[test->side]);
    }
}

static void pass_checks(Rehearsal *test) {
    confirm_level(test);
    check_sides(test, (Side[]){SIDE_LEFT, SIDE_RIGHT});
    g_assert_cmpint(test->view->stage, ==, STAGE_READY);
    press(test, EVENT_CONFIRM, 0);
}

static void test_held_key_raises_level_slowly_to_ceiling(void) {
    g_autoptr(Rehearsal) test = start_with_checks();
    g_assert_cmpfloat(test->level_db, ==, -18);
    for (int second = 0; second < 5; second++) {
        double before_db = test->level_db;
        for (int i = 0; i < 50; i++) {
            press(test, EVENT_STEP, 1);
            press(test, EVENT_STEP, 1);
            pass_time(test, 0.02);
        }
        g_assert_cmpfloat(test->level_db - before_db, <=, 12);
    }
    g_assert_cmpfloat(test->level_db, ==, test->levels.highest_db);
    press(test, EVENT_STEP, -1);
    g_assert_cmpfloat(test->level_db, ==, 9);
}

// No key hurries it, and no detour or lost output gets round it.
static void test_the_rise_cannot_be_skipped(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(1);
    test->protocol.checks = true;
    test->levels = (Levels){.db_spl_at_0_db = 65};
    rehearsal_start(test);
    const EventKind ways_round[][2] = {{EVENT_QUIT, EVENT_CANCEL},
                                       {EVENT_DEVICE_LOST, EVENT_DEVICE_READY}};
    for (size_t way = 0; way < G_N_ELEMENTS(ways_round); way++) {
        for (int i = 0; i < 40; i++) {
            pass_time(test, 0.1);
            press(test, (EventKind[]){EVENT_CONFIRM, EVENT_STEP, EVENT_REPLAY}[i % 3], 1);
            g_assert_true(test->view->stage == STAGE_RISE && test->is_rising);
        }
        press(test, ways_round[way][0], 0);
        press(test, ways_round[way][1], 0);
        press(test, EVENT_CONFIRM, 0);
    }
    hear_rise(test);
    g_assert_cmpint(test->rises, ==, 3);
    g_assert_cmpfloat(test->level_db, ==, 0);
}

static void test_a_stopped_rise_stays_below_where_it_was(void) {
    for (int tenths = 0; tenths < 10; tenths++) {
        g_autoptr(Rehearsal) test = rehearsal_new(1);
        test->protocol.checks = true;
        rehearsal_start(test);
        pass_time(test, LATENCY_S + RISE_S * tenths / 10);
        double reached_db = test->level_db - RISE_DB * (1 - tenths / 10.0);
        press(test, EVENT_CANCEL, 0);
        pass_time(test, 10);
        press(test, EVENT_CONFIRM, 0);
        g_assert_true(test->silenced == 1 && test->rises == 1 && test->sounds == 0);
        g_assert_cmpint(test->view->notice, ==, NOTICE_RISE_STOPPED);
        g_assert_cmpfloat_with_epsilon(test->level_db, reached_db - 7.5, 1.8);
        double stopped_db = test->level_db;
        press(test, EVENT_STEP, -1);
        g_assert_cmpfloat(test->level_db, <=, stopped_db);
        wait_until_answerable(test);
        press(test, EVENT_STEP, 1);
        g_assert_cmpfloat(test->level_db, <=, stopped_db + 3);
    }
}

static void regain_device(Rehearsal *test) {
    press(test, EVENT_DEVICE_LOST, 0);
    press(test, EVENT_DEVICE_READY, 0);
    press(test, EVENT_CONFIRM, 0);
}

// It needs no key, and leaves the level alone.
static void test_a_regained_output_rises_without_checks(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(2);
    test->levels.usual_db = -4;
    rehearsal_start(test);
    g_assert_true(test->rises == 0);
    answer(test, 0);
    regain_device(test);
    hear_rise(test);
    g_assert_true(test->rises == 1 && test->sounds == 1);
    answer(test, 0);
    g_assert_cmpint(test->view->stage, ==, STAGE_FINISHED);
    g_assert_cmpfloat(test->level_db, ==, -4);
    g_assert_cmpint(count_records(test, RECORD_LEVEL), ==, 0);
}

// The key comes just after its loudest moment.
static void test_a_stopped_rise_brings_the_level_check(void) {
    for (int is_lost_again = 0; is_lost_again <= 1; is_lost_again++) {
        g_autoptr(Rehearsal) test = rehearsal_new(1);
        rehearsal_start(test);
        regain_device(test);
        pass_time(test, LATENCY_S + RISE_S + 0.7);
        press(test, EVENT_CANCEL, 0);
        pass_time(test, 10);
        g_assert_cmpint(test->sounds, ==, 0);
        if (is_lost_again) {
            regain_device(test);
            hear_rise(test);
        }
        press(test, EVENT_REPLAY, 0);
        confirm_level(test);
        answer(test, 0);
        g_assert_cmpfloat(test->level_db, <=, -6);
        g_assert_cmpint(count_records(test, RECORD_LEVEL), ==, 1);
    }
}

static void test_the_quiet_start_is_not_kept_unnoticed(void) {
    g_autoptr(Rehearsal) test = start_with_checks();
    for (int i = 0; i < 100; i++) { // Enter, still held from the instructions
        pass_time(test, 0.03);
        press(test, EVENT_CONFIRM, 0);
    }
    g_assert_cmpint(test->view->notice, ==, NOTICE_STILL_QUIET);
    pass_time(test, 1);
    press(test, EVENT_CONFIRM, 0);
    g_assert_cmpint(test->view->stage, ==, STAGE_SIDES);
    g_assert_cmpint(count_records(test, RECORD_LEVEL), ==, 1);
}

static void test_a_calibrated_test_runs_at_its_level(void) {
    for (int usual_db = 0; usual_db >= -9; usual_db -= 9) {
        g_autoptr(Rehearsal) test = rehearsal_new(1);
        test->protocol.checks = true;
        test->levels = (Levels){.usual_db = usual_db, .db_spl_at_0_db = 65};
        rehearsal_start(test);
        wait_until_answerable(test);
        press(test, EVENT_CONFIRM, 0);
        g_assert_cmpint(test->view->stage, ==, STAGE_SIDES);
        g_assert_cmpfloat(test->level_db, ==, usual_db);
    }
}

static void test_resuming_never_ratchets_the_level_down(void) {
    static const double usual_and_start_db[][2] = {{6, -12}, {-9, -18}, {-18, -18}, {-24, -24}};
    for (size_t i = 0; i < G_N_ELEMENTS(usual_and_start_db); i++) {
        g_autoptr(Rehearsal) test = start_with_checks();
        pass_checks(test);
        test->levels.usual_db = usual_and_start_db[i][0];
        regain_device(test);
        hear_rise(test);
        g_assert_cmpfloat(test->level_db, ==, usual_and_start_db[i][1]);
    }
}

static void test_a_lowered_level_stays_lowered(void) {
    g_autoptr(Rehearsal) test = start_with_checks();
    pass_checks(test);
    test->levels.usual_db = -18;
    regain_device(test);
    hear_rise(test);
    for (int step = 1; step <= 12; step++) {
        press(test, EVENT_STEP, -1);
        press(test, EVENT_HELP, 0);
        press(test, EVENT_CONFIRM, 0);
        g_assert_cmpint(test->view->stage, ==, STAGE_LEVEL);
        g_assert_cmpfloat(test->level_db, ==, -18 - 3 * step);
        g_assert_cmpint(count_records(test, RECORD_LEVEL), ==, 1 + step);
    }
}

static void test_side_check_must_be_passed(void) {
    static const struct {
        Side heard[2];
        Notice notice;
    } faults[] = {{{SIDE_RIGHT, SIDE_LEFT}, NOTICE_REVERSED},
                  {{SIDE_BOTH, SIDE_BOTH}, NOTICE_MIXED},
                  {{SIDE_LEFT, SIDE_LEFT}, NOTICE_MIXED}};
    g_autoptr(Rehearsal) test = start_with_checks();
    confirm_level(test);
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        check_sides(test, faults[i].heard);
        g_assert_cmpint(test->view->notice, ==, faults[i].notice);
        press(test, EVENT_CONFIRM, 0);
        g_assert_cmpint(test->view->stage, ==, STAGE_SIDES);
    }
}

static void test_guessing_seldom_passes(void) {
    Random random = random_from_seed(3);
    int passed = 0;
    for (int i = 0; i < 10000; i++) {
        SideCheck check = side_check_new(&random);
        SideVerdict verdict;
        do
            verdict = side_check_answer(&check, (Side)random_below(&random, 2));
        while (verdict == SIDES_UNDECIDED);
        passed += verdict == SIDES_PASSED;
    }
    g_assert_cmpfloat_with_epsilon(passed, 10000 / 256.0, 20);
}

static void test_lost_device_repeats_checks_and_trial(void) {
    g_autoptr(Rehearsal) test = start_with_checks();
    pass_checks(test);
    wait_until_answerable(test);
    press(test, EVENT_DEVICE_LOST, 0);
    g_assert_cmpint(last_record(test, RECORD_SPOILED)->cause, ==, SPOILED_BY_DEVICE);
    press(test, EVENT_CONFIRM, 0);
    press(test, EVENT_DEVICE_READY, 0);
    pass_time(test, 5);
    g_assert_cmpint(test->view->stage, ==, STAGE_DEVICE);
    press(test, EVENT_CONFIRM, 0);
    g_assert_cmpfloat(test->level_db, ==, -18);
    hear_rise(test);
    pass_checks(test);
    answer(test, 0);
    answer(test, 0);
    g_assert_cmpint(last_record(test, RECORD_ANSWER)->trial, ==, 1);
}

static void test_underruns_repeat_trials_then_pause(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(3);
    rehearsal_start(test);
    for (int i = 0; i < 5; i++) {
        wait_until_answerable(test);
        test->underrun = true;
        pass_time(test, 0.01);
        g_assert_cmpint(last_record(test, RECORD_SPOILED)->cause, ==, SPOILED_BY_UNDERRUN);
        g_assert_cmpint(last_record(test, RECORD_SPOILED)->trial, ==, i % 3 + 1);
    }
    g_assert_cmpint(test->view->stage, ==, STAGE_PAUSED);
}

static void test_answer_waits_for_disk(void) {
    g_autoptr(Rehearsal) test = rehearsal_new(3);
    rehearsal_start(test);
    wait_until_answerable(test);
    test->disk_full = true;
    answer(test, 33);
    press(test, EVENT_CONFIRM, 0);
    pass_time(test, 5);
    g_assert_cmpint(test->sounds, ==, 1);
    assert_contains(test->view->problem, "full");
    test->disk_full = false;
    press(test, EVENT_CONFIRM, 0);
    g_assert_cmpfloat(last_record(test, RECORD_ANSWER)->answer.response.azimuth_deg, ==, 33);
    g_assert_true(dialogue_check_ending(test->dialogue, NULL));

    test->disk_full = true;
    pass_time(test, 1);
    press(test, EVENT_INTERRUPT, 0);
    g_assert_false(dialogue_check_ending(test->dialogue, NULL));
}

static void assert_hearings_counted(const Rehearsal *test, const Record *given) {
    int hearings = 0, in_a_row = 0;
    for (const Record *record = (Record *)test->records->data; record < given; record++) {
        if (record->trial != given->trial)
            continue;
        hearings += record->kind == RECORD_PRESENTATION;
        in_a_row = record->kind == RECORD_PRESENTATION ? in_a_row + 1 : 0;
        g_assert_cmpint(in_a_row, <=, test->phase.replays + 1);
    }
    g_assert_cmpint(in_a_row, >, 0);
    g_assert_cmpint(given->answer.replays, ==, hearings - 1);
}

static void do_anything(Rehearsal *test, Random *random) {
    EventKind kind = EVENT_CONFIRM + random_below(random, EVENT_QUIT - EVENT_CONFIRM + 1);
    Stage stage = test->view->stage;
    if (stage == STAGE_QUITTING)
        kind = EVENT_CANCEL;
    else if (random_below(random, 50) == 0)
        kind = EVENT_DEVICE_LOST;
    else if (random_below(random, 2) == 0)
        kind = random_below(random, 5) ? EVENT_CONFIRM : EVENT_DEVICE_READY;

    if (!test->disk_full && stage != STAGE_FINISHED && test->trials->length > 0 &&
        random_below(random, 100) == 0)
        rehearsal_restart(test);
    int answers = count_records(test, RECORD_ANSWER);
    test->disk_full = random_below(random, 10) == 0;
    test->underrun |= random_below(random, 30) == 0;
    press(test, kind, kind == EVENT_TYPE ? '4' : 1);
    if (count_records(test, RECORD_ANSWER) > answers) {
        const Record *record = last_record(test, RECORD_ANSWER);
        g_assert_cmpint(record->trial, ==, last_record(test, RECORD_PRESENTATION)->trial);
        g_assert_cmpfloat(record->answer.first_key_ms, >=, 0);
        g_assert_cmpfloat(record->answer.response_ms, >=, record->answer.first_key_ms);
        assert_hearings_counted(test, record);
    }
    pass_time(test, random_uniform(random));
}

// The booth asserts that nothing plays on a lost device and that records follow the schedule.
static void test_any_events_give_each_trial_one_answer(void) {
    for (int seed = 0; seed < 60; seed++) {
        g_autoptr(Rehearsal) test = rehearsal_new(6);
        test->phase.replays = 1;
        if (seed % 5 == 0)
            rehearsal_raise(&test->phase);
        test->phase.practice = seed % 3;
        test->phase.rating = seed % 2;
        test->phase.feedback = seed / 3 % 3;
        test->phase.break_every = seed % 4;
        rehearsal_start(test);
        Random random = random_from_seed(seed);
        for (int i = 0; test->view->stage != STAGE_ENDED; i++) {
            g_assert_cmpint(i, <, 100000);
            do_anything(test, &random);
        }
        g_assert_cmpint(count_records(test, RECORD_ANSWER), ==, 6);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/level/rise-cannot-be-skipped", test_the_rise_cannot_be_skipped);
    g_test_add_func("/level/stopped-rise", test_a_stopped_rise_stays_below_where_it_was);
    g_test_add_func("/level/rise-without-checks", test_a_regained_output_rises_without_checks);
    g_test_add_func("/level/stopped-without-checks", test_a_stopped_rise_brings_the_level_check);
    g_test_add_func("/safeguards/level", test_held_key_raises_level_slowly_to_ceiling);
    g_test_add_func("/safeguards/quiet-start", test_the_quiet_start_is_not_kept_unnoticed);
    g_test_add_func("/safeguards/calibrated", test_a_calibrated_test_runs_at_its_level);
    g_test_add_func("/safeguards/resumed-level", test_resuming_never_ratchets_the_level_down);
    g_test_add_func("/safeguards/lowered-level", test_a_lowered_level_stays_lowered);
    g_test_add_func("/safeguards/sides", test_side_check_must_be_passed);
    g_test_add_func("/safeguards/guessing", test_guessing_seldom_passes);
    g_test_add_func("/safeguards/lost-device", test_lost_device_repeats_checks_and_trial);
    g_test_add_func("/safeguards/underruns", test_underruns_repeat_trials_then_pause);
    g_test_add_func("/safeguards/full-disk", test_answer_waits_for_disk);
    g_test_add_func("/safeguards/any-events", test_any_events_give_each_trial_one_answer);
    return testing_run();
}
