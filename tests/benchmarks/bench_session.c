// Times `earshot run` from outside, for five methods and a source of 10 s at 48 kHz.
#include "stimuli/sound_file.h"
#include "stimuli/source.h"
#include "tests/end_to_end/participant.h"

#include <glib/gstdio.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PEOPLE = 5, ANSWERS = 21 };

static FILE *results;

static void report(const char *work, double value, const char *unit) {
    fprintf(results, "%s,%.1f,%s\n", work, value, unit);
}

static double ms_since(int64_t start_us) {
    return (double)(g_get_monotonic_time() - start_us) / 1000;
}

static void make_study(const char *study) {
    g_autoptr(Sound) source = pink_bursts(&(Bursts){40, 0.2, 0.052, 0.02}, 1, 48000);
    g_assert_true(sound_write("source.wav", source, NULL));
    write_text("bench.ini", "[procedure]\nchecks = off\npractice = 0\nmin_listening_ms = 100\n");
    earshot_ok("init %s --protocol bench.ini --source source.wav", study);
    earshot_ok("participant import %s '%s'", study, source_path("examples/people.csv"));
}

// Each person once, so the first time includes estimating and storing their HRTFs.
static double first_screen_ms(const char *study) {
    double times_ms[PEOPLE];
    for (int i = 0; i < PEOPLE; i++) {
        int64_t start_us = g_get_monotonic_time();
        g_autoptr(Console) console = console_start("run %s P0%d", study, i + 1);
        console_wait_for(console, "Instructions");
        times_ms[i] = ms_since(start_us);
        console_type(console, PRESS_ENTER);
        answer_trial(console, "0");
    }
    return gsl_stats_median(times_ms, 1, PEOPLE);
}

static double answer_ms(Console *console) {
    double times_ms[ANSWERS];
    for (int i = 0; i < ANSWERS; i++) {
        await_trial(console);
        console_type(console, "45");
        console_wait_for(console, "Angle: 45_", "had a gap");
        int64_t start_us = g_get_monotonic_time();
        console_type(console, PRESS_ENTER);
        console_wait_while(console, PROMPT, "");
        times_ms[i] = ms_since(start_us);
    }
    return gsl_stats_median(times_ms, 1, ANSWERS);
}

static double peak_mb(long pid) {
    g_autofree char *path = g_strdup_printf("/proc/%ld/status", pid);
    g_autofree char *status = read_text(path);
    return strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) / 1024;
}

// What the two processes share is counted twice.
static double peak_with_player_mb(GPid pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid);
    g_autofree char *player = read_text(path);
    return peak_mb(pid) + peak_mb(strtol(player, NULL, 10));
}

// A study in memory has no disk to wait for.
static void time_own_work(void) {
    char study[] = "/dev/shm/earshot-XXXXXX";
    g_assert_nonnull(g_mkdtemp(study));
    make_study(study);
    g_autoptr(Console) console = start_run(study, "P01");
    report("Key to stored answer and redrawn screen; study in memory", answer_ms(console), "ms");
    report("Peak memory of both processes", peak_with_player_mb(console_pid(console)), "MB");
    g_clear_pointer(&console, console_free);
    g_assert_true(g_spawn_sync(NULL, (char *[]){"rm", "-r", study, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                               NULL, NULL, NULL, NULL, NULL, NULL));
}

static void time_session(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_study("study");
    report("First screen of a new participant", first_screen_ms("study"), "ms");
    report("First screen on resuming", first_screen_ms("study"), "ms");
    time_own_work();
    g_autoptr(Console) console = start_run("study", "P01");
    report("Key to stored answer and redrawn screen; with the disk's sync", answer_ms(console),
           "ms");
}

int main(int argc, char **argv) {
    // The test framework has its own use for standard output.
    results = fdopen(dup(STDOUT_FILENO), "w");
    g_assert_nonnull(freopen("/dev/null", "w", stdout));
    fputs("work,value,unit\n", results);
    testing_init(&argc, &argv);
    g_test_add_func("/session", time_session);
    return testing_run();
}
