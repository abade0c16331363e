#include "common/lines.h"

#include "common/text.h"

#include <string.h>
#include <sys/ioctl.h>

enum { INDENT = 2 };

static int character_columns(const char *character) {
    gunichar code = g_utf8_get_char(character);
    if (g_unichar_iszerowidth(code))
        return 0;
    return g_unichar_iswide(code) ? 2 : 1;
}

int line_columns(const char *text) {
    int columns = 0;
    for (; *text && *text != '\n'; text = g_utf8_next_char(text))
        columns += character_columns(text);
    return columns;
}

const char *line_fitting_end(const char *text, int columns) {
    for (; *text && *text != '\n'; text = g_utf8_next_char(text)) {
        columns -= character_columns(text);
        if (columns < 0)
            break;
    }
    return text;
}

char **lines_wrap(const char *text, int columns) {
    g_autofree char *safe = text_printable(text);
    GPtrArray *lines = g_ptr_array_new();
    for (const char *start = safe; *start;) {
        const char *end = line_fitting_end(start, MAX(columns, 2));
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

int stream_columns(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static const char *word_end(const char *word) {
    const char *quote = g_str_has_prefix(word, "'earshot ") ? strchr(word + 1, '\'') : NULL;
    return strchrnul(quote ? quote : word, ' ');
}

static void print_line(FILE *stream, const char *line, int columns) {
    int used = 0;
    for (const char *at = line; *at;) {
        int blanks = (int)strspn(at, " ");
        const char *start = at + blanks, *end = word_end(start);
        g_autofree char *word = g_strndup(start, end - start);
        int width = line_columns(word);
        if (used > INDENT && used + blanks + width > columns) {
            fputc('\n', stream);
            used = 0;
            blanks = INDENT;
        }
        fprintf(stream, "%*s%s", blanks, "", word);
        used += blanks + width;
        at = end;
    }
    fputc('\n', stream);
}

void lines_print(FILE *stream, const char *text, int columns) {
    g_autofree char *safe = text_printable(text);
    for (char *rest = safe, *line; (line = strsep(&rest, "\n"));) {
        if (columns == 0 || g_str_has_prefix(line, COMMAND_INDENT))
            fprintf(stream, "%s\n", line);
        else
            print_line(stream, line, columns);
    }
}
