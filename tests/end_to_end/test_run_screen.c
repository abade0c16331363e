// The screen of `run` and `demo`, and the ways of answering on it.
#include "tests/end_to_end/participant.h"
#include "tests/support/study_query.h"

#include <signal.h>
#include <stdlib.h>

// Of the ring, at 80 by 24.
enum { MIDDLE_ROW = 11, MIDDLE_COLUMN = 21 };

static void test_ways_of_answering(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study("ways", "methods = average", "checks = off");
    g_autoptr(Console) console = start_run("ways", "P01");
    await_trial(console);
    console_type(console, PRESS_ENTER);
    console_wait_for(console, "Move the pointer first");
    answer_trial(console, "-1355" PRESS_BACKSPACE "7");
    answer_trial(console, "90" PRESS_RIGHT PRESS_RIGHT PRESS_LEFT "]]]["
                          "\033[6~" PRESS_UP);
    await_trial(console);
    console_click(console, MIDDLE_ROW + 5, MIDDLE_COLUMN - 10);
    answer_trial(console, "");
    console_type(console, "c");
    console_wait_for(console, "Correct your last answer");
    console_type(console, "45" PRESS_ENTER);
    await_trial(console);
    console_type(console, "X");
    console_wait_for(console, "will come again");
    console_type(console, "?");
    console_wait_for(console, "click to point");
    quit_run(console, PRESS_ENTER);

    assert_contains(console_transcript(console), "stopped after 3 of 24 trials");
    assert_answers("ways", "response_deg", "-137.0 122.0 -135.0 45.0");
    assert_answers("ways", "answered_by", "typing keys mouse typing");
    assert_answers("ways", "status", "scored scored superseded scored");
    g_assert_cmpfloat(query_number("ways", "SELECT sum(outcome = 'missed') FROM answers"), ==, 1);
}

// Once these were typed as 12, opened the correction, and gave up the trial.
static void test_escape_sequences(void) {
    static const char *const terminals[] = {"screen-256color", "linux", "vt100"};
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study("escapes", "methods = average", "checks = off");
    for (size_t i = 0; i < G_N_ELEMENTS(terminals); i++) {
        g_autoptr(Console) console = console_start("TERM=%s run escapes P01", terminals[i]);
        console_wait_for(console, "Instructions");
        console_type(console, PRESS_ENTER);
        answer_trial(console, "90\033[1;2D");
        await_trial(console);
        console_type(console, "\033Ox\033[I\033x\033[200~77\rq\033[201~\033[1;");
        g_usleep(G_USEC_PER_SEC / 3);
        answer_trial(console, "2C\033[15;5~");
        quit_run(console, "y");
    }
    assert_answers("escapes", "response_deg", "60.0 38.0 60.0 38.0 60.0 38.0");
    g_assert_cmpfloat(query_number("escapes", "SELECT sum(outcome = 'missed') FROM answers"), ==,
                      0);
}

static void test_every_hearing_is_exported(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    write_text("long.ini", "[design]\nmethods = average\nazimuths = 45\nrepetitions = 1\n"
                           "[stimulus]\nbursts = 8\n[procedure]\nchecks = off\npractice = 0\n"
                           "replays = 0\nmin_listening_ms = 10000\n");
    earshot_ok("init long --protocol long.ini");
    earshot_ok("participant add long P01");
    g_autoptr(Console) first = start_run("long", "P01");
    console_wait_for(first, "Listen");
    console_type(first, "p");
    console_wait_for(first, "Paused");
    console_type(first, PRESS_ENTER);
    console_wait_for(first, "Answer from memory");
    kill(console_pid(first), SIGKILL);
    console_finish(first);

    g_autoptr(Console) second = start_run("long", "P01");
    finish_run(second);
    double hearings = query_number("long", "SELECT count(*) FROM presentations");
    g_assert_cmpfloat(hearings, >=, 2);
    earshot_ok("export long --out long.csv");
    g_autofree char *exported = read_text("long.csv");
    g_auto(GStrv) rows = g_strsplit(exported, "\n", -1);
    g_auto(GStrv) names = g_strsplit(rows[0], ",", -1), cells = g_strsplit(rows[1], ",", -1);
    size_t column = 0;
    while (strcmp(names[column], "replays") != 0)
        column++;
    g_assert_cmpfloat(strtod(cells[column], NULL), ==, hearings - 1);
}

static void test_enter_alone_does_not_keep_the_quiet_start(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study("quiet", "methods = average", "");
    g_autoptr(Console) console = start_run("quiet", "P01");
    console_wait_for(console, "is this comfortable?");
    console_type(console, PRESS_ENTER);
    console_wait_for(console, "still the quiet start");
    g_assert_true(console_shows(console, "18 dB below"));
}

// The tip is right of the head for a positive angle, and above it for one in front.
static bool tip_is_at(const Console *console, int row_sign, int column_sign) {
    g_auto(GStrv) lines = g_strsplit(console_text(console), "\n", -1);
    int head_row = -1, head_column = -1, tip_row = -1, tip_column = -1;
    for (int row = 0; lines[row]; row++) {
        const char *head = strstr(lines[row], "L   R"), *tip = strchr(lines[row], '@');
        head_row = head ? row : head_row;
        head_column = head ? (int)(head - lines[row]) + 2 : head_column;
        tip_row = tip ? row : tip_row;
        tip_column = tip ? (int)(tip - lines[row]) : tip_column;
    }
    return head_row >= 0 && tip_row >= 0 && CLAMP(tip_row - head_row, -1, 1) == row_sign &&
           CLAMP(tip_column - head_column, -1, 1) == column_sign;
}

