#include "protocols/ini.h"

#include <string.h>

#define BYTE_ORDER_MARK "\uFEFF"

// Unlike g_strstrip, this also drops the no-break spaces that come with pasted text.
static char *trimmed(Pool *pool, const char *start, const char *end) {
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return pool_keep(pool, g_strndup(start, end - start), g_free);
}

static char *trimmed_to_end(Pool *pool, const char *start) {
    return trimmed(pool, start, start + strlen(start));
}

static char *lowered_name(Pool *pool, const char *start, const char *end) {
    return pool_keep(pool, g_ascii_strdown(trimmed(pool, start, end), -1), g_free);
}

static bool starts_comment(const char *text) {
    return *text == ';' || *text == '#';
}

static bool is_blank_or_comment(const char *text) {
    text += strspn(text, " \t");
    return *text == '\0' || starts_comment(text);
}

// A comment needs a space before it, so that "0; 45" is refused and not read as "0".
static const char *value_end(const char *value) {
    const char *at = value;
    while (*at && !(starts_comment(at) && (at == value || g_ascii_isspace(at[-1]))))
        at++;
    return at;
}

static char *read_value(Pool *pool, const char *text, char **comment) {
    char *value = trimmed_to_end(pool, text);
    const char *closing = *value == '"' ? strchr(value + 1, '"') : NULL;
    bool is_quoted = closing && is_blank_or_comment(closing + 1);
    const char *end = is_quoted ? closing : value_end(value);
    *comment = strpbrk(end, ";#");
    return is_quoted ? pool_keep(pool, g_strndup(value + 1, end - value - 1), g_free)
                     : trimmed(pool, value, end);
}

static IniEntry read_line(Pool *pool, char *line, size_t number) {
    if (starts_comment(line))
        return (IniEntry){INI_COMMENT, number, .comment = line};
    const char *bracket = *line == '[' ? strchr(line, ']') : NULL;
    if (bracket && is_blank_or_comment(bracket + 1)) {
        char *heading = trimmed(pool, line + 1, bracket);
        const char *gap = heading + strcspn(heading, " \t");
        return (IniEntry){INI_SECTION, number, lowered_name(pool, heading, gap),
                          trimmed_to_end(pool, gap), strpbrk(bracket, ";#")};
    }
    const char *sign = strpbrk(line, "=:");
    if (sign && sign != line && *line != '[') {
        IniEntry setting = {INI_SETTING, number, .name = lowered_name(pool, line, sign)};
        setting.value = read_value(pool, sign + 1, &setting.comment);
        return setting;
    }
    return (IniEntry){INI_MALFORMED, number, .value = line};
}

static const char *next_line(const char *line_end) {
    return line_end + (line_end[0] == '\r' && line_end[1] == '\n' ? 2 : *line_end != '\0');
}

GArray *ini_split(Pool *pool, const char *text) {
    GArray *entries = pool_array(pool, IniEntry);
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);

    bool in_text = false;
    for (size_t number = 1; *text; number++) {
        const char *end = text + strcspn(text, "\r\n");
        char *line = trimmed(pool, text, end);
        text = next_line(end);
        if (*line == '\0' && !in_text)
            continue;

        IniEntry entry = read_line(pool, line, number);
        if (entry.kind == INI_SECTION)
            in_text = strcmp(entry.name, TEXT_SECTION) == 0;
        else if (in_text && entry.kind != INI_COMMENT)
            entry = (IniEntry){INI_TEXT, number, .value = line};
        g_array_append_val(entries, entry);
    }
    return entries;
}

char *ini_quote(const char *value) {
    g_autoptr(Pool) pool = pool_new();
    const char *read_back = read_value(pool, value, &(char *){NULL});
    return strcmp(read_back, value) == 0 ? g_strdup(value) : g_strdup_printf("\"%s\"", value);
}
