// A reader follows the guide, and types each of its commands into a terminal in turn.
#include "tests/end_to_end/participant.h"
#include "tests/support/scripted_head.h"
#include "tests/support/study_query.h"

#include <stdlib.h>
#include <string.h>

enum { PATIENCE_S = 120, MOMENT_MS = 30, MOST_MOMENTS = 10 };

// The guide's port may be taken on this machine.
#define GUIDE_PORT "9000"

// Makes a design take seconds. Other tests take the checks.
#define SHORTEN                                                                                    \
    "sed -Ei 's/^(repetitions|bursts|trials|azimuths) = .*/\\1 = @\\1/; s/@azimuths/45/; "         \
    "s/@trials/8/; s/@[a-z]+/1/; s/^checks = .*/checks = off/; s/^burst_ms = .*/burst_ms = 60/; "  \
    "s/^(practice|pause_ms|min_listening_ms) = .*/\\1 = 0/; s/random [0-9]+/random 2/; "           \
    "s/^minutes = .*/minutes = 0.02/' '%s/protocol.ini'"

// The first text that the screen shows says what is typed.
static const struct {
    const char *text, *keys;
} replies[] = {
    {"Quit the test?", "y"},
    {"Level check", "q"}, // of the demo, whose design cannot be shortened
    {"Point your nose at it", PRESS_ENTER},
    {PROMPT, "0" PRESS_ENTER},
    {FIT_PROMPT, "f"},
    {"Measurements of", "s"},
    {"Calibrated.", ""},
    {"meter's reading", "74" PRESS_ENTER},
    {"meter's coupler", PRESS_ENTER},
    {"Poses arrive", PRESS_CONTROL_C},
    {"[y/N]", "y" PRESS_ENTER},
    {"go on", PRESS_ENTER},
    {"Thank you!", PRESS_ENTER},
};

static void rate_the_next_letter(Console *console) {
    bool is_done = !console_shows(console, " ?\n") && !console_shows(console, "not heard");
    console_type(console, is_done ? "50" PRESS_ENTER : "50" PRESS_DOWN);
}

static void take_posture(Console *console, ScriptedHead *head) {
    long step = strtol(strstr(console_text(console), "Step ") + strlen("Step "), NULL, 10);
    scripted_head_turn(head, worded_postures[step - 1]);
    console_type(console, PRESS_ENTER);
}

static void reply(Console *console, ScriptedHead *head) {
    if (console_shows(console, "Hold that")) {
        take_posture(console, head);
    } else if (console_shows(console, "Face ahead:")) {
        scripted_head_turn(head, (PoseAngles){0});
    } else if (console_shows(console, "type a rating")) {
        rate_the_next_letter(console);
    } else {
        size_t i = 0;
        while (i < G_N_ELEMENTS(replies) && !console_shows(console, replies[i].text))
            i++;
        console_type(console, i < G_N_ELEMENTS(replies) ? replies[i].keys : "");
    }
}

// A key that came again at once would count as held down, and give no answer.
static void reply_and_look(Console *console, ScriptedHead *head) {
    g_autofree char *before = g_strdup(console_text(console));
    reply(console, head);
    int moments = 0;
    do
        g_usleep(MOMENT_MS * G_TIME_SPAN_MILLISECOND);
    while (!console_has_ended(console) && strcmp(before, console_text(console)) == 0 &&
           ++moments < MOST_MOMENTS);
}

// A busy machine's delay is rightly refused for tracked sound, and the reader then starts again.
static void type_command(const char *arguments, ScriptedHead *head) {
    int64_t until_us = g_get_monotonic_time() + PATIENCE_S * G_TIME_SPAN_SECOND;
    for (;;) {
        g_autoptr(Console) console = console_start("%s", arguments);
        while (!console_has_ended(console) && g_get_monotonic_time() < until_us)
            reply_and_look(console, head);
        if (console_finish(console) == 0)
            return;
        if (!strstr(console_messages(console), "allows 60 ms") || g_get_monotonic_time() > until_us)
            g_error("'earshot %s' failed:\n%s", arguments, console_text(console));
    }
}

static void follow_line(const char *line, ScriptedHead *head) {
    g_test_message("%s", line);
    g_autoptr(GString) command = g_string_new(line + strlen("$ "));
    if (!g_str_has_prefix(command->str, "earshot ")) {
        shell_ok("%s", command->str);
        return;
    }
    g_autofree char *port = g_strdup_printf("%d", scripted_head_port(head));
    g_string_replace(command, GUIDE_PORT, port, 0);
    g_auto(GStrv) words = g_strsplit(command->str, " ", -1);
    if (strcmp(words[1], "fit") == 0) // it resumes this
        shell_ok("earshot init %s.unfinished --protocol fit; " SHORTEN, words[3],
                 "me.sofa.unfinished");

    type_command(command->str + strlen("earshot "), head);
    if (strcmp(words[1], "init") == 0)
        shell_ok(SHORTEN, words[2]);
    if (strcmp(words[1], "run") == 0) {
        g_autofree char *finished = g_strconcat(words[3], ",finished,", NULL);
        assert_contains(earshot_ok("status %s --format csv", words[2]), finished);
    }
}

static void every_command_works(void) {
    g_autoptr(SoundServer) server = sound_server_start(48000);
    sound_server_add_sink(server, "USB");
    g_autoptr(ScriptedHead) head = scripted_head_start(sender_named("opentrack"));
    shell_ok("cp -r '%s' .", source_path("examples"));

    g_autofree char *guide = read_text(source_path("docs/guide.md"));
    g_assert_null(strstr(guide, "```sh"));
    g_auto(GStrv) lines = g_strsplit(guide, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "$ "))
            follow_line(*line, head);

    assert_contains(earshot_ok("score my-study"), "cnn-dnn");
    assert_contains(earshot_ok("score learning"), "after");
    shell_ok("test -s surround/earshot-surround.wav -a -s data-set/trials.csv -a -s table.tex");
}

static void the_quoted_protocol_is_the_presets(void) {
    earshot_ok("init quoted --protocol training");
    const char *missing = shell_ok("sed -n '/^```ini$/,/^```$/{/^```/!p}' '%s' | "
                                   "{ grep -vxFf quoted/protocol.ini || true; }",
                                   source_path("docs/guide.md"));
    g_assert_cmpstr(missing, ==, "");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/guide/commands", every_command_works);
    g_test_add_func("/guide/protocol", the_quoted_protocol_is_the_presets);
    return testing_run();
}
