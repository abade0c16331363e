// Phases with a tracker, whose datagrams come on the rehearsal's clock.
#include "tests/harness/dialogue/rehearsal.h"
#include "tests/support/senders.h"

#include <math.h>
#include <string.h>

static struct {
    Rehearsal *rehearsal;
    const View *view;
    Sender senders[LIMB_COUNT];
    float last[LIMB_COUNT][4];
    PoseAngles poses[LIMB_COUNT];
    bool is_silent;
    double delay_s;
    int beacons, fronts;
    PoseAngles drift;
} lab;

static void pass(double duration_s) {
    for (long tick = lround(100 * duration_s); tick > 0; tick--) {
        for (Limb limb = 0; limb < LIMB_COUNT && !lab.is_silent; limb++) {
            Tracker *tracker = lab.rehearsal->booth.trackers[limb];
            g_autoptr(GPtrArray) sent =
                sender_datagrams(&lab.senders[limb], lab.poses[limb], lab.last[limb]);
            for (size_t i = 0; i < sent->len; i++)
                tracker_take(tracker, g_bytes_get_data(sent->pdata[i], NULL),
                             g_bytes_get_size(sent->pdata[i]), 0, lab.rehearsal->now_s);
            tracker_settle(tracker, lab.rehearsal->now_s + 0.005);
        }
        pass_time(lab.rehearsal, 0.01);
    }
}

static void turn(Limb limb, PoseAngles goal) {
    PoseAngles *now = &lab.poses[limb];
    for (int steps = 10; steps > 0; steps--, pass(0.01))
        *now = (PoseAngles){now->yaw_deg + (goal.yaw_deg - now->yaw_deg) / steps,
                            now->pitch_deg + (goal.pitch_deg - now->pitch_deg) / steps,
                            now->roll_deg + (goal.roll_deg - now->roll_deg) / steps};
}

static void enter(void) {
    pass(0.15);
    press(lab.rehearsal, EVENT_CONFIRM, 0);
}

static void take_postures(Limb limb) {
    for (Posture posture = 0; posture <= POSTURE_FRONT; posture++) {
        g_assert_cmpint(lab.view->stage, ==, STAGE_POSTURE);
        g_assert_true(lab.view->tracker.limb == limb && lab.view->tracker.posture == posture);
        turn(limb, worded_postures[posture]);
        enter();
    }
}

static bool play_beacon(void *context, const IssuedTrial *trial, GError **error) {
    lab.beacons++;
    return lab.rehearsal->booth.play_trial(context, trial, error);
}

static double head_delay_s(G_GNUC_UNUSED void *context) {
    return lab.delay_s;
}

static void note_front(G_GNUC_UNUSED void *context, const Front *front) {
    lab.fronts++;
    lab.drift = front->drift;
}

static Phase *prepare(const Sender *sender, AnswerWith answer_with, HeadUse head) {
    memset(&lab, 0, sizeof lab);
    lab.rehearsal = rehearsal_new(3);
    lab.senders[LIMB_HEAD] = *sender;
    lab.senders[LIMB_HAND] = *sender_named("phone-flat");
    lab.last[LIMB_HEAD][0] = lab.last[LIMB_HEAD][1] = lab.last[LIMB_HEAD][2] = NAN;
    Booth *booth = &lab.rehearsal->booth;
    booth->trackers[LIMB_HEAD] = tracker_new();
    booth->trackers[LIMB_HAND] = tracker_new();
    booth->play_beacon = play_beacon;
    booth->head_delay_s = head_delay_s;
    booth->note_front = note_front;
    lab.rehearsal->phase.answer_with = answer_with;
    lab.rehearsal->phase.head = head;
    return &lab.rehearsal->phase;
}

static void start(void) {
    rehearsal_start(lab.rehearsal);
    lab.view = lab.rehearsal->view;
    take_postures(LIMB_HEAD);
    if (lab.rehearsal->phase.answer_with == ANSWER_WITH_POINTER)
        take_postures(LIMB_HAND);
    g_assert_cmpint(lab.view->stage, ==, STAGE_READY);
    enter();
}

static void finish(void) {
    for (Limb limb = 0; limb < LIMB_COUNT; limb++)
        tracker_free(lab.rehearsal->booth.trackers[limb]);
    rehearsal_free(lab.rehearsal);
}

static void assert_answered(Direction expected, AnswerWay way, RecordKind kind) {
    const Answer *answer = &last_record(lab.rehearsal, kind)->answer;
    g_assert_cmpfloat(direction_separation_deg(answer->response, expected), <, 1);
    g_assert_cmpint(answer->way, ==, way);
}

