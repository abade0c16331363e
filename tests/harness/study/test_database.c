// Old, damaged, foreign and busy databases, and erasing.
#include "harness/participants/erasure.h"
#include "harness/participants/roster.h"
#include "harness/results/study_results.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

// Every later release must pass this with format-1.sql as it is.
static void test_a_study_of_format_1_opens(void) {
    g_autofree char *sql = read_text(source_path("tests/harness/study/format-1.sql"));
    g_mkdir("old", 0700);
    write_text("old/study.db", "");
    query("old", sql);
    write_text("old/protocol.ini", query("old", "SELECT protocol_text FROM versions"));
    write_head("old/head.sofa", 0);

    g_autoptr(Results) results = NULL;
    assert_ok(results = study_results("old", true, false, &error));
    const Trial *trials = results->trials->items;
    const TrialStatus statuses[] = {TRIAL_PRACTICE, TRIAL_MISSED, TRIAL_SUPERSEDED, TRIAL_SCORED};
    g_assert_cmpuint(results->trials->count, ==, G_N_ELEMENTS(statuses));
    for (size_t i = 0; i < G_N_ELEMENTS(statuses); i++)
        g_assert_cmpint(trials[i].status, ==, statuses[i]);
    g_assert_true(trials[3].response.azimuth_deg == 77 && trials[3].rating == 4 &&
                  trials[3].unfinished);
    g_assert_cmpfloat(g_array_index(results->listeners, ListenerFacts, 0).age_years, ==, 31);
    g_assert_cmpstr(results->facts[FACT_LEVEL_DB_SPL]->pdata[0], ==, "65");

    g_autoptr(Study) study = study_open("old", STUDY_WRITE, NULL);
    g_autoptr(Sitting) sitting = sit(study, "P1", &(SittingOptions){.new_version = true});
    g_autoptr(Sound) sound = NULL;
    assert_ok(sound = sitting_render(sitting, sitting_next(sitting), &error));
    g_assert_cmpint(answer_next(sitting), ==, 2);
    g_assert_null(sitting_next(sitting));
}

static void assert_refused_untouched(const char *damage, StudyAccess access, const char *reason) {
    g_autoptr(Outcome) before = shell("rm -rf copy; cp -r sound copy; %s; cksum copy/*", damage);
    GError *error = NULL;
    g_assert_null(study_open("copy", access, &error));
    assert_fails_with(error, reason);
    g_autoptr(Outcome) after = shell("cksum copy/*");
    g_assert_cmpstr(before->out, ==, after->out);
}

static void test_unusable_studies_stay_untouched(void) {
    study_free(small_study("sound", ""));
    assert_refused_untouched("rm copy/study.db", STUDY_WRITE, "copy is not a study");
    assert_refused_untouched(": > copy/study.db", STUDY_WRITE, "not an Earshot study");
    assert_refused_untouched("seq 9999 > copy/study.db", STUDY_WRITE, "is damaged");
    assert_refused_untouched("truncate -s 50000 copy/study.db", STUDY_READ, "is damaged");
    assert_refused_untouched("seq 3000 | dd of=copy/study.db bs=4096 seek=5 conv=notrunc",
                             STUDY_WRITE, "is damaged");
    assert_refused_untouched("chmod 400 copy/study.db", STUDY_WRITE, "read-only");
    g_autoptr(Results) results = NULL;
    assert_ok(results = study_results("copy", false, false, &error));

    query("sound", "PRAGMA user_version = 4");
    assert_refused_untouched("true", STUDY_WRITE, "from a newer Earshot");
}

static void test_a_plan_with_holes_is_scored_but_not_played(void) {
    g_autoptr(Study) study = small_study("holes", "");
    Sitting *sitting = sit(study, "P1", NULL);
    answer_next(sitting);
    sitting_free(sitting);
    query("holes", "DELETE FROM stimuli WHERE target_deg = 90");
    GError *error = NULL;
    g_assert_null(sitting_open(study, "P1", NULL, &error));
    assert_fails_with(error, "is damaged");
    g_autoptr(Results) results = study_results("holes", false, false, NULL);
    g_assert_cmpuint(results->trials->count, ==, 1);
}

