// Parts a column's heading into a plain name and a unit.
#include "common/table_reader.h"

#include <string.h>

const char *unit_symbol(const char *word) {
    static const char *const spellings[][8] = {
        {"mm", "millimetre", "millimetres", "millimeter", "millimeters"},
        {"cm", "centimetre", "centimetres", "centimeter", "centimeters"},
        {"m", "metre", "metres", "meter", "meters"},
        {"in", "inch", "inches", "\"", "″"},
        {"ft", "foot", "feet"},
        {"deg", "degs", "degree", "degrees", "°", "º"},
        {"rad", "rads", "radian", "radians"},
        {"ms", "msec", "millisecond", "milliseconds"},
        {"s", "sec", "secs", "second", "seconds"},
    };
    g_autofree char *lower = g_strstrip(g_ascii_strdown(word, -1));
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (g_strv_contains(spellings[i], lower))
            return spellings[i][0];
    return NULL;
}

static char *joined_words(const char *text) {
    GString *name = g_string_new(NULL);
    bool between_words = false;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_degree_sign = character == 0xB0;
        if (!g_unichar_isalnum(character) && !g_unichar_ismark(character) && !is_degree_sign) {
            between_words = true;
            continue;
        }
        if ((between_words || is_degree_sign) && name->len > 0)
            g_string_append_c(name, '_');
        g_string_append_unichar(name, character);
        between_words = false;
    }
    return g_string_free(name, FALSE);
}

// Cuts "(unit)" or "[unit]" off the end of `text`.
static char *cut_brackets(char *text) {
    char *open = g_str_has_suffix(text, ")")   ? strrchr(text, '(')
                 : g_str_has_suffix(text, "]") ? strrchr(text, '[')
                                               : NULL;
    if (!open)
        return NULL;
    g_autofree char *inside = g_strstrip(g_strndup(open + 1, strlen(open) - 2));
    *open = '\0';
    g_autofree char *words = joined_words(inside);
    const char *unit = unit_symbol(g_str_has_prefix(words, "in_") ? words + 3 : words);
    if (!unit)
        unit = unit_symbol(inside);
    return g_strdup(unit ? unit : inside);
}

// Cuts "_unit" or "_in_unit" off the end of `name`.
static char *cut_ending(char *name) {
    char *last = strrchr(name, '_');
    const char *unit = last ? unit_symbol(last + 1) : NULL;
    if (!unit)
        return NULL;
    *last = '\0';
    if (g_str_has_suffix(name, "_in"))
        last[-3] = '\0';
    return g_strdup(unit);
}

Heading *heading_new(const char *text) {
    Heading *heading = g_new(Heading, 1);
    heading->text = g_utf8_make_valid(text, -1);
    g_autofree char *lower = g_strstrip(g_utf8_strdown(heading->text, -1));
    g_autofree char *bracketed = cut_brackets(lower);
    heading->name = joined_words(lower);
    g_autofree char *ending = cut_ending(heading->name);
    // In "target_deg (rad)" neither unit can be trusted, so the caller gets one to refuse.
    if (bracketed && ending && strcmp(bracketed, ending) != 0)
        heading->unit = g_strconcat(ending, " and ", bracketed, NULL);
    else
        heading->unit = g_strdup(bracketed ? bracketed : ending ? ending : "");
    return heading;
}

void heading_free(Heading *heading) {
    g_free(heading->text);
    g_free(heading->name);
    g_free(heading->unit);
    g_free(heading);
}
