#include "harness/screen/terminal.h"

#include "common/lines.h"
#include "common/text.h"

#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"

enum { SIGNAL_CHECK_MS = 50 };

static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                     SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

struct Terminal {
    SCREEN *screen;
    Keyboard keyboard;
    int64_t last_byte_us;
};

// Signal handlers can reach only static state.
static volatile sig_atomic_t interrupted;
static struct sigaction earlier_actions[NSIG];
static bool marks_pastes;

// The locale names no character set, or one that is not installed.
static bool charset_unknown;

static void note_interruption(G_GNUC_UNUSED int signal_number) {
    interrupted = true;
}

static void give_back(void) {
    if (marks_pastes)
        fputs(UNMARK_PASTES, stdout);
    fflush(stdout);
    marks_pastes = false;
    endwin();
}

// This is not safe in a handler, but the program is lost already.
static void restore_and_crash(int signal_number) {
    sigaction(signal_number, &earlier_actions[signal_number], NULL);
    give_back();
    raise(signal_number);
}

static void catch_signals(const int *signals, size_t count, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &action, &earlier_actions[signals[i]]);
}

static void release_signals(const int *signals, size_t count) {
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &earlier_actions[signals[i]], NULL);
}

bool terminal_present(void) {
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static void start_colours(void) {
    if (!has_colors() || g_getenv("NO_COLOR"))
        return;
    start_color();
    short background = use_default_colors() == OK ? -1 : COLOR_BLACK;
    init_pair(STYLE_ACCENT, COLOR_CYAN, background);
    init_pair(STYLE_WARNING, COLOR_RED, background);
    init_pair(STYLE_TARGET, COLOR_YELLOW, background);
}

Terminal *terminal_open(GError **error) {
    if (!terminal_present())
        return fail_null(error, "this needs a terminal for both its input and its output");

    interrupted = false;
    catch_signals(ending_signals, G_N_ELEMENTS(ending_signals), note_interruption);
    catch_signals(crash_signals, G_N_ELEMENTS(crash_signals), restore_and_crash);
    g_autoptr(Terminal) terminal = g_new0(Terminal, 1);
    // Nearly every terminal reads UTF-8, so words are sent in it. Pictures keep to ASCII.
    charset_unknown = strcmp(setlocale(LC_CTYPE, NULL), "C") == 0;
    if (charset_unknown)
        setlocale(LC_CTYPE, "C.UTF-8");
    terminal->screen = newterm(NULL, stdout, stdin);
    if (!terminal->screen || !tigetstr("cup"))
        return fail_null(error, "cannot draw on a terminal of type '%s'. Try TERM=xterm.",
                         g_getenv("TERM") ? g_getenv("TERM") : "");
    // Until it has been suspended once, ncurses writes a picture in dozens of pieces, which tears.
    endwin();
    refresh();
    raw(); // a stray Ctrl-S or Ctrl-Z must not freeze a test
    noecho();
    typeahead(-1);
    curs_set(0);
    start_colours();
    return g_steal_pointer(&terminal);
}

void terminal_close(Terminal *terminal) {
    if (terminal->screen) {
        flushinp(); // or the shell would get the keys that were meant for us
        give_back();
        delscreen(terminal->screen);
    }
    if (charset_unknown)
        setlocale(LC_CTYPE, "C");
    release_signals(ending_signals, G_N_ELEMENTS(ending_signals));
    release_signals(crash_signals, G_N_ELEMENTS(crash_signals));
    g_free(terminal);
}

static bool hung_up(void) {
    struct pollfd input = {.fd = STDIN_FILENO};
    return poll(&input, 1, 0) > 0;
}

void terminal_use_mouse(void) {
    mousemask(BUTTON1_PRESSED, NULL);
    mouseinterval(0);
    marks_pastes = true;
    fputs(MARK_PASTES, stdout);
    fflush(stdout);
}

// Curses decodes nothing, so its only codes are for a new size and for the Linux console's mouse.
static Press decode(Terminal *terminal, int input) {
    Keyboard *keyboard = &terminal->keyboard;
    int64_t now_us = g_get_monotonic_time();
    MEVENT click;
    if (input == ERR)
        return (Press){
            .key = keyboard_idle(keyboard, (double)(now_us - terminal->last_byte_us) / 1e6)};
    if (input == KEY_MOUSE && getmouse(&click) == OK)
        return (Press){KEY_MOUSE, click.y, click.x};
    if (input > UCHAR_MAX)
        return (Press){.key = KEY_RESIZE};
    terminal->last_byte_us = now_us;
    int key = keyboard_take(keyboard, (unsigned char)input);
    return (Press){key, keyboard->row, keyboard->column};
}

Press terminal_read(Terminal *terminal, int timeout_ms) {
    timeout(timeout_ms < 0 ? SIGNAL_CHECK_MS : timeout_ms);
    while (!interrupted && !hung_up()) {
        int input = getch();
        Press press = decode(terminal, input);
        if (press.key == KEY_INTERRUPT)
            interrupted = true;
        else if (press.key != KEY_NONE || (input == ERR && timeout_ms >= 0))
            return press;
    }
    return (Press){.key = KEY_INTERRUPT};
}

bool terminal_has_symbols(void) {
    // The fonts of the Linux console speak UTF-8 but lack braille.
    return !charset_unknown && g_get_charset(NULL) && strcmp(termname(), "linux") != 0;
}

bool terminal_can_show(const char *text) {
    g_autofree char *converted = g_locale_from_utf8(text, -1, NULL, NULL, NULL);
    return converted;
}

static int attributes_of(Style style) {
    static const attr_t emphasis[] = {
        [STYLE_PLAIN] = A_NORMAL, [STYLE_STRONG] = A_BOLD,  [STYLE_FAINT] = A_DIM,
        [STYLE_ACCENT] = A_BOLD,  [STYLE_WARNING] = A_BOLD, [STYLE_TARGET] = A_BOLD | A_REVERSE,
    };
    bool coloured = COLORS > 0 && style >= STYLE_ACCENT;
    return (int)(emphasis[style] | (coloured ? COLOR_PAIR(style) : 0));
}

int terminal_print(int row, int column, Style style, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    if (move(row, column) == ERR)
        return column;

    g_autofree char *safe = text_printable(text);
    const char *charset;
    g_get_charset(&charset);
    g_autofree char *shown =
        g_convert_with_fallback(safe, line_fitting_end(safe, COLS - column) - safe, charset,
                                "UTF-8", "?", NULL, NULL, NULL);
    attrset(attributes_of(style));
    addstr(shown ? shown : "?");
    attrset(A_NORMAL);
    return getcury(stdscr) == row ? getcurx(stdscr) : COLS;
}

void terminal_put(int row, int column, Style style, gunichar character) {
    attrset(attributes_of(style));
    mvaddnwstr(row, column, &(wchar_t){(wchar_t)character}, 1);
    attrset(A_NORMAL);
}

int terminal_paragraph(int row, int column, int width, Style style, const char *text) {
    g_auto(GStrv) lines = lines_wrap(text, width);
    for (char **line = lines; *line; line++)
        terminal_print(row++, column, style, "%s", *line);
    return row;
}
