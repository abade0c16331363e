#include "harness/screen/terminal.h"

#include "common/text.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 50, SIGNAL_CHECK_MS = 100, CONTROL_C = 3, DELETE = 127 };

static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                     SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU};
static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

struct Terminal {
    SCREEN *screen;
};

// Signal handlers can reach only static state.
static volatile sig_atomic_t interrupted;
static struct sigaction earlier_actions[NSIG];

static void note_interruption(G_GNUC_UNUSED int signal_number) {
    interrupted = true;
}

// endwin is not safe in a handler, but the program is lost already.
static void restore_and_crash(int signal_number) {
    sigaction(signal_number, &earlier_actions[signal_number], NULL);
    endwin();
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
}

Terminal *terminal_open(GError **error) {
    if (!terminal_present())
        return fail_null(error, "this needs a terminal for both its input and its output");

    interrupted = false;
    catch_signals(ending_signals, G_N_ELEMENTS(ending_signals), note_interruption);
    catch_signals(crash_signals, G_N_ELEMENTS(crash_signals), restore_and_crash);
    g_autoptr(Terminal) terminal = g_new0(Terminal, 1);
    terminal->screen = newterm(NULL, stdout, stdin);
    if (!terminal->screen || !tigetstr("cup"))
        return fail_null(error, "cannot draw on a terminal of type '%s'. Try TERM=xterm.",
                         g_getenv("TERM") ? g_getenv("TERM") : "");
    // Until it has been suspended once, ncurses writes a picture in dozens of pieces, which tears.
    endwin();
    refresh();
    raw(); // a stray Ctrl-S or Ctrl-Z must not freeze a test
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    typeahead(-1);
    curs_set(0);
    start_colours();
    return g_steal_pointer(&terminal);
}

void terminal_close(Terminal *terminal) {
    if (terminal->screen) {
        flushinp(); // or the shell would get the keys that were meant for us
        endwin();
        delscreen(terminal->screen);
    }
    release_signals(ending_signals, G_N_ELEMENTS(ending_signals));
    release_signals(crash_signals, G_N_ELEMENTS(crash_signals));
    g_free(terminal);
}

static bool hung_up(void) {
    struct pollfd input = {.fd = STDIN_FILENO};
    return poll(&input, 1, 0) > 0;
}

int terminal_read_key(int timeout_ms) {
    int key = KEY_NONE;
    timeout(timeout_ms < 0 ? SIGNAL_CHECK_MS : timeout_ms);
    do {
        if (interrupted || hung_up())
            return KEY_INTERRUPT;
        key = getch();
    } while (key == KEY_NONE && timeout_ms < 0);

    if (key == CONTROL_C) {
        interrupted = true;
        return KEY_INTERRUPT;
    }
    if (key == '\n' || key == '\r')
        return KEY_ENTER;
    return key == '\b' || key == DELETE ? KEY_BACKSPACE : key;
}

bool terminal_has_symbols(void) {
    // The fonts of the Linux console speak UTF-8 but lack braille.
    return g_get_charset(NULL) && strcmp(termname(), "linux") != 0;
}

static int attributes_of(Style style) {
    static const attr_t emphasis[] = {
        [STYLE_PLAIN] = A_NORMAL, [STYLE_STRONG] = A_BOLD,  [STYLE_FAINT] = A_DIM,
        [STYLE_ACCENT] = A_BOLD,  [STYLE_WARNING] = A_BOLD,
    };
    bool coloured = COLORS > 0 && style >= STYLE_ACCENT;
    return (int)(emphasis[style] | (coloured ? COLOR_PAIR(style) : 0));
}

static int columns_of(const char *character) {
    gunichar code = g_utf8_get_char(character);
    if (g_unichar_iszerowidth(code))
        return 0;
    return g_unichar_iswide(code) ? 2 : 1;
}

// The end of as much of the first line as fits.
static const char *fitting_end(const char *text, int width) {
    for (; *text && *text != '\n'; text = g_utf8_next_char(text)) {
        width -= columns_of(text);
        if (width < 0)
            break;
    }
    return text;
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
    g_autofree char *shown = g_convert_with_fallback(safe, fitting_end(safe, COLS - column) - safe,
                                                     charset, "UTF-8", "?", NULL, NULL, NULL);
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

char **terminal_wrap(const char *text, int width) {
    g_autofree char *safe = text_printable(text);
    GPtrArray *lines = g_ptr_array_new();
    for (const char *start = safe; *start;) {
        const char *end = fitting_end(start, MAX(width, 2));
        if (*end && *end != '\n') {
            const char *space = memrchr(start, ' ', end - start + 1);
            end = space ? space : end;
        }
        g_ptr_array_add(lines, g_strndup(start, end - start));
        start = end + (*end == ' ' || *end == '\n');
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

int terminal_paragraph(int row, int column, int width, Style style, const char *text) {
    g_auto(GStrv) lines = terminal_wrap(text, width);
    for (char **line = lines; *line; line++)
        terminal_print(row++, column, style, "%s", *line);
    return row;
}
