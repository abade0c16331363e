// The choice of a device, and the callback's work, without any sound system.
#include "common/child.h"
#include "common/random.h"
#include "harness/audio/device.h"
#include "harness/audio/feed.h"
#include "harness/audio/timeline.h"
#include "tests/support/testing.h"

#include <math.h>

enum { RATE_HZ = 1000, BLOCK_FRAMES = 10, SOUND_FRAMES = 25 };

static DeviceList *plugged(const char *const *names) {
    DeviceList *list = g_new0(DeviceList, 1);
    for (; *names; names++) {
        Device *device = &list->items[list->count];
        *device = (Device){.host_api = "ALSA", .index = (int)list->count++};
        g_strlcpy(device->name, *names, sizeof device->name);
    }
    device_list_drop_card_numbers(list);
    return list;
}
#define PLUGGED(...) plugged((const char *const[]){__VA_ARGS__, NULL})

// PortAudio's number for the chosen device, or -1.
static int choose(const DeviceList *list, DeviceChoice choice, GError **error) {
    Device chosen;
    return device_choose(list, &choice, &chosen, error) ? chosen.index : -1;
}

static void test_found_again_after_replug(void) {
    g_autofree DeviceList *before = PLUGGED("Laptop (hw:0,0)", "USB DAC: - (hw:1,0)");
    g_assert_cmpint(choose(before, (DeviceChoice){.typed = "usb"}, NULL), ==, 1);
    DeviceChoice remembered = {.name = before->items[1].name, .host_api = "ALSA"};

    g_autofree DeviceList *after =
        PLUGGED("Laptop (hw:0,0)", "Webcam (hw:1,0)", "USB DAC: - (hw:2,0)");
    g_assert_cmpint(choose(after, remembered, NULL), ==, 2);

    g_autoptr(GError) error = NULL;
    g_autofree DeviceList *unplugged = PLUGGED("Laptop (hw:0,0)", "Webcam (hw:1,0)");
    g_assert_cmpint(choose(unplugged, remembered, &error), ==, -1);
    assert_fails_with(error, "'USB DAC: -' is not there");
    remembered.host_api = "JACK";
    g_assert_cmpint(choose(after, remembered, NULL), ==, -1);
}

static void test_twins_are_never_guessed(void) {
    g_autofree DeviceList *list = PLUGGED("DAC (hw:1,0)", "DAC (hw:2,0)");
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(choose(list, (DeviceChoice){.typed = "DAC"}, &error), ==, -1);
    assert_fails_with(error, "fits 2");
    g_assert_cmpint(choose(list, (DeviceChoice){.name = "DAC", .host_api = "ALSA"}, NULL), ==, -1);
    g_assert_cmpint(choose(list, (DeviceChoice){.typed = "hw:2"}, NULL), ==, 1);
}

static void test_sink_is_remembered_with_its_hardware(void) {
    g_autofree DeviceList *list = PLUGGED("default", "eq");
    list->items[1] = (Device){.title = "eq", .path = "eq > speakers", .index = 1};
    DeviceChoice choice = {.name = "eq", .host_api = "PipeWire", .sink = "eq > headphones"};
    g_assert_cmpint(choose(list, choice, NULL), ==, -1);
    choice.sink = "eq > speakers";
    g_assert_cmpint(choose(list, choice, NULL), ==, 1);
    DeviceChoice of_format_1 = {.name = "default", .host_api = "ALSA", .sink = "eq"};
    g_assert_cmpint(choose(list, of_format_1, NULL), ==, 1);
}

