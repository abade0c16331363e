// The bytes from a terminal, as keys and clicks. Sequences are cut out by their grammar (ECMA-48),
// not looked up for a TERM, so one that is unknown is dropped whole and never acts as characters.
#pragma once

#include <curses.h>

// Beside ASCII and the codes of curses.
enum { KEY_NONE = ERR, KEY_ESCAPE = 27, KEY_INTERRUPT = KEY_MAX + 1000 };

enum { SEQUENCE_MOST = 32 };

// It starts as zeros.
typedef struct {
    enum {
        READING_KEYS,
        READING_ESCAPE,
        READING_LATE_ESCAPE, // it has been given as a key, but the rest may yet come
        READING_CONTROL,     // after ESC [
        READING_KEYPAD,      // after ESC O
        READING_STRING,      // a terminal's reply
    } state;
    char parameters[SEQUENCE_MOST + 1];
    int length;
    int raw_left;  // bytes of an old mouse report or a console's function key
    int utf8_left; // bytes of a character
    bool with_alt, pasting;
    int row, column; // of the last KEY_MOUSE, from 0
} Keyboard;

// The key that this byte completes, or KEY_NONE. Every way of sending Enter gives KEY_ENTER, and
// likewise KEY_BACKSPACE; Ctrl-C gives KEY_INTERRUPT, and a press of the left button KEY_MOUSE.
// Shift with an arrow gives KEY_SLEFT, KEY_SRIGHT, KEY_SR (up) or KEY_SF (down).
int keyboard_take(Keyboard *keyboard, unsigned char byte);

// Tells that no byte has come for so long. Gives KEY_ESCAPE for an Esc that stayed alone.
int keyboard_idle(Keyboard *keyboard, double silent_s);