static void test_removal_leaves_no_trace(void) {
    g_autoptr(Study) study = small_study("erase", "");
    write_head("own.sofa", 0.3F);
    Enrolment enrolment = {"Quokka", .photos[EAR_LEFT] = source_path("examples/ears/P01.png"),
                           .sofa = "own.sofa", .details[DETAIL_NOTES] = "Zanzibar"};
    assert_ok(study_enrol(study, &enrolment, &error));
    g_autoptr(Sitting) other = sit(study, "P1", NULL);
    Sitting *sitting = sit(study, "Quokka", NULL);
    answer_next(other);
    answer_next(sitting);
    assert_ok(
        sitting_record(sitting, &(Record){RECORD_CORRECTION, 1, .answer = {.trial = 1}}, &error));
    sitting_free(sitting);

    const char *search = "grep -raoE 'Quokka|Zanzibar|IHDR' erase | sed s/-wal// | sort -u; find "
                         "erase -path '*measured*'";
    g_autoptr(Outcome) before = shell("%s", search);
    assert_contains(before->out, "IHDR\nerase/study.db:Quokka\nerase/study.db:Zanzibar\n");
    assert_contains(before->out, ".sofa");
    assert_ok(study_remove(study, "Quokka", &error));
    g_autoptr(Outcome) after = shell("%s", search);
    g_assert_cmpstr(after->out, ==, "");

    g_assert_cmpint(answer_next(other), ==, 2);
    g_assert_cmpstr(query("erase", "SELECT count(*) FROM answers"), ==, "2");
    g_autoptr(Outcome) open_to_others = shell("find erase -perm /077");
    g_assert_cmpstr(open_to_others->out, ==, "");
}

static void test_the_direction_really_used_is_stored(void) {
    g_autoptr(Study) study = small_study("near", "[design]\nazimuths = -86\n");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    answer_next(sitting);
    g_assert_cmpstr(
        query("near", "SELECT printf('%g %g', target_deg, used_azimuth_deg) FROM responses"), ==,
        "-86 -90");

    edit_protocol("near", "azimuths = -86", "azimuths = -84");
    GError *error = NULL;
    g_assert_null(study_create("far", &(StudyRecipe){.protocol = "near/protocol.ini"}, &error));
    assert_fails_with(error, "max_offset_deg");
}

static void test_a_discarded_study_is_gone(void) {
    Study *study = small_study("gone", "");
    assert_ok(study_enrol(study, &(Enrolment){"P1", .sofa = "dull.sofa"}, &error));
    assert_ok(study_enrol(study, &(Enrolment){"P2", .sofa = "bright.sofa"}, &error));
    study_discard(study);
    g_assert_false(g_file_test("gone", G_FILE_TEST_EXISTS));
}

static sqlite3_stmt *open_cursor(const char *path) {
    sqlite3 *reader;
    sqlite3_stmt *cursor;
    sqlite3_open_v2(path, &reader, SQLITE_OPEN_READONLY, NULL);
    sqlite3_prepare_v2(reader, "SELECT * FROM participants", -1, &cursor, NULL);
    g_assert_cmpint(sqlite3_step(cursor), ==, SQLITE_ROW);
    sqlite3_close_v2(reader); // once the cursor is finalised
    return cursor;
}

static void test_a_reader_holds_nothing_up(void) {
    study_free(small_study("read", ""));
    sqlite3_stmt *cursor = open_cursor("read/study.db");
    Study *study = study_open("read", STUDY_WRITE, NULL);
    Sitting *sitting = sit(study, "P1", NULL);
    while (sitting_next(sitting))
        answer_next(sitting);
    sitting_free(sitting);
    g_assert_cmpstr(query("read", "SELECT count(*) FROM answers"), ==, "8");

    // The reader can still see the participant, so their erasure is not yet complete.
    GError *error = NULL;
    store_set_patience(study_store(study), 0);
    g_assert_false(study_remove(study, "P1", &error));
    assert_fails_with(error, "Close that program and run 'earshot status'");
    study_free(study);
    sqlite3_finalize(cursor);
    earshot_ok("status read");
    g_autoptr(Outcome) traces = shell("cat read/study.db* | grep -ac P1");
    g_assert_cmpstr(traces->out, ==, "0\n");
}

static void test_an_sql_error_is_no_damage(void) {
    g_autoptr(Study) study = small_study("failing", "");
    query("failing",
          "CREATE TRIGGER labs BEFORE INSERT ON events BEGIN SELECT unknown_function(); END");
    GError *error = NULL;
    g_assert_false(study_exclude(study, "P1", "late", &error));
    g_assert_null(strstr(error->message, "damaged"));
    assert_fails_with(error, "unknown_function");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/database/format-1", test_a_study_of_format_1_opens);
    g_test_add_func("/database/unusable-studies", test_unusable_studies_stay_untouched);
    g_test_add_func("/database/plan-with-holes", test_a_plan_with_holes_is_scored_but_not_played);
    g_test_add_func("/database/removal", test_removal_leaves_no_trace);
    g_test_add_func("/database/direction-used", test_the_direction_really_used_is_stored);
    g_test_add_func("/database/discard", test_a_discarded_study_is_gone);
    g_test_add_func("/database/reader", test_a_reader_holds_nothing_up);
    g_test_add_func("/database/sql-error", test_an_sql_error_is_no_damage);
    return testing_run();
}
