// A scripted participant at the console of a running test.
//
// On a busy machine sounds have real gaps and trials come again, so these go by what the screen
// shows, and never by counting.
#pragma once

#include "tests/support/console.h"
#include "tests/support/sound_server.h"

#define PROMPT "Where was the sound?"
#define FIT_PROMPT "In front or behind?"

// Makes a study of the example people, with one short burst for a sound, which must be heard to
// its end, and no pauses or practice. `design` and `procedure` are more lines for those sections.
void make_quick_study(const char *study, const char *design, const char *procedure);

// Starts `earshot run` and leaves the instructions.
Console *start_run(const char *study, const char *id);

// Waits until a trial can be answered, and gives the number that it shows.
int await_trial(Console *console);

// Waits for a trial, presses the keys and Enter, and waits until the screen has moved on.
void answer_trial(Console *console, const char *keys);

// Answers 0 until the sitting is finished, and asserts that the program ends well.
void finish_run(Console *console);

// Quits with this key, and asserts that the program ends well.
void quit_run(Console *console, const char *confirmation);

// Asserts the cell of each answer in `responses`, in order, with spaces between them.
void assert_answers(const char *study, const char *cell, const char *expected);

// Confirms the level, then says which ear each sound of the left/right check was recorded in.
void take_checks(Console *console, Recording *recording);
