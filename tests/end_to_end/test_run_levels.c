// How loud `run` really plays, as recorded behind the sink's volume.
#include "harness/runner/study_output.h"
#include "stimuli/dsp/decibels.h"
#include "tests/end_to_end/participant.h"
#include "tests/support/study_query.h"

#include <math.h>
#include <stdlib.h>

#define LEVEL_PROMPT "is this comfortable?"

enum { FULL_SCALE_DB_SPL = 130 };

// The RMS of the loudest 100 ms in one channel.
static double loudest_dbfs(const Recording *recording, Ear ear) {
    const float *samples = recording_samples(recording) + ear;
    size_t stretch = recording->rate_hz / 10;
    double sum = 0, most = 0;
    for (size_t i = 0; i < recording_frames(recording); i++) {
        sum += pow(samples[i * EAR_COUNT], 2);
        sum -= i < stretch ? 0 : pow(samples[(i - stretch) * EAR_COUNT], 2);
        most = MAX(most, sum);
    }
    return power_to_db(most / (double)stretch);
}

// The meter's readings give FULL_SCALE_DB_SPL.
static void calibrate(const SoundServer *server, const char *study) {
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(Console) console = console_start("calibrate %s", study);
    console_wait_for(console, "press Enter");
    console_type(console, PRESS_ENTER);
    console_wait_for(console, "left earphone for");
    double energies[EAR_COUNT];
    for (double heard = 0; heard < 44100 * db_to_gain(2 * -30); heard += energies[EAR_LEFT])
        recording_listen(recording, energies);
    recording_stop(recording);
    g_assert_cmpfloat_with_epsilon(loudest_dbfs(recording, EAR_LEFT), -30, 2);
    g_assert_true(isinf(loudest_dbfs(recording, EAR_RIGHT)));

    console_type(console, "990\r99,5\r100 dB\r");
    g_assert_cmpint(console_finish(console), ==, 0);
    assert_contains(console_text(console), "'990' is not a reading");
}

// Stops the recording.
static double louder_ear_dbfs(Recording *recording) {
    recording_stop(recording);
    return MAX(loudest_dbfs(recording, EAR_LEFT), loudest_dbfs(recording, EAR_RIGHT));
}

// Steady sounds from ahead, with no roving, so that each is as loud as the level that is set.
static void make_level_study(const char *study, const char *checks) {
    g_autofree char *protocol =
        g_strdup_printf("[design]\nmethods = average\nazimuths = 0, 180\nrepetitions = 2\n"
                        "[stimulus]\nbursts = 1\nburst_ms = 200\nroving_db = 0\n"
                        "[procedure]\npractice = 0\npause_ms = 0\nchecks = %s\n",
                        checks);
    write_text("level.ini", protocol);
    earshot_ok("init %s --protocol level.ini", study);
    earshot_ok("participant add %s P01", study);
}

static double trial_dbfs(const SoundServer *server, Console *console) {
    await_trial(console);
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    answer_trial(console, "0");
    await_trial(console);
    return louder_ear_dbfs(recording);
}

static void test_calibrated_level_is_the_protocols(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_level_study("calibrated", "on");
    calibrate(server, "calibrated");

    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(Console) console = start_run("calibrated", "P01");
    console_wait_for(console, LEVEL_PROMPT);
    for (int i = 0; i < 20; i++) {
        console_type(console, PRESS_UP);
        g_usleep(G_USEC_PER_SEC / 30);
    }
    take_checks(console, recording);
    console_type(console, PRESS_ENTER);
    g_assert_cmpfloat_with_epsilon(FULL_SCALE_DB_SPL + trial_dbfs(server, console), 65, 3);
    g_assert_cmpfloat_with_epsilon(FULL_SCALE_DB_SPL + louder_ear_dbfs(recording), 65, 3);

    sound_server_control(server, "set-sink-volume headphones 120%%");
    console_wait_for(console, "earshot calibrate");
}

static double reach_in(const char *text) {
    assert_contains(text, "reaches only about ");
    return strtod(strstr(text, "only about ") + strlen("only about "), NULL);
}

static void test_level_out_of_reach(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_level_study("weak", "off");
#define CALIBRATE_WEAK "printf '\\n%d\\n%d\\n' | earshot calibrate weak 2>&1"
    double guessed_db_spl = reach_in(shell_ok(CALIBRATE_WEAK, 40, 40));
    double checked_db_spl = reach_in(shell_ok("earshot check weak 2>&1"));
    g_autoptr(Console) console = start_run("weak", "P01");
    g_assert_cmpfloat_with_epsilon(70 + trial_dbfs(server, console), checked_db_spl, 3);
    g_assert_cmpfloat_with_epsilon(guessed_db_spl, checked_db_spl, 5);
    quit_run(console, "y");
    g_assert_cmpfloat(reach_in(shell_ok("earshot check weak 2>&1")), ==, checked_db_spl);
    g_assert_null(strstr(shell_ok(CALIBRATE_WEAK "; earshot check weak 2>&1", 80, 80), "reaches"));
}

