// An outside model takes the test through `simulate --listener-command`.
#include "common/direction.h"
#include "stimuli/sound_file.h"
#include "tests/support/study_query.h"
#include "tests/support/testing.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>

static void make_study(const char *study, const char *design) {
    g_autofree char *protocol = g_strdup_printf(
        "[design]\nrepetitions = 1\n%s[stimulus]\nbursts = 1\n[procedure]\npractice = 1\n", design);
    write_text("plan.ini", protocol);
    earshot_ok("init %s --protocol plan.ini", study);
    write_text("people.csv", "id,x1\nA,15\nB,14\n");
}

// This program as the model: it answers with the side that is louder, and logs what it was asked.
static int be_the_model(void) {
    g_autoptr(GString) log = g_string_new(NULL);
    for (char line[1000]; fgets(line, sizeof line, stdin);) {
        g_string_append(log, line);
        g_autoptr(Sound) sound = sound_read(g_strchomp(strchr(line, '\t') + 1), 0, 10, NULL);
        g_assert_cmpuint(sound->channels, ==, EAR_COUNT);
        double rightward = 0;
        for (size_t i = 0; i < sound->frames * EAR_COUNT; i++)
            rightward += (i % EAR_COUNT == EAR_RIGHT ? 1 : -1) * pow(sound->samples[i], 2);
        printf("%s\t 20.5\r\n", rightward > 0 ? "100" : "300");
        fflush(stdout);
    }
    write_text("asked.txt", log->str);
    return 0;
}

static const char *self;

static void it_hears_each_trial_and_learns_nothing_else(void) {
    make_study("flat", "methods = average\nazimuths = -80, 80\n");
    earshot_ok("simulate flat --listeners people.csv --listener-command \"'%s' --listen\" --out a",
               self);
    g_assert_cmpfloat(query_number("a", "SELECT count(*) FROM responses WHERE response_deg = "
                                        "iif(target_deg > 0, 100, -60)"),
                      ==, 6);
    assert_contains(earshot_ok("score a"), "SIMULATED");

    g_autofree char *asked = read_text("asked.txt");
    g_assert_true(g_regex_match_simple(
        "^(A\t/.*/[-0-9a-f]{36}\\.wav\n){3}(B\t/.*/[-0-9a-f]{36}\\.wav\n){3}$", asked, 0, 0));
    g_autofree char *folder = g_path_get_dirname(strrchr(asked, '\t') + 1);
    g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
}

static void assert_gone(const char *pid_file) {
    g_autofree char *pid = read_text(pid_file);
    g_autofree char *path = g_strdup_printf("/proc/%s/exe", g_strchomp(pid));
    for (int wait = 0; wait < 500 && g_file_test(path, G_FILE_TEST_EXISTS); wait++)
        g_usleep(10000);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void a_faulty_one_leaves_no_study_and_no_process(void) {
    static const struct {
        const char *command, *message;
    } faults[] = {
        {"no-such-program", "ended after 0 answers"},
        {"read l; echo 0 0; read l; kill -s SEGV $$", "ended after 1 answer."},
        {"read l; echo 0 0; sleep 600", "no answer within 2 s"},
        {"echo Welcome; cat", "answered 'Welcome'"},
        {"read l; echo 0", "answered '0'"},
        {"read l; echo 0 91", "answered '0 91'"},
        {"read l; echo nan 0", "answered 'nan 0'"},
        {"read l; echo 1 2 3", "answered '1 2 3'"},
        {"cat /dev/zero", "answered '"},
        {"yes 0 0", "without being asked"},
        {"while read l; do echo 0 0; done; echo 0 0", "without being asked, after 6 answers"},
    };
    make_study("pilot", "methods = average\nazimuths = -80, 80\n");
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        earshot_refuses(1, faults[i].message,
                        "simulate pilot --listeners people.csv --out new --listener-timeout 2 "
                        "--listener-command 'sleep 600 >/dev/null 2>&1 & echo $! >pid; %s'",
                        faults[i].command);
        assert_gone("pid");
        g_autoptr(Outcome) left = shell("ls -d new*");
        g_assert_cmpstr(left->out, ==, "");
    }
}

static void it_does_not_outlive_a_killed_run(void) {
    make_study("cut", "methods = average\n");
    g_autoptr(Outcome) killed =
        shell("exec earshot simulate cut --listeners people.csv --out gone --listener-command "
              "'read id path; echo $path >sound; sleep 600 & echo $! >pid; kill -s KILL $PPID; "
              "wait'");
    g_assert_cmpint(killed->status, ==, -SIGKILL);
    assert_gone("pid");
    g_autofree char *sound = read_text("sound");
    g_assert_false(g_file_test(g_strchomp(sound), G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test("gone", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    if (g_strcmp0(argv[1], "--listen") == 0)
        return be_the_model();
    g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
    self = path;
    testing_init(&argc, &argv);
    g_test_add_func("/listener-command/answers", it_hears_each_trial_and_learns_nothing_else);
    g_test_add_func("/listener-command/faults", a_faulty_one_leaves_no_study_and_no_process);
    g_test_add_func("/listener-command/killed", it_does_not_outlive_a_killed_run);
    return testing_run();
}
