// What the report and exports draw from a study's record: plans, levels, phases, elevations, fits.
#include "harness/runner/study_output.h"
#include "harness/sitting/sitting.h"
#include "tests/support/testing.h"

#include <sqlite3.h>
#include <string.h>

#define SHORT_TEST "[design]\nmethods = average, jsvr\nazimuths = 45, -135\nrepetitions = 1\n"

static const DeviceFacts device = {.name = "Interface", .host_api = "ALSA", .rate_hz = 44100};

static void make_study(const char *name, const char *protocol) {
    write_text("protocol.ini", protocol);
    earshot_ok("init %s --protocol protocol.ini --seed 1", name);
    earshot_ok("participant import %s '%s'", name, source_path("examples/people.csv"));
}

typedef struct {
    double level_offset_db; // from the protocol's
    int failed_side_checks;
} Mishaps;

// Answers are 10° too high, and reversed in a phase named "before". In a fit, all are ahead.
static void take_sitting(const char *name, const char *id, Mishaps mishaps) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Study) study = study_open(name, STUDY_WRITE, NULL);
    g_autoptr(Sitting) sitting =
        sitting_open(study, id, &(SittingOptions){.new_version = true}, &error);
    g_assert_no_error(error);
    g_assert_true(sitting_use_device(sitting, &device, NULL));
    sitting_set_level(sitting, sitting_levels(sitting).protocol_db + mishaps.level_offset_db);
    for (int i = 0; i < mishaps.failed_side_checks; i++)
        g_assert_true(sitting_record_event(sitting, "side check", "failed: reversed", NULL));
    const Protocol *protocol = sitting_protocol(sitting);
    for (const IssuedTrial *trial; (trial = sitting_next(sitting));) {
        Direction heard = trial->sounds[0].target;
        heard.elevation_deg += protocol_has_elevations(protocol) ? 10 : 0;
        Choice choice = trial->response == RESPONSE_CHOICE ? CHOICE_FRONT : CHOICE_NONE;
        if (g_strcmp0(trial->phase->name, "before") == 0)
            heard = direction_front_back_mirror(heard);
        sitting_record(
            sitting,
            &(Record){RECORD_ANSWER, trial->number, .answer = {trial->number, heard, choice}},
            &error);
        g_assert_no_error(error);
    }
}

static char *report_of(const char *name) {
    earshot_ok("report %s --out report.html", name);
    return read_text("report.html");
}

static void erasure_makes_no_later_plan_the_first(void) {
    make_study("plans", SHORT_TEST);
    take_sitting("plans", "P01", (Mishaps){0});
    write_text("plans/protocol.ini", SHORT_TEST "[analysis]\nprimary = front_back_pct\n");
    take_sitting("plans", "P02", (Mishaps){0});
    take_sitting("plans", "P03", (Mishaps){0});
    earshot_ok("participant remove plans P01 --yes");
    g_assert_null(strstr(earshot_ok("compare plans --format csv"), ",yes,"));
    g_autofree char *page = report_of("plans");
    assert_contains(page, "Version 2 of the protocol changed the analysis");
    assert_contains(page, "No comparison was fixed beforehand");
}

static void levels_and_side_checks_open_the_report(void) {
    make_study("levels", SHORT_TEST);
    take_sitting("levels", "P01", (Mishaps){-18, 25});
    take_sitting("levels", "P02", (Mishaps){0});
    {
        g_autoptr(Study) study = study_open("levels", STUDY_WRITE, NULL);
        g_assert_true(study_calibrate(study, &device, -20, 80, NULL));
    }
    take_sitting("levels", "P03", (Mishaps){-6, 0});
    take_sitting("levels", "P04", (Mishaps){0});
    g_autofree char *page = report_of("levels");
    *strstr(page, "<h2>Scores") = '\0';
    assert_contains(page, "P01: level 18 dB below the protocol&apos;s; 25 failed side checks.");
    assert_contains(page, "P03: level 6 dB below");
    g_assert_false(strstr(page, "P02") || strstr(page, "P04"));
}

