// The write-ahead log in copies of a study, and the locks that guard it.
#include "harness/participants/erasure.h"
#include "harness/participants/roster.h"
#include "harness/study/study_files.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sqlite3.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_shell(const char *script) {
    g_autoptr(Outcome) outcome = shell("%s", script);
    if (outcome->status != 0)
        g_error("%s failed: %s", script, outcome->err);
}

// Leaves `killed` as a kill after so many answers would, and `live` finished.
static void copy_in_mid_test(int answers) {
    run_shell("rm -rf live killed");
    g_autoptr(Study) study = small_study("live", "");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    for (int i = 0; sitting_next(sitting); i++) {
        if (i == answers && i % 2)
            hear_next(sitting);
        if (i == answers)
            run_shell("cp -r live killed; test -s killed/study.db-wal");
        answer_next(sitting);
    }
}

static void test_a_stale_log_takes_nothing_back(void) {
    for (int answers = 0; answers < 8; answers++) {
        copy_in_mid_test(answers);
        run_shell("cp -r live/. killed; earshot status killed; cmp live/study.db killed/study.db");
        g_assert_cmpstr(query("killed", "SELECT count(*) FROM answers"), ==, "8");
    }
    run_shell("grep -rq P1 killed/study.db-*; earshot participant remove killed P1 --yes; "
              "test -z \"$(grep -rl P1 killed)\"");
}

// As release 0.2.0 wrote: each commit is copied on into the file, and stays in the log too.
static void test_a_log_of_format_2_is_told_by_its_rows(void) {
    const char *event = "INSERT INTO events (participant, kind) VALUES ('half', 'mark')";
    for (int is_migrated = 0; is_migrated <= 1; is_migrated++) {
        outcome_free(shell("rm -rf live killed; cp -r '%s' live; chmod -R u+w live",
                           source_path("tests/harness/study/format-2/study")));
        sqlite3 *old;
        sqlite3_open("live/study.db", &old);
        sqlite3_exec(old, "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 1", 0, 0, 0);
        for (int i = 0; i < 3; i++) {
            g_assert_cmpint(sqlite3_exec(old, event, NULL, NULL, NULL), ==, SQLITE_OK);
            if (i == 0)
                run_shell("cp -r live killed");
        }
        sqlite3_close(old);
        if (is_migrated)
            earshot_ok("participant add live new");
        run_shell("cp -r live/. killed; earshot status killed; cmp live/study.db killed/study.db");
        g_assert_cmpstr(query("killed", "SELECT count(*) FROM events WHERE kind = 'mark'"), ==,
                        "3");
    }
}

static void test_a_read_only_study_is_read_with_its_log(void) {
    run_shell("rm -rf live");
    g_autoptr(Study) study = small_study("live", "");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    store_set_durable(study_store(study), false); // so that they are only in the log
    for (int i = 0; i < 3; i++)
        answer_next(sitting);
    run_shell(
        "for drop in none study.db-shm; do"
        "  cp -r live $drop; rm -f $drop/$drop; chmod -R a-w $drop; before=$(cksum $drop/*);"
        "  count=$(earshot export $drop --out t.csv && grep -c scored t.csv) || true;"
        "  after=$(cksum $drop/*); chmod -R u+w $drop; test \"$count $before\" = \"3 $after\";"
        "done");
    run_shell("earshot status none; test ! -e none/study.db-stale");
    g_assert_cmpstr(query("none", "SELECT count(*) FROM answers"), ==, "3");
}

static void test_a_read_only_study_is_read_without_a_stale_log(void) {
    copy_in_mid_test(4);
    run_shell("cp -r live/. killed; chmod -R a-w killed;"
              "count=$(earshot export killed --out t.csv && grep -c scored t.csv) || true;"
              "chmod -R u+w killed; test $count = 8; test -s killed/study.db-wal");
}

// As another process sees it.
static bool is_locked(const char *path) {
    pid_t child = fork();
    if (child == 0) {
        struct flock range = {.l_type = F_WRLCK};
        _exit(fcntl(open(path, O_RDWR), F_GETLK, &range) == 0 && range.l_type != F_UNLCK);
    }
    int status;
    return waitpid(child, &status, 0) == child && WEXITSTATUS(status);
}

static void test_nothing_drops_the_locks(void) {
    g_autoptr(Study) study = small_study("locked", "");
    run_shell("mkdir locked/models; ln locked/study.db locked/models/hard.model;"
              "ln -s study.db-shm locked/soft");
    g_assert_null(study_find_model("locked", "none"));
    study_free(study_open("locked", STUDY_READ, NULL));
    assert_ok(study_remove(study, "P2", &error));
    g_assert_true(is_locked("locked/study.db"));
    g_assert_true(is_locked("locked/study.db-shm"));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE); // or root's commands could write to any file
    g_test_add_func("/log/stale", test_a_stale_log_takes_nothing_back);
    g_test_add_func("/log/read-only", test_a_read_only_study_is_read_with_its_log);
    g_test_add_func("/log/read-only-stale", test_a_read_only_study_is_read_without_a_stale_log);
    g_test_add_func("/log/locks", test_nothing_drops_the_locks);
    g_test_add_func("/log/format-2", test_a_log_of_format_2_is_told_by_its_rows);
    return testing_run();
}
