// The terminal, taken over for a full screen and always given back. Only this folder includes it.
#pragma once

#include "common/error.h"

#include <curses.h>

// There is one terminal, so only one of these may exist at a time.
typedef struct Terminal Terminal;

// True if standard input and output are both a terminal.
bool terminal_present(void);

// Starts curses on stdscr, with the cursor hidden. Until it is closed, a signal that asks the
// program to end arrives as KEY_INTERRUPT, and a crash restores the terminal first.
Terminal *terminal_open(GError **error);
void terminal_close(Terminal *terminal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_close)

enum {
    KEY_NONE = ERR,
    KEY_ESCAPE = 27,
    KEY_INTERRUPT = KEY_MAX + 1000, // Ctrl-C, a signal or a hang-up; every later read repeats it
};

// A byte or a curses key code; KEY_NONE once the time is up. A negative time never is.
// Every way of sending Enter gives KEY_ENTER, and likewise KEY_BACKSPACE.
int terminal_read_key(int timeout_ms);

// Each is legible without colour too.
typedef enum { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_ACCENT, STYLE_WARNING } Style;

// True if the terminal can show arrows, blocks and braille.
bool terminal_has_symbols(void);

// Draws one line of UTF-8 text, cut at the right edge, and gives the column after it. Characters
// that would steer the terminal, or that it cannot show, are replaced.
int terminal_print(int row, int column, Style style, const char *format, ...) G_GNUC_PRINTF(4, 5);

// Draws one character that the terminal is known to have.
void terminal_put(int row, int column, Style style, gunichar character);

// UTF-8 text as lines of at most `width` columns, broken at spaces where there are any.
// Free the list with g_strfreev.
char **terminal_wrap(const char *text, int width);

// Draws wrapped text, and gives the row after it.
int terminal_paragraph(int row, int column, int width, Style style, const char *text);