static void phases_and_elevations_reach_every_output(void) {
    make_study("course",
               "[design]\nmethods = kemar\ndirections = 0/30, 180/-20, 33/25\nrepetitions = "
               "1\nsittings = 2\n"
               "max_offset_deg = 1\n[stimulus]\ndiffuse_field = on\n[procedure]\npractice = "
               "0\n[hrtf kemar]\nfile = " KEMAR "\ntrust = on\n"
               "[phase before]\n[phase training]\nfeedback = on\nin_sittings = 2\n[phase after]\n");
    for (int sitting = 0; sitting < 4; sitting++)
        take_sitting("course", sitting < 2 ? "P01" : "P02", (Mishaps){0});
    g_autoptr(Outcome) labelled = shell(
        "printf '[labels]\\nkemar = Dummy head\\nbefore = Pre-test\\n' >> course/protocol.ini");

    const char *by = "--by method,phase,sitting,elevation --format csv",
               *scores = earshot_ok("score course %s", by);
    assert_contains(scores, "\nkemar,after,2,30,2,100.0000,");
    earshot_ok("export course --out course.csv");
    g_assert_cmpstr(earshot_ok("score course.csv %s", by), ==, scores);
    g_autofree char *export = read_text("course.csv");
    assert_contains(export, ",interpolated,response_elevation_deg,phase,group,source,");
    assert_contains(export, ",yes,35,training,");
    assert_contains(earshot_ok("score course --brief --format markdown"),
                    "| Dummy head | Pre-test | 12 | 0.0 | 0.0 | 100.0 |");

    static const char *const parts[] = {"after in sitting 2 minus Pre-test in sitting 1: −100.0",
                                        "Trials with feedback entered no test",
                                        "The learning curve",
                                        "attend 2 sittings",
                                        "3 directions, on 3 elevations (−20°, 25° and 30°;",
                                        "“training”, in sitting 2, held 1 repetition",
                                        "from the side",
                                        "interpolated at 1 of 3 targets",
                                        "diffuse-field equalised over",
                                        "taken on trust",
                                        "Judged against target polar angle"};
    g_autofree char *page = report_of("course");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(page, parts[i]);
}

static void a_group_may_attend_fewer_sittings(void) {
    make_study("days",
               "[design]\nmethods = average\nazimuths = 0, 180\nrepetitions = 1\nsittings = 3\n"
               "[procedure]\npractice = 0\n[group trained]\n[group control]\nphases = test\n"
               "[phase test]\nin_sittings = 1, 3\n[phase drill]\nfeedback = on\n");
    take_sitting("days", "P01", (Mishaps){0});
    g_autofree char *page = report_of("days");
    assert_contains(page, "attend 3 sittings, but those of the group “control” only 2.");
}

static void groups_sources_and_rest_reach_every_output(void) {
    make_study("camps", "[design]\nmethods = average\ndirections = random 2\nazimuth_range = -40, "
                        "40\nelevation_range = 0, 0\n"
                        "repetitions = 1\nsittings = 2\nsources = noise, tick\n[source "
                        "tick]\nbursts = 1\nburst_ms = 50\n"
                        "[procedure]\npractice = 0\nrest_hours = 20\n[group trained]\n[group "
                        "control]\nphases = before, after\n"
                        "[phase before]\nin_sittings = 1\n[phase drill]\nfeedback = on\nsources = "
                        "tick\n[phase after]\nin_sittings = 2\n"
                        "[analysis]\nprimary = abs_error_deg\npairs = after vs before, trained vs "
                        "control\n[labels]\ntrained = Drilled\n");
    for (int sitting = 0; sitting < 8; sitting++)
        take_sitting("camps", (const char *[]){"P01", "P02", "P03", "P04"}[sitting % 4],
                     (Mishaps){0});
    sqlite3 *database;
    sqlite3_open("camps/study.db", &database);
    g_assert_cmpint(sqlite3_exec(database,
                                 "UPDATE answers SET created_utc = strftime('%Y-%m-%dT%H:%M:%fZ', "
                                 "created_utc, '-1 day') "
                                 "WHERE participant <> 'P02' AND answer IN (SELECT answer FROM "
                                 "responses WHERE sitting = 1)",
                                 NULL, NULL, NULL),
                    ==, SQLITE_OK);
    sqlite3_close(database);

    const char *by = "--by group,source,phase --format csv",
               *scores = earshot_ok("score camps %s", by);
    assert_contains(scores, "\ncontrol,tick,after,4,100.0000,");
    earshot_ok("export camps --out camps.csv");
    g_assert_cmpstr(earshot_ok("score camps.csv %s", by), ==, scores);
    assert_contains(
        earshot_ok(
            "score camps --by group --where repetition=1 --where with_feedback=yes --format csv"),
        "\ntrained,8,");
    static const char *const parts[] = {
        "P02 began sitting 2 after 0.0 hours of rest, not 20.",
        "The group “control” had 2 listeners, who took the phases before and after with Average.",
        "permuted blocks",
        "at least 20 hours apart",
        "with the source tick at 2 random targets",
        "azimuths from −40° to 40° and elevation 0°)",
        "<td>24.0</td></tr>",
        "The source “tick” was 1 burst of pink noise",
        "of 50 ms, with raised-cosine ramps of",
        "were 0.0 to 24.0 hours (median 24.0)"};
    g_autofree char *page = report_of("camps");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(page, parts[i]);
    assert_contains(
        page,
        "Main result</h2>\n<p>The difference between the groups&apos; gains in mean absolute error "
        "(°) from "
        "before to after, Drilled minus control, pooled over sources: ");
    g_assert_false(strstr(page, "different targets") || strstr(page, "P01 began"));
}

