#include "harness/screen/screen.h"

#include "harness/screen/keys.h"
#include "harness/screen/ring.h"
#include "harness/screen/terminal.h"
#include "harness/screen/wording.h"
#include "protocols/protocol.h"

#include <math.h>

enum { PANEL_KEYS_ROW = 5 };

struct Screen {
    Terminal *terminal;
    int scrolled; // lines of long instructions that are above the page
};

bool screen_is_possible(void) {
    return terminal_present();
}

Screen *screen_open(GError **error) {
    Terminal *terminal = terminal_open(error);
    if (!terminal)
        return NULL;
    mousemask(BUTTON1_PRESSED, NULL);
    mouseinterval(0);
    Screen *screen = g_new0(Screen, 1);
    screen->terminal = terminal;
    return screen;
}

void screen_close(Screen *screen) {
    terminal_close(screen->terminal);
    g_free(screen);
}

static void draw_header(const View *view, const Layout *layout) {
    Area area = layout->header;
    terminal_print(area.top, area.left, STYLE_STRONG, "Earshot");
    if (view->done == 0 && view->stage != STAGE_TRIAL)
        return;
    const char *kind = view->practice ? "Practice" : "Trial";
    int column = layout->panel.left, end = area.left + area.columns;
    if (view->stage == STAGE_TRIAL)
        column = terminal_print(area.top, column, STYLE_PLAIN, "%s %d of %d  ", kind,
                                view->done + 1, view->total);
    else
        column = terminal_print(area.top, column, STYLE_PLAIN, "%d of %d done  ", view->done,
                                view->total);

    bool symbols = terminal_has_symbols();
    int filled = (end - column) * view->done / MAX(view->total, 1);
    for (int i = 0; column + i < end; i++) {
        if (i < filled)
            terminal_put(area.top, column + i, STYLE_ACCENT, symbols ? U'━' : '=');
        else
            terminal_put(area.top, column + i, STYLE_FAINT, symbols ? U'─' : '-');
    }
}

static void draw_angle(const View *view, Area panel) {
    const Pointer *pointer = &view->pointer;
    const char *unit = terminal_has_symbols() ? "°" : " deg";
    int row = panel.top + 2;
    if (*pointer->typed && view->stage != STAGE_FEEDBACK)
        terminal_print(row, panel.left, STYLE_ACCENT, "Angle: %s_", pointer->typed);
    else if (view->has_pointer)
        terminal_print(row, panel.left, pointer->touched ? STYLE_ACCENT : STYLE_PLAIN,
                       "Angle: %d%s", pointer->azimuth_deg, unit);

    if (isfinite(view->target_deg))
        terminal_print(row + 1, panel.left, STYLE_WARNING, "The sound was at %g%s",
                       view->target_deg, unit);
    else if (view->stage == STAGE_TRIAL && view->replays_left != REPLAYS_UNLIMITED &&
             view->replays_left > 0)
        terminal_print(row + 1, panel.left, STYLE_FAINT, "Replays left: %d", view->replays_left);
}

static void draw_pointing(const View *view, const Layout *layout) {
    Area panel = layout->panel;
    ring_draw(view, layout->ring);
    int column = terminal_print(panel.top, panel.left, STYLE_STRONG, "%s", wording_title(view));
    if (view->sounding)
        terminal_print(panel.top, column, STYLE_ACCENT, terminal_has_symbols() ? "  ♪" : "  )))");
    draw_angle(view, panel);
    keys_draw(view, (Area){panel.top + PANEL_KEYS_ROW, panel.left, panel.rows - PANEL_KEYS_ROW,
                           panel.columns});
    terminal_print(layout->footer.top, layout->footer.left, STYLE_WARNING, "%s",
                   wording_notice(view->notice));
}

// Gives the row after the text. The area's last row is kept for saying that there is more.
static int draw_scrolled(Screen *screen, const char *text, Area area) {
    g_auto(GStrv) lines = terminal_wrap(text, area.columns);
    int count = (int)g_strv_length(lines), shown = MIN(count, area.rows - 1);
    screen->scrolled = CLAMP(screen->scrolled, 0, count - shown);
    for (int i = 0; i < shown; i++)
        terminal_print(area.top + i, area.left, STYLE_PLAIN, "%s", lines[screen->scrolled + i]);
    if (screen->scrolled + shown < count)
        terminal_print(area.top + shown, area.left, STYLE_ACCENT, "... %s",
                       terminal_has_symbols() ? "↓" : "(Down)");
    return area.top + shown;
}

static void draw_page(Screen *screen, const View *view, const Layout *layout) {
    Area area = layout->body;
    const char *title = wording_title(view);
    if (*title) {
        terminal_print(area.top, area.left, STYLE_STRONG, "%s", title);
        area.top += 2;
        area.rows -= 2;
    }
    if (view->stage == STAGE_INSTRUCTIONS && view->device)
        terminal_print(layout->header.top + 1, area.left, STYLE_FAINT, "Sound: %s", view->device);
    g_autofree char *text = wording_text(view);
    int row = view->stage == STAGE_HELP ? keys_draw_help(area) : draw_scrolled(screen, text, area);
    if (view->notice != NOTICE_NONE)
        row = terminal_paragraph(row + (*text != '\0'), area.left, area.columns, STYLE_WARNING,
                                 wording_notice(view->notice));
    area.top = MIN(row + 1, layout->footer.top);
    keys_draw_line(view, area);
}

static bool shows_ring(const View *view) {
    return view->stage == STAGE_TRIAL || view->stage == STAGE_CORRECTION ||
           view->stage == STAGE_FEEDBACK;
}

void screen_draw(Screen *screen, const View *view) {
    Layout layout = layout_now();
    erase();
    if (layout.fits) {
        draw_header(view, &layout);
        if (shows_ring(view))
            draw_pointing(view, &layout);
        else
            draw_page(screen, view, &layout);
    } else {
        g_autofree char *plea = g_strdup_printf(
            "The window is too small. Make it %d by %d or more.", FEWEST_COLUMNS, FEWEST_ROWS);
        terminal_paragraph(0, 0, COLS, STYLE_WARNING, plea);
    }
    refresh();
}

static bool translate(Screen *screen, const View *view, int key, Event *event) {
    MEVENT click;
    bool clicked = key == KEY_MOUSE && getmouse(&click) == OK && click.bstate & BUTTON1_PRESSED;
    if (!keys_translate(key, view, event)) {
        screen->scrolled += (key == KEY_DOWN) - (key == KEY_UP);
        return false;
    }
    return key != KEY_MOUSE ||
           (clicked && ring_azimuth_at(layout_now().ring, click.y, click.x, &event->value));
}

bool screen_read(Screen *screen, const View *view, int timeout_ms, Event *event) {
    // No trial may run where its pointer cannot be seen.
    if (!layout_now().fits && view->stage == STAGE_TRIAL) {
        *event = (Event){.kind = EVENT_PAUSE};
        return true;
    }
    for (int key; (key = terminal_read_key(timeout_ms)) != KEY_NONE; timeout_ms = 0) {
        if (key == KEY_INTERRUPT) {
            *event = (Event){.kind = EVENT_INTERRUPT};
            return true;
        }
        if (layout_now().fits && translate(screen, view, key, event))
            return true;
    }
    return false;
}
