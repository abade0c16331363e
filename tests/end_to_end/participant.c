#include "tests/end_to_end/participant.h"

#include "tests/support/study_query.h"

#include <stdlib.h>
#include <string.h>

enum { SILENCE_US = 80000, ONE_SIDED = 1000000 };

#define FINISHED "Thank you!"
#define SIDE_PROMPT "which ear was that?"

void make_quick_study(const char *study, const char *design, const char *procedure) {
    g_autofree char *protocol =
        g_strdup_printf("[design]\n%s\n"
                        "[stimulus]\nbursts = 1\nburst_ms = 60\n"
                        "[procedure]\npractice = 0\npause_ms = 0\nbreak_every = 0\n%s\n",
                        design, procedure);
    write_text("quick.ini", protocol);
    earshot_ok("init %s --protocol quick.ini", study);
    earshot_ok("participant import %s '%s'", study, source_path("examples/people.csv"));
}

Console *start_run(const char *study, const char *id) {
    Console *console = console_start("run %s %s", study, id);
    console_wait_for(console, "Instructions");
    console_type(console, PRESS_ENTER);
    return console;
}

// False if the sitting is finished instead.
static bool await_prompt(Console *console) {
    static const char *const hold_ups[] = {"Sound after sound had a gap", "The sound is back"};
    for (;;) {
        size_t seen = console_wait_for(console, hold_ups[0], hold_ups[1], PROMPT, FINISHED);
        if (seen >= G_N_ELEMENTS(hold_ups))
            return console_shows(console, PROMPT);
        console_type(console, PRESS_ENTER);
        console_wait_while(console, hold_ups[seen], "");
    }
}

static int number_after(const Console *console, const char *word) {
    assert_contains(console_text(console), word);
    return (int)strtol(strstr(console_text(console), word) + strlen(word), NULL, 10);
}

int await_trial(Console *console) {
    g_assert_true(await_prompt(console));
    return number_after(console, console_shows(console, "Practice ") ? "Practice " : "Trial ");
}

void answer_trial(Console *console, const char *keys) {
    g_autofree char *heading = g_strdup_printf(" %d of ", await_trial(console));
    console_type(console, keys);
    console_type(console, PRESS_ENTER);
    console_wait_while(console, PROMPT, heading);
}

void finish_run(Console *console) {
    while (await_prompt(console))
        answer_trial(console, "0");
    console_type(console, PRESS_ENTER);
    g_assert_cmpint(console_finish(console), ==, 0);
    g_assert_true(console_is_restored(console));
}

void assert_answers(const char *study, const char *cell, const char *expected) {
    g_auto(GStrv) cells = query_column(
        study, "SELECT %s FROM responses WHERE response_deg NOT NULL ORDER BY answer", cell);
    g_autofree char *joined = g_strjoinv(" ", cells);
    g_assert_cmpstr(joined, ==, expected);
}

void quit_run(Console *console, const char *confirmation) {
    console_type(console, "q");
    console_wait_for(console, "Quit the test?");
    console_type(console, confirmation);
    g_assert_cmpint(console_finish(console), ==, 0);
    g_assert_true(console_is_restored(console));
}

// The energies of all that was played since the last call, up to the next silence.
static void listen_to_end(Recording *recording, double energies[2]) {
    recording_listen(recording, energies);
    double more[2];
    do {
        g_usleep(SILENCE_US);
        recording_listen(recording, more);
        energies[0] += more[0];
        energies[1] += more[1];
    } while (more[0] + more[1] > 0);
}

static const char *key_for_side(Console *console, Recording *recording) {
    double energies[2];
    listen_to_end(recording, energies);
    while (energies[0] + energies[1] == 0) { // a gap has swallowed the sound
        console_type(console, " ");
        g_usleep(G_USEC_PER_SEC / 2);
        listen_to_end(recording, energies);
    }
    if (energies[0] > ONE_SIDED * energies[1])
        return PRESS_LEFT;
    return energies[1] > ONE_SIDED * energies[0] ? PRESS_RIGHT : PRESS_UP;
}

void take_checks(Console *console, Recording *recording) {
    console_wait_for(console, "is this comfortable?");
    listen_to_end(recording, (double[2]){0});
    do { // the quiet start takes a second Enter
        console_type(console, PRESS_ENTER);
        g_usleep(G_USEC_PER_SEC / 2);
        console_read(console, 0);
    } while (console_shows(console, "is this comfortable?"));
    while (console_wait_for(console, SIDE_PROMPT, "check failed", "Ready") == 0) {
        g_autofree char *heading = g_strdup_printf("Sound %d of", number_after(console, "Sound "));
        console_type(console, key_for_side(console, recording));
        console_wait_while(console, SIDE_PROMPT, heading);
    }
}
