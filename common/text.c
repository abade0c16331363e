#include "common/text.h"

#include <glib.h>
#include <string.h>

enum { LONGEST_NAME = 48, REPLACEMENT_CHARACTER = 0xFFFD };

static bool steers_terminal(gunichar character) {
    bool overrides_direction = (character >= 0x202A && character <= 0x202E) ||
                               (character >= 0x2066 && character <= 0x2069);
    return overrides_direction || (g_unichar_iscntrl(character) && character != '\n');
}

char *text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(safe,
                                steers_terminal(character) ? REPLACEMENT_CHARACTER : character);
    }
    return g_string_free(safe, FALSE);
}

char *text_one_line(const char *text) {
    g_autofree char *line = g_strdelimit(g_strdup(text), "\t\r\n", ' ');
    return text_printable(line);
}

void *find_named(const GPtrArray *items, const char *name) {
    for (size_t i = 0; i < items->len; i++) {
        const char *own = *(char **)items->pdata[i];
        if (name && own ? g_ascii_strcasecmp(own, name) == 0 : name == own)
            return items->pdata[i];
    }
    return NULL;
}

// Insertions, deletions, changes and swaps of neighbours, in the first LONGEST_NAME bytes.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            size_t gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(gap, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *text_nearest(const char *typed, const char *const *names) {
    const char *nearest = NULL;
    size_t too_far = 2 + strnlen(typed, LONGEST_NAME) / 4;
    for (; *names; names++) {
        size_t distance = edit_distance(typed, *names);
        if (strlen(typed) >= 3 && g_str_has_prefix(*names, typed))
            distance = MIN(distance, 1);
        if (distance < too_far) {
            nearest = *names;
            too_far = distance;
        }
    }
    return nearest;
}

char *text_suggestion(const char *typed, const char *const *names) {
    const char *nearest = text_nearest(typed, names);
    return nearest ? g_strdup_printf(" Did you mean '%s'?", nearest) : g_strdup("");
}

char *text_choices(const char *typed, const char *kinds, const char *const *names) {
    g_autofree char *suggestion = text_suggestion(typed, names),
                    *all = g_strjoinv(", ", (char **)names);
    return g_strdup_printf("%s The %s are %s", suggestion, kinds, all);
}

enum { MOST_FAULTS_SHOWN = 100 };

GPtrArray *texts_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

void texts_add(GPtrArray *texts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(texts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void texts_add_all(GPtrArray *texts, const GPtrArray *others) {
    for (size_t i = 0; i < others->len; i++)
        g_ptr_array_add(texts, g_strdup(others->pdata[i]));
}

char *texts_join(const GPtrArray *texts, const char *separator) {
    if (texts->len == 0)
        return NULL;
    GString *joined = g_string_new(texts->pdata[0]);
    for (size_t i = 1; i < texts->len; i++)
        g_string_append_printf(joined, "%s%s", separator, (const char *)texts->pdata[i]);
    return g_string_free(joined, FALSE);
}

bool check_no_faults(const GPtrArray *faults, GError **error) {
    if (faults->len == 0)
        return true;
    g_autoptr(GPtrArray) shown = texts_new();
    for (size_t i = 0; i < MIN(faults->len, MOST_FAULTS_SHOWN); i++)
        texts_add(shown, "%s", (const char *)faults->pdata[i]);
    if (faults->len > MOST_FAULTS_SHOWN)
        texts_add(shown, "and %u more", faults->len - MOST_FAULTS_SHOWN);
    g_autofree char *lines = texts_join(shown, "\n");
    return fail(error, "%s", lines);
}
