#include "harness/screen/keys.h"

#include "harness/screen/terminal.h"
#include "harness/session/booth.h"

enum { FINE_DEG = 1, COARSE_DEG = 30, MOST_KEYS = 6, LABEL_COLUMNS = 12, HELP_LABEL_COLUMNS = 22 };

#define IN(stage) (1U << STAGE_##stage)
#define POINTING (IN(TRIAL) | IN(CORRECTION))
#define WAITING (IN(INSTRUCTIONS) | IN(SIDES_FAILED) | IN(READY) | IN(BREAK) | IN(DEVICE))
#define CHECKING (IN(LEVEL) | IN(SIDES))
#define BETWEEN_TRIALS (IN(READY) | IN(BREAK) | IN(PAUSED) | IN(RATING) | IN(FINISHED))
#define UNDER_WAY (WAITING | CHECKING | IN(TRIAL) | IN(RATING) | IN(FEEDBACK))

typedef struct {
    int first, last; // a range of keys
    int value;       // of the event, for the first key; it rises through the range
} Key;

typedef struct {
    unsigned stages;
    EventKind event;
    const char *label, *plain_label; // the second where the first needs symbols
    const char *meaning;
    bool only_in_help;
    Key keys[MOST_KEYS];
} Binding;

// clang-format off
#define KEY(code) {code, code, 0}
#define GIVING(code, value) {code, code, value}

static const Binding bindings[] = {
    {POINTING, EVENT_TURN, "← →", "Left Right", "turn by 5 degrees",
     .keys = {GIVING(KEY_LEFT, -POINTER_STEP_DEG), GIVING(KEY_RIGHT, POINTER_STEP_DEG)}},
    {POINTING, EVENT_ADVANCE, "↑ ↓", "Up Down", "to the front or back",
     .keys = {GIVING(KEY_UP, POINTER_STEP_DEG), GIVING(KEY_DOWN, -POINTER_STEP_DEG)}},
    {POINTING, EVENT_TURN, "PgUp PgDn", .meaning = "turn by 30 degrees",
     .keys = {GIVING(KEY_PPAGE, -COARSE_DEG), GIVING(KEY_NPAGE, COARSE_DEG)}},
    {POINTING, EVENT_TURN, "Shift ← →", "Shift Left Right", "turn by 30 degrees", true,
     .keys = {GIVING(KEY_SLEFT, -COARSE_DEG), GIVING(KEY_SRIGHT, COARSE_DEG)}},
    {POINTING, EVENT_TURN, "[ ]", .meaning = "turn by 1 degree",
     .keys = {GIVING('[', -FINE_DEG), GIVING(']', FINE_DEG)}},
    {POINTING, EVENT_TYPE, "0-9 -", .meaning = "type an angle",
     .keys = {{'0', '9', '0'}, {'+', '.', '+'}}}, // with a decimal mark, 4.5 is refused and not read as 45
    {POINTING, EVENT_ERASE, "Backspace", .meaning = "erase a digit", true, {KEY(KEY_BACKSPACE)}},
    {POINTING, EVENT_POINT, "Mouse", .meaning = "click to point", true, {KEY(KEY_MOUSE)}},
    {POINTING, EVENT_CONFIRM, "Enter", .meaning = "confirm", .keys = {KEY(KEY_ENTER)}},
    {IN(CORRECTION), EVENT_CANCEL, "Esc", .meaning = "keep it as it was", .keys = {KEY(KEY_ESCAPE)}},

    {IN(LEVEL), EVENT_STEP, "↑ ↓", "Up Down", "louder, quieter",
     .keys = {GIVING(KEY_UP, 1), GIVING(KEY_DOWN, -1), GIVING('+', 1), GIVING('-', -1)}},
    {IN(SIDES), EVENT_CHOOSE, "← →", "Left Right", "that ear",
     .keys = {GIVING(KEY_LEFT, SIDE_LEFT), GIVING(KEY_RIGHT, SIDE_RIGHT)}},
    {IN(SIDES), EVENT_CHOOSE, "↑", "Up", "both", .keys = {GIVING(KEY_UP, SIDE_BOTH)}},
    {IN(RATING), EVENT_CHOOSE, "1-5", .meaning = "rate the sound",
     .keys = {{'0' + LOWEST_RATING, '0' + HIGHEST_RATING, LOWEST_RATING}}},

    {WAITING | IN(LEVEL) | IN(FEEDBACK), EVENT_CONFIRM, "Enter", .meaning = "go on",
     .keys = {KEY(KEY_ENTER)}},
    {IN(PAUSED) | IN(HELP), EVENT_CONFIRM, "Enter", .meaning = "go on",
     .keys = {KEY(KEY_ENTER), KEY(KEY_ESCAPE), KEY(' '), KEY('p'), KEY('?')}},
    {IN(FINISHED), EVENT_CONFIRM, "Enter", .meaning = "close", .keys = {KEY(KEY_ENTER), KEY('q')}},
    {IN(QUITTING), EVENT_CONFIRM, "y", .meaning = "yes, quit", .keys = {KEY('y'), KEY(KEY_ENTER)}},
    {IN(QUITTING), EVENT_CANCEL, "n", .meaning = "no, go on", .keys = {KEY('n'), KEY(KEY_ESCAPE)}},
    {IN(UNSAVED), EVENT_CONFIRM, "Enter", .meaning = "try again", .keys = {KEY(KEY_ENTER)}},
    {IN(UNSAVED), EVENT_INTERRUPT, "q", .meaning = "quit without it", .keys = {KEY('q')}},

    {IN(TRIAL) | CHECKING, EVENT_REPLAY, "Space", .meaning = "replay", .keys = {KEY(' ')}},
    {IN(TRIAL), EVENT_MISSED, "x", .meaning = "I missed it", .keys = {KEY('x')}},
    {IN(TRIAL) | BETWEEN_TRIALS, EVENT_CORRECT, "c", .meaning = "correct last answer", .keys = {KEY('c')}},
    {IN(TRIAL) | IN(FEEDBACK), EVENT_PAUSE, "p", .meaning = "pause", .keys = {KEY('p')}},
    {UNDER_WAY | IN(PAUSED) | IN(HELP), EVENT_QUIT, "q", .meaning = "quit", .keys = {KEY('q')}},
    {IN(TRIAL) | IN(INSTRUCTIONS) | IN(READY) | IN(PAUSED), EVENT_HELP, "?", .meaning = "all keys",
     .keys = {KEY('?')}},
};
// clang-format on

