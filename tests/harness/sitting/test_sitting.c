// The order of trials and the record of answers.
#include "harness/participants/erasure.h"
#include "harness/participants/roster.h"
#include "harness/results/study_results.h"
#include "harness/store/records.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <signal.h>
#include <sys/resource.h>

static Study *reopen(const char *folder) {
    Study *study;
    assert_ok(study = study_open(folder, STUDY_WRITE, &error));
    return study;
}

static void test_spoiled_trials_come_again_also_after_resuming(void) {
    g_autoptr(Study) study = small_study("order", "");
    Sitting *sitting = sit(study, "P1", NULL);
    assert_ok(
        sitting_record(sitting, &(Record){RECORD_SPOILED, 1, .cause = SPOILED_BY_MISS}, &error));
    assert_ok(sitting_record(sitting, &(Record){RECORD_SPOILED, 2, .cause = SPOILED_BY_UNDERRUN},
                             &error));
    for (int trial = 3; trial <= 8; trial++) {
        g_assert_cmpint(answer_next(sitting), ==, trial);
        sitting_free(sitting);
        sitting = sit(study, "p1", NULL);
    }
    assert_ok(
        sitting_record(sitting, &(Record){RECORD_SPOILED, 1, .cause = SPOILED_BY_DEVICE}, &error));
    g_assert_cmpint(sitting_next(sitting)->number, ==, 2);
    sitting_free(sitting);
    sitting = sit(study, "P1", NULL);
    g_assert_cmpint(answer_next(sitting), ==, 2);
    g_assert_cmpint(answer_next(sitting), ==, 1);
    g_assert_null(sitting_next(sitting));
    sitting_free(sitting);

    GError *error = NULL;
    g_assert_null(sitting_open(study, "P1", NULL, &error));
    assert_fails_with(error, "P1 has finished all 8 trials");
    g_assert_cmpstr(query("order", "SELECT group_concat(status) FROM responses WHERE trial = 1"),
                    ==, "missed,spoiled,scored");
}

static void test_blocks_breaks_and_sittings(void) {
    g_autoptr(Study) study =
        small_study("blocks", "[design]\nazimuths = 90, -90\nrepetitions = 1\norder = blocks\n"
                              "sittings = 2\n[procedure]\npractice = 2\nbreak_every = 2\n");
    for (int number = 1; number <= 2; number++) {
        g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
        int first = 6 * (number - 1) + 1;
        const int places[] = {0, 1, 3, 2, 4, 5};
        for (int i = 0; i < 6; i++) {
            if (i == 2)
                assert_ok(sitting_record(
                    sitting, &(Record){RECORD_SPOILED, first + 2, .cause = SPOILED_BY_MISS},
                    &error));
            g_assert_cmpint(answer_next(sitting), ==, first + places[i]);
            g_assert_true(sitting_agenda(sitting).break_due == (i == 3));
        }
        SittingProgress progress = sitting_progress(sitting);
        g_assert_true(progress.sitting == number);
        g_assert_true(progress.done == 4 && progress.total == 4 && !sitting_next(sitting));
    }
}

static void test_a_replacement_takes_over_the_order(void) {
    g_autoptr(Study) study = small_study(
        "replace", "[design]\nazimuths = 90\norder = blocks\n[procedure]\npractice = 0\n");
    g_autoptr(Sitting) dropout = sit(study, "P1", NULL);
    Sitting *second = sit(study, "P2", NULL);
    const char *first_method = sitting_next(dropout)->sounds[0].method;
    g_assert_cmpstr(sitting_next(second)->sounds[0].method, !=, first_method);
    sitting_free(second);

    answer_next(dropout);
    assert_ok(study_replace(study, "P1", "P2", &error));
    g_autoptr(Sitting) replacement = sit(study, "P2", NULL);
    g_assert_cmpstr(sitting_next(replacement)->sounds[0].method, ==, first_method);
    g_assert_cmpstr(query("replace", "SELECT excluded FROM responses"), ==, "1");
    g_assert_cmpstr(query("replace", "SELECT count(DISTINCT seed) FROM plans"), ==, "2");
}

