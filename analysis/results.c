#include "analysis/results.h"

#include "analysis/names.h"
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
    results->phase_procedures = g_array_new(FALSE, FALSE, sizeof(PhaseProcedure));
    results->planned_pairs = g_array_new(FALSE, FALSE, sizeof(MethodPair));
    results->labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (int fact = 0; fact < FACT_COUNT; fact++)
        results->facts[fact] = g_ptr_array_new();
    return results;
}

void results_free(Results *results) {
    for (int fact = 0; fact < FACT_COUNT; fact++)
        g_ptr_array_unref(results->facts[fact]);
    g_hash_table_unref(results->labels);
    g_array_unref(results->planned_pairs);
    g_array_unref(results->phase_procedures);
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

static bool keep_names(Results *results, const NameList *known, char *const *kept, size_t *left_out,
                       GError **error) {
    TrialSet *trials = results->trials;
    bool of_methods = known == &trials->methods;
    g_autoptr(GPtrArray) all = texts_new(), dropped = texts_new();
    for (size_t i = 0; i < known->items->len; i++) {
        const char *name = known->items->pdata[i];
        texts_add(all, "%s", name);
        if (!g_strv_contains((const char *const *)kept, name))
            texts_add(dropped, "%s", results_label(results, name));
    }
    g_autofree char *all_text = texts_join(all, ", "), *dropped_text = texts_join(dropped, ", ");
    g_ptr_array_add(all, NULL);
    for (char *const *name = kept; *name; name++) {
        if (g_hash_table_contains(known->index, *name))
            continue;
        g_autofree char *suggestion = text_suggestion(*name, (const char *const *)all->pdata);
        return fail(error, "%s has no trials of '%s'.%s Its %s are %.400s", results->name, *name,
                    suggestion, of_methods ? "methods" : "phases", all_text ? all_text : "none");
    }
    *left_out = dropped->len;
    if (dropped_text)
        results_add_fact(results, FACT_READING, "%s left out on request: %s.",
                         of_methods ? "Methods" : "Phases", dropped_text);
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const char *name = of_methods ? trials->items[i].method : trials->items[i].phase;
        if (name && g_strv_contains((const char *const *)kept, name))
            trials->items[count++] = trials->items[i];
    }
    trials->count = count;
    *(of_methods ? &trials->method_order : &trials->phase_order) = g_strdupv((char **)kept);
    g_clear_pointer(&results->details, table_free);
    return true;
}

bool results_keep_methods(Results *results, char *const *methods, GError **error) {
    return keep_names(results, &results->trials->methods, methods, &results->methods_left_out,
                      error);
}

bool results_keep_phases(Results *results, char *const *phases, GError **error) {
    return keep_names(results, &results->trials->phases, phases, &results->phases_left_out, error);
}

const char *results_label(const Results *results, const char *name) {
    const char *label = g_hash_table_lookup(results->labels, name);
    return label ? label : method_label(name);
}

const ListenerFacts *results_listener(const Results *results, const char *id) {
    for (size_t i = 0; i < results->listeners->len; i++)
        if (g_str_equal(g_array_index(results->listeners, ListenerFacts, i).id, id))
            return &g_array_index(results->listeners, ListenerFacts, i);
    return NULL;
}
