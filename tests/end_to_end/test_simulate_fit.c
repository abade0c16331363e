// Virtual listeners take a fit.
#include "tests/support/study_query.h"
#include "tests/support/testing.h"

#include <string.h>

// With this seed, the listener of `--sofa` is among the keener ones.
static void make_study(const char *study, const char *methods, int fit_trials, const char *more) {
    g_autofree char *protocol = g_strdup_printf(
        "[design]\nmethods = %s\nazimuths = 0, 180\nrepetitions = 1\n[fit]\ntrials = %d\n"
        "[stimulus]\nbursts = 1\ndiffuse_field = on\n[procedure]\npractice = 0\n%s",
        methods, fit_trials, more);
    write_text("plan.ini", protocol);
    earshot_ok("init %s --protocol plan.ini --seed 3", study);
}

static double right_in_fit(const char *study) {
    return query_number(study, "SELECT avg((response_deg = 0) = (abs(target_deg) < 90)) "
                               "FROM responses WHERE status = 'fit'");
}

static double fit_answers_ahead_or_behind(const char *study) {
    return query_number(study, "SELECT count(*) FROM responses WHERE status = 'fit' AND "
                               "response_deg IN (0, 180) AND response_elevation_deg = 0");
}

static void guessing_spoils_the_fit_but_not_the_test(void) {
    make_study("own", "fitted, measured", 60, "");
    earshot_ok("simulate own --sofa " KEMAR " --out earnest");
    g_assert_cmpfloat(fit_answers_ahead_or_behind("earnest"), ==, 60);
    g_assert_cmpfloat(query_number("earnest", "SELECT verdict = 'fitted' FROM fits"), ==, 1);

    earshot_ok("simulate own --sofa " KEMAR " --guessing 1 --out idle");
    g_assert_cmpfloat_with_epsilon(right_in_fit("idle"), 0.5, 0.2);
    g_assert_cmpfloat(query_number("idle", "SELECT verdict = 'guessed' FROM fits"), ==, 1);
    assert_contains(earshot_ok("score idle"), "though their fit failed");
    assert_contains(earshot_ok("compare idle"), "though their fit failed");
    g_assert_null(strstr(earshot_ok("score earnest"), "fit failed"));
    earshot_ok("export idle --out idle.csv");
    const char *rest = earshot_ok("score idle.csv --where fit_failed=no --format csv");
    g_assert_true(strstr(rest, "\nmeasured,") && !strstr(rest, "\nfitted,"));
    const char *own_ears =
        "SELECT sum(response_deg * trial) FROM responses WHERE method = 'measured'";
    g_assert_cmpfloat(query_number("idle", "%s", own_ears), ==,
                      query_number("earnest", "%s", own_ears));
}

static void a_command_answers_the_fit_too(void) {
    make_study("outside", "fitted", 20, "");
    write_text("people.csv", "id,x1\nA,15\n");
    earshot_ok("simulate outside --listeners people.csv --out asked "
               "--listener-command 'while read line; do echo -120 30; done'");
    g_assert_cmpfloat(
        query_number("asked", "SELECT count(*) FROM responses WHERE response_elevation_deg = 0 AND "
                              "response_deg = iif(status = 'fit', 180, -120)"),
        ==, 22);
}

static double shipped_fit_models(const char *study) {
    return query_number(study,
                        "SELECT count(*) FROM files WHERE role = 'model' AND name = 'shipped'");
}

static void no_listener_is_in_the_model_of_their_fit(void) {
    const char *hutubs = data_path("hutubs"), *cipic = data_path("cipic");
    if (!hutubs || !cipic)
        return;
    g_autoptr(Outcome) linked =
        shell("mkdir few pool; ln -s '%s'/pp[2-7]_*.sofa few; ln -s '%s'/pp[89]_*.sofa pool",
              hutubs, hutubs);
    make_study("fits", "fitted, unfitted, best", 20, "[hrtf best]\nchoose_from = pool/\n");
    earshot_ok("simulate fits --database few --subjects 2,3,4,5 --folds 2 --out folded");
    g_assert_cmpfloat(shipped_fit_models("folded"), ==, 0);
    g_assert_cmpfloat(query_number("folded", "SELECT count(DISTINCT model_sha256) FROM fits"), ==,
                      2);
    g_assert_cmpfloat(query_number("folded", "SELECT count(*) FROM files WHERE description LIKE "
                                             "'%%2 folds, the first on 4 HUTUBS subjects%%'"),
                      ==, 2);
    g_assert_cmpfloat(query_number("folded", "SELECT count(*) FROM rankings"), ==, 4 * 2);

    earshot_ok("simulate fits --database '%s' --subjects 3,10 --out foreign", cipic);
    g_assert_cmpfloat(shipped_fit_models("foreign"), ==, 2);
}

static void a_flat_phase_gets_flat_answers(void) {
    make_study("mixed", "unfitted, fitted", 2,
               "[phase flat]\nrepetitions = 5\n[phase high]\nelevations = 40\n");
    earshot_ok("simulate mixed --sofa " KEMAR " --out answered");
#define RAISED "SELECT count(*) FROM responses WHERE phase = '%s' AND response_elevation_deg <> 0"
    g_assert_cmpfloat(query_number("answered", RAISED, "flat"), ==, 0);
    g_assert_cmpfloat(query_number("answered", RAISED, "high"), >, 0);
}

static void guessing_takes_a_decimal_comma(void) {
    make_study("comma", "fitted", 20, "");
    earshot_ok("simulate comma --sofa " KEMAR " --guessing 0.3 --out with-point");
    earshot_ok("simulate comma --sofa " KEMAR " --guessing 0,3 --out with-comma");
    const char *answers = "SELECT sum(response_deg * trial) FROM responses";
    g_assert_cmpfloat(query_number("with-comma", "%s", answers), ==,
                      query_number("with-point", "%s", answers));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/simulate-fit/guessing", guessing_spoils_the_fit_but_not_the_test);
    g_test_add_func("/simulate-fit/command", a_command_answers_the_fit_too);
    g_test_add_func("/simulate-fit/unseen", no_listener_is_in_the_model_of_their_fit);
    g_test_add_func("/simulate-fit/flat-phase", a_flat_phase_gets_flat_answers);
    g_test_add_func("/simulate-fit/comma", guessing_takes_a_decimal_comma);
    return testing_run();
}