static void the_training_preset_opens_with_the_gains(void) {
    write_text("four.csv", "id,sofa\nA," KEMAR "\nB," KEMAR "\nC," KEMAR "\nD," KEMAR "\n");
    earshot_ok("init learning --protocol training");
    earshot_ok("simulate learning --listeners four.csv --out learnt");
    g_autofree char *page = report_of("learnt");
    assert_contains(
        page, "Main result</h2>\n<p>The difference between the groups&apos; gains in front/back "
              "confusions (%) from before to after, trained minus control: ");
    assert_contains(page, "“training” lasted 10 minutes");
    assert_contains(earshot_ok("compare learnt --format csv"),
                    "baseline,simulated\nfront_back_pct,welch-permutation,yes,spectral,control,4,");
}

static void the_fit_is_described_but_never_scored(void) {
    g_autoptr(Outcome) copied =
        shell("mkdir ears && cp " KEMAR " ears/a.sofa && cp " KEMAR " ears/b.sofa");
    make_study("fit", "[design]\nmethods = fitted, best\nazimuths = 30, 150\nrepetitions = "
                      "1\n[procedure]\npractice = 0\n"
                      "[fit]\ntrials = 20\n[hrtf best]\nchoose_from = ears\n");
    take_sitting("fit", "P01", (Mishaps){0});
    const char *scores = earshot_ok("score fit --brief");
    assert_contains(scores, "Scored: 4 trials of 1 listener. Left out: 20 fit.");
    g_assert_null(strstr(scores, "phase"));
    earshot_ok("export fit --out scored.csv");
    earshot_ok("export fit --out all.csv --all");
    g_autofree char *scored = read_text("scored.csv"), *all = read_text("all.csv"),
                    *page = report_of("fit");
    g_assert_null(strstr(scored, ",fit,"));
    assert_contains(all, ",fit,");
    g_assert_cmpstr(earshot_ok("score all.csv --brief"), ==, scores);
    assert_contains(page, "It began with a fit: 20 unscored sounds");
    assert_contains(page, "tested on no person");
    assert_contains(page, "could not use the answers of P01 (all the same)");
    assert_contains(page, "picked one of 2 SOFA files: ears/a.sofa for 1 listener.");
    assert_contains(page, "Trained on: HUTUBS");
}

// The version's model is not the one from which the stimuli came.
static void only_models_that_were_played_are_cited(void) {
    make_study("models", SHORT_TEST);
    take_sitting("models", "P01", (Mishaps){0});
    g_autofree char *honest = report_of("models");
    assert_contains(honest, "JSVR: 3");
    assert_contains(honest, "Algazi");
    sqlite3 *database;
    g_assert_cmpint(sqlite3_open("models/study.db", &database), ==, SQLITE_OK);
    g_assert_cmpint(
        sqlite3_exec(
            database,
            "UPDATE conditions SET origin_sha256 = hex(zeroblob(32)) WHERE method = 'jsvr'", NULL,
            NULL, NULL),
        ==, SQLITE_OK);
    sqlite3_close(database);
    g_autofree char *page = report_of("models");
    g_assert_null(strstr(page, "JSVR: 3"));
    assert_contains(page, "Average: ");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/study-record/plan", erasure_makes_no_later_plan_the_first);
    g_test_add_func("/study-record/levels", levels_and_side_checks_open_the_report);
    g_test_add_func("/study-record/phases", phases_and_elevations_reach_every_output);
    g_test_add_func("/study-record/fit", the_fit_is_described_but_never_scored);
    g_test_add_func("/study-record/models", only_models_that_were_played_are_cited);
    g_test_add_func("/study-record/groups", groups_sources_and_rest_reach_every_output);
    g_test_add_func("/study-record/preset", the_training_preset_opens_with_the_gains);
    g_test_add_func("/study-record/fewer-sittings", a_group_may_attend_fewer_sittings);
    return testing_run();
}