static void test_corrections_keep_both_answers(void) {
    g_autoptr(Study) study = small_study("correct", "");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    answer_next(sitting);
    assert_ok(sitting_record(sitting, &(Record){RECORD_RATING, 1, .answer.rating = 4}, &error));
    assert_ok(
        sitting_record(sitting,
                       &(Record){RECORD_CORRECTION, 1,
                                 .answer = {.trial = 1, .response = {10, 0}, .response_ms = 2000}},
                       &error));
    sitting_set_level(sitting, -9);
    assert_ok(
        sitting_record(sitting,
                       &(Record){RECORD_CORRECTION, 1,
                                 .answer = {.trial = 1, .response = {350, 0}, .response_ms = 2500}},
                       &error));
    g_assert_cmpstr(query("correct", "SELECT count(DISTINCT level_db) FROM answers"), ==, "1");

    GError *error = NULL;
    g_assert_false(
        sitting_record(sitting, &(Record){RECORD_ANSWER, 1, .answer = {.trial = 1}}, &error));
    assert_fails_with(error, "is not the one that is due");
    store_begin(study_store(study));
    store_add_record(study_store(study), (Listening){"P1", 1, 0},
                     &(Record){.kind = RECORD_ANSWER, .trial = 1});
    g_assert_false(store_commit(study_store(study), &error));
    assert_fails_with(error, "UNIQUE");
    g_assert_false(
        sitting_record(sitting, &(Record){RECORD_CORRECTION, 2, .answer = {.trial = 2}}, &error));
    assert_fails_with(error, "to be corrected is missing");
    g_assert_false(sitting_record(
        sitting, &(Record){RECORD_ANSWER, 2, .answer = {.trial = 2, .way = ANSWERED_BY_MODEL}},
        &error));
    assert_fails_with(error, "never share a study");

    g_autoptr(Results) results = study_results("correct", false, false, &error);
    const Trial *trials = results->trials->items;
    g_assert_cmpuint(results->trials->count, ==, 3);
    g_assert_true(trials[0].status == TRIAL_SUPERSEDED && trials[1].status == TRIAL_SUPERSEDED);
    g_assert_true(trials[2].status == TRIAL_SCORED && trials[2].unfinished);
    g_assert_true(trials[2].response.azimuth_deg == -10 && trials[2].rating == 4);
    g_assert_cmpfloat(trials[2].response_time_s, ==, 2.5);
}

static void test_two_booths(void) {
    g_autoptr(Study) first = small_study("booths", "");
    g_autoptr(Study) second = reopen("booths");
    g_autoptr(Sitting) one = sit(first, "P1", NULL);
    g_autoptr(Sitting) two = sit(second, "P2", NULL);
    GError *error = NULL;
    g_assert_null(sitting_open(second, "p1", NULL, &error));
    assert_fails_with(error, "P1 is already being run");
    g_assert_false(study_remove(second, "P1", &error));
    assert_fails_with(error, "P1 is already being run");
    while (sitting_next(one))
        g_assert_cmpint(answer_next(one), ==, answer_next(two));
    g_assert_cmpstr(query("booths", "SELECT count(*) FROM responses"), ==, "16");
}

static void test_a_failed_write_can_be_repeated(void) {
    g_autoptr(Study) study = small_study("full", "");
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    answer_next(sitting);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    // With the first limit no page fits into the log, and with the second only some do.
    for (rlim_t bytes = 1000; bytes <= 10000; bytes *= 10) {
        GError *error = NULL;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max});
        bool stored =
            sitting_record(sitting, &(Record){RECORD_ANSWER, 2, .answer = {.trial = 2}}, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        g_assert_false(stored);
        assert_fails_with(error, "full");
    }
    g_assert_cmpint(answer_next(sitting), ==, 2);
    g_assert_cmpstr(query("full", "SELECT group_concat(trial) FROM answers"), ==, "1,2");
}

