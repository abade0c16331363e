#include "analysis/names.h"

#include "estimators/method.h"
#include "protocols/protocol.h"

#include <string.h>

int compare_names(const char *a, const char *b) {
    return a == b ? 0 : strverscmp(a, b);
}

static size_t method_rank(const char *name) {
    const char *const *known = method_names();
    size_t rank = 0;
    while (known[rank] && strcmp(known[rank], name) != 0)
        rank++;
    return rank + (strcmp(name, MEASURED_METHOD) == 0);
}

static int compare_methods(const char *a, const char *b) {
    if (a == b)
        return 0;
    int order = (int)method_rank(a) - (int)method_rank(b);
    return order != 0 ? order : compare_names(a, b);
}

static GHashTable *ranks_of(const GPtrArray *names) {
    GHashTable *ranks = g_hash_table_new(NULL, NULL);
    for (size_t i = names->len; i > 0; i--)
        g_hash_table_insert(ranks, names->pdata[i - 1], GSIZE_TO_POINTER(i));
    return ranks;
}

static GHashTable *ranks_as_listed(const NameList *known, char *const *listed) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (; *listed; listed++)
        g_ptr_array_add(names, g_hash_table_lookup(known->index, *listed));
    return ranks_of(names);
}

static int compare_method_items(const void *a, const void *b) {
    return compare_methods(*(char *const *)a, *(char *const *)b);
}

static int compare_name_items(const void *a, const void *b) {
    return compare_names(*(char *const *)a, *(char *const *)b);
}

void name_list_sort(NameList *names) {
    g_ptr_array_sort(names->items, compare_name_items);
}

static int find_any(const GPtrArray *names, const char *pattern) {
    for (int i = 0; i < (int)names->len; i++)
        if (g_regex_match_simple(pattern, names->pdata[i], G_REGEX_CASELESS, 0))
            return i;
    return -1;
}

// A file whose rows were sorted no longer shows which phase came first, but these names do.
static void put_before_first(GPtrArray *names) {
    int before = find_any(names, "^(before|baseline|pre([-_ ]?test)?)$");
    int after = find_any(names, "^(after|post([-_ ]?test)?)$");
    if (after < 0 || before < after)
        return;
    g_ptr_array_insert(names, 0, g_ptr_array_steal_index(names, before));
    g_ptr_array_add(names, g_ptr_array_steal_index(names, after + 1));
}

static void list_phases(const TrialSet *trials, GPtrArray *names) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < trials->count && names->len < trials->levels[BY_PHASE].items->len; i++) {
        const Trial *trial = &trials->items[i], *previous = trial - (i > 0);
        if (!trial->phase || g_hash_table_contains(seen, trial->phase))
            continue;
        g_hash_table_insert(seen, (char *)trial->phase, GINT_TO_POINTER(trial->sitting));
        // A phase that only later sittings or listeners have goes after the one that it follows
        // there, or else before those that begin in later sittings.
        unsigned place = 0;
        bool follows = previous->participant == trial->participant &&
                       previous->sitting == trial->sitting &&
                       g_ptr_array_find(names, previous->phase, &place);
        place = follows ? place + 1 : names->len;
        while (!follows && place > 0 &&
               GPOINTER_TO_INT(g_hash_table_lookup(seen, names->pdata[place - 1])) > trial->sitting)
            place--;
        g_ptr_array_insert(names, (int)place, (char *)trial->phase);
    }
    put_before_first(names);
}

GHashTable *rank_levels(const TrialSet *trials, Factor factor) {
    const NameList *levels = &trials->levels[factor];
    if (levels->order)
        return ranks_as_listed(levels, levels->order);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (factor == BY_PHASE) {
        list_phases(trials, names);
        return ranks_of(names);
    }
    g_ptr_array_extend(names, levels->items, NULL, NULL);
    int control = factor == BY_GROUP ? find_any(names, "^(control|ctrl|untrained)") : -1;
    if (control > 0)
        g_ptr_array_insert(names, 0, g_ptr_array_steal_index(names, control));
    if (factor != BY_GROUP)
        g_ptr_array_sort(names, factor == BY_METHOD ? compare_method_items : compare_name_items);
    return ranks_of(names);
}

// How far each character lies from the nearest one that must be kept.
static long *distances_from_anchors(const gunichar *name, long length, const char *const *others) {
    long *distances = g_new(long, length);
    for (long i = 0; i < length; i++)
        distances[i] = MIN(i, length - 1 - i);
    for (; others && *others; others++) {
        long anchor = 0;
        for (const char *at = *others;
             anchor < length && *at && g_utf8_get_char(at) == name[anchor];
             at = g_utf8_next_char(at))
            anchor++;
        // What follows a difference tells more than the shared part before it.
        for (long i = 0; i < length; i++)
            distances[i] = MIN(distances[i], i < anchor ? 2 * (anchor - i) : i - anchor);
    }
    return distances;
}

char *name_shortened(const char *name, const char *const *others, long length) {
    long full;
    g_autofree gunichar *letters = g_utf8_to_ucs4_fast(name, -1, &full);
    g_autofree long *distances = distances_from_anchors(letters, full, others);
    GString *text = g_string_new(name);
    for (long reach = length; reach > 0 && g_utf8_strlen(text->str, -1) > length; reach--) {
        g_string_truncate(text, 0);
        for (long i = 0; i < full; i++) {
            if (distances[i] < reach)
                g_string_append_unichar(text, letters[i]);
            else if (distances[i - 1] < reach)
                g_string_append(text, "…");
        }
    }
    return g_string_free(text, FALSE);
}

const char *method_label(const char *name) {
    const Method *method = method_find(name);
    if (method && strcmp(method->name, name) == 0)
        return method->label;
    return strcmp(name, MEASURED_METHOD) == 0 ? "Measured" : name;
}
