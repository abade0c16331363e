// What `run` really plays, as recorded behind a sound server.
#include "common/direction.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/sound_file.h"
#include "tests/end_to_end/participant.h"
#include "tests/support/study_query.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

enum { FIVE_METHOD_TRIALS = 40 };

#define ANSWERS "FROM responses WHERE status = 'scored' ORDER BY answer"
#define FILE_NAME "printf('%%04d_%%s_%%g.wav', trial, method, target_deg)"

typedef struct {
    double power_db[EAR_COUNT];
    double right_lead_us;
} Cues;

// By plain cross-correlation, to the nearest frame.
static Cues measure(const float *samples, long frames, double rate_hz) {
    double energies[EAR_COUNT] = {0}, best = 0;
    for (long i = 0; i < frames * EAR_COUNT; i++)
        energies[i % EAR_COUNT] += samples[i] * samples[i];
    Cues cues = {.power_db = {power_to_db(energies[EAR_LEFT] / rate_hz),
                              power_to_db(energies[EAR_RIGHT] / rate_hz)}};
    long reach = lround(0.001 * rate_hz);
    for (long lead = -reach; lead <= reach; lead++) {
        double sum = 0;
        for (long i = reach; i < frames - reach; i++)
            sum += samples[(i + lead) * EAR_COUNT + EAR_LEFT] * samples[i * EAR_COUNT + EAR_RIGHT];
        if (sum > best) {
            best = sum;
            cues.right_lead_us = 1e6 * (double)lead / rate_hz;
        }
    }
    return cues;
}

static Sound *read_rendered(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Sound *sound = sound_read(path, 0, 10, NULL);
    g_assert_nonnull(sound);
    return sound;
}

// Finds the whole sound, sample for sample, after `*from`, and moves that to its end.
static Cues find_played(const Recording *recording, const Sound *sound, size_t *from) {
    g_assert_cmpfloat(sound->rate_hz, ==, recording->rate_hz);
    gssize start = recording_find(recording, *from, sound->samples, sound->frames);
    g_assert_cmpint(start, >=, 0);
    *from = start + sound->frames;
    return measure(recording_samples(recording) + start * EAR_COUNT, (long)sound->frames,
                   sound->rate_hz);
}

static void assert_ears_fit(Cues cues, double target_deg) {
    if (target_deg == 0 || target_deg == 180)
        return;
    double side = target_deg > 0 ? 1 : -1;
    g_assert_cmpfloat(side * (cues.power_db[EAR_RIGHT] - cues.power_db[EAR_LEFT]), >, 1);
    g_assert_cmpfloat(side * cues.right_lead_us, >, 100);
}

static Recording *record_whole_run(const SoundServer *server, const char *study) {
    Recording *recording = recording_start(server, "headphones");
    g_autoptr(Console) console = start_run(study, "P01");
    finish_run(console);
    recording_stop(recording);
    for (const char *const *secret = (const char *const[]){"dnn", "jsvr", "ALSA lib", "jack", NULL};
         *secret; secret++)
        g_assert_null(strstr(console_transcript(console), *secret));
    earshot_ok("render %s P01 --trials --out %s-played", study, study);
    return recording;
}

static void test_five_methods(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, 44100);
    outcome_free(shell("rm -rf five five-played"));
    make_quick_study("five", "repetitions = 1", "checks = off");
    g_autoptr(Recording) recording = record_whole_run(server, "five");

    g_assert_cmpfloat(query_number("five", "SELECT count(DISTINCT method) " ANSWERS), ==, 5);
    g_auto(GStrv) names = query_column("five", "SELECT " FILE_NAME ANSWERS);
    g_auto(GStrv) targets = query_column("five", "SELECT target_deg " ANSWERS);
    g_auto(GStrv) onsets = query_column(
        "five", "SELECT (SELECT (julianday(max(onset_utc)) - julianday('1970-01-01')) * 86400 "
                "FROM presentations WHERE trial = responses.trial) " ANSWERS);
    g_assert_cmpuint(g_strv_length(names), ==, FIVE_METHOD_TRIALS);
    double onset_errors_ms[FIVE_METHOD_TRIALS];
    size_t end = 0;
    for (size_t i = 0; i < FIVE_METHOD_TRIALS; i++) {
        g_autoptr(Sound) sound = read_rendered("five-played", names[i]);
        assert_ears_fit(find_played(recording, sound, &end), strtod(targets[i], NULL));
        double recorded_s = recording_time_utc_s(recording, end - sound->frames);
        onset_errors_ms[i] = fabs(1000 * (strtod(onsets[i], NULL) - recorded_s));
    }
    // The onsets allow for a latency of over 100 ms. The recorder is true to about 10.
    double median_ms = gsl_stats_median(onset_errors_ms, 1, FIVE_METHOD_TRIALS);
    g_test_message("onset error: median %.1f ms, most %.1f ms", median_ms,
                   gsl_stats_max(onset_errors_ms, 1, FIVE_METHOD_TRIALS));
    g_assert_cmpfloat(median_ms, <, 25);
    assert_contains(earshot_ok("score five"), "cnn-dnn");
}

