// Studies of format 1, against what the release that made them wrote.
#include "common/files.h"
#include "common/random.h"
#include "stimuli/sound_file.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *released(const char *name) {
    g_autofree char *path = g_build_filename("tests/harness/study/format-1", name, NULL);
    return source_path(path);
}

static void copy_study(const char *folder) {
    outcome_free(
        shell("to=%s; rm -rf $to; cp -r '%s' $to; chmod -R u+w $to", folder, released("study")));
}

// Later releases may add columns at the end.
static void assert_same_rows(const char *table, const char *name) {
    g_autofree char *text = read_text(released(name));
    g_auto(GStrv) before = g_strsplit(text, "\n", -1);
    g_auto(GStrv) now = g_strsplit(table, "\n", -1);
    g_assert_cmpuint(g_strv_length(now), ==, g_strv_length(before));
    for (size_t i = 0; before[i]; i++)
        if (!g_str_has_prefix(now[i], g_strchomp(before[i])))
            g_assert_cmpstr(now[i], ==, before[i]);
}

static void assert_same_tables(const char *folder) {
    earshot_ok("export %s --all --out trials.csv", folder);
    g_autofree char *trials = read_text("trials.csv");
    assert_same_rows(trials, "trials.csv");
    assert_same_rows(earshot_ok("score %s --format csv", folder), "scores.csv");
}

static void assert_same_sounds(const char *folder, const char *id) {
    earshot_ok("render %s %s --trials --out sounds", folder, id);
    g_autoptr(GPtrArray) names = folder_list(released(id), ".wav", NULL);
    g_assert_cmpuint(names->len, ==, 7);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *old = path_within(released(id), names->pdata[i]),
                        *new = path_within("sounds", names->pdata[i]);
        g_autoptr(Sound) before = sound_read(old, 0, 1, NULL);
        g_autoptr(Sound) now = sound_read(new, 0, 1, NULL);
        g_assert_true(now && now->frames == before->frames && now->rate_hz == before->rate_hz);
        for (size_t j = 0; j < now->frames * EAR_COUNT; j++)
            g_assert_cmpfloat_with_epsilon(now->samples[j], before->samples[j], 2e-5);
    }
}

static void assert_as_released(const char *folder) {
    assert_same_tables(folder);
    assert_same_sounds(folder, "half");
    assert_same_sounds(folder, "waiting");
}

static void reading_changes_nothing(void) {
    copy_study("read");
    assert_as_released("read");
    outcome_free(shell("chmod -R a-w read"));
    assert_same_tables("read");
    g_autoptr(Outcome) changes = shell("chmod -R u+w read; diff -r read '%s'", released("study"));
    g_assert_cmpstr(changes->out, ==, "");
}

static void a_migrated_study_goes_on(void) {
    copy_study("old");
    query("old", "CREATE TABLE lab (x); CREATE VIEW mine AS SELECT count(*) FROM answers");
    g_autoptr(Study) study = study_open("old", STUDY_WRITE, NULL);
    assert_as_released("old");
    g_assert_cmpstr(query("old", "SELECT * FROM mine"), ==, "15");
    g_assert_null(query("old", "PRAGMA foreign_key_check"));
    study_free(small_study("new", ""));
    const char *schema = "SELECT group_concat(sql) FROM (SELECT sql FROM sqlite_schema WHERE name "
                         "NOT IN ('lab', 'mine') ORDER BY name)";
    g_assert_cmpstr(query("old", schema), ==, query("new", schema));

    g_autoptr(Sitting) half = sit(study, "half", NULL);
    Levels levels = sitting_levels(half);
    g_assert_cmpfloat_with_epsilon(levels.usual_db + levels.db_spl_at_0_db, 62, 0.01);
    g_assert_cmpint(sitting_agenda(half).hearings_since_put_back, ==, 1);
    g_assert_cmpint(answer_next(half), ==, 6);
    g_assert_cmpint(answer_next(half), ==, 7);
    g_assert_true(sitting_agenda(half).hearings == 1 &&
                  sitting_agenda(half).hearings_since_put_back == 0);
    g_assert_cmpint(answer_next(half), ==, 3);
    g_assert_null(sitting_next(half));

    g_autoptr(Sitting) waiting = sit(study, "waiting", NULL);
    answer_next(waiting);
    g_assert_cmpstr(query("old", "SELECT count(DISTINCT origin_sha256) FROM conditions"), ==, "3");
    g_assert_cmpstr(query("old", "SELECT max(version) FROM versions"), ==, "2");
}

static void migrate_until_killed(useconds_t lifetime_us) {
    pid_t child = fork();
    if (child == 0) {
        ualarm(lifetime_us, 0);
        _exit(study_open("killed", STUDY_WRITE, NULL) == NULL);
    }
    int status;
    waitpid(child, &status, 0);
    g_assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM));
}

static void a_kill_loses_nothing(void) {
    copy_study("killed");
    int64_t start_us = g_get_monotonic_time();
    migrate_until_killed(0);
    size_t whole_us = MIN(g_get_monotonic_time() - start_us, 900000);
    const char *digest =
        "SELECT count(*) || ' ' || sum(answer * trial * response_deg * gain_db) FROM responses";
    const char *expected = query("killed", digest);
    Random random = random_from_seed(1);
    for (int i = 0; i < 40; i++) {
        copy_study("killed");
        migrate_until_killed(1 + (useconds_t)random_below(&random, whole_us));
        study_free(study_open("killed", i % 2 == 0 ? STUDY_READ : STUDY_WRITE, NULL));
        g_assert_cmpstr(query("killed", digest), ==, expected);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/migration/reading", reading_changes_nothing);
    g_test_add_func("/migration/going-on", a_migrated_study_goes_on);
    g_test_add_func("/migration/kills", a_kill_loses_nothing);
    return testing_run();
}
