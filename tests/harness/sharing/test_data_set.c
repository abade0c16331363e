// What `earshot share` writes, searched byte by byte.
#include "harness/participants/roster.h"
#include "stimuli/hrtf/sofa.h"
#include "tests/harness/small_study.h"
#include "tests/support/testing.h"

static const char *const PEOPLE[] = {"Quokka", "Wombat", "L01"};
static const float OWN_TAPS[] = {0.3125F, 0.4375F, 0.5625F}; // exact in any precision

static void rate_next(Sitting *sitting) {
    const IssuedTrial *page = sitting_next(sitting);
    Answer answer = {.trial = page->number, .slider_count = page->sound_count};
    for (size_t i = 0; i < page->sound_count; i++)
        answer.sliders[i] = (Slider){10 * (int)i, 1, 2};
    hear_next(sitting);
    assert_ok(
        sitting_record(sitting, &(Record){RECORD_ANSWER, page->number, .answer = answer}, &error));
}

// The people's own scans are also the candidates that they rate, so ratings.csv could name them.
static void make_study(void) {
    shell_ok("mkdir scans");
    write_text("head.csv", "x1\n16.8765\n");
    write_head("plain.sofa", 0.6875F);
    for (size_t i = 0; i < G_N_ELEMENTS(PEOPLE); i++) {
        g_autofree char *path = g_strdup_printf("scans/%s.sofa", PEOPLE[i]);
        write_head(path, OWN_TAPS[i]);
    }
    shell_ok("cp scans/Wombat.sofa copy.sofa");
    write_text("secret.ini",
               "# Ask Zanzibar\n[design]\nazimuths = 0, 180\nrepetitions = 1\n"
               "methods = plain, named, copied, own, measured, average, spectral, best\n"
               "[procedure]\npractice = 1\n[hrtf plain]\nfile = plain.sofa\n"
               "[hrtf named]\nfile = scans/Quokka.sofa\n[hrtf copied]\nfile = copy.sofa\n"
               "[hrtf own]\nfile = scans/{id}.sofa\n"
               "[hrtf best]\nchoose_from = scans/\nchoose_by = quality\n"
               "[phase quality]\ntask = rating\n[phase all]\ntask = rating\n[phase test]\n");
    earshot_ok("init Zanzibar --protocol secret.ini");
    g_autofree char *outside = g_canonicalize_filename("plain.sofa", NULL);
    g_autofree char *line = g_strconcat("file = ", outside, NULL);
    edit_protocol("Zanzibar", "file = plain.sofa", line);
    for (size_t i = 0; i < G_N_ELEMENTS(PEOPLE); i++)
        earshot_ok("participant add Zanzibar %s --sofa scans/%s.sofa --left-ear '%s' --age 3%zu "
                   "--operator Zanzibar --notes Zanzibar --hearing Zanzibar --experience Zanzibar "
                   "--consent-date 2021-03-04 --measurements head.csv",
                   PEOPLE[i], PEOPLE[i], source_path("examples/ears/P01.png"), i);
    g_autoptr(Study) study = study_open("Zanzibar", STUDY_WRITE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(PEOPLE); i++) {
        g_autoptr(Sitting) sitting = sit(study, PEOPLE[i], NULL);
        for (const IssuedTrial *trial; (trial = sitting_next(sitting));) {
            if (trial->response == RESPONSE_RATINGS)
                rate_next(sitting);
            else
                answer_next(sitting);
        }
    }
    query("Zanzibar", "INSERT INTO head_paths (presentation, participant, turn_deg, poses) "
                      "SELECT presentation, participant, 0, zeroblob(32) FROM presentations");
    assert_ok(study_exclude(study, "L01", "Zanzibar", &error));
    const char *before = shell_ok("cksum Zanzibar/study.db");
    earshot_ok("share Zanzibar --out public");
    g_assert_cmpstr(shell_ok("cksum Zanzibar/study.db"), ==, before);
}

static void need_data_set(void) {
    if (!g_file_test("public", G_FILE_TEST_EXISTS))
        make_study();
}

static void test_nothing_personal_is_in_its_bytes(void) {
    need_data_set();
    shell_ok("grep -q ,quality, public/ratings.csv; grep -q ,own, public/ratings.csv");
    // The report's figures are searched too, unpacked. Their letters would match short words.
    const char *found = shell_ok(
        "find public -type f | while read -r file; do echo $file; cat $file; done | "
        "sed -E 's/base64,[^\"]*//' >bytes; "
        "grep -o 'base64,[^\"]*' public/report.html | cut -c8- | base64 -d >figures; "
        "grep -aoE 'Quokka|Wombat|Zanzibar|IHDR|2021-03|'\"$PWD\" bytes figures | sort -u; "
        "grep -aoE '\\bL01\\b|16\\.87|[0-9]{2}:[0-9]{2}:[0-9]{2}|T[0-9]{2}:|operator|_utc' "
        "bytes | sort -u");
    g_assert_cmpstr(found, ==, "");

    g_assert_cmpstr(shell_ok("ls public/hrtfs"), ==, "average.sofa\nplain.sofa\n");
    g_autofree char *bytes = NULL;
    size_t size;
    g_file_get_contents("bytes", &bytes, &size, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(PEOPLE); i++)
        g_assert_null(memmem(bytes, size, (double[]){1, OWN_TAPS[i]}, 2 * sizeof(double)));
    g_assert_nonnull(memmem(bytes, size, (double[]){1, 0.6875}, 2 * sizeof(double)));
}

