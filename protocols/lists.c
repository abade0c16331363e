// Keys that hold a list.
#include "protocols/keys.h"

#include <math.h>
#include <string.h>

// The items between any of the separators, trimmed, without empty ones.
static GPtrArray *split_items(const char *text, const char *separators) {
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u00A0", " ", 0);
    g_auto(GStrv) parts = g_strsplit_set(plain->str, separators, -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            g_ptr_array_add(items, g_strdup(*part));
    return items;
}

static void start_item(GString *list) {
    if (list->len > 0)
        g_string_append(list, ", ");
}

static bool add_method(Protocol *protocol, const char *name, const char *const *known,
                       GError **error) {
    int index = read_choice(name, known, error);
    if (index < 0)
        return false;
    if (protocol_find_condition(protocol, name) >= 0)
        return fail(error, "%s is listed twice", name);

    Condition condition = {.name = g_strdup(known[index])};
    if (strcmp(condition.name, MEASURED_METHOD) == 0)
        condition.kind = CONDITION_MEASURED;
    g_array_append_val(protocol->conditions, condition);
    return true;
}

static bool read_methods(const Reading *reading, GError **error) {
    g_autoptr(GPtrArray) names = split_items(reading->text, ",; \t");
    for (size_t i = 0; i < names->len; i++)
        if (!add_method(reading->protocol, names->pdata[i], reading->vocabulary->methods, error))
            return false;
    return true;
}

static char *write_methods(const Key *key G_GNUC_UNUSED, const Protocol *protocol) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        start_item(list);
        g_string_append(list, protocol_condition(protocol, i)->name);
    }
    return g_string_free(list, FALSE);
}

// In "22,5, 45" or "22,5; 45" the first comma could be a decimal one.
static bool may_have_decimal_commas(const char *text) {
    return g_regex_match_simple("\\d,\\d", text, 0, 0) && strpbrk(text, "; \t");
}

static bool add_azimuth(Protocol *protocol, const char *text, GError **error) {
    double azimuth_deg;
    if (!read_number(text, -360, 360, &azimuth_deg, error))
        return false;
    Direction direction = {azimuth_wrap(round(azimuth_deg * 1000) / 1000), 0};
    for (size_t i = 0; i < protocol->directions->len; i++)
        if (direction_separation_deg(direction, protocol_direction(protocol, i)) < 0.01)
            return fail(error, "the direction %s is listed twice", text);
    g_array_append_val(protocol->directions, direction);
    return true;
}

static bool read_azimuths(const Reading *reading, GError **error) {
    if (may_have_decimal_commas(reading->text))
        return fail(error, "a comma between digits is ambiguous here. Write decimals with a point, "
                           "and put a space after every comma");
    g_autoptr(GString) text = g_string_new(reading->text);
    g_string_replace(text, "\u00B0", "", 0);
    g_autoptr(GPtrArray) items = split_items(text->str, ",; \t");
    if (items->len == 0 || items->len > MOST_AZIMUTHS)
        return fail(error, "list from 1 to %d azimuths, not %u", MOST_AZIMUTHS, items->len);
    for (size_t i = 0; i < items->len; i++)
        if (!add_azimuth(reading->protocol, items->pdata[i], error))
            return false;
    return true;
}

static char *write_azimuths(const Key *key G_GNUC_UNUSED, const Protocol *protocol) {
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < protocol->directions->len; i++) {
        start_item(list);
        g_string_append_printf(list, "%g", protocol_direction(protocol, i).azimuth_deg);
    }
    return g_string_free(list, FALSE);
}

static bool find_member(const Protocol *protocol, const char *name, size_t *index, GError **error) {
    gssize found = protocol_find_condition(protocol, name);
    *index = (size_t)found;
    return found >= 0 || fail(error, "%s is not among this protocol's methods", name);
}

static bool is_planned(const Protocol *protocol, PlannedPair pair) {
    for (size_t i = 0; i < protocol->pairs->len; i++) {
        PlannedPair other = g_array_index(protocol->pairs, PlannedPair, i);
        if ((other.first == pair.first && other.second == pair.second) ||
            (other.first == pair.second && other.second == pair.first))
            return true;
    }
    return false;
}

static bool add_pair(Protocol *protocol, const char *text, GError **error) {
    g_autoptr(GPtrArray) words = split_items(text, " \t");
    if (words->len != 3 || !g_regex_match_simple("^vs\\.?$", words->pdata[1], G_REGEX_CASELESS, 0))
        return fail(error, "write '%s' in the form 'dnn37 vs average'", text);
    PlannedPair pair;
    if (!find_member(protocol, words->pdata[0], &pair.first, error) ||
        !find_member(protocol, words->pdata[2], &pair.second, error))
        return false;
    if (pair.first == pair.second)
        return fail(error, "'%s' compares a method with itself", text);
    if (is_planned(protocol, pair))
        return fail(error, "the pair '%s' is listed twice", text);
    g_array_append_val(protocol->pairs, pair);
    return true;
}

static bool read_pairs(const Reading *reading, GError **error) {
    if (says_none(reading->text))
        return true;
    g_autoptr(GPtrArray) items = split_items(reading->text, ",;");
    for (size_t i = 0; i < items->len; i++)
        if (!add_pair(reading->protocol, items->pdata[i], error))
            return false;
    return true;
}

static char *write_pairs(const Key *key G_GNUC_UNUSED, const Protocol *protocol) {
    GString *list = g_string_new(protocol->pairs->len == 0 ? "none" : NULL);
    for (size_t i = 0; i < protocol->pairs->len; i++) {
        PlannedPair pair = g_array_index(protocol->pairs, PlannedPair, i);
        start_item(list);
        g_string_append_printf(list, "%s vs %s", protocol_condition(protocol, pair.first)->name,
                               protocol_condition(protocol, pair.second)->name);
    }
    return g_string_free(list, FALSE);
}

const ValueKind methods_kind = {read_methods, write_methods};
const ValueKind azimuths_kind = {read_azimuths, write_azimuths};
const ValueKind pairs_kind = {read_pairs, write_pairs};
