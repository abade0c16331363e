#include "common/random.h"
#include "harness/tracker/receiver.h"
#include "tests/support/scripted_head.h"
#include "tests/support/testing.h"

#include <arpa/inet.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Sender sender;
    Tracker *tracker;
    double now_s;
    float last[4];
    int doubles; // of each datagram
} Rig;

static void rig_clear(Rig *rig) {
    tracker_free(rig->tracker);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

static Rig rig_of(const Sender *sender) {
    return (Rig){*sender, tracker_new(), 100, {NAN, NAN, NAN, NAN}, 0};
}

static TrackerState send_pose(Rig *rig, PoseAngles head, double after_s) {
    rig->now_s += after_s;
    g_autoptr(GPtrArray) datagrams = sender_datagrams(&rig->sender, head, rig->last);
    for (size_t i = 0; i < datagrams->len; i++)
        for (int copy = 0; copy <= rig->doubles; copy++)
            tracker_take(rig->tracker, g_bytes_get_data(datagrams->pdata[i], NULL),
                         g_bytes_get_size(datagrams->pdata[i]), 0, rig->now_s);
    tracker_settle(rig->tracker, rig->now_s + 0.004);
    return tracker_state(rig->tracker, rig->now_s);
}

static bool learn(Rig *rig, const PoseAngles *taken) {
    Reading readings[POSTURE_COUNT];
    for (int i = 0; i < POSTURE_COUNT; i++)
        readings[i] = send_pose(rig, taken[i], 0.2).reading;
    Axes axes;
    bool passed = axes_learn(readings, &axes);
    if (passed)
        tracker_set_axes(rig->tracker, &axes, rig->now_s);
    return passed;
}

static PoseAngles random_angles(Random *random, double yaw_deg, double other_deg) {
    return (PoseAngles){random_between(random, -yaw_deg, yaw_deg),
                        random_between(random, -other_deg, other_deg),
                        random_between(random, -other_deg, other_deg)};
}

static double worst_error_deg(Rig *rig, Random *random) {
    double worst_deg = 0;
    for (int i = 0; i < 30; i++) {
        PoseAngles head = random_angles(random, 180, 70);
        Pose found = send_pose(rig, head, 0.2).pose;
        worst_deg = MAX(worst_deg, pose_separation_deg(found, pose_of_angles(head)));
    }
    return worst_deg;
}

// IEM's SceneRotator sent this for the angles 30, 20 and 10.
static void senders_agree_with_a_real_one(void) {
    Rig rig = rig_of(sender_named("quaternion"));
    send_pose(&rig, (PoseAngles){-30, -20, 10}, 0);
    for (int i = 0; i < 4; i++)
        g_assert_cmpfloat_with_epsilon(rig.last[i], ((double[]){0.952, 0.038, 0.189, 0.239})[i],
                                       1e-3);
    rig_clear(&rig);
}

static void every_convention_is_learnt(void) {
    Random random = random_from_seed(1);
    for (const Sender *sender = senders; sender < senders + sender_count; sender++) {
        g_test_message("%s", sender->name);
        g_auto(Rig) rig = rig_of(sender);
        g_assert_true(learn(&rig, worded_postures));
        g_assert_cmpfloat(worst_error_deg(&rig, &random), <,
                          sender->wire == WIRE_INTEGERS ? 1.2 : 0.01);
    }
}

static void any_mounting_is_learnt(void) {
    Random random = random_from_seed(2);
    for (size_t i = 0; i < 20 * sender_count; i++) {
        g_auto(Rig) rig = rig_of(&senders[i % sender_count]);
        if (rig.sender.wire == WIRE_INTEGERS)
            continue;
        rig.sender.mounting = random_angles(&random, 180, 180);
        rig.sender.north_deg = random_between(&random, -180, 180);
        g_assert_true(learn(&rig, worded_postures));
        g_assert_cmpfloat(worst_error_deg(&rig, &random), <, 0.01);
    }
}

// Each angle is up to a third off, and up to 5 degrees of the others creep in.
static void loose_postures_are_enough(void) {
    Random random = random_from_seed(3);
    double sum_deg = 0;
    for (size_t i = 0; i < 20 * sender_count; i++) {
        g_auto(Rig) rig = rig_of(&senders[i % sender_count]);
        PoseAngles taken[POSTURE_COUNT] = {{0}};
        for (int k = POSTURE_RIGHT; k < POSTURE_FRONT; k++) {
            double share = random_between(&random, 0.67, 1.33);
            PoseAngles slip = random_angles(&random, 5, 5);
            taken[k] = (PoseAngles){share * worded_postures[k].yaw_deg + slip.yaw_deg,
                                    share * worded_postures[k].pitch_deg + slip.pitch_deg,
                                    share * worded_postures[k].roll_deg + slip.roll_deg};
        }
        g_assert_true(learn(&rig, taken));
        Direction found = pose_facing(send_pose(&rig, (PoseAngles){120, 20, 0}, 0.2).pose);
        double error_deg = direction_separation_deg(found, (Direction){120, 20});
        g_assert_cmpfloat(error_deg, <, 20);
        sum_deg += error_deg;
    }
    g_assert_cmpfloat(sum_deg / (20 * (double)sender_count), <, 0.5);
}

// Every choice of mirrored axes, in every choice of postures. Only a mirror in all of them is the
// same as another sender, so then the head itself must have gone the wrong way every time.
static void no_mirrored_axis_passes(void) {
    for (const Sender *sender = senders; sender < senders + sender_count; sender++) {
        for (int mirrors = 1; mirrors < 1 << 7; mirrors++) {
            PoseAngles taken[POSTURE_COUNT];
            memcpy(taken, worded_postures, sizeof taken);
            double *angles[] = {&taken[1].yaw_deg,  &taken[4].yaw_deg,   &taken[3].roll_deg,
                                &taken[5].roll_deg, &taken[2].pitch_deg, &taken[4].pitch_deg,
                                &taken[5].pitch_deg};
            for (int i = 0; i < 7; i++)
                *angles[i] *= mirrors >> i & 1 ? -1 : 1;
            bool is_another_sender =
                (mirrors & 3) % 3 == 0 && (mirrors >> 2 & 3) % 3 == 0 && (mirrors >> 4) % 7 == 0;
            g_auto(Rig) rig = rig_of(sender);
            g_assert_true(is_another_sender || !learn(&rig, taken));
        }
        g_auto(Rig) rig = rig_of(sender);
        g_assert_false(learn(&rig, (PoseAngles[POSTURE_COUNT]){{0}}));
    }
}

// It was at rest before anyone listened, so its pitch and roll are first sent during the postures.
static void unsent_angles_are_not_taken_for_zero(void) {
    g_auto(Rig) rig = rig_of(sender_named("iem-angles"));
    rig.sender.is_inverse = false;
    rig.sender.mounting = (PoseAngles){0, 12, 0};
    g_ptr_array_unref(sender_datagrams(&rig.sender, (PoseAngles){1, 0, 0}, rig.last));
    g_assert_true(learn(&rig, worded_postures));
    g_assert_cmpfloat(worst_error_deg(&rig, &(Random){4}), <, 0.01);
}

static void stalls_and_jumps_are_counted(void) {
    g_auto(Rig) rig = rig_of(sender_named("sparta"));
    g_assert_true(learn(&rig, worded_postures));
    g_assert_cmpint(send_pose(&rig, (PoseAngles){40, 0, 0}, 0.01).jumps, ==, 0);
    g_assert_cmpint(send_pose(&rig, (PoseAngles){100, 0, 0}, 0.1).jumps, ==, 0);
    g_assert_cmpint(send_pose(&rig, (PoseAngles){50, 0, 0}, 0.01).jumps, ==, 1);
    g_assert_cmpint(send_pose(&rig, (PoseAngles){0}, 0.24).stalls, ==, 0);
    TrackerState state = send_pose(&rig, (PoseAngles){0}, 0.3);
    g_assert_true(state.stalls == 1 && state.is_live && state.has_axes);
    state = send_pose(&rig, (PoseAngles){0}, 2.1);
    g_assert_true(state.stalls == 2 && state.is_live && !state.has_axes);

    g_auto(Rig) quiet = rig_of(sender_named("iem-angles"));
    quiet.doubles = 9;
    g_assert_true(learn(&quiet, worded_postures));
    g_assert_true(tracker_state(quiet.tracker, quiet.now_s + 29).is_live);
    g_assert_false(tracker_state(quiet.tracker, quiet.now_s + 31).is_live);

    g_auto(Rig) steady = rig_of(sender_named("zero-to-one"));
    for (int i = 0; i < 30; i++)
        send_pose(&steady, (PoseAngles){0}, 0.01);
    g_assert_true(learn(&steady, worded_postures));
    g_assert_false(tracker_state(steady.tracker, steady.now_s + 0.3).is_live);
}

static void a_frozen_sensor_is_a_stall(void) {
    g_auto(Rig) rig = rig_of(sender_named("opentrack"));
    Reading readings[POSTURE_COUNT];
    for (int i = 0; i < POSTURE_COUNT; i++)
        readings[i] = send_pose(&rig, worded_postures[i], 0.02).reading;
    Axes axes;
    g_assert_true(axes_learn(readings, &axes));
    tracker_set_axes(rig.tracker, &axes, rig.now_s);
    for (int i = 1; i < 30; i++)
        g_assert_cmpint(send_pose(&rig, (PoseAngles){0}, 0.11).is_live, ==, i * 0.11 < 2);
}

static void rubbish_and_floods_do_no_harm(void) {
    Random random = random_from_seed(5);
    for (const Sender *sender = senders; sender < senders + sender_count; sender++) {
        g_auto(Rig) rig = rig_of(sender);
        g_assert_true(learn(&rig, worded_postures));
        g_autoptr(GPtrArray) whole =
            sender_datagrams(sender, (PoseAngles){90, 0, 0}, (float[]){NAN, NAN, NAN, NAN});
        g_autoptr(GPtrArray) unreal =
            sender_datagrams(sender, (PoseAngles){NAN, NAN, NAN}, (float[4]){0});
        for (size_t size = 0; size < g_bytes_get_size(whole->pdata[0]); size++) {
            g_autofree char *cut = g_memdup2(g_bytes_get_data(whole->pdata[0], NULL), size);
            g_assert_false(tracker_take(rig.tracker, cut, size, 0, rig.now_s));
        }
        g_assert_true(sender->wire == WIRE_INTEGERS ||
                      !tracker_take(rig.tracker, g_bytes_get_data(unreal->pdata[0], NULL),
                                    g_bytes_get_size(unreal->pdata[0]), 0, rig.now_s));
        for (int i = 0; i < 500; i++) {
            uint64_t noise[6];
            for (int k = 0; k < 6; k++)
                noise[k] = random_bits(&random);
            g_assert_false(tracker_take(rig.tracker, noise, sizeof noise, 0, rig.now_s));
        }
        double from_s = rig.now_s;
        for (int i = 1; i <= 1000; i++)
            send_pose(&rig, (PoseAngles){i * 0.01, 0, 0}, 1e-5);
        g_autoptr(GArray) path = tracker_path(rig.tracker, from_s, INFINITY);
        g_assert_cmpuint(path->len, <, 15);
        TrackerState state = send_pose(&rig, (PoseAngles){10, 0, 0}, 0.01);
        g_assert_cmpint(state.jumps + state.stalls, ==, 0);
        g_assert_cmpfloat_with_epsilon(pose_angles(state.pose).yaw_deg, 10, 0.01);
    }
}

static void a_later_stream_does_not_take_over(void) {
    g_auto(Rig) rig = rig_of(sender_named("sparta"));
    send_pose(&rig, (PoseAngles){0}, 0);
    send_pose(&rig, (PoseAngles){0}, 1.5);
    rig.sender = *sender_named("quaternion");
    TrackerState state = send_pose(&rig, (PoseAngles){0}, 0);
    g_assert_cmpstr(state.reading.address, ==, "/ypr");
    state = send_pose(&rig, (PoseAngles){0}, 2.5);
    g_assert_cmpstr(state.reading.address, ==, "/quaternion");
}

static void the_pace_is_measured(void) {
    g_auto(Rig) rig = rig_of(sender_named("zero-to-one"));
    for (int i = 0; i <= 100; i++)
        send_pose(&rig, (PoseAngles){i & ~1, 0, 0}, i % 2 ? 0.008 : 0.012);
    TrackerPace pace = tracker_take_pace(rig.tracker);
    g_assert_cmpfloat_with_epsilon(pace.rate_hz, 100, 1e-6);
    g_assert_cmpfloat_with_epsilon(pace.new_hz, 50, 1e-6);
    g_assert_cmpfloat_with_epsilon(pace.jitter_ms, 2, 1e-6);
}

static int socket_on(const char *host) {
    int result = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr = {inet_addr(host)}};
    g_assert_no_errno(bind(result, (struct sockaddr *)&address, sizeof address));
    return result;
}