static void assert_spoiled(int count, SpoilCause cause) {
    g_assert_cmpint(count_records(lab.rehearsal, RECORD_SPOILED), ==, count);
    g_assert_cmpint(last_record(lab.rehearsal, RECORD_SPOILED)->cause, ==, cause);
}

static void answers_are_where_the_head_faces(void) {
    for (const Sender *sender = senders; sender < senders + sender_count; sender++) {
        rehearsal_raise(prepare(sender, ANSWER_WITH_HEAD, HEAD_TRACKED));
        start();
        pass(1.5);
        turn(LIMB_HEAD, (PoseAngles){-140, 35, 12});
        enter();
        assert_answered((Direction){-140, 35}, ANSWERED_BY_HEAD, RECORD_ANSWER);
        press(lab.rehearsal, EVENT_CORRECT, 0);
        turn(LIMB_HEAD, (PoseAngles){70, -20, 0});
        enter();
        assert_answered((Direction){70, -20}, ANSWERED_BY_HEAD, RECORD_CORRECTION);
        finish();
    }
}

static void the_pointer_answers_while_the_head_rests(void) {
    prepare(sender_named("sparta"), ANSWER_WITH_POINTER, HEAD_STILL);
    start();
    pass(0.5);
    turn(LIMB_HAND, (PoseAngles){100, 25, 0});
    enter();
    g_assert_cmpint(count_records(lab.rehearsal, RECORD_ANSWER), ==, 0);
    pass(1);
    enter();
    assert_answered((Direction){100, 0}, ANSWERED_BY_POINTER, RECORD_ANSWER);
    finish();
}

static void a_mirrored_check_starts_again(void) {
    prepare(sender_named("sparta"), ANSWER_WITH_HEAD, HEAD_UNTRACKED);
    rehearsal_start(lab.rehearsal);
    lab.view = lab.rehearsal->view;
    press(lab.rehearsal, EVENT_CONFIRM, 0);
    g_assert_true(!lab.view->tracker.is_live && lab.view->tracker.posture == POSTURE_AHEAD);
    for (Posture posture = 0; posture <= POSTURE_FRONT; posture++) {
        lab.senders[LIMB_HEAD].layout = posture < POSTURE_LEFT_DOWN ? "ypr" : "-ypr";
        turn(LIMB_HEAD, worded_postures[posture]);
        enter();
    }
    g_assert_cmpint(lab.view->notice, ==, NOTICE_POSTURES_FAILED);
    g_assert_cmpint(lab.fronts + lab.rehearsal->sounds, ==, 0);
    take_postures(LIMB_HEAD);
    g_assert_cmpint(lab.fronts, ==, 1);
    finish();
}

static void a_sound_waits_for_the_front_which_can_be_reset(void) {
    prepare(sender_named("axrotate"), ANSWER_WITH_HEAD, HEAD_UNTRACKED);
    start();
    turn(LIMB_HEAD, (PoseAngles){0, -15, 0});
    pass(2);
    g_assert_cmpint(lab.view->tracker.guidance, ==, GUIDE_UP);
    for (int i = 0; i < 10; i++)
        turn(LIMB_HEAD, (PoseAngles){i % 2 ? 3 : -3, 0, 0});
    turn(LIMB_HEAD, (PoseAngles){8, 0, 0});
    pass(2);
    g_assert_cmpint(lab.view->tracker.guidance, ==, GUIDE_LEFT);
    g_assert_cmpint(lab.rehearsal->sounds, ==, 0);

    press(lab.rehearsal, EVENT_RESET_FRONT, 0);
    enter();
    g_assert_cmpfloat_with_epsilon(lab.drift.yaw_deg, 8, 0.01);
    pass(1.5);
    turn(LIMB_HEAD, (PoseAngles){50, 0, 0});
    press(lab.rehearsal, EVENT_REPLAY, 0);
    pass(2);
    g_assert_cmpint(lab.rehearsal->sounds, ==, 1); // a replay would turn with the head too
    enter();
    assert_answered((Direction){42, 0}, ANSWERED_BY_HEAD, RECORD_ANSWER);
    finish();
}

static void only_moving_during_the_sound_spoils_it(void) {
    prepare(sender_named("sparta"), ANSWER_WITH_KEYS, HEAD_STILL);
    start();
    pass(0.6);
    turn(LIMB_HEAD, (PoseAngles){0, 0, 4});
    assert_spoiled(1, SPOILED_BY_MOVING);
    g_assert_cmpint(lab.view->notice, ==, NOTICE_MOVED);
    pass(1.7);
    turn(LIMB_HEAD, (PoseAngles){2.5, 0, 4});
    pass(1);
    turn(LIMB_HEAD, (PoseAngles){90, 0, 0});
    answer(lab.rehearsal, 30);
    assert_spoiled(1, SPOILED_BY_MOVING);
    assert_answered((Direction){30, 0}, ANSWERED_BY_MOUSE, RECORD_ANSWER);
    finish();
}

