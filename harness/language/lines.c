#include "harness/language/lines.h"

#include "common/text.h"

#include <string.h>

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