static void test_a_scan_is_personal_in_any_letter_case(void) {
    write_head("quokka_HRTF.sofa", OWN_TAPS[0]);
    write_text("cased.ini", "[design]\nazimuths = 0, 180\nmethods = average, scan\n"
                            "[procedure]\npractice = 0\n[hrtf scan]\nfile = quokka_HRTF.sofa\n");
    earshot_ok("init cased --protocol cased.ini");
    earshot_ok("participant add cased Quokka");
    g_autoptr(Study) study = study_open("cased", STUDY_WRITE, NULL);
    g_autoptr(Sitting) sitting = sit(study, "Quokka", NULL);
    while (sitting_next(sitting))
        answer_next(sitting);
    earshot_ok("share cased --out cased-public");
    g_assert_cmpstr(shell_ok("cd cased-public; ! grep -rli quokka .; ls hrtfs"), ==,
                    "average.sofa\n");
}

static void test_it_gives_the_same_scores(void) {
    need_data_set();
    const char *scores = earshot_ok("score Zanzibar --format csv");
    g_assert_cmpstr(earshot_ok("score public/trials.csv --format csv"), ==, scores);
    g_assert_cmpstr(earshot_ok("score public/all-trials.csv --format csv"), ==, scores);
    g_assert_cmpstr(shell_ok("cut -d, -f1 public/all-trials.csv | uniq | xargs"), ==,
                    "participant LX01 LX02 LX03\n");
}

static void test_the_dictionary_explains_every_column(void) {
    need_data_set();
    const char *columns = shell_ok("cd public; for file in $(find * -name '*.csv'); do head "
                                   "-1 $file | tr -d '\\r' | tr , '\\n' | "
                                   "sed \"s|^|$file,|\"; done | sort");
    assert_contains(columns, "trials.csv,target_deg\n");
    assert_contains(columns, "ratings.csv,rating\n");
    assert_contains(columns, "head-paths.csv,participant\n");
    g_assert_cmpstr(shell_ok("grep -E '^[^,]+,[^,]+,(text|number),.{8}' public/columns.csv | "
                             "cut -d, -f1,2 | sort"),
                    ==, columns);
}

static void test_random_targets_share_the_whole_field(void) {
    write_text("drawn.ini", "[design]\nmethods = kemar, measured\ndirections = random 2\n"
                            "repetitions = 1\n[stimulus]\ndiffuse_field = on\n"
                            "[group one]\n[group two]\n[hrtf kemar]\nfile = " KEMAR "\n");
    shell_ok("(cat " KEMAR "; echo) >own.sofa");
    earshot_ok("init drawn --protocol drawn.ini");
    earshot_ok("participant add drawn Quokka --group two --sofa own.sofa");
    g_autoptr(Study) study = study_open("drawn", STUDY_WRITE, NULL);
    g_autoptr(Sitting) sitting = sit(study, "Quokka", NULL);
    while (sitting_next(sitting))
        answer_next(sitting);
    earshot_ok("share drawn --out fields");
    g_assert_cmpstr(shell_ok("ls fields/hrtfs; grep -c ,two, fields/trials.csv; "
                             "! grep -r Quokka fields"),
                    ==, "kemar.sofa\n4\n");
    g_autoptr(SofaOutline) outline = sofa_outline("fields/hrtfs/kemar.sofa", NULL);
    g_assert_cmpuint(outline->count, ==, 710);
    g_assert_cmpuint(outline->taps, >, 512); // with the filter
}

static void test_an_id_in_the_experimenters_words_is_pointed_out(void) {
    g_autoptr(Study) study = small_study("worded", "[instructions]\nAs Quokka did.\n");
    earshot_ok("participant add worded Quokka");
    earshot_ok("participant add worded Wombat --headphones \"Wombat's own\"");
    g_autoptr(Sitting) sitting = sit(study, "Wombat", NULL);
    answer_next(sitting);
    g_autoptr(Outcome) outcome = earshot("share worded --out warned");
    assert_contains(outcome->err, "protocol.ini has the ID 'Quokka'");
    assert_contains(outcome->err, "equipment has the ID 'Wombat'");
}

static void test_a_failure_leaves_nothing(void) {
    need_data_set();
    earshot_refuses(1, "new or empty folder", "share Zanzibar --out public");
    earshot_ok("init unanswered");
    earshot_refuses(1, "no answers", "share unanswered --out nothing");
    g_autoptr(Study) study = small_study("dropped", "");
    earshot_ok("participant add dropped Wombat");
    g_autoptr(Sitting) sitting = sit(study, "Wombat", NULL);
    answer_next(sitting);
    earshot_ok("participant exclude dropped Wombat --reason asleep");
    earshot_refuses(1, "dropped has no answers to score", "share dropped --out nothing");
    g_assert_false(g_file_test("nothing", G_FILE_TEST_EXISTS));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/data-set/bytes", test_nothing_personal_is_in_its_bytes);
    g_test_add_func("/data-set/scores", test_it_gives_the_same_scores);
    g_test_add_func("/data-set/dictionary", test_the_dictionary_explains_every_column);
    g_test_add_func("/data-set/failure", test_a_failure_leaves_nothing);
    g_test_add_func("/data-set/own-words", test_an_id_in_the_experimenters_words_is_pointed_out);
    g_test_add_func("/data-set/fields", test_random_targets_share_the_whole_field);
    g_test_add_func("/data-set/letter-case", test_a_scan_is_personal_in_any_letter_case);
    return testing_run();
}
