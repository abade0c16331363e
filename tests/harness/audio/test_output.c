// The output against a real sound server.
#include "common/random.h"
#include "harness/audio/output.h"
#include "tests/support/sound_server.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { RATE_HZ = 44100, GLANCE_US = 2000, STALLS = 8 };

static Output *open_output(DeviceChoice choice) {
    g_autoptr(GError) error = NULL;
    Output *output = output_open(&choice, &error);
    g_assert_no_error(error);
    output_wait(output, &error);
    g_assert_no_error(error);
    return output;
}

static void assert_refused(DeviceChoice choice, const char *expected) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Output) output = output_open(&choice, NULL);
    g_assert_false(output_wait(output, &error));
    assert_fails_with(error, expected);
}

static void assert_lost(Output *output, const char *expected) {
    g_autoptr(GError) error = NULL;
    while (output_state(output, &error) == OUTPUT_READY)
        g_usleep(GLANCE_US);
    assert_fails_with(error, expected);
}

static Sound *noise(double duration_s, Random *random) {
    Sound *sound = sound_new((size_t)(duration_s * RATE_HZ), 2, RATE_HZ);
    for (size_t i = 0; i < 2 * sound->frames; i++)
        sound->samples[i] = (float)(random_uniform(random) - 0.5);
    return sound;
}

static FeedProgress wait_until_heard(Output *output, double heard_s) {
    for (;; g_usleep(GLANCE_US)) {
        g_autoptr(GError) error = NULL;
        output_state(output, &error);
        g_assert_no_error(error);
        FeedProgress progress = output_progress(output);
        if (progress.started && progress.heard_s >= heard_s)
            return progress;
    }
}

static GPid youngest_child(void) {
    g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
    g_autofree char *children = g_strchomp(read_text(path));
    return (GPid)strtol(g_strrstr(children, " "), NULL, 10);
}

// However the player or the server is held up, a sound is either whole or marked.
static void test_no_gap_goes_unmarked(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    const GPid victims[] = {youngest_child(), sound_server_pid(server)};
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(GPtrArray) unmarked = g_ptr_array_new_with_free_func((GDestroyNotify)sound_free);
    Random random = random_from_seed(1);
    for (int i = 0; i < STALLS || unmarked->len == 0; i++) {
        g_autoptr(Sound) sound = noise(0.3, &random);
        g_assert_true(output_play(output, sound, NULL));
        wait_until_heard(output, 0);
        int stall_ms = i < STALLS ? 60 + (int)random_below(&random, 100) : 0;
        kill(victims[i % 2], SIGSTOP);
        g_usleep(stall_ms * 1000UL);
        kill(victims[i % 2], SIGCONT);
        bool underrun = wait_until_heard(output, sound_duration_s(sound)).underrun;
        g_test_message("%s stalled for %d ms: %s", i % 2 ? "server" : "player", stall_ms,
                       underrun ? "marked" : "unmarked");
        if (!underrun)
            g_ptr_array_add(unmarked, g_steal_pointer(&sound));
    }
    recording_stop(recording);
    g_assert_cmpuint(unmarked->len, <, STALLS);
    for (size_t i = 0; i < unmarked->len; i++) {
        const Sound *sound = unmarked->pdata[i];
        g_assert_cmpint(recording_find(recording, 0, sound->samples, sound->frames), >=, 0);
    }
}

static void test_unsafe_sounds_are_refused(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    const float faults[] = {NAN, INFINITY, 1, -1.5F};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autoptr(Sound) sound = sound_new(100, 2, RATE_HZ);
        sound->samples[51] = faults[i];
        g_assert_false(output_play(output, sound, NULL));
    }
    g_assert_false(output_progress(output).started);
}

static void test_sink_is_chosen_and_watched(void) {
    g_autoptr(SoundServer) server = sound_server_start(48000);
    sound_server_add_sink(server, "booth");
    sound_server_control(server, "set-sink-volume booth 50%%");
    g_autoptr(Output) output = open_output((DeviceChoice){.typed = "BOO"});
    const Device *device = output_device(output);
    g_assert_cmpstr(device->sink.name, ==, "booth");
    g_assert_cmpfloat(device->rate_hz, ==, 48000);
    // PulseAudio's volumes are cubic.
    g_assert_cmpfloat_with_epsilon(device->sink.volume_db, 60 * log10(0.5), 0.01);

    sound_server_control(server, "set-sink-volume headphones 10%%");
    sound_server_control(server, "set-sink-volume booth 100%%");
    assert_lost(output, "changed from -18.1 to 0.0 dB");
}

static void test_unfit_sinks_are_refused(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    sound_server_control(server, "set-sink-volume headphones 100%% 80%%");
    assert_refused((DeviceChoice){0}, "louder on one side");
    sound_server_control(server, "set-sink-mute headphones 1");
    assert_refused((DeviceChoice){0}, "muted");
    sound_server_control(server, "load-module module-null-sink sink_name=phone channels=1");
    assert_refused((DeviceChoice){.typed = "phone"}, "is mono");
    assert_refused((DeviceChoice){.name = "default", .host_api = "ALSA", .sink = "gone"},
                   "'gone' is not there");
}

static void test_hung_server_is_lost(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    kill(sound_server_pid(server), SIGSTOP);
    assert_lost(output, "sound");
}

// Left to itself, such a device takes hundreds of megabytes a second.
static void test_device_without_clock_is_paced(void) {
    sound_isolate();
    write_text(g_getenv("ALSA_CONFIG_PATH"),
               "pcm.default { type file slave.pcm { type null } file played.raw format raw }");
    double start_s = monotonic_s();
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    Random random = random_from_seed(1);
    g_autoptr(Sound) sound = noise(0.2, &random);
    g_assert_true(output_play(output, sound, NULL));
    wait_until_heard(output, sound_duration_s(sound));

    GStatBuf played;
    g_assert_no_errno(g_stat("played.raw", &played));
    double played_s = (double)played.st_size / (FEED_CHANNELS * sizeof(float) * RATE_HZ);
    g_assert_cmpfloat(played_s, >, sound_duration_s(sound));
    g_assert_cmpfloat(played_s, <, monotonic_s() - start_s + 20);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/output/no-gap-goes-unmarked", test_no_gap_goes_unmarked);
    g_test_add_func("/output/unsafe-sounds-are-refused", test_unsafe_sounds_are_refused);
    g_test_add_func("/output/sink-is-chosen-and-watched", test_sink_is_chosen_and_watched);
    g_test_add_func("/output/unfit-sinks-are-refused", test_unfit_sinks_are_refused);
    g_test_add_func("/output/hung-server-is-lost", test_hung_server_is_lost);
    g_test_add_func("/output/device-without-clock", test_device_without_clock_is_paced);
    return testing_run();
}