static int port_of(int socket) {
    struct sockaddr_in own = {0};
    getsockname(socket, (struct sockaddr *)&own, &(socklen_t){sizeof own});
    return ntohs(own.sin_port);
}

static void send_yaw(int from, const char *host, int port, double yaw_deg) {
    struct sockaddr_in to = {AF_INET, htons((uint16_t)port), .sin_addr = {inet_addr(host)}};
    double numbers[6] = {[3] = yaw_deg};
    g_assert_cmpint(sendto(from, numbers, sizeof numbers, 0, (struct sockaddr *)&to, sizeof to), >,
                    0);
}

// Waits for a yaw of at least this, and a moment for what follows it.
static double settled_yaw(Receiver *receiver, double least_deg) {
    Tracker *tracker = receiver_tracker(receiver);
    while (!(tracker_state(tracker, 0).reading.values[0] >= least_deg))
        g_usleep(1000);
    g_usleep(20000);
    return tracker_state(tracker, 0).reading.values[0];
}

static void two_programs_on_one_port_are_not_mixed(void) {
    int first = socket_on("127.0.0.1"), second = socket_on("127.0.0.1");
    int holder = socket_on("127.0.0.1"), port = port_of(holder);
    close(holder);
    g_autofree char *place = g_strdup_printf("%d", port);
    g_autoptr(Receiver) receiver = receiver_open(place, NULL);
    for (int i = 1; i <= 10; i++) { // some take a new port each time
        int passing = socket_on("127.0.0.1");
        send_yaw(passing, "127.0.0.1", port, i);
        close(passing);
    }
    g_assert_cmpfloat(settled_yaw(receiver, 10), ==, 10);
    for (int i = 1; i <= 10; i++) {
        send_yaw(first, "127.0.0.1", port, 10 + i);
        send_yaw(second, "127.0.0.1", port, 0);
    }
    send_yaw(first, "127.0.0.1", port, 30);
    send_yaw(second, "127.0.0.1", port, 40);
    g_assert_cmpfloat(settled_yaw(receiver, 30), ==, 30);
    close(first);
    close(second);
}