// Of the tenth of a second that begins this long after the recording's first sound.
static double dbfs_after(const Recording *recording, double time_s) {
    const float *samples = recording_samples(recording);
    size_t start = 0, count = EAR_COUNT * (size_t)recording->rate_hz / 10;
    while (samples[start] == 0)
        start++;
    start += EAR_COUNT * (size_t)(time_s * recording->rate_hz);
    g_assert_cmpuint(start + count, <=, EAR_COUNT * recording_frames(recording));
    double energy = 0;
    for (size_t i = start; i < start + count; i++)
        energy += pow(samples[i], 2);
    return power_to_db(energy / (double)count);
}

static void test_first_sound_rises(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_level_study("rising", "on");
    shell_ok("printf '\\n100\\n100\\n' | earshot calibrate rising");
    g_autoptr(Console) console = console_start("run rising P01");
    console_wait_for(console, "Instructions");
    g_autoptr(Recording) first = recording_start(server, "headphones");
    console_type(console, PRESS_ENTER);
    console_wait_for(console, LEVEL_PROMPT);
    double level_dbfs = louder_ear_dbfs(first);
    g_assert_cmpfloat_with_epsilon(FULL_SCALE_DB_SPL + level_dbfs, 65, 3);
    g_assert_cmpfloat(dbfs_after(first, 0), <, level_dbfs - 30);
    g_assert_cmpfloat(dbfs_after(first, 2), <, level_dbfs - 15);

    sound_server_remove_sink(server, "headphones");
    sound_server_add_sink(server, "headphones");
    console_wait_for(console, "The sound is back");
    g_autoptr(Recording) regained = recording_start(server, "headphones");
    console_type(console, PRESS_ENTER);
    console_wait_for(console, "rises slowly");
    for (double energies[EAR_COUNT] = {0}; energies[EAR_LEFT] == 0;)
        recording_listen(regained, energies);
    console_type(console, " ");
    console_wait_for(console, "Stopped.");
    g_usleep(G_USEC_PER_SEC);
    double energies[EAR_COUNT];
    recording_listen(regained, energies);
    recording_listen(regained, energies);
    g_assert_cmpfloat(energies[EAR_LEFT], ==, 0);
    g_assert_cmpfloat(louder_ear_dbfs(regained), <, level_dbfs - 15);
}

// Format 1 names a sink's calibration by the ALSA device that led to it.
static void test_calibration_of_format_1(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, 44100);
    sound_server_add_sink(server, "speakers");
    sound_server_control(server, "set-default-sink speakers");
    make_level_study("older", "off");
    g_autoptr(Study) study = study_open("older", STUDY_WRITE, NULL);
    DeviceFacts bridged = {.name = "default", .host_api = "ALSA", .sink = "headphones"};
    g_assert_true(study_calibrate(study, &bridged, -30, FULL_SCALE_DB_SPL - 30, NULL));
    g_clear_pointer(&study, study_free);

    g_autoptr(Console) console = start_run("older", "P01");
    g_assert_cmpfloat_with_epsilon(FULL_SCALE_DB_SPL + trial_dbfs(server, console), 65, 3);
    g_assert_cmpfloat(query_number("older", "SELECT min(calibration) FROM setups"), ==, 1);
}

static void test_no_jump_with_the_volume(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, 44100);
    const char *study = kind == PIPEWIRE ? "checked" : "unchecked";
    make_level_study(study, kind == PIPEWIRE ? "on" : "off");
    sound_server_control(server, "set-sink-volume headphones 30%%");
    g_autoptr(Console) console = start_run(study, "P01");
    if (kind == PIPEWIRE) {
        g_autoptr(Recording) checks = recording_start(server, "headphones");
        take_checks(console, checks);
        console_type(console, PRESS_ENTER);
    }
    double before_dbfs = trial_dbfs(server, console);

    sound_server_control(server, "set-sink-volume headphones 100%%");
    console_wait_for(console, "The sound is back");
    g_autoptr(Recording) after = recording_start(server, "headphones");
    console_type(console, PRESS_ENTER);
    console_wait_for(console, LEVEL_PROMPT, PROMPT);
    g_clear_pointer(&console, console_free);
    g_assert_cmpfloat_with_epsilon(louder_ear_dbfs(after), before_dbfs, 3);

    g_autoptr(Recording) resumed = recording_start(server, "headphones");
    console = start_run(study, "P01");
    console_wait_for(console, LEVEL_PROMPT, PROMPT);
    g_assert_cmpfloat(louder_ear_dbfs(resumed), <, before_dbfs + 3);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/levels/calibrated", test_calibrated_level_is_the_protocols);
    g_test_add_func("/levels/out-of-reach", test_level_out_of_reach);
    g_test_add_func("/levels/first-sound-rises", test_first_sound_rises);
    g_test_add_func("/levels/calibration-of-format-1", test_calibration_of_format_1);
    sound_server_add_test("/levels/no-jump-with-the-volume", test_no_jump_with_the_volume);
    return testing_run();
}
