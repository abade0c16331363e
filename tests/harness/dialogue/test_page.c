// A page of ratings, in a make-believe booth.
#include "common/random.h"
#include "tests/harness/dialogue/rehearsal.h"

static Rehearsal *start_pages(void) {
    Rehearsal *rehearsal = rehearsal_new(2);
    rehearsal->page_sounds = 3;
    rehearsal->duration_s = 1e9;
    rehearsal_start(rehearsal);
    pass_time(rehearsal, 0.5);
    return rehearsal;
}

static void hear_and_rate(Rehearsal *rehearsal, int place, const char *rating) {
    press(rehearsal, EVENT_CHOOSE, place);
    pass_time(rehearsal, 0.6);
    type_text(rehearsal, rating);
}

static void assert_refused(Rehearsal *rehearsal, Notice notice) {
    press(rehearsal, EVENT_CONFIRM, 0);
    g_assert_cmpint(rehearsal->view->notice, ==, notice);
    g_assert_cmpint(count_records(rehearsal, RECORD_ANSWER), ==, 0);
}

static void test_all_must_be_heard_and_rated(void) {
    g_autoptr(Rehearsal) rehearsal = start_pages();
    hear_and_rate(rehearsal, 0, "100");
    hear_and_rate(rehearsal, 1, "");
    press(rehearsal, EVENT_STEP, 1);
    type_text(rehearsal, "0");
    assert_refused(rehearsal, NOTICE_HEAR_ALL);
    pass_time(rehearsal, 0.6);
    assert_refused(rehearsal, NOTICE_RATE_ALL);
    press(rehearsal, EVENT_STEP, -1);
    press(rehearsal, EVENT_SLIDE, -5);
    press(rehearsal, EVENT_CHOOSE, 3); // there is no D
    g_assert_cmpuint(rehearsal->place, ==, 1);
    press(rehearsal, EVENT_CONFIRM, 0);

    const Slider *sliders = last_record(rehearsal, RECORD_ANSWER)->answer.sliders;
    const Slider expected[] = {{100, 0, 0.7}, {45, 2, 0.6}, {0, 1, 0.6}};
    for (size_t i = 0; i < 3; i++) {
        g_assert_cmpint(sliders[i].rating, ==, expected[i].rating);
        g_assert_cmpint(sliders[i].switches, ==, expected[i].switches);
        g_assert_cmpfloat_with_epsilon(sliders[i].listened_s, expected[i].listened_s, 0.025);
    }
    g_assert_cmpint(rehearsal->sounds, ==, 1); // switching never began it anew
    g_assert_false(rehearsal->view->can_correct);

    // The next page is blank, and takes no keys before its sound.
    type_text(rehearsal, "5");
    pass_time(rehearsal, 0.5);
    g_assert_cmpint(rehearsal->view->page.ratings[0], ==, UNRATED);
    g_assert_cmpuint(rehearsal->place, ==, 0);
}

static void test_typing_starts_anew_past_the_top(void) {
    g_autoptr(Rehearsal) rehearsal = start_pages();
    hear_and_rate(rehearsal, 0, "7562");
    g_assert_cmpint(rehearsal->view->page.ratings[0], ==, 62);
    hear_and_rate(rehearsal, 1, "3");
    hear_and_rate(rehearsal, 2, "4");
    g_assert_cmpint(rehearsal->view->page.ratings[2], ==, 4);
    press(rehearsal, EVENT_SLIDE, -5);
    g_assert_cmpint(rehearsal->view->page.ratings[2], ==, 0);
}

static void test_faults_spoil_no_page(void) {
    g_autoptr(Rehearsal) rehearsal = start_pages();
    hear_and_rate(rehearsal, 2, "30");
    rehearsal->underrun = true;
    pass_time(rehearsal, 0.5);
    g_assert_cmpint(rehearsal->sounds, ==, 2);
    g_assert_cmpuint(rehearsal->place, ==, 2);

    rehearsal->disk_full = true;
    press(rehearsal, EVENT_POINT, 80);
    g_assert_cmpint(rehearsal->view->stage, ==, STAGE_UNSAVED);
    rehearsal->disk_full = false;
    press(rehearsal, EVENT_CONFIRM, 0);
    g_assert_cmpint(last_record(rehearsal, RECORD_SLIDERS)->answer.sliders[2].rating, ==, 80);

    press(rehearsal, EVENT_DEVICE_LOST, 0);
    g_assert_cmpint(rehearsal->view->stage, ==, STAGE_DEVICE);
    press(rehearsal, EVENT_DEVICE_READY, 0);
    press(rehearsal, EVENT_CONFIRM, 0);
    hear_rise(rehearsal);
    pass_time(rehearsal, 0.5);
    g_assert_cmpint(rehearsal->view->page.ratings[2], ==, 80);
    g_assert_cmpuint(rehearsal->place, ==, 2);
    g_assert_cmpint(count_records(rehearsal, RECORD_SPOILED), ==, 0);
}

static void test_a_kill_loses_no_key(void) {
    g_autoptr(Rehearsal) rehearsal = start_pages();
    Random random = random_from_seed(3);
    for (int round = 0; round < 200; round++) {
        static const EventKind kinds[] = {EVENT_CHOOSE, EVENT_STEP, EVENT_SLIDE, EVENT_POINT};
        for (int i = 0; i < 5; i++) {
            pass_time(rehearsal, 0.1 * random_uniform(&random));
            press(rehearsal, kinds[random_below(&random, 4)], (int)random_below(&random, 3));
            g_assert_cmpuint(rehearsal->place, ==, rehearsal->view->page.playing);
        }
        PageView before = rehearsal->view->page;
        rehearsal_restart(rehearsal);
        g_assert_cmpmem(before.ratings, sizeof before.ratings, rehearsal->view->page.ratings,
                        sizeof before.ratings);
        g_assert_cmpmem(before.heard, sizeof before.heard, rehearsal->view->page.heard,
                        sizeof before.heard);
        pass_time(rehearsal, 0.5);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/page/all-must-be-heard-and-rated", test_all_must_be_heard_and_rated);
    g_test_add_func("/page/typing-starts-anew-past-the-top", test_typing_starts_anew_past_the_top);
    g_test_add_func("/page/faults-spoil-no-page", test_faults_spoil_no_page);
    g_test_add_func("/page/a-kill-loses-no-key", test_a_kill_loses_no_key);
    return testing_run();
}
