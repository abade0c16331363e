#include "protocols/ini.h"

#include <string.h>

#define BYTE_ORDER_MARK "\uFEFF"

static void entry_clear(void *data) {
    IniEntry *entry = data;
    g_free(entry->name);
    g_free(entry->value);
    g_free(entry->comment);
}

// Unlike g_strstrip, this also drops the no-break spaces that come with pasted text.
static char *trimmed(const char *start, const char *end) {
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    return g_strndup(start, end - start);
}

static char *trimmed_to_end(const char *start) {
    return trimmed(start, start + strlen(start));
}

static char *lowered_name(const char *start, const char *end) {
    g_autofree char *name = trimmed(start, end);
    return g_ascii_strdown(name, -1);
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

static char *comment_in(const char *rest) {
    return g_strdup(strpbrk(rest, ";#"));
}

static char *read_value(const char *text, char **comment) {
    g_autofree char *value = trimmed_to_end(text);
    const char *closing = *value == '"' ? strchr(value + 1, '"') : NULL;
    bool is_quoted = closing && is_blank_or_comment(closing + 1);
    const char *end = is_quoted ? closing : value_end(value);
    *comment = comment_in(end);
    return is_quoted ? g_strndup(value + 1, end - value - 1) : trimmed(value, end);
}

static IniEntry read_line(const char *line, size_t number) {
    if (starts_comment(line))
        return (IniEntry){INI_COMMENT, number, .comment = g_strdup(line)};
    const char *bracket = *line == '[' ? strchr(line, ']') : NULL;
    if (bracket && is_blank_or_comment(bracket + 1)) {
        g_autofree char *heading = trimmed(line + 1, bracket);
        const char *gap = heading + strcspn(heading, " \t");
        return (IniEntry){INI_SECTION, number, lowered_name(heading, gap), trimmed_to_end(gap),
                          comment_in(bracket)};
    }
    const char *sign = strpbrk(line, "=:");
    if (sign && sign != line && *line != '[') {
        IniEntry setting = {INI_SETTING, number, .name = lowered_name(line, sign)};
        setting.value = read_value(sign + 1, &setting.comment);
        return setting;
    }
    return (IniEntry){INI_MALFORMED, number, .value = g_strdup(line)};
}

static const char *next_line(const char *line_end) {
    return line_end + (line_end[0] == '\r' && line_end[1] == '\n' ? 2 : *line_end != '\0');
}

GArray *ini_split(const char *text) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(IniEntry));
    g_array_set_clear_func(entries, entry_clear);
    if (g_str_has_prefix(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);

    bool in_text = false;
    for (size_t number = 1; *text; number++) {
        const char *end = text + strcspn(text, "\r\n");
        g_autofree char *line = trimmed(text, end);
        text = next_line(end);
        if (*line == '\0' && !in_text)
            continue;

        IniEntry entry = read_line(line, number);
        if (entry.kind == INI_SECTION) {
            in_text = strcmp(entry.name, TEXT_SECTION) == 0;
        } else if (in_text && entry.kind != INI_COMMENT) {
            entry_clear(&entry);
            entry = (IniEntry){INI_TEXT, number, .value = g_steal_pointer(&line)};
        }
        g_array_append_val(entries, entry);
    }
    return entries;
}

char *ini_quote(const char *value) {
    g_autofree char *comment = NULL;
    g_autofree char *read_back = read_value(value, &comment);
    return strcmp(read_back, value) == 0 ? g_strdup(value) : g_strdup_printf("\"%s\"", value);
}