static void test_channels(void) {
    Channels channels;
    g_assert_true(channels_parse(" 4, 3", &channels, NULL));
    g_assert_true(channels.left == 4 && channels.right == 3);
    const char *const slips[] = {"", "3", "3,3", "0,1", "1,2,3", "3.4", "a,b", "-1,2", "1,999"};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        g_assert_false(channels_parse(slips[i], &channels, NULL));

    // Those of last time are kept for the same device, and for no other.
    g_autofree DeviceList *list = PLUGGED("M4", "Scarlett");
    list->items[0].channel_count = list->items[1].channel_count = 4;
    DeviceChoice choice = {"M4", "M4", "ALSA", .used_channels = {3, 4}};
    Device chosen;
    g_assert_true(device_choose(list, &choice, &chosen, NULL) && chosen.channels.left == 3);
    choice.channels = (Channels){2, 1};
    g_assert_true(device_choose(list, &choice, &chosen, NULL) && chosen.channels.left == 2);
    choice = (DeviceChoice){"Scarlett", "M4", "ALSA", .used_channels = {3, 4}};
    g_assert_true(device_choose(list, &choice, &chosen, NULL) && chosen.channels.left != 3);
}

// A jack that is pulled out leaves the sink as it is, and switches its port to the speakers.
static void test_changes_behind_the_device(void) {
    const Device before = {
        .rate_hz = 44100, .path = "card (headphones)", .hardware_rate_hz = 44100};
    g_assert_true(device_check_unchanged(&before, &before, NULL));
    g_autoptr(GError) error = NULL;
    Device now = before;
    now.hardware_rate_hz = 48000;
    g_assert_false(device_check_unchanged(&before, &now, &error));
    assert_fails_with(error, "from 44100 to 48000 Hz");
    g_strlcpy(now.path, "card (speakers)", sizeof now.path);
    g_assert_false(device_check_unchanged(&before, &now, &error));
    assert_fails_with(error, "no longer goes to 'card (headphones)'");
}

typedef struct {
    Feed feed;
    double now_s;
    float samples[BLOCK_FRAMES][FEED_CHANNELS];
} Stream;

static void stream_free(Stream *stream) {
    shared_memory_free(stream, sizeof *stream);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_free)

static void fill(Stream *stream, bool after_underrun) {
    stream->now_s += (double)BLOCK_FRAMES / RATE_HZ;
    if (after_underrun)
        feed_note_gap(&stream->feed);
    else
        feed_confirm(&stream->feed, stream->now_s);
    feed_fill(&stream->feed, *stream->samples, BLOCK_FRAMES, stream->now_s, stream->now_s + 0.04);
}

// A stream that has just played the first block of a constant sound.
static Stream *start_playing(void) {
    Stream *stream = shared_memory_new(sizeof(Stream), NULL);
    stream->feed.rate_hz = RATE_HZ;
    g_autoptr(Sound) sound = sound_new(SOUND_FRAMES, FEED_CHANNELS, RATE_HZ);
    for (size_t i = 0; i < SOUND_FRAMES * FEED_CHANNELS; i++)
        sound->samples[i] = 0.5F;
    g_autoptr(Renderer) renderer = renderer_new(&(Voice){.source = sound}, RATE_HZ, 0, NULL);
    g_assert_true(feed_queue(&stream->feed, renderer));
    fill(stream, false);
    g_assert_false(feed_progress(&stream->feed).started); // the first is distrusted
    while (!feed_progress(&stream->feed).started)
        fill(stream, false);
    g_assert_cmpfloat(feed_progress(&stream->feed).onset_s, ==, stream->now_s + 0.04);
    return stream;
}

static void test_stopped_sound_fades(void) {
    g_autoptr(Stream) stream = start_playing();
    feed_stop(&stream->feed);
    fill(stream, false);
    for (int i = 0; i < BLOCK_FRAMES; i++)
        g_assert_cmpfloat_with_epsilon(stream->samples[i][1], 0.5 - 0.05 * i, 1e-6);
    fill(stream, false);
    g_assert_cmpfloat(stream->samples[0][0], ==, 0);
}

