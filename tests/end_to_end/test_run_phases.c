// Whole studies on the sphere and in phases, through the terminal and the sound server.
#include "stimuli/sound_file.h"
#include "tests/end_to_end/participant.h"
#include "tests/support/study_query.h"

#include <signal.h>

#define SCORED "FROM responses WHERE status = 'scored' "

// Of the two pictures, at 80 by 24.
enum { MIDDLE_ROW = 10, ABOVE_COLUMN = 20, SIDE_COLUMN = 58 };

// Every scored trial's sound is in the recording, sample for sample and in order. `copies` is an
// SQL expression for how often.
static void assert_played(const char *study, Recording *recording, const char *copies) {
    recording_stop(recording);
    earshot_ok("render %s P01 --trials --out %s-played", study, study);
    g_auto(GStrv) paths = query_column(
        study,
        "SELECT printf('%s-played/%%04d_%%s_%%g', trial, method, target_deg) || "
        "iif(target_elevation_deg = 0, '', printf('_%%g', target_elevation_deg)) || '.wav' "
        "FROM responses JOIN (SELECT 1 AS copy UNION SELECT 2) ON copy <= %s "
        "WHERE status = 'scored' ORDER BY answer",
        study, copies);
    g_assert_nonnull(*paths);
    size_t end = 0;
    for (char **path = paths; *path; path++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Sound) sound = sound_read(*path, 0, 10, &error);
        g_assert_no_error(error);
        gssize start = recording_find(recording, end, sound->samples, sound->frames);
        g_assert_cmpint(start, >=, 0);
        end = start + sound->frames;
    }
}

static void test_sphere(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    earshot_ok("init sphere --protocol sphere");
    static const char *const quicker[] = {"trials = 2",    "repetitions = 1", "bursts = 1",
                                          "burst_ms = 60", "checks = off",    "practice = 0",
                                          "pause_ms = 0",  "break_every = 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(quicker); i++) {
        g_autoptr(Outcome) edit = shell("sed -i 's/^%.*s.*/%s/' sphere/protocol.ini",
                                        (int)strcspn(quicker[i], "=") + 1, quicker[i], quicker[i]);
        g_assert_cmpint(edit->status, ==, 0);
    }
    earshot_ok("participant import sphere '%s'", source_path("examples/people.csv"));
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(Console) console = start_run("sphere", "P01");
    console_wait_for(console, FIT_PROMPT);
    console_type(console, PRESS_UP);
    console_wait_for(console, "Sound 2 of 2");
    console_wait_for(console, FIT_PROMPT);
    console_type(console, PRESS_DOWN);
    console_wait_for(console, "The screen shows your head twice");
    console_type(console, PRESS_ENTER PRESS_ENTER);

    g_autoptr(GString) expected = g_string_new("0/0/keys 180/0/keys 135/45/mouse 145/35/keys");
    await_trial(console);
    int total = (int)query_number("sphere", "SELECT sum(trials) FROM parts WHERE NOT implied");
    console_click(console, MIDDLE_ROW - 4, ABOVE_COLUMN + 8);
    console_click(console, MIDDLE_ROW - 4, SIDE_COLUMN - 8);
    console_click(console, MIDDLE_ROW - 4, SIDE_COLUMN - 8);
    console_wait_for(console, "Trial 2 of");
    answer_trial(console, "0/0d" PRESS_RIGHT "mww" PRESS_UP "s");
    for (int trial = 3; trial <= total; trial++) {
        g_autofree char *typed = g_strdup_printf("%d/%d", 170 - 6 * trial, 3 * trial - 88);
        answer_trial(console, typed);
        g_string_append_printf(expected, " %s/typing", typed);
    }
    finish_run(console);

    assert_answers("sphere",
                   "printf('%g/%g/%s', response_deg, response_elevation_deg, answered_by)",
                   expected->str);
    g_assert_cmpfloat(query_number("sphere", "SELECT count(DISTINCT target_elevation_deg) " SCORED),
                      ==, 4);
    assert_played("sphere", recording, "1");
}

#define KOREAN_PROMPT "소리가 어디에서 들렸나요?"

// Goes on with Enter until `awaited` shows. Gaps in the sound may put pages in between.
static void go_on_until(Console *console, const char *awaited) {
    const char *page = "Enter 계속";
    while (console_wait_for(console, awaited, page) == 1) {
        g_autofree char *before = g_strdup(console_text(console));
        console_type(console, PRESS_ENTER);
        console_wait_while(console, before, "");
    }
}

static void answer_in_korean(Console *console, const char *typed) {
    go_on_until(console, KOREAN_PROMPT);
    console_type(console, typed);
    console_type(console, PRESS_ENTER);
    console_wait_while(console, KOREAN_PROMPT, "");
}

static void train(Console *console, const char *typed) {
    answer_in_korean(console, typed);
    console_wait_for(console, "X 실제 소리: ");
    g_autofree char *label = g_strconcat("내 응답: ", typed, NULL);
    console_wait_for(console, label);
    console_wait_while(console, "실제 소리: ", "");
}

// With no locale, as on many a lab's machine.
static Console *start_in_korean(const char *phase_words) {
    Console *console = console_start("LC_ALL=C run korean P01");
    console_wait_for(console, "헤드폰으로 소리를 듣게 됩니다");
    go_on_until(console, phase_words);
    return console;
}

static void finish_in_korean(Console *console, const char *farewell) {
    console_wait_for(console, farewell);
    console_type(console, PRESS_ENTER);
    g_assert_cmpint(console_finish(console), ==, 0);
    for (const char *const *word = (const char *const[]){"Trial", "Where", "quit", "Ready", NULL};
         *word; word++)
        g_assert_null(strstr(console_transcript(console), *word));
}