static void test_edits_before_the_first_answer_are_free(void) {
    Study *study = small_study("early", "");
    sitting_free(sit(study, "P1", NULL));
    study_free(study);
    edit_protocol("early", "repetitions = 2", "repetitions = 1");
    g_autoptr(Study) edited = reopen("early");
    g_autoptr(Sitting) sitting = sit(edited, "P1", NULL);
    g_assert_cmpint(sitting_progress(sitting).total, ==, 4);
    g_assert_cmpstr(query("early", "SELECT group_concat(version) FROM versions"), ==, "1");
}

// Gives the number of trials that the participant has, or 0 if they are refused for `reason`.
static int answer_one(const char *id, bool new_version, const char *reason) {
    g_autoptr(Study) study = reopen("edit");
    SittingOptions options = {.new_version = new_version};
    if (reason) {
        GError *error = NULL;
        g_assert_null(sitting_open(study, id, &options, &error));
        assert_fails_with(error, reason);
        return 0;
    }
    g_autoptr(Sitting) sitting = sit(study, id, &options);
    answer_next(sitting);
    return sitting_progress(sitting).total;
}

static void test_later_edits_are_refused_or_kept_apart(void) {
    study_free(small_study("edit", "[analysis]\npairs = dull vs bright\n"));
    answer_one("P1", false, NULL);
    edit_protocol("edit", "[design]", "; a remark changes nothing\n[design]");
    answer_one("P1", false, NULL);

    edit_protocol("edit", "repetitions = 2", "repetitions = 1");
    answer_one("P2", false, "repetitions was '2' and is now '1'");
    answer_one("P1", false, "--new-version");
    g_assert_cmpint(answer_one("P2", true, NULL), ==, 4);
    g_assert_cmpint(answer_one("P1", false, NULL), ==, 8);
    write_head("edit/dull.sofa", 0.5F);
    answer_one("P2", false, "the sofa file (dull) has other contents");

    g_autoptr(Results) results = study_results("edit", false, false, NULL);
    g_assert_cmpint(results->trials->items[2].protocol_version, ==, 1);
    g_assert_cmpint(results->trials->items[3].protocol_version, ==, 2);
    g_assert_true(results->versions->len == 2 && results->planned_pairs->len == 1);
}

static void test_inputs_are_fixed_by_the_first_answer(void) {
    g_autoptr(Study) study = small_study("fixed", "");
    assert_ok(study_enrol(study, &(Enrolment){"P1", .sofa = "dull.sofa"}, &error));
    g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
    answer_next(sitting);
    assert_ok(study_enrol(study, &(Enrolment){"P1", .details[DETAIL_NOTES] = "tired"}, &error));
    GError *error = NULL;
    Enrolment other_ears = {"P1", .sofa = "bright.sofa", .overwrite = true};
    g_assert_false(study_enrol(study, &other_ears, &error));
    assert_fails_with(error, "has answered already, so the SOFA file cannot be changed");
}

static void test_hearings_outlast_a_run(void) {
    g_autoptr(Study) study =
        small_study("heard", "[design]\nazimuths = 90\n[procedure]\npractice = 0\n");
    for (int run = 0; run < 3; run++) {
        g_autoptr(Sitting) sitting = sit(study, "P1", NULL);
        Agenda agenda = sitting_agenda(sitting);
        g_assert_true(agenda.trial->number == 1 && agenda.hearings == run &&
                      agenda.hearings_since_put_back == run);
        hear_next(sitting);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/sitting/spoiled-trials", test_spoiled_trials_come_again_also_after_resuming);
    g_test_add_func("/sitting/blocks-breaks-sittings", test_blocks_breaks_and_sittings);
    g_test_add_func("/sitting/replacement", test_a_replacement_takes_over_the_order);
    g_test_add_func("/sitting/corrections", test_corrections_keep_both_answers);
    g_test_add_func("/sitting/two-booths", test_two_booths);
    g_test_add_func("/sitting/failed-write", test_a_failed_write_can_be_repeated);
    g_test_add_func("/sitting/early-edits", test_edits_before_the_first_answer_are_free);
    g_test_add_func("/sitting/later-edits", test_later_edits_are_refused_or_kept_apart);
    g_test_add_func("/sitting/fixed-inputs", test_inputs_are_fixed_by_the_first_answer);
    g_test_add_func("/sitting/hearings", test_hearings_outlast_a_run);
    return testing_run();
}
