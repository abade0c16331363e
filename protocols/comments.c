#include "protocols/comments.h"

#include "protocols/ini.h"

// Names a heading, or a key of the section that the last heading opened; NULL for other lines.
static char *place_of(const IniEntry *entry, const IniEntry **heading) {
    if (entry->kind == INI_SECTION)
        *heading = entry;
    else if (entry->kind != INI_SETTING || !*heading)
        return NULL;
    return g_strjoin("\n", (*heading)->name, (*heading)->value,
                     entry == *heading ? "" : entry->name, NULL);
}

// From each place, and each comment, to its line's number.
static GHashTable *find_places(Pool *pool, const char *text) {
    GHashTable *numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GArray *entries = ini_split(pool, text);
    const IniEntry *heading = NULL;
    for (size_t i = 0; i < entries->len; i++) {
        const IniEntry *entry = &g_array_index(entries, IniEntry, i);
        char *place = place_of(entry, &heading);
        if (place)
            g_hash_table_insert(numbers, place, GSIZE_TO_POINTER(entry->line));
        if (entry->comment)
            g_hash_table_insert(numbers, g_strdup(entry->comment), GSIZE_TO_POINTER(entry->line));
    }
    return numbers;
}

// `margins` has a GString for what goes above each line of `text`, whose last is empty.
static void sort_comments(const char *original, const char *text, GPtrArray *margins) {
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(GHashTable) numbers = find_places(pool, text);
    const GArray *entries = ini_split(pool, original);
    g_autoptr(GString) waiting = g_string_new(NULL);
    const IniEntry *heading = NULL;
    for (size_t i = 0; i < entries->len; i++) {
        const IniEntry *entry = &g_array_index(entries, IniEntry, i);
        if (entry->comment && !g_hash_table_contains(numbers, entry->comment))
            g_string_append_printf(waiting, "%s\n", entry->comment);
        g_autofree char *place = place_of(entry, &heading);
        size_t number = place ? GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, place)) : 0;
        if (number > 0) {
            g_string_append(margins->pdata[number - 1], waiting->str);
            g_string_truncate(waiting, 0);
        }
    }
    g_string_append(margins->pdata[margins->len - 1], waiting->str);
}

char *protocol_carry_comments(const char *original, const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) margins = g_ptr_array_new();
    for (char **line = lines; *line; line++)
        g_ptr_array_add(margins, g_string_new(NULL));
    sort_comments(original, text, margins);
    for (size_t i = 0; i < margins->len; i++) {
        g_string_append(margins->pdata[i], lines[i]);
        g_free(lines[i]);
        lines[i] = g_string_free(margins->pdata[i], FALSE);
    }
    return g_strjoinv("\n", lines);
}