static void assert_points(Console *console, const char *angle, int row_sign, int column_sign) {
    g_autofree char *shown = g_strdup_printf("Angle: %s_", angle);
    await_trial(console);
    console_type(console, angle);
    console_wait_for(console, shown);
    for (int glances = 0; !tip_is_at(console, row_sign, column_sign); glances++) {
        g_assert_cmpint(glances, <, 100);
        console_read(console, 100);
    }
}

static void test_plain_terminal_and_resizing(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    make_quick_study("plain", "methods = average", "checks = off");
    g_autoptr(Console) console = console_start("LC_ALL=C TERM=xterm-mono run plain P01");
    console_wait_for(console, "Instructions");
    console_type(console, PRESS_ENTER);
    assert_points(console, "+90", 0, 1);
    assert_points(console, "-45", -1, -1);

    console_resize(console, 8, 30);
    console_wait_for(console, "too small");
    console_resize(console, 50, 160);
    console_wait_for(console, "Paused");
    console_type(console, PRESS_ENTER);
    assert_points(console, "180", 1, 0);
    answer_trial(console, "");
    quit_run(console, "y");
    g_assert_true(g_str_is_ascii(console_transcript(console)));
    assert_answers("plain", "response_deg", "180.0");
}

static void test_long_sink_name(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    sound_server_add_sink(server, "alsa_output.usb-Focusrite_Scarlett_Solo_USB_Y7ABCDE1234567-00."
                                  "HiFi__scarlett2i_stereo_out_USB_0_0_1__sink");
    make_quick_study("named", "methods = average", "");
    g_autoptr(Console) console = console_start("run named P01 --device Scarlett");
    console_wait_for(console, "Sound: ");
    console_wait_for(console, "(44100 Hz, 0.0 dB)");
}

static void test_own_instructions(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    g_autoptr(GString) procedure = g_string_new("checks = off\n[instructions]\nÉcoutez 100%s\n");
    for (int i = 0; i < 100; i++)
        g_string_append(procedure, "音の方向を答えてください。");
    g_string_append(procedure, "\nDas Ende");
    make_quick_study("own", "methods = average", procedure->str);
    g_autoptr(Console) console = console_start("run own P01");
    console_wait_for(console, "Écoutez 100%s");
    console_wait_for(console, "音の方向");
    g_assert_false(console_shows(console, "Das Ende"));
    for (int i = 0; i < 30; i++)
        console_type(console, PRESS_DOWN);
    console_wait_for(console, "Das Ende");
}

static void test_ratings_breaks_and_sittings(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    write_text("rated.ini",
               "[design]\nmethods = average\nazimuths = 45, -45\nrepetitions = 1\nsittings = 2\n"
               "[stimulus]\nbursts = 1\nburst_ms = 60\n[procedure]\nchecks = off\npractice = 0\n"
               "pause_ms = 0\nrating = on\nbreak_every = 1\n");
    earshot_ok("init rated --protocol rated.ini");
    earshot_ok("participant add rated P01");
    const char *const endings[] = {"finished sitting 1 of 2", "finished the test"};
    for (size_t sitting = 0; sitting < G_N_ELEMENTS(endings); sitting++) {
        g_autoptr(Console) console = start_run("rated", "P01");
        answer_trial(console, "10");
        console_wait_for(console, "How far outside");
        console_type(console, "2");
        console_wait_for(console, "Time for a break");
        console_type(console, PRESS_ENTER);
        answer_trial(console, "10");
        console_type(console, "5");
        finish_run(console);
        assert_contains(console_transcript(console), endings[sitting]);
    }
    assert_answers("rated", "sitting || ':' || rating", "1:2 1:5 2:2 2:5");
}

static void test_demo(void) {
    g_autoptr(SoundServer) server = sound_server_start(44100);
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    g_autoptr(Console) console = console_start("demo");
    console_wait_for(console, "Instructions");
    console_type(console, PRESS_ENTER);
    take_checks(console, recording);
    console_wait_for(console, "Ready to practise");
    console_type(console, PRESS_ENTER);
    while (console_wait_for(console, PROMPT, "Ready for the test") == 0)
        answer_trial(console, "0");
    console_type(console, PRESS_ENTER);
    while (console_wait_for(console, "Trial 2 of", PROMPT) == 1)
        answer_trial(console, "0");
    quit_run(console, "y");
    assert_contains(console_transcript(console), "within_15_pct");
    g_assert_null(strstr(console_transcript(console), "SIMULATED"));
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/screen/ways-of-answering", test_ways_of_answering);
    g_test_add_func("/screen/escape-sequences", test_escape_sequences);
    g_test_add_func("/screen/every-hearing", test_every_hearing_is_exported);
    g_test_add_func("/screen/quiet-start", test_enter_alone_does_not_keep_the_quiet_start);
    g_test_add_func("/screen/plain-terminal-and-resizing", test_plain_terminal_and_resizing);
    g_test_add_func("/screen/long-sink-name", test_long_sink_name);
    g_test_add_func("/screen/own-instructions", test_own_instructions);
    g_test_add_func("/screen/ratings-breaks-and-sittings", test_ratings_breaks_and_sittings);
    g_test_add_func("/screen/demo", test_demo);
    return testing_run();
}
