// Playing on real sound servers and ALSA devices: gaps, onsets, and who may play.
#include "tests/harness/audio/playing.h"

#include <glib/gstdio.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { STALLS = 9, CLEAN_SOUNDS = 20 };

static GPid youngest_child(void) {
    g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
    g_autofree char *children = g_strchomp(read_text(path));
    return (GPid)strtol(g_strrstr(children, " "), NULL, 10);
}

// However the player or the server is held up, a sound is either whole or marked.
static void test_no_gap_goes_unmarked(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    const GPid victims[] = {youngest_child(), sound_server_pid(server),
                            sound_server_driver_pid(server)};
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(GPtrArray) unmarked = g_ptr_array_new_with_free_func((GDestroyNotify)sound_free);
    Random random = random_from_seed(1);
    for (int i = 0; i < STALLS || unmarked->len == 0; i++) {
        g_autoptr(Sound) sound = stereo_noise(0.3, &random);
        g_assert_true(output_play(output, sound, NULL));
        wait_until_heard(output, 0);
        int stall_ms = i < STALLS ? 50 << (i / 3) : 0;
        kill(victims[i % 3], SIGSTOP);
        g_usleep(stall_ms * 1000UL);
        kill(victims[i % 3], SIGCONT);
        bool underrun = wait_until_heard(output, sound_duration_s(sound)).underrun;
        g_test_message("process %d stalled for %d ms: %s", i % 3, stall_ms,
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

// A busy machine leaves real gaps. So a gap is false only if the recording has the sound whole, and
// the sounds are long enough for no real gap beside them to count. The emulated cards, which
// no load disturbs, are held to one in a hundred.
static void assert_few_false_gaps(const SoundServer *server, Output *output) {
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(GPtrArray) marked = g_ptr_array_new_with_free_func((GDestroyNotify)sound_free);
    Random random = random_from_seed(1);
    for (int i = 0; i < CLEAN_SOUNDS; i++) {
        g_autoptr(Sound) sound = stereo_noise(0.4, &random);
        g_assert_true(output_play(output, sound, NULL));
        if (wait_until_heard(output, sound_duration_s(sound)).underrun)
            g_ptr_array_add(marked, g_steal_pointer(&sound));
    }
    recording_stop(recording);
    size_t false_gaps = 0;
    for (size_t i = 0; i < marked->len; i++) {
        const Sound *sound = marked->pdata[i];
        false_gaps += recording_find(recording, 0, sound->samples, sound->frames) >= 0;
    }
    g_test_message("%u of %d marked, %zu of them whole", marked->len, CLEAN_SOUNDS, false_gaps);
    g_assert_cmpuint(false_gaps, <=, 1);
}

static void test_long_cycle_is_no_gap(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, RATE_HZ);
    shell_ok("pw-metadata -n settings 0 clock.force-quantum 2048");
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    assert_few_false_gaps(server, output);
}

static void test_jitter_is_no_gap(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    g_autoptr(Output) output = open_jittering_output((DeviceChoice){0}, 20);
    assert_few_false_gaps(server, output);
}

// Its reports are the server's own, and a busy machine does not change them.
static void test_low_latency(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, 48000);
    if (kind == PIPEWIRE)
        shell_ok("pw-metadata -n settings 0 clock.min-quantum 32");
    g_autoptr(Output) output = open_output((DeviceChoice){.low_latency = true});
    g_test_message("latency %.1f ms", 1e3 * output_device(output)->latency_s);
    g_assert_cmpfloat(output_device(output)->latency_s, <, 0.025);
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

static void test_hung_server_is_lost(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    kill(sound_server_driver_pid(server), SIGSTOP);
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
    g_autoptr(Sound) sound = stereo_noise(0.2, &random);
    g_assert_true(output_play(output, sound, NULL));
    wait_until_heard(output, sound_duration_s(sound));

    GStatBuf played;
    g_assert_no_errno(g_stat("played.raw", &played));
    double played_s = (double)played.st_size / (FEED_CHANNELS * sizeof(float) * RATE_HZ);
    g_assert_cmpfloat(played_s, >, sound_duration_s(sound));
    g_assert_cmpfloat(played_s, <, monotonic_s() - start_s + 20);
}

static void test_device_in_use_is_refused(void) {
    sound_isolate();
    write_text(g_getenv("ALSA_CONFIG_PATH"), "pcm.default { type null } pcm.booth { type null }");
    g_autoptr(Output) first = open_output((DeviceChoice){0});
    assert_refused((DeviceChoice){0}, "'default' is in use");
    g_autoptr(Output) second = open_output((DeviceChoice){.typed = "booth"});
    g_clear_pointer(&first, output_free);
    first = open_output((DeviceChoice){0});
}

static void test_bridges(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    assert_refused((DeviceChoice){.name = "default", .host_api = "ALSA"}, "now one runs");
    write_text(g_getenv("ALSA_CONFIG_PATH"),
               "pcm.default { type file file copy.raw slave.pcm { type pulse } }");
    g_autoptr(Output) output = open_output((DeviceChoice){.typed = "default"});
    g_assert_cmpstr(output_device(output)->path, ==, "headphones");

    g_autofree char *bridge =
        g_strdup_printf("pcm.default { type pulse server '%s' }", g_getenv("PULSE_SERVER"));
    write_text(g_getenv("ALSA_CONFIG_PATH"), bridge);
    g_setenv("PULSE_SERVER", "unix:none", TRUE);
    assert_refused((DeviceChoice){0}, "cannot watch");
}

static void test_plugins(void) {
    sound_isolate();
    write_text(
        g_getenv("ALSA_CONFIG_PATH"),
        "pcm.default { type plug slave.pcm { type null } }\n"
        "pcm.crossed { type route slave { pcm default channels 2 } ttable.0.1 1 ttable.1.0 1 }\n"
        "pcm.blended { type plug slave.pcm default ttable { 0.0 1 1.1 1 0.1 0.5 } }\n"
        "pcm.resampled { type rate slave { pcm default rate 8000 } converter linear }\n"
        "pcm.vdownmix { type vdownmix slave.pcm default }\n");
    output_free(open_output((DeviceChoice){0}));
    const char *const altering[] = {"crossed", "blended", "resampled", "vdownmix"};
    for (size_t i = 0; i < G_N_ELEMENTS(altering); i++)
        assert_refused((DeviceChoice){.typed = altering[i]}, "may alter the sound");
}

// Where a server runs, a card is neither listed nor found by a part of its name.
static void test_server_decides(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    write_text(g_getenv("ALSA_CONFIG_PATH"),
               "pcm.default { type null } pcm.headphone_card { type null }");
    for (int typed = 0; typed < 2; typed++) {
        g_autoptr(Output) output = open_output((DeviceChoice){.typed = typed ? "headphone" : NULL});
        g_assert_cmpstr(output_device(output)->path, ==, "headphones");
    }
    assert_refused((DeviceChoice){.typed = "headphone_card"}, "there is no sound output");
    if (kind == PIPEWIRE) {
        g_setenv("PULSE_SERVER", "unix:none", TRUE);
        assert_refused((DeviceChoice){0}, "needs pipewire-pulse");
    }
}

// The time from handing a sound over to its onset is the latency, within a block.
static void test_latency_is_true(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    enum { SOUNDS = 9 };
    g_autoptr(GPtrArray) sounds = g_ptr_array_new_with_free_func((GDestroyNotify)sound_free);
    double handed_utc_s[SOUNDS] = {0}, delays_s[SOUNDS];
    Random random = random_from_seed(1);
    while (sounds->len < SOUNDS) {
        g_autoptr(Sound) sound = stereo_noise(0.02, &random);
        handed_utc_s[sounds->len] = (double)g_get_real_time() / G_USEC_PER_SEC;
        g_assert_true(output_play(output, sound, NULL));
        if (!wait_until_heard(output, 0.03).underrun)
            g_ptr_array_add(sounds, g_steal_pointer(&sound));
    }
    recording_stop(recording);
    for (size_t i = 0; i < SOUNDS; i++) {
        const Sound *sound = sounds->pdata[i];
        gssize frame = recording_find(recording, 0, sound->samples, sound->frames);
        g_assert_cmpint(frame, >=, 0);
        delays_s[i] = recording_time_utc_s(recording, (size_t)frame) - handed_utc_s[i];
    }
    double median_s = gsl_stats_median(delays_s, 1, SOUNDS);
    g_test_message("latency %.1f ms, measured %.1f ms", 1e3 * output_device(output)->latency_s,
                   1e3 * median_s);
    g_assert_cmpfloat_with_epsilon(output_device(output)->latency_s, median_s, 0.035);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    sound_server_add_test("/output/no-gap-goes-unmarked", test_no_gap_goes_unmarked);
    sound_server_add_test("/output/hung-server-is-lost", test_hung_server_is_lost);
    sound_server_add_test("/output/latency-is-true", test_latency_is_true);
    sound_server_add_test("/output/low-latency", test_low_latency);
    sound_server_add_test("/output/server-decides", test_server_decides);
    g_test_add_func("/output/plugins", test_plugins);
    g_test_add_func("/output/jitter-is-no-gap", test_jitter_is_no_gap);
    g_test_add_func("/output/long-cycle-is-no-gap", test_long_cycle_is_no_gap);
    g_test_add_func("/output/unsafe-sounds-are-refused", test_unsafe_sounds_are_refused);
    g_test_add_func("/output/device-without-clock", test_device_without_clock_is_paced);
    g_test_add_func("/output/device-in-use", test_device_in_use_is_refused);
    g_test_add_func("/output/bridges", test_bridges);
    return testing_run();
}