static void feedback_plays_until_it_is_faced(void) {
    prepare(sender_named("sparta"), ANSWER_WITH_HEAD, HEAD_STILL)->feedback = FEEDBACK_ON;
    start();
    pass(1.3);
    g_assert_true(lab.view->sounding && !lab.view->answerable);
    pass(0.7);
    enter();
    turn(LIMB_HEAD, (PoseAngles){180 - TARGET_DEG, 0, 0});
    pass(5);
    turn(LIMB_HEAD, (PoseAngles){TARGET_DEG + 20, 0, 0}); // passing it is not enough
    pass(1);
    g_assert_true(lab.view->stage == STAGE_FEEDBACK && lab.beacons == 1);
    turn(LIMB_HEAD, (PoseAngles){TARGET_DEG + 8, 0, 0});
    pass(0.4);
    g_assert_cmpint(lab.view->stage, ==, STAGE_TRIAL);
    g_assert_cmpint(count_records(lab.rehearsal, RECORD_SPOILED), ==, 0);
    finish();
}

static void stalls_and_jumps_spoil_and_pause(void) {
    prepare(sender_named("sparta"), ANSWER_WITH_HEAD, HEAD_TRACKED);
    start();
    pass(1);
    lab.is_silent = true;
    enter();
    g_assert_cmpint(count_records(lab.rehearsal, RECORD_ANSWER), ==, 1);
    lab.is_silent = false;
    pass(1.5);

    lab.is_silent = true;
    pass(0.2);
    enter();
    assert_spoiled(1, SPOILED_BY_TRACKER);
    g_assert_cmpint(lab.view->stage, ==, STAGE_TRACKER_LOST);
    lab.is_silent = false;
    pass(1);
    g_assert_cmpint(lab.view->stage, ==, STAGE_TRACKER_LOST);
    enter();
    pass(1);
    g_assert_true(lab.view->answerable);

    lab.poses[LIMB_HEAD].yaw_deg = 90;
    enter();
    assert_spoiled(2, SPOILED_BY_TRACKER);
    g_assert_cmpint(count_records(lab.rehearsal, RECORD_ANSWER), ==, 1);
    take_postures(LIMB_HEAD);

    lab.is_silent = true; // away from any trial, and it comes back mirrored
    pass(2.5);
    lab.senders[LIMB_HEAD].layout = "-ypr";
    lab.is_silent = false;
    enter();
    take_postures(LIMB_HEAD);
    finish();
}

static void too_long_a_delay_is_refused(void) {
    for (HeadUse head = HEAD_STILL; head <= HEAD_TRACKED; head++) {
        prepare(sender_named("sparta"), ANSWER_WITH_KEYS, head);
        start();
        lab.delay_s = 0.061;
        pass(1);
        g_autoptr(GError) error = NULL;
        g_assert_cmpint(lab.rehearsal->sounds, ==, head == HEAD_STILL);
        g_assert_cmpint(dialogue_check_ending(lab.rehearsal->dialogue, &error), ==,
                        head == HEAD_STILL);
        if (error)
            assert_fails_with(error, "after 61 ms");
        finish();
    }
}

static void only_its_phases_need_the_tracker(void) {
    prepare(sender_named("sparta"), ANSWER_WITH_HEAD, HEAD_TRACKED);
    lab.rehearsal->first_trials = 1;
    rehearsal_start(lab.rehearsal);
    lab.view = lab.rehearsal->view;
    g_assert_false(lab.view->tracker.in_use);
    answer(lab.rehearsal, 0);
    g_assert_true(lab.view->stage == STAGE_INSTRUCTIONS && view_aims(lab.view));
    enter();
    take_postures(LIMB_HEAD);
    finish();
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/tracking/head", answers_are_where_the_head_faces);
    g_test_add_func("/tracking/pointer", the_pointer_answers_while_the_head_rests);
    g_test_add_func("/tracking/mirror", a_mirrored_check_starts_again);
    g_test_add_func("/tracking/front", a_sound_waits_for_the_front_which_can_be_reset);
    g_test_add_func("/tracking/still", only_moving_during_the_sound_spoils_it);
    g_test_add_func("/tracking/feedback", feedback_plays_until_it_is_faced);
    g_test_add_func("/tracking/losses", stalls_and_jumps_spoil_and_pause);
    g_test_add_func("/tracking/delay", too_long_a_delay_is_refused);
    g_test_add_func("/tracking/phases", only_its_phases_need_the_tracker);
    return testing_run();
}
