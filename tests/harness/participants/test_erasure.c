// Which files go with a participant, and which stay.
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

static void assert_files(const char *folder, const char *expected) {
    g_autoptr(Outcome) found =
        shell("cd %s; find . -type f ! -name 'study.db*' ! -name '.lock' ! -name protocol.ini "
              "! -name '*.model' | cut -c3- | LC_ALL=C sort | xargs",
              folder);
    g_assert_cmpstr(g_strchomp(found->out), ==, expected);
}

static const char *said_by_remove(const char *arguments) {
    g_autoptr(Outcome) outcome = earshot("participant remove %s --yes", arguments);
    g_assert_cmpint(outcome->status, ==, 0);
    return g_intern_string(outcome->err);
}

// KEMAR serves a fit, and a byte at the end makes it another file.
static void make_scans(void) {
    g_autoptr(Outcome) made =
        shell("mkdir -p scans; for name in Ann Bob x y; do (cat " KEMAR "; echo $name) "
              "> scans/$name.sofa; done");
}

static void test_candidates_go_with_their_owner(void) {
    make_scans();
    write_text("choice.ini", "[design]\nmethods = own, best\n[hrtf own]\nfile = scans/{id}.sofa\n"
                             "[hrtf best]\nchoose_from = scans\n");
    earshot_ok("init choice --protocol choice.ini");
    earshot_ok("participant add choice Ann --sofa scans/x.sofa");
    earshot_ok("participant add choice Bob");
    g_autoptr(Study) study = study_open("choice", STUDY_WRITE, NULL);
    Sitting *sitting = sit(study, "Bob", NULL);
    answer_next(sitting);
    sitting_free(sitting);
    const char *said = said_by_remove("choice Ann");
    assert_files("choice", "2-scans/Bob.sofa 2-scans/y.sofa scans/Bob.sofa scans/y.sofa");
    assert_contains(said, "2-scans/x.sofa");
    assert_contains(said, "choose_from");
    g_autoptr(Outcome) traces = shell("grep -rlE 'scans/(Ann|x)' choice");
    g_assert_cmpstr(traces->out, ==, "");
    sitting_free(sit(study, "Bob", NULL)); // his fit goes on
}

static void test_files_of_a_dropped_method_go_too(void) {
    study_free(small_study("dropped", ""));
    g_autoptr(Outcome) made = shell(
        "cd dropped; mkdir -p old/P1 sim; for file in old/P1/hrtf.sofa old/P1_hrtf.sofa old/P1.wav "
        "old/P1-b.sofa old/P10.sofa P1.pdf 7-head.sofa 7.sofa sim/P1.sofa sim/study.db; do "
        "echo $file > $file; done; cp old/P1_hrtf.sofa renamed.sofa");
    earshot_ok("participant add dropped P1-b");
    earshot_ok("participant add dropped 7");
    earshot_ok("participant add dropped dull");
    assert_contains(said_by_remove("dropped P1"), "P1.pdf");
    assert_contains(said_by_remove("dropped 7"), "7-head.sofa");
    assert_contains(said_by_remove("dropped dull"), "dull.sofa");
    assert_files("dropped",
                 "7-head.sofa P1.pdf bright.sofa dull.sofa old/P1-b.sofa old/P10.sofa sim/P1.sofa");
    g_assert_false(g_file_test("dropped/old/P1", G_FILE_TEST_EXISTS));
}

static void test_a_name_may_be_in_any_case(void) {
    study_free(small_study("cased", ""));
    shell_ok("cd cased; mkdir p1; for file in p1/hrtf.sofa p1_hrtf.sofa p1-B.sofa p1.pdf "
             "zoe\xcc\x88.SOFA b.sofa 'hrtf b_nh2.sofa'; do echo $file > \"$file\"; done");
    earshot_ok("participant add cased P1-b");
    earshot_ok("participant add cased ZOË");
    earshot_ok("participant add cased B");
    assert_contains(said_by_remove("cased P1"), "p1.pdf");
    said_by_remove("cased ZOË");
    assert_contains(said_by_remove("cased B"), "hrtf b_nh2.sofa");
    assert_files("cased", "bright.sofa dull.sofa hrtf b_nh2.sofa p1-B.sofa p1.pdf");
}

static void test_those_who_heard_a_scan_are_named(void) {
    shell_ok("mkdir pair");
    write_head("pair/Ann.sofa", 0.25F);
    write_head("pair/x.sofa", 0.5F);
    write_text("heard.ini", "[design]\nmethods = best\nazimuths = 0, 180\n[hrtf best]\n"
                            "choose_from = pair\nchoose_by = quality\n"
                            "[phase quality]\ntask = rating\n[phase test]\n");
    earshot_ok("init heard --protocol heard.ini");
    earshot_ok("participant add heard Ann");
    earshot_ok("participant add heard Bob");
    earshot_ok("participant add heard Cy");
    g_autoptr(Study) study = study_open("heard", STUDY_WRITE, NULL);
    for (const char *const *id = (const char *const[]){"Ann", "Bob", NULL}; *id; id++) {
        g_autoptr(Sitting) sitting = sit(study, *id, NULL);
        sitting_next(sitting);
    }
    assert_contains(said_by_remove("heard Ann"), "stay in the records of Bob, who");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/erasure/candidates", test_candidates_go_with_their_owner);
    g_test_add_func("/erasure/dropped-method", test_files_of_a_dropped_method_go_too);
    g_test_add_func("/erasure/letter-case", test_a_name_may_be_in_any_case);
    g_test_add_func("/erasure/hearers", test_those_who_heard_a_scan_are_named);
    return testing_run();
}