static Renderer *tracked_noise(void) {
    Random random = random_from_seed(1);
    g_autoptr(HrirSet) set = hrir_set_new((Direction[]){{0, 0}, {20, 0}, {-20, 0}}, 3, 8, RATE_HZ);
    for (size_t i = 0; i < set->count * EAR_COUNT * set->taps; i++)
        set->samples[i] = (float)random_uniform(&random);
    g_autoptr(Sound) source = sound_new(3000, 1, RATE_HZ);
    for (size_t i = 0; i < source->frames; i++)
        source->samples[i] = (float)random_uniform(&random);
    g_autoptr(Field) field = field_new(set, RATE_HZ);
    return renderer_new(&(Voice){source, set, 0, -30, field, .is_tracked = true}, RATE_HZ, 0, NULL);
}

// The first pose comes before the sound is queued.
static void test_the_path_makes_the_sound_again(void) {
    g_autoptr(Stream) stream = start_playing();
    Steering *steering = &stream->feed.steering;
    steering_post(steering, pose_of_angles((PoseAngles){-15, 0, 0}), stream->now_s);
    while (stream->feed.state != FEED_IDLE)
        fill(stream, false);
    g_assert_cmpuint(steering->count, ==, 0);
    g_autoptr(Renderer) renderer = tracked_noise();
    g_assert_true(feed_queue(&stream->feed, renderer));
    g_autoptr(GByteArray) played = g_byte_array_new();
    for (int block = 1; stream->feed.state != FEED_IDLE; block++) {
        if (block % 7 == 0)
            steering_post(steering, pose_of_angles((PoseAngles){block / 10.0 - 15, 0, 0}),
                          stream->now_s);
        fill(stream, false);
        g_byte_array_append(played, (guint8 *)stream->samples, sizeof stream->samples);
    }
    g_autoptr(GArray) path = steering_path(steering);
    g_autoptr(Sound) remade = renderer_sound_along(renderer, path, NULL);
    int bytes = (int)(remade->frames * sizeof *stream->samples);
    g_assert_cmpmem(played->data, bytes, remade->samples, bytes);
    g_autoptr(Renderer) unturned = tracked_noise();
    g_autoptr(Sound) ahead = renderer_sound(unturned, NULL);
    g_assert_cmpfloat(ahead->samples[20], !=, remade->samples[20]);
    // A pose waits 10 ms for its block, the stream is 40 ms long, and smoothing takes 13.
    g_assert_cmpfloat_with_epsilon(steering_delay_s(steering), 0.063, 0.001);
}

static void test_only_underruns_in_the_sound_count(void) {
    for (int blocks = 0; blocks < 12; blocks++) {
        g_autoptr(Stream) stream = start_playing();
        for (int i = 0; i < blocks; i++)
            fill(stream, false);
        bool all_heard = feed_progress(&stream->feed).heard_s >= 0.025;
        fill(stream, true);
        g_assert_cmpint(feed_progress(&stream->feed).underrun, ==, !all_heard);
        g_assert_cmpint(all_heard, ==, blocks >= 7);
    }
}

// How late a stream's report is, in seconds, at a time since it began.
typedef double (*Unsteadiness)(double time_s, Random *random);

static double steady(G_GNUC_UNUSED double time_s, Random *random) {
    return 0.0002 * random_uniform(random);
}

static double jittering(G_GNUC_UNUSED double time_s, Random *random) {
    return 0.01 * random_uniform(random);
}

// PipeWire locks on to a USB card.
static double waking(double time_s, Random *random) {
    return 0.008 * MIN(time_s, 1.5) + steady(time_s, random);
}

// PipeWire runs 6% ahead of a virtual machine's card, and waits for it in every 16th cycle.
static double racing(double time_s, G_GNUC_UNUSED Random *random) {
    double cycles = fmod(time_s * 48000 / 1024 + 0.5, 16);
    return cycles < 15 ? -0.0013 * cycles : 0.019;
}

// It starts out only 1.4% ahead, and first waits when it has gained half a cycle.
static double starting_to_race(double time_s, G_GNUC_UNUSED Random *random) {
    double cycles = fmod(time_s * 48000 / 1024 + 35.5, 72);
    return cycles < 71 ? -0.0003 * cycles : 0.016;
}