static const Binding *const bindings_end = bindings + G_N_ELEMENTS(bindings);

static bool applies(const Binding *binding, const View *view) {
    return binding->stages & 1U << view->stage;
}

// A key that would do nothing just now is not shown.
static bool is_offered(const Binding *binding, const View *view) {
    if (binding->event == EVENT_CORRECT && !view->can_correct)
        return false;
    if (binding->event == EVENT_REPLAY && view->stage == STAGE_TRIAL && view->replays_left == 0)
        return false;
    bool held_up = (view->stage == STAGE_BREAK && view->break_left_s > 0) ||
                   (view->stage == STAGE_DEVICE && !view->device_ready);
    if (binding->event == EVENT_CONFIRM && held_up)
        return false;
    return applies(binding, view) && !binding->only_in_help;
}

bool keys_translate(int key, const View *view, Event *event) {
    if (key >= 'A' && key <= 'Z') // Caps Lock
        key += 'a' - 'A';
    for (const Binding *binding = bindings; binding < bindings_end; binding++) {
        for (size_t i = 0; applies(binding, view) && i < MOST_KEYS && binding->keys[i].first; i++) {
            const Key *range = &binding->keys[i];
            if (key >= range->first && key <= range->last) {
                *event = (Event){binding->event, .value = range->value + key - range->first};
                return true;
            }
        }
    }
    return false;
}

static const char *label_of(const Binding *binding) {
    return binding->plain_label && !terminal_has_symbols() ? binding->plain_label : binding->label;
}

static void draw_binding(const Binding *binding, int row, int column, int label_columns) {
    terminal_print(row, column, STYLE_STRONG, "%s", label_of(binding));
    terminal_print(row, column + label_columns, STYLE_PLAIN, "%s", binding->meaning);
}

void keys_draw(const View *view, Area area) {
    int row = area.top;
    for (const Binding *binding = bindings; binding < bindings_end; binding++)
        if (is_offered(binding, view) && row < area.top + area.rows)
            draw_binding(binding, row++, area.left, LABEL_COLUMNS);
}

void keys_draw_line(const View *view, Area area) {
    int column = area.left;
    for (const Binding *binding = bindings; binding < bindings_end; binding++) {
        if (is_offered(binding, view)) {
            column = terminal_print(area.top, column, STYLE_STRONG, "%s ", label_of(binding));
            column = terminal_print(area.top, column, STYLE_PLAIN, "%s   ", binding->meaning);
        }
    }
}

int keys_draw_help(Area area) {
    int row = area.top;
    for (const Binding *binding = bindings; binding < bindings_end; binding++)
        if (binding->stages & IN(TRIAL))
            draw_binding(binding, row++, area.left, HELP_LABEL_COLUMNS);
    return row;
}
