#include "harness/screen/measurement_form.h"

#include "common/number.h"
#include "estimators/measurements/measurements.h"
#include "harness/screen/terminal.h"

#include <math.h>
#include <string.h>

enum { MOST_TYPED = 8, LIST_TOP = 2, LINES_BELOW_LIST = 10, MARGIN = 2 };

typedef enum { FORM_OPEN, FORM_ASKING_TO_LEAVE, FORM_SAVED, FORM_LEFT } FormState;

typedef struct {
    const char *participant;
    MeasurementSet needed;
    double values[MEASUREMENT_COUNT];
    int current;
    char typed[MOST_TYPED + 1]; // replaces the current value once it is accepted
    bool changed;
    GError *complaint; // shown until the next key
    FormState state;
} Form;

static void draw_row(const Form *form, int index, int row) {
    const Measurement *measurement = measurement_at(index);
    bool is_current = index == form->current;
    g_autofree char *name = g_strdelimit(g_strdup(measurement->plain_name), "_", ' ');
    g_autofree char *value = is_current && *form->typed ? g_strconcat(form->typed, "_", NULL)
                             : isnan(form->values[index])
                                 ? g_strdup("")
                                 : g_strdup_printf("%g", form->values[index]);
    terminal_print(row, 0, is_current ? STYLE_ACCENT : STYLE_PLAIN, "%c %c %-13s %-33s [%9s] %s",
                   is_current ? '>' : ' ', form->needed & ONE_MEASUREMENT(index) ? '*' : ' ',
                   measurement->column, name, value, measurement->unit);
}

// Gives the row after the list, which scrolls to keep the current measurement in its middle.
static int draw_list(const Form *form) {
    int shown = CLAMP(LINES - LIST_TOP - LINES_BELOW_LIST, 1, MEASUREMENT_COUNT);
    int first = CLAMP(form->current - shown / 2, 0, MEASUREMENT_COUNT - shown);
    for (int i = 0; i < shown; i++)
        draw_row(form, first + i, LIST_TOP + i);
    return LIST_TOP + shown;
}

static void draw(const Form *form) {
    const Measurement *measurement = measurement_at(form->current);
    MeasurementSet known = measurements_known(form->values);
    int width = MAX(COLS - 2 * MARGIN, 1);
    erase();
    int column = terminal_print(0, MARGIN, STYLE_STRONG, "Measurements of %s", form->participant);
    column = terminal_print(0, column, STYLE_PLAIN, "   %d of %d taken, ",
                            __builtin_popcountll(known), MEASUREMENT_COUNT);
    if (form->needed)
        terminal_print(0, column, STYLE_PLAIN, "%d needed (*) to go",
                       __builtin_popcountll(form->needed & ~known));
    else
        terminal_print(0, column, STYLE_STRONG, "all optional: s goes on");

    int row = draw_list(form) + 1;
    row = terminal_paragraph(row, MARGIN, width, STYLE_STRONG, measurement->instructions);
    terminal_print(row, MARGIN, STYLE_PLAIN, "Usually about %g %s. Leave it empty if not taken.",
                   measurement->typical, measurement->unit);
    if (form->complaint)
        terminal_paragraph(row + 2, MARGIN, width, STYLE_WARNING, form->complaint->message);
    if (form->state == FORM_ASKING_TO_LEAVE)
        terminal_print(LINES - 1, MARGIN, STYLE_WARNING, "Leave and lose the changes? y/n");
    else
        terminal_print(LINES - 1, MARGIN, STYLE_FAINT,
                       "Type a number   Enter next   Up/Down move   Del clear   s save   q leave");
    refresh();
}

// False, with a complaint, if what was typed cannot be the current measurement.
static bool accept_typed(Form *form) {
    if (!*form->typed)
        return true;
    double value;
    if (!number_parse(form->typed, -INFINITY, INFINITY, &value, &form->complaint) ||
        !measurement_check(form->current, value, &form->complaint))
        return false;
    form->values[form->current] = value;
    form->typed[0] = '\0';
    form->changed = true;
    return true;
}

static void move_by(Form *form, int rows) {
    if (accept_typed(form))
        form->current = CLAMP(form->current + rows, 0, MEASUREMENT_COUNT - 1);
}

static void clear_current(Form *form) {
    form->changed |= !isnan(form->values[form->current]);
    form->values[form->current] = NAN;
    form->typed[0] = '\0';
}

static void edit(Form *form, int key) {
    size_t length = strlen(form->typed);
    if (key == KEY_DC || (key == KEY_BACKSPACE && length == 0)) {
        clear_current(form);
    } else if (key == KEY_BACKSPACE) {
        form->typed[length - 1] = '\0';
    } else if (key > 0 && key < 128 && strchr("0123456789.,-", key) && length < MOST_TYPED) {
        form->typed[length] = key == ',' ? '.' : (char)key;
        form->typed[length + 1] = '\0';
    }
}

static void take_key(Form *form, int key) {
    g_clear_error(&form->complaint);
    switch (key) {
    case KEY_ENTER:
    case KEY_DOWN:
    case '\t':
        move_by(form, 1);
        break;
    case KEY_UP:
    case KEY_BTAB:
        move_by(form, -1);
        break;
    case KEY_NPAGE:
        move_by(form, PINNA_MEASUREMENTS);
        break;
    case KEY_PPAGE:
        move_by(form, -PINNA_MEASUREMENTS);
        break;
    case 's':
    case 'S':
        if (accept_typed(form) && measurements_check(form->values, &form->complaint))
            form->state = FORM_SAVED;
        break;
    case 'q':
    case 'Q':
    case KEY_ESCAPE:
        form->state = form->changed || *form->typed ? FORM_ASKING_TO_LEAVE : FORM_LEFT;
        break;
    default:
        edit(form, key);
    }
}

bool measurement_form_run(const char *participant, MeasurementSet needed,
                          double measurements[MEASUREMENT_COUNT], GError **error) {
    g_autoptr(Terminal) terminal = terminal_open(error);
    if (!terminal)
        return false;
    Form form = {.participant = participant, .needed = needed};
    memcpy(form.values, measurements, sizeof form.values);

    while (form.state != FORM_SAVED && form.state != FORM_LEFT) {
        draw(&form);
        int key = terminal_read(terminal, -1).key;
        if (key == KEY_RESIZE)
            continue;
        if (key == KEY_INTERRUPT)
            form.state = FORM_LEFT;
        else if (form.state == FORM_ASKING_TO_LEAVE)
            form.state = key == 'y' || key == 'Y' ? FORM_LEFT : FORM_OPEN;
        else
            take_key(&form, key);
    }
    g_clear_error(&form.complaint);
    if (form.state == FORM_LEFT)
        return fail(error, "the form was left without saving");
    memcpy(measurements, form.values, sizeof form.values);
    return true;
}