// `./run check` also runs this in its build with PortAudio alone, which reaches the server only
// through ALSA's plugin.
static void test_each_side(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study("sides", "methods = average\nazimuths = 80, -45\nrepetitions = 1",
                     "checks = off");
    g_autoptr(Recording) recording = record_whole_run(server, "sides");

    g_auto(GStrv) names = query_column("sides", "SELECT " FILE_NAME ANSWERS);
    g_auto(GStrv) targets = query_column("sides", "SELECT target_deg " ANSWERS);
    g_assert_cmpuint(g_strv_length(names), ==, 2);
    for (size_t i = 0, end = 0; names[i]; i++) {
        g_autoptr(Sound) sound = read_rendered("sides-played", names[i]);
        assert_ears_fit(find_played(recording, sound, &end), strtod(targets[i], NULL));
    }
}

static void test_sink_at_48_khz(void) {
    g_autoptr(SoundServer) server = sound_server_start(48000);
    make_quick_study("fast", "methods = average\nazimuths = 80, -45\nrepetitions = 2",
                     "checks = off");
    earshot_ok("render fast P01 --trials --out fast-planned");
    g_autoptr(Recording) recording = record_whole_run(server, "fast");
    g_assert_cmpfloat(query_number("fast", "SELECT min(resampled AND rate_hz = 48000 AND "
                                           "sink_rate_hz = 48000) FROM setups"),
                      ==, 1);

    g_auto(GStrv) names = query_column("fast", "SELECT " FILE_NAME ANSWERS);
    g_assert_cmpuint(g_strv_length(names), ==, 4);
    size_t end = 0;
    for (char **name = names; *name; name++) {
        g_autoptr(Sound) resampled = read_rendered("fast-played", *name);
        g_autoptr(Sound) original = read_rendered("fast-planned", *name);
        g_assert_cmpfloat(original->rate_hz, ==, 44100);
        Cues played = find_played(recording, resampled, &end);
        Cues planned = measure(original->samples, (long)original->frames, original->rate_hz);
        for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++)
            g_assert_cmpfloat_with_epsilon(played.power_db[ear], planned.power_db[ear], 0.05);
        g_assert_cmpfloat_with_epsilon(played.right_lead_us, planned.right_lead_us, 1e6 / 44100);
    }
}

// The fault lies behind a sink that looks like any stereo one.
static void test_reversed_headphones(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study("wired", "methods = average", "");
    sound_server_control(server,
                         "load-module module-remap-sink sink_name=reversed master=headphones "
                         "channel_map=left,right master_channel_map=right,left");
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(Console) console = console_start("run wired P01 --device reversed");
    console_wait_for(console, "Instructions");
    console_type(console, PRESS_ENTER);
    take_checks(console, recording);
    console_wait_for(console, "Left and right are reversed");
    console_type(console, PRESS_ENTER);
    console_wait_for(console, "Sound 1 of");
    g_assert_cmpfloat(query_number("wired", "SELECT count(*) FROM presentations"), ==, 0);
}

// The pair is kept for the next run, and a calibration holds for it alone.
static void test_pair_of_an_interface(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
#define MAP "front-left,front-right,rear-left,rear-right"
#define INTERFACE "alsa_output.usb-MOTU_M4_M4MA0123AB-00.analog-surround-40"
    sound_server_control(server, "load-module module-null-sink format=float32le norewinds=1 "
                                 "sink_properties=device.description=M4_Analog_Surround_4.0 "
                                 "sink_name=" INTERFACE " channel_map=" MAP);
    make_quick_study("pair", "methods = average\nazimuths = 80, -45\nrepetitions = 1",
                     "checks = off");
    earshot_refuses(1, "not a pair of channels", "run pair P01 --channels 3");
    earshot_refuses(1, "has 4 channels", "calibrate pair --device M4 --channels 5,6");
    for (const char *const *command = (const char *const[]){"fit --out me.sofa", "demo", NULL};
         *command; command++) {
        g_autoptr(Console) console = console_start("%s --device M4 --channels 3,4", *command);
        console_wait_for(console, "[3,4]");
    }
    shell_ok("printf '\\n80\\n80\\n' | earshot calibrate pair --device M4 --channels 3,4");

    g_autoptr(Console) other = console_start("run pair P02 --channels 1,2");
    g_assert_cmpint(console_finish(other), ==, 1);
    assert_contains(console_messages(other), "calibrated, but not for");

    g_autoptr(Recording) recording = recording_start_on(server, INTERFACE, MAP);
    g_autoptr(Console) console = console_start("run pair P01");
    console_wait_for(console, "M4_Analog_Surround_4.0 [3,4] (44100 Hz, 0.0 dB)");
    console_type(console, PRESS_ENTER);
    finish_run(console);
    recording_stop(recording);
    g_assert_cmpfloat(recording_keep_pair(recording, 3, 4), ==, 0);
    earshot_ok("render pair P01 --trials --out pair-played");
    g_auto(GStrv) names = query_column("pair", "SELECT " FILE_NAME ANSWERS);
    g_assert_cmpuint(g_strv_length(names), ==, 2);
    size_t end = 0;
    for (char **name = names; *name; name++) {
        g_autoptr(Sound) sound = read_rendered("pair-played", *name);
        find_played(recording, sound, &end);
    }
    g_assert_cmpfloat(query_number("pair", "SELECT min(channels = '3,4') FROM setups"), ==, 1);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    sound_server_add_test("/run/five-methods", test_five_methods);
    g_test_add_func("/run/each-side", test_each_side);
    g_test_add_func("/run/sink-at-48-khz", test_sink_at_48_khz);
    g_test_add_func("/run/pair-of-an-interface", test_pair_of_an_interface);
    g_test_add_func("/run/reversed-headphones", test_reversed_headphones);
    return testing_run();
}