static void a_named_address_keeps_to_its_first_sender(void) {
    int first = socket_on("127.0.0.3"), second = socket_on("127.0.0.4");
    int port = port_of(first);
    g_autofree char *place = g_strdup_printf("127.0.0.2:%d", port);
    g_autoptr(Receiver) receiver = receiver_open(place, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(receiver_open(place, &error));
    assert_fails_with(error, "choose another port");

    for (int i = 1; i <= 4; i++)
        send_yaw(i % 2 ? first : second, "127.0.0.2", port, i);
    g_assert_cmpfloat(settled_yaw(receiver, 3), ==, 3);
    close(first);
    close(second);
}

static void the_command_shows_poses_or_advice(void) {
    g_autoptr(ScriptedHead) head = scripted_head_start(sender_named("phone-flat"));
    int port = scripted_head_port(head);
    const char *shown = earshot_ok("tracker %d --seconds 1", port);
    assert_contains(shown, "/gamerotationvector");
    assert_contains(shown, "quaternion  0.000  0.000 -0.423  0.906");
    assert_contains(shown, "jitter");
    scripted_head_silence(head, true);
    earshot_refuses(1, "set the host to 127.0.0.1", "tracker %d --seconds 0.5", port);
    earshot_refuses(2, "from 1 to 65535", "tracker 70000");
    earshot_refuses(2, "PORT is missing", "tracker");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/tracker/senders", senders_agree_with_a_real_one);
    g_test_add_func("/tracker/conventions", every_convention_is_learnt);
    g_test_add_func("/tracker/mountings", any_mounting_is_learnt);
    g_test_add_func("/tracker/loose-postures", loose_postures_are_enough);
    g_test_add_func("/tracker/mirrors", no_mirrored_axis_passes);
    g_test_add_func("/tracker/unsent", unsent_angles_are_not_taken_for_zero);
    g_test_add_func("/tracker/stalls", stalls_and_jumps_are_counted);
    g_test_add_func("/tracker/frozen", a_frozen_sensor_is_a_stall);
    g_test_add_func("/tracker/rubbish", rubbish_and_floods_do_no_harm);
    g_test_add_func("/tracker/streams", a_later_stream_does_not_take_over);
    g_test_add_func("/tracker/pace", the_pace_is_measured);
    g_test_add_func("/tracker/first-sender", a_named_address_keeps_to_its_first_sender);
    g_test_add_func("/tracker/command", the_command_shows_poses_or_advice);
    g_test_add_func("/tracker/two-programs", two_programs_on_one_port_are_not_mixed);
    return testing_run();
}