static void test_training_in_korean(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    write_text("korean.ini",
               "[design]\nmethods = average\nazimuths = 45, -135\nrepetitions = 1\nsittings = 2\n"
               "[stimulus]\nbursts = 1\nburst_ms = 60\n"
               "[procedure]\nlanguage = ko\nchecks = off\npractice = 0\npause_ms = 200\n"
               "[phase before]\nin_sittings = 1\n[phase training]\nfeedback = on\nreplays = 0\n"
               "[phase after]\nin_sittings = 2\nrating = on\n"
               "[instructions before]\n사전 검사입니다.\n[instructions training]\n훈련입니다.\n"
               "[instructions after]\n사후 검사입니다.\n");
    earshot_ok("init korean --protocol korean.ini");
    earshot_ok("participant add korean P01");
    g_autoptr(Recording) recording = recording_start(server, "headphones");

    g_autoptr(Console) killed = start_in_korean("사전 검사입니다.");
    answer_in_korean(killed, "1");
    answer_in_korean(killed, "2");
    console_wait_for(killed, "훈련입니다.");
    train(killed, "3");
    go_on_until(killed, KOREAN_PROMPT);
    kill(console_pid(killed), SIGKILL);
    g_assert_cmpint(console_finish(killed), ==, -SIGKILL);

    g_autoptr(Console) resumed = start_in_korean("훈련입니다.");
    train(resumed, "4");
    finish_in_korean(resumed, "2회기 중 1회기를 마쳤습니다");

    g_autoptr(Console) second = start_in_korean("훈련입니다.");
    train(second, "5");
    train(second, "6");
    console_wait_for(second, "사후 검사입니다.");
    for (int i = 0; i < 2; i++) {
        answer_in_korean(second, i ? "8" : "7");
        console_wait_for(second, "머리 바로 바깥");
        console_type(second, "3");
        console_wait_while(second, "머리 바로 바깥", "");
    }
    finish_in_korean(second, "마지막 회기였습니다");

    assert_answers("korean", "printf('%d:%s:%g:%d', sitting, phase, response_deg, rating)",
                   "1:before:1:0 1:before:2:0 1:training:3:0 1:training:4:0 "
                   "2:training:5:0 2:training:6:0 2:after:7:3 2:after:8:3");
    g_assert_cmpfloat(query_number("korean", "SELECT sum(feedback) FROM presentations"), ==, 4);
    g_assert_cmpfloat(query_number("korean", "SELECT count(*) + sum(replays) " SCORED), ==,
                      query_number("korean", "SELECT sum(NOT feedback) FROM presentations"));
    assert_played("korean", recording, "1 + (response_deg = 5)");
    assert_contains(earshot_ok("score korean --by phase"), "training");
}

#define USED_S "SELECT used_s FROM parts WHERE phase = 'training'"

static void test_a_kill_in_a_timed_phase(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    earshot_ok("init timed --protocol training");
    outcome_free(shell(
        "sed -i 's/^directions =.*/directions = random 2/; s/^repetitions =.*/repetitions = 1/; "
        "s/^minutes =.*/minutes = 0.05/; s/^bursts =.*/bursts = 1/; s/^burst_ms =.*/burst_ms = "
        "60/; s/^checks =.*/checks = off/; "
        "s/^\\(practice\\|pause_ms\\|feedback_ms\\) =.*/\\1 = 0/' timed/protocol.ini"));
    earshot_ok("participant add timed P01 --group trained --measurements '%s'",
               source_path("examples/people.csv"));

    g_autoptr(Console) killed = start_run("timed", "P01");
    answer_trial(killed, "0");
    answer_trial(killed, "0");
    console_wait_for(killed, "Part 2 of 3. The next part is a test.");
    g_assert_true(console_shows(killed, "Ready for training") &&
                  !console_shows(killed, "answers count"));
    console_type(killed, PRESS_ENTER);
    console_wait_for(killed, "1 min left");
    answer_trial(killed, "10");
    console_wait_for(killed, "Trial 2,", "Part 3 of 3");
    kill(console_pid(killed), SIGKILL);
    g_assert_cmpint(console_finish(killed), ==, -SIGKILL);
    g_assert_cmpfloat(query_number("timed", USED_S), >, 0);

    g_autoptr(Console) resumed = start_run("timed", "P01");
    while (console_wait_for(resumed, PROMPT, "Part 3 of 3", "Finished", "Sound after sound") != 2) {
        g_autofree char *before = g_strdup(console_text(resumed));
        console_type(resumed, console_shows(resumed, PROMPT) ? "10" PRESS_ENTER : PRESS_ENTER);
        console_wait_while(resumed, console_shows(resumed, PROMPT) ? PROMPT : before, "");
    }
    console_type(resumed, PRESS_ENTER);
    g_assert_cmpint(console_finish(resumed), ==, 0);
    g_assert_null(strstr(console_transcript(resumed), "trained"));
    assert_contains(console_transcript(killed), "Part 1 of 3. The next part is training.");
    // Only the last attempt runs over the time.
    g_assert_cmpfloat(query_number("timed", USED_S), >=, 3);
    g_assert_cmpfloat(
        query_number(
            "timed",
            "SELECT sum(response_ms) - max(response_ms) FROM responses WHERE phase = 'training'"),
        <, 3000);
    g_assert_cmpfloat(query_number("timed", "SELECT count(*) " SCORED "AND phase = 'after'"), ==,
                      2);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/phases/sphere", test_sphere);
    g_test_add_func("/phases/training-in-korean", test_training_in_korean);
    g_test_add_func("/phases/timed", test_a_kill_in_a_timed_phase);
    return testing_run();
}
