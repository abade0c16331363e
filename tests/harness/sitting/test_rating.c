// A phase of ratings, from the protocol to its pages, the choice and the results.
#include "common/files.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

#include <string.h>

#define DESIGN "[design]\nmethods = best, worst\nazimuths = 90\nrepetitions = 3\n"
#define CHOSEN                                                                                     \
    "[procedure]\npractice = 0\n[hrtf best]\nchoose_from = heads\nchoose_by = quality\n"           \
    "[hrtf worst]\nchoose_from = heads/\nchoose_by = Quality\nchoose = worst\n"
#define QUALITY "[phase quality]\ntask = rating\n"

// The candidates are called a, b, c and so on.
static void write_heads(int count) {
    folder_empty("heads");
    folder_make("heads", 0700, NULL);
    for (int i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("heads/%c.sofa", 'a' + i);
        write_head(path, 0.05F * (float)i);
    }
}

static Study *rating_study(const char *folder, int candidates, const char *protocol) {
    write_heads(candidates);
    write_text("rating.ini", protocol);
    earshot_ok("init %s --protocol rating.ini --seed 5", folder);
    Study *study = study_open(folder, STUDY_WRITE, NULL);
    study_mark_scratch(study);
    for (char id[] = "P1"; id[1] <= '8'; id[1]++)
        assert_ok(study_enrol(study, &(Enrolment){.id = id}, &error));
    return study;
}

static int number_of(const TrialSound *sound) {
    return (int)g_ascii_strtoll(sound->method + strlen("candidate+"), NULL, 10);
}

// Rates each candidate as `step` times its number, above 50, and answers all else with the target.
static void take_sitting(Study *study, const char *id, int step) {
    g_autoptr(Sitting) sitting = sit(study, id, NULL);
    for (const IssuedTrial *trial; (trial = sitting_next(sitting));) {
        if (trial->response != RESPONSE_RATINGS) {
            answer_next(sitting);
            continue;
        }
        Record record = {RECORD_ANSWER, trial->number,
                         .answer = {.trial = trial->number, .slider_count = trial->sound_count}};
        for (size_t i = 0; i < trial->sound_count; i++)
            record.answer.sliders[i] = (Slider){50 + step * number_of(&trial->sounds[i]), 1, 2};
        hear_next(sitting);
        assert_ok(sitting_record(sitting, &record, &error));
    }
}

static void test_pages_are_balanced(void) {
    g_autoptr(Study) study =
        rating_study("pages", 11,
                     DESIGN CHOSEN QUALITY
                     "scales = outside, colour\nazimuths = 90, -90\npractice = 1\n[phase test]\n");
    take_sitting(study, "P1", 1);
    take_sitting(study, "P2", 1);
    g_assert_cmpstr(query("pages", "SELECT group_concat(DISTINCT n) FROM (SELECT count(*) AS n "
                                   "FROM ratings GROUP BY participant, trial ORDER BY n)"),
                    ==, "5,6");
    g_assert_cmpstr(
        query("pages",
              "SELECT count(*) || ' ' || max(n) FROM (SELECT count(*) AS n FROM ratings WHERE "
              "status = 'scored' GROUP BY participant, method, scale, target_deg, repetition)"),
        ==, "264 1");
    g_assert_cmpstr(query("pages", "SELECT min(n) >= 4 FROM (SELECT count(DISTINCT letter) AS n "
                                   "FROM ratings GROUP BY method)"),
                    ==, "1");
    g_assert_cmpstr(query("pages", "SELECT count(DISTINCT scale) FROM ratings WHERE block = 1"), ==,
                    "2");

    // The later phase plays the very HRIRs that were rated highest and lowest.
    g_assert_cmpstr(
        query("pages",
              "SELECT group_concat(chosen.method || ' ' || rated.method) FROM hrirs chosen JOIN "
              "hrirs rated USING (participant, target_deg, left_samples) WHERE participant = 'P1' "
              "AND chosen.method IN ('best', 'worst') AND rated.method LIKE 'candidate%'"),
        ==, "best candidate+11,worst candidate+1");
    assert_contains(earshot_ok("status pages"), "P1: best is heads/k.sofa; worst is heads/a.sofa.");
    g_autoptr(Sitting) third = sit(study, "P3", NULL);
    assert_ok(sitting_record_event(third, PAGE_GAP, NULL, &error));
    assert_contains(earshot_ok("status pages"), "P3: 1 gap in the sound of pages.");
    earshot_ok("export pages --all --out trials.csv");
    g_autofree char *trials = read_text("trials.csv");
    assert_contains(trials, "heads/k.sofa");
    g_assert_null(strstr(trials, "quality"));
    earshot_ok("export pages --ratings --all --out ratings.csv");
    g_assert_cmpstr(earshot_ok("score ratings.csv --format csv"), ==,
                    earshot_ok("score pages --ratings --format csv"));
    assert_contains(earshot_ok("score pages --phases quality --where repetition=1 --format csv"),
                    "colour,k,2,4,61.0");
}

