// Short runs of `earshot fit`, whose answers follow from the stored question.
#include "common/random.h"
#include "tests/end_to_end/fit_pages.h"
#include "tests/support/study_query.h"

#include <math.h>
#include <signal.h>
#include <string.h>

enum { RATE_HZ = 44100 };

static bool hold_same_hrirs(const char *first_path, const char *second_path) {
    g_autoptr(HrirSet) a = read_sofa(first_path);
    g_autoptr(HrirSet) b = read_sofa(second_path);
    size_t bytes = a->count * EAR_COUNT * a->taps * sizeof(float);
    return a->count == b->count && a->taps == b->taps && memcmp(a->samples, b->samples, bytes) == 0;
}

static void make_short_fit(const char *study, int trials) {
    g_autofree char *protocol = g_strdup_printf(
        "[design]\nmethods = fitted, unfitted\nazimuths = 0, 180\nrepetitions = 1\n"
        "[stimulus]\nbursts = 1\nburst_ms = 60\ndiffuse_field = on\n"
        "[procedure]\nchecks = off\npractice = 0\npause_ms = 0\n[fit]\ntrials = %d\n",
        trials);
    write_text("short.ini", protocol);
    earshot_ok("init %s --protocol short.ini --seed 5", study);
}

// Right, but for every eighth.
static const char *key_for(const char *study, int trial) {
    double target_deg =
        query_number(study, "SELECT target_deg FROM trials WHERE trial = %d", trial);
    return (fabs(target_deg) < 90) == (trial % 8 > 0) ? "f" : "b";
}

static void finish_short_fit(const char *study, const char *destination) {
    g_autoptr(Console) console =
        console_start("fit --out %s --keep %s --compare", destination, study);
    for (Page page; (page = await_page(console)) != PAGE_END;)
        answer_page(console, page, page == PAGE_TEST ? "0" : key_for(study, trial_number(console)));
    leave_fit(console);
    assert_contains(console_messages(console), "in 1 of 2 sounds with the fitted");
    assert_contains(console_messages(console), "few sounds");
}

static int count_answers(const char *study) {
    return (int)query_number(study, "SELECT count(*) FROM answers WHERE outcome = 'answered'");
}

// The kills come in start-up, as an answer is stored, as the next question or the result is made,
// and during a sound.
static void kills_change_nothing(void) {
    enum { TRIALS = 16 };
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    make_short_fit("calm", TRIALS);
    finish_short_fit("calm", "calm.sofa");

    make_short_fit("killed", TRIALS);
    Random random = random_from_seed(1);
    while (count_answers("killed") < TRIALS) {
        g_autoptr(Console) console = console_start("fit --out killed.sofa --keep killed");
        if (random_below(&random, 5) > 0 && await_page(console) == PAGE_FIT)
            console_type(console, key_for("killed", trial_number(console)));
        g_usleep((gulong)(pow(random_uniform(&random), 3) * 200000));
        kill(console_pid(console), SIGKILL);
        console_finish(console);
    }
    g_assert_false(g_file_test("killed.sofa", G_FILE_TEST_EXISTS));
    finish_short_fit("killed", "killed.sofa");
    g_assert_true(hold_same_hrirs("calm.sofa", "killed.sofa"));

    // A finished fit gives its file again without a terminal, as `estimate` does.
    write_text("again.sofa", "an older file");
    earshot_refuses(1, "--overwrite", "fit --out again.sofa --keep killed");
    earshot_ok("fit --out again.sofa --keep killed --overwrite");
    earshot_ok("estimate killed me --method fitted --out estimated.sofa");
    earshot_ok("estimate killed me --method unfitted --out unfitted.sofa");
    g_assert_true(hold_same_hrirs("calm.sofa", "again.sofa"));
    g_assert_true(hold_same_hrirs("calm.sofa", "estimated.sofa"));
    g_assert_false(hold_same_hrirs("calm.sofa", "unfitted.sofa"));
}

// The study lies where the command itself would keep it, so it resumes without --keep.
static void one_answer_throughout_keeps_the_unfitted(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    make_short_fit("same.sofa.unfinished", 4);
    g_autoptr(Console) stopped = console_start("fit --out same.sofa");
    answer_page(stopped, await_page(stopped), "b");
    console_type(stopped, "q");
    console_wait_for(stopped, "Quit the test?");
    console_type(stopped, "y");
    console_finish(stopped);
    g_assert_null(strstr(console_transcript(stopped), "Part 1 of"));
    assert_contains(console_messages(stopped), "after 1 of the fit's 4 sounds");
    earshot_ok("estimate same.sofa.unfinished me --method unfitted --out plain.sofa");

    outcome_free(shell("cp -r same.sofa.unfinished good.sofa.unfinished; echo good >good.sofa"));
    g_autoptr(Console) over = console_start("fit --out good.sofa --overwrite");
    for (Page page; (page = await_page(over)) != PAGE_END;)
        answer_page(over, page, "b");
    leave_fit(over);
    g_autofree char *kept = read_text("good.sofa");
    g_assert_cmpstr(kept, ==, "good\n");
    g_assert_false(g_file_test("good.sofa.unfinished", G_FILE_TEST_EXISTS));

    g_autoptr(Console) console = console_start("fit --out same.sofa");
    for (Page page; (page = await_page(console)) != PAGE_END; answer_page(console, page, "b"))
        g_assert_cmpint(page, ==, PAGE_FIT);
    leave_fit(console);
    assert_contains(console_messages(console), "Your answers were all the same");
    g_assert_true(hold_same_hrirs("same.sofa", "plain.sofa"));
    g_assert_false(g_file_test("same.sofa.unfinished", G_FILE_TEST_EXISTS));
}

// The fit has failed, so its file would be worse than the one that is there.
static void an_existing_file_is_kept(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    make_short_fit("failed", 4);
    g_autoptr(Console) console = console_start("fit --out failed.sofa --keep failed");
    for (Page page; (page = await_page(console)) != PAGE_END;)
        answer_page(console, page, page == PAGE_TEST ? "0" : "b");
    leave_fit(console);

    write_text("earlier.sofa", "an earlier fit");
    g_autoptr(Outcome) outcome = earshot("fit --out earlier.sofa --keep failed");
    g_autofree char *kept = read_text("earlier.sofa");
    g_assert_true(g_str_equal(kept, "an earlier fit"));
    g_assert_cmpint(outcome->status, ==, 1);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/fit/same", one_answer_throughout_keeps_the_unfitted);
    g_test_add_func("/fit/kills", kills_change_nothing);
    g_test_add_func("/fit/existing-file", an_existing_file_is_kept);
    return testing_run();
}
