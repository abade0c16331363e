#include "harness/screen/keyboard.h"

#include "common/number.h"

#include <string.h>

enum { CONTROL_C = 3, BELL = 7, DELETE = 127, OLD_MOUSE_BYTES = 3, OLD_MOUSE_OFFSET = 32 };
enum { SINGLE_BYTE_KEYPAD = 0x8F, SINGLE_BYTE_CONTROL = 0x9B };

// A remote terminal may deliver a sequence in pieces.
static const double LONE_ESCAPE_S = 0.25, BROKEN_OFF_S = 1.5;

static bool is_among(unsigned char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static int begin(Keyboard *keyboard, int state) {
    keyboard->state = state;
    keyboard->length = keyboard->raw_left = 0;
    memset(keyboard->parameters, 0, sizeof keyboard->parameters);
    return KEY_NONE;
}

// ---- What a whole sequence means

static int arrow(const char *parameters, unsigned char letter) {
    static const int plain[] = {KEY_UP, KEY_DOWN, KEY_RIGHT, KEY_LEFT};
    static const int shifted[] = {KEY_SR, KEY_SF, KEY_SRIGHT, KEY_SLEFT};
    if (!*parameters || strcmp(parameters, "1") == 0)
        return plain[letter - 'A'];
    bool shift = strcmp(parameters, "1;2") == 0 || strcmp(parameters, "2") == 0;
    return shift ? shifted[letter - 'A'] : KEY_NONE;
}

static int click(Keyboard *keyboard, int64_t button, int64_t column, int64_t row) {
    keyboard->column = (int)column - 1;
    keyboard->row = (int)row - 1;
    return button == 0 ? KEY_MOUSE : KEY_NONE;
}

// "BUTTON;COLUMN;ROW"
static int read_click(Keyboard *keyboard, const char *parameters) {
    g_auto(GStrv) fields = g_strsplit(parameters, ";", -1);
    int64_t numbers[3];
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (!fields[i] || !integer_parse(fields[i], 0, G_MAXINT, &numbers[i], NULL))
            return KEY_NONE;
    return click(keyboard, numbers[0], numbers[1], numbers[2]);
}

static int numbered_key(Keyboard *keyboard) {
    const char *number = keyboard->parameters;
    if (strcmp(number, "200") == 0 || strcmp(number, "201") == 0)
        keyboard->pasting = number[2] == '0';
    return strcmp(number, "3") == 0   ? KEY_DC
           : strcmp(number, "5") == 0 ? KEY_PPAGE
           : strcmp(number, "6") == 0 ? KEY_NPAGE
                                      : KEY_NONE;
}

static int control_key(Keyboard *keyboard, unsigned char last) {
    const char *parameters = keyboard->parameters;
    if (last >= 'A' && last <= 'D')
        return arrow(parameters, last);
    if (last >= 'a' && last <= 'd' && !*parameters) // rxvt's
        return arrow("2", last - 'a' + 'A');
    if (last == 'M' && *parameters == '<')
        return read_click(keyboard, parameters + 1);
    if (last == '~')
        return numbered_key(keyboard);
    return last == 'Z' ? KEY_BTAB : KEY_NONE;
}

// In its application mode, the keypad sends "*+,-./0123456789" as the letters from j to y.
static int keypad_key(const Keyboard *keyboard, unsigned char last) {
    if (last >= 'A' && last <= 'D')
        return arrow(keyboard->parameters, last);
    if (last >= 'j' && last <= 'y')
        return last - 'j' + '*';
    return last == 'M' ? KEY_ENTER : KEY_NONE;
}

// ---- Where a sequence ends

static int take_raw(Keyboard *keyboard, unsigned char byte) {
    keyboard->parameters[keyboard->length++] = (char)(byte - OLD_MOUSE_OFFSET);
    if (--keyboard->raw_left > 0)
        return KEY_NONE;
    keyboard->state = READING_KEYS;
    const unsigned char *report = (const unsigned char *)keyboard->parameters;
    return keyboard->length == OLD_MOUSE_BYTES ? click(keyboard, report[0], report[1], report[2])
                                               : KEY_NONE;
}

static int take_in_sequence(Keyboard *keyboard, unsigned char byte) {
    bool is_control = keyboard->state == READING_CONTROL;
    if (is_control && keyboard->length == 0 && is_among(byte, "M[")) {
        keyboard->raw_left = byte == 'M' ? OLD_MOUSE_BYTES : 1;
        return KEY_NONE;
    }
    // Against the standard, rxvt ends a shifted key with a dollar, and xterm the keypad's space
    // with a space.
    bool ends_early =
        is_control ? byte == '$' && !strpbrk(keyboard->parameters, "?;") : byte == ' ';
    if (byte >= ' ' && byte < '@' && !ends_early) {
        if (keyboard->length < SEQUENCE_MOST)
            keyboard->parameters[keyboard->length++] = (char)byte;
        return KEY_NONE;
    }
    keyboard->state = READING_KEYS;
    return is_control ? control_key(keyboard, byte) : keypad_key(keyboard, byte);
}

// Anything that begins no sequence is a key with Alt, or the end of a reply.
static int take_after_escape(Keyboard *keyboard, unsigned char byte) {
    if (byte == '[')
        return begin(keyboard, READING_CONTROL);
    if (byte == 'O')
        return begin(keyboard, READING_KEYPAD);
    return begin(keyboard, is_among(byte, "]P^_X") ? READING_STRING : READING_KEYS);
}

static int take_alone(Keyboard *keyboard, unsigned char byte) {
    keyboard->state = READING_KEYS;
    keyboard->with_alt = false;
    if (byte == SINGLE_BYTE_CONTROL || byte == SINGLE_BYTE_KEYPAD)
        return begin(keyboard, byte == SINGLE_BYTE_CONTROL ? READING_CONTROL : READING_KEYPAD);
    if (byte == '\n' || byte == '\r')
        return KEY_ENTER;
    if (byte == '\b' || byte == DELETE)
        return KEY_BACKSPACE;
    return byte > 0 && byte < DELETE ? byte : KEY_NONE;
}

static int take_by_state(Keyboard *keyboard, unsigned char byte) {
    switch (keyboard->state) {
    case READING_ESCAPE:
        return take_after_escape(keyboard, byte);
    case READING_LATE_ESCAPE:
        return is_among(byte, "[O]P") ? take_after_escape(keyboard, byte)
                                      : take_alone(keyboard, byte);
    case READING_CONTROL:
    case READING_KEYPAD:
        return take_in_sequence(keyboard, byte);
    case READING_STRING:
        return byte == BELL ? begin(keyboard, READING_KEYS) : KEY_NONE;
    default:
        return take_alone(keyboard, byte);
    }
}

int keyboard_take(Keyboard *keyboard, unsigned char byte) {
    if (byte == CONTROL_C)
        return KEY_INTERRUPT;
    if (byte == KEY_ESCAPE) {
        keyboard->with_alt = keyboard->state == READING_ESCAPE;
        return begin(keyboard, READING_ESCAPE);
    }
    if (keyboard->raw_left > 0)
        return keyboard->pasting ? begin(keyboard, READING_KEYS) : take_raw(keyboard, byte);
    // A byte inside a character can look like the start of a sequence.
    bool continues = keyboard->utf8_left > 0 && byte >= 0x80 && byte < 0xC0;
    keyboard->utf8_left = continues ? keyboard->utf8_left - 1 : g_utf8_skip[byte] - 1;
    int key = continues ? KEY_NONE : take_by_state(keyboard, byte);
    return keyboard->pasting || keyboard->with_alt ? KEY_NONE : key;
}

int keyboard_idle(Keyboard *keyboard, double silent_s) {
    if (keyboard->state == READING_ESCAPE && silent_s >= LONE_ESCAPE_S) {
        keyboard->state = READING_LATE_ESCAPE;
        return keyboard->pasting ? KEY_NONE : KEY_ESCAPE;
    }
    if (silent_s >= BROKEN_OFF_S)
        *keyboard = (Keyboard){0};
    return KEY_NONE;
}