static void test_ties_are_drawn_on_record(void) {
    g_autoptr(Study) study = rating_study("ties", 3, DESIGN CHOSEN QUALITY "[phase test]\n");
    for (char id[] = "P1"; id[1] <= '8'; id[1]++)
        take_sitting(study, id, 0);
    g_assert_cmpstr(query("ties", "SELECT min(tied) || ' ' || count(DISTINCT file) || ' ' || "
                                  "count(DISTINCT participant || file) FROM choices"),
                    ==, "3 3 16");
    assert_contains(earshot_ok("score ties"), "drawn from a tie; may rest on noise");
    earshot_ok("report ties --out report.html");
    g_autofree char *report = read_text("report.html");
    assert_contains(report, "P7, P8 may rest on noise");
}

static void test_the_choice_waits_until_it_is_needed(void) {
    g_autoptr(Study) study = rating_study(
        "days", 3, DESIGN "sittings = 3\n" CHOSEN QUALITY "[phase test]\nin_sittings = 2, 3\n");
    take_sitting(study, "P1", 1);
    g_assert_cmpstr(query("days", "SELECT count(*) FROM choices"), ==, "0");
    take_sitting(study, "P1", -2);
    take_sitting(study, "P1", 10);
    g_assert_cmpstr(
        query("days", "SELECT file || ' ' || mean_rating FROM choices WHERE method = 'best'"), ==,
        "heads/a.sofa 49.5");
}

static void test_the_plan_covers_all_scales(void) {
    g_autoptr(Study) study =
        rating_study("plan", 2,
                     "[design]\nmethods = x, y\nazimuths = 90\nrepetitions = 1\n[hrtf x]\nfile = "
                     "heads/a.sofa\n[hrtf y]\nfile = heads/b.sofa\n" QUALITY
                     "scales = outside, harsh\n[scale harsh]\nquestion = Harsh?\nlabels = no, "
                     "yes\n[analysis]\npairs = y vs x\n");
    for (char id[] = "P1"; id[1] <= '8'; id[1]++) {
        g_autoptr(Sitting) sitting = sit(study, id, NULL);
        for (const IssuedTrial *page; (page = sitting_next(sitting));) {
            Record record = {RECORD_ANSWER, page->number,
                             .answer = {.trial = page->number, .slider_count = 2}};
            record.answer.sliders[*page->sounds[1].method == 'y'].rating = 10;
            assert_ok(sitting_record(sitting, &record, &error));
        }
    }
    // The least p of eight listeners is 2/256, and there are two tests.
    const char *test = "harsh,sign-flip,yes,y,x,8,10.0000,10.0000,10.0000,,,0.0078125,0.015625,";
    assert_contains(earshot_ok("compare plan --format csv"), test);
    assert_contains(earshot_ok("compare plan --where scale=harsh --format csv"), test);
    earshot_ok("report plan --out report.html");
    g_autofree char *report = read_text("report.html");
    assert_contains(report, "“Harsh?” (harsh: no, yes)");
    earshot_ok("share plan --out shared-plan");
    g_free(read_text("shared-plan/ratings.csv"));
}