static double busy(double time_s, Random *random) {
    return random_below(random, 20) == 0 ? 0.015 * random_uniform(random) : steady(time_s, random);
}

// Of a hundred sounds of a second, how many are called broken. In each, `gap_s` is really lost.
static int count_broken(Unsteadiness late_s, double block_s, double gap_s, Random *random) {
    Timeline timeline = {0};
    int broken = 0;
    double time_s = 0, lost_s = 0;
    for (int sound = 0; sound < 100; sound++) {
        for (int whole = 0; whole < 6; time_s += block_s) {
            TimelineVerdict verdict =
                timeline_report(&timeline, lost_s + late_s(time_s, random), block_s);
            whole = verdict == TIMELINE_GAP ? 0 : whole + (verdict == TIMELINE_WHOLE);
        }
        double end_s = time_s + 1, gap_at_s = time_s + 0.1 + 0.8 * random_uniform(random);
        TimelineVerdict verdict = TIMELINE_WHOLE;
        for (; verdict != TIMELINE_GAP && (time_s < end_s || verdict != TIMELINE_WHOLE);
             time_s += block_s) {
            lost_s += time_s >= gap_at_s && time_s < gap_at_s + block_s ? gap_s : 0;
            verdict = timeline_report(&timeline, lost_s + late_s(time_s, random), block_s);
        }
        broken += verdict == TIMELINE_GAP;
    }
    return broken;
}

static void test_first_wait_is_no_gap(void) {
    const double block_s = 1024.0 / 48000;
    Timeline timeline = {0};
    for (int i = 0; i < 500; i++)
        g_assert_cmpint(timeline_report(&timeline, starting_to_race(i * block_s, NULL), block_s),
                        !=, TIMELINE_GAP);
}

static void test_gaps_are_told_from_unsteadiness(void) {
    const double deep_s = 1024.0 / 48000, shallow_s = 256.0 / 48000;
    const struct {
        Unsteadiness late_s;
        double block_s, least_gap_s;
    } streams[] = {
        {steady, deep_s, 0.005},        {jittering, deep_s, deep_s},
        {waking, deep_s, deep_s},       {racing, deep_s, 2 * deep_s},
        {busy, deep_s, deep_s},         {steady, shallow_s, shallow_s},
        {jittering, shallow_s, deep_s}, {waking, shallow_s, shallow_s},
        {busy, shallow_s, shallow_s},   {starting_to_race, deep_s, 2 * deep_s},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        for (uint64_t seed = 1; seed <= 20; seed++) {
            Random random = random_from_seed(seed);
            g_test_message("stream %zu, seed %d", i, (int)seed);
            g_assert_cmpint(count_broken(streams[i].late_s, streams[i].block_s, 0, &random), <=, 1);
            g_assert_cmpint(count_broken(streams[i].late_s, streams[i].block_s,
                                         streams[i].least_gap_s, &random),
                            ==, 100);
        }
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/device/found-again-after-replug", test_found_again_after_replug);
    g_test_add_func("/device/twins-are-never-guessed", test_twins_are_never_guessed);
    g_test_add_func("/device/sink-with-its-hardware", test_sink_is_remembered_with_its_hardware);
    g_test_add_func("/device/changes-behind-it", test_changes_behind_the_device);
    g_test_add_func("/device/channels", test_channels);
    g_test_add_func("/timeline/gaps-and-unsteadiness", test_gaps_are_told_from_unsteadiness);
    g_test_add_func("/timeline/first-wait", test_first_wait_is_no_gap);
    g_test_add_func("/feed/stopped-sound-fades", test_stopped_sound_fades);
    g_test_add_func("/feed/path-makes-it-again", test_the_path_makes_the_sound_again);
    g_test_add_func("/feed/only-underruns-in-the-sound", test_only_underruns_in_the_sound_count);
    return testing_run();
}
