// The terminal, taken over for a full screen and always given back. Only this folder includes it.
#pragma once

#include "common/error.h"
#include "harness/screen/keyboard.h"

// There is one terminal, so only one of these may exist at a time.
typedef struct Terminal Terminal;

// True if standard input and output are both a terminal.
bool terminal_present(void);

// Starts curses on stdscr, with the cursor hidden. Until it is closed, a signal that asks the
// program to end arrives as KEY_INTERRUPT, and a crash restores the terminal first.
Terminal *terminal_open(GError **error);
void terminal_close(Terminal *terminal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Terminal, terminal_close)

// From now on clicks are reported, and pasted text is dropped.
void terminal_use_mouse(void);

typedef struct {
    int key;         // as keyboard_take gives them, or KEY_RESIZE
    int row, column; // of KEY_MOUSE
} Press;

// KEY_NONE once the time is up; a negative time never is. KEY_INTERRUPT also stands for a signal or
// a hang-up, and every later read repeats it.
Press terminal_read(Terminal *terminal, int timeout_ms);

// Each is legible without colour too.
typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_WARNING,
    STYLE_TARGET
} Style;

// True if the terminal can show arrows, blocks and braille.
bool terminal_has_symbols(void);

// True if the terminal's character set has all of this UTF-8 text.
bool terminal_can_show(const char *text);

// Draws one line of UTF-8 text, cut at the right edge, and gives the column after it. Characters
// that would steer the terminal, or that it cannot show, are replaced.
int terminal_print(int row, int column, Style style, const char *format, ...) G_GNUC_PRINTF(4, 5);

// Draws one character that the terminal is known to have.
void terminal_put(int row, int column, Style style, gunichar character);

// Draws wrapped text, and gives the row after it.
int terminal_paragraph(int row, int column, int width, Style style, const char *text);
