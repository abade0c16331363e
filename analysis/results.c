#include "analysis/results.h"

#include "common/text.h"

Results *results_new(const char *path) {
    Results *results = g_new0(Results, 1);
    results->texts = g_string_chunk_new(1024);
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    g_autofree char *base = g_path_get_basename(whole_path);
    g_autofree char *name = g_utf8_make_valid(base, -1);
    results->name = results_keep(results, name);
    results->trials = trial_set_new();
    results->listeners = g_array_new(FALSE, FALSE, sizeof(ListenerFacts));
    results->procedures = g_array_new(FALSE, FALSE, sizeof(Procedure));
    results->planned_pairs = g_array_new(FALSE, FALSE, sizeof(MethodPair));
    for (int fact = 0; fact < FACT_COUNT; fact++)
        results->facts[fact] = g_ptr_array_new();
    return results;
}

void results_free(Results *results) {
    for (int fact = 0; fact < FACT_COUNT; fact++)
        g_ptr_array_unref(results->facts[fact]);
    g_array_unref(results->planned_pairs);
    g_array_unref(results->procedures);
    g_array_unref(results->listeners);
    g_clear_pointer(&results->details, table_free);
    trial_set_free(results->trials);
    g_string_chunk_free(results->texts);
    g_free(results);
}

const char *results_keep(Results *results, const char *text) {
    return text ? g_string_chunk_insert_const(results->texts, text) : NULL;
}

void results_add_fact(Results *results, Fact fact, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    const char *kept = results_keep(results, text);
    if (!g_ptr_array_find(results->facts[fact], kept, NULL))
        g_ptr_array_add(results->facts[fact], (char *)kept);
}

// The names of the methods that have trials, ended by NULL.
static const char **list_methods(const TrialSet *trials) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *methods = g_ptr_array_new();
    for (size_t i = 0; i < trials->count; i++)
        if (g_hash_table_add(seen, (char *)trials->items[i].method))
            g_ptr_array_add(methods, (char *)trials->items[i].method);
    g_ptr_array_add(methods, NULL);
    return (const char **)g_ptr_array_free(methods, FALSE);
}

static void note_methods_left_out(Results *results, const char **known, char *const *kept) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (; *known; known++)
        if (!g_strv_contains((const char *const *)kept, *known))
            g_string_append_printf(names, "%s%s", results->methods_left_out++ ? ", " : "", *known);
    if (results->methods_left_out > 0)
        results_add_fact(results, FACT_READING, "Methods left out on request: %s.", names->str);
}

bool results_keep_methods(Results *results, char *const *methods, GError **error) {
    TrialSet *trials = results->trials;
    g_autofree const char **known = list_methods(trials);
    for (char *const *method = methods; *method; method++) {
        if (!g_strv_contains(known, *method)) {
            g_autofree char *suggestion = text_suggestion(*method, known);
            g_autofree char *all = g_strjoinv(", ", (char **)known);
            return fail(error, "%s has no trials of '%s'.%s Its methods are %.400s", results->name,
                        *method, suggestion, all);
        }
    }
    note_methods_left_out(results, known, methods);
    size_t kept = 0;
    for (size_t i = 0; i < trials->count; i++)
        if (g_strv_contains((const char *const *)methods, trials->items[i].method))
            trials->items[kept++] = trials->items[i];
    trials->count = kept;
    g_clear_pointer(&results->details, table_free);
    return true;
}

const char *results_exclusion(const Results *results, const char *id) {
    for (size_t i = 0; i < results->listeners->len; i++) {
        const ListenerFacts *listener = &g_array_index(results->listeners, ListenerFacts, i);
        if (g_str_equal(listener->id, id))
            return listener->exclusion;
    }
    return NULL;
}