// One of the candidates is a participant's own head.
static void test_a_candidates_name_stays_private(void) {
    g_autoptr(Study) study = rating_study(
        "private", 3, DESIGN "sittings = 2\n" CHOSEN QUALITY "[phase test]\nin_sittings = 2\n");
    outcome_free(shell("mv private/heads/a.sofa private/heads/P8.sofa"));
    g_clear_pointer(&study, study_free);
    study = study_open("private", STUDY_WRITE, NULL);
    take_sitting(study, "P1", -1);
    assert_contains(earshot_ok("score private"), "P8");
    earshot_ok("share private --out shared");
    g_autoptr(Outcome) found =
        shell("! grep -rlw P8 shared --include='*.csv' --include='*.ini' --include='*.md'");
    g_assert_cmpstr(found->out, ==, "");
    earshot_ok("participant remove private P8 --yes");
    g_assert_null(strstr(earshot_ok("score private"), "P8"));

    g_clear_pointer(&study, study_free);
    study = study_open("private", STUDY_WRITE, NULL);
    g_autoptr(Sitting) sitting = sit(study, "P1", &(SittingOptions){.new_version = true});
    g_clear_pointer(&sitting, sitting_free);
    take_sitting(study, "P1", -1);
    g_assert_cmpstr(query("private", "SELECT file FROM choices WHERE method = 'best'"), ==,
                    "heads/b.sofa");
}

static void test_faults_are_named(void) {
    static const char *const cases[][2] = {
        {DESIGN CHOSEN "[phase quality]\n", "there is no [phase quality] with 'task = rating'"},
        {DESIGN CHOSEN "[phase test]\n" QUALITY, "would play 'best' before"},
        {DESIGN CHOSEN QUALITY "[phase test]\n[group a]\n[group b]\nphases = test\n", "would play"},
        {DESIGN CHOSEN QUALITY "scales = outsde\n", "Did you mean 'outside'?"},
        {DESIGN CHOSEN QUALITY "minutes = 3\n", "'minutes' does not go with"},
        {DESIGN CHOSEN QUALITY "directions = random 3\n", "fixed targets"},
        {DESIGN CHOSEN QUALITY "head = still\n", "'head = untracked'"},
        {"[phase a]\nscales = path\n", "also needs 'task = rating'"},
        {"[phase a]\ntask = fit\n", "The choices are pointing, rating"},
        {QUALITY "[scale s]\nquestion = Q\nlabels = a, b\n", "no phase asks for 's'"},
        {QUALITY "scales = s\n[scale s]\nquestion = Q\nlabels = a\n", "2 to 5 'labels'"},
        {QUALITY "scales = s\n[scale s]\nquestion = Q\nlabels = a, one two three four five six "
                 "seven eight\n",
         "does not fit in 2 lines of 15 columns"},
        {QUALITY "[hrtf a]\nfile = heads/a.sofa\nchoose_by = quality\n", "needs 'choose_from"},
        {QUALITY "[hrtf a]\nchoose_from = nowhere\nchoose_by = quality\n", "found 0 SOFA files"},
        {QUALITY "[hrtf a]\nchoose_from = heads\nchoose_by = quality\n"
                 "[hrtf b]\nchoose_from = ../heads\nchoose_by = quality\n",
         "found 0 SOFA files in '../heads'"},
    };
    write_heads(2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(parse_known_protocol(cases[i][0], "p.ini", ".", &error));
        assert_fails_with(error, cases[i][1]);
    }
}

static void test_other_studies_show_no_trace(void) {
    g_autoptr(Study) study = small_study("plain", "");
    take_sitting(study, "P1", 0);
    g_autoptr(Outcome) all = shell(
        "(for c in check status score compare; do earshot $c plain; done; earshot export plain "
        "--out t.csv; earshot report plain --out r.html; cat t.csv; grep -v base64 r.html) 2>&1");
    assert_contains(all->out, "</html>");
    g_assert_false(
        g_regex_match_simple("ratings|[^-]scale|chosen|candidate", all->out, G_REGEX_CASELESS, 0));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/rating/pages-are-balanced", test_pages_are_balanced);
    g_test_add_func("/rating/ties-are-drawn-on-record", test_ties_are_drawn_on_record);
    g_test_add_func("/rating/the-choice-waits", test_the_choice_waits_until_it_is_needed);
    g_test_add_func("/rating/the-plan-covers-all-scales", test_the_plan_covers_all_scales);
    g_test_add_func("/rating/a-candidates-name-stays-private",
                    test_a_candidates_name_stays_private);
    g_test_add_func("/rating/faults-are-named", test_faults_are_named);
    g_test_add_func("/rating/other-studies-show-no-trace", test_other_studies_show_no_trace);
    return testing_run();
}
