#include "analysis/results.h"

#include "analysis/names.h"
#include "common/table/cell_text.h"

Results *results_new(const char *path) {
    Pool *pool = pool_new();
    Results *results = pool_alloc(pool, Results, 1);
    results->pool = pool;
    results->texts = pool_keep(pool, g_string_chunk_new(1024), g_string_chunk_free);
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    g_autofree char *base = g_path_get_basename(whole_path);
    g_autofree char *name = g_utf8_make_valid(base, -1);
    results->name = results_keep(results, name);
    results->trials = pool_keep(pool, trial_set_new(), trial_set_free);
    results->listeners = pool_array(pool, ListenerFacts);
    results->picks = pool_array(pool, Pick);
    results->versions = pool_array(pool, ProtocolVersion);
    results->planned_pairs = pool_array(pool, LevelPair);
    results->labels =
        pool_keep(pool, g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_unref);
    for (int fact = 0; fact < FACT_COUNT; fact++)
        results->facts[fact] = pool_list(pool);
    return results;
}

void results_free(Results *results) {
    pool_free(results->pool);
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

const Protocol *results_protocol(const Results *results, int version) {
    for (size_t i = 0; i < results->versions->len; i++)
        if (g_array_index(results->versions, ProtocolVersion, i).number == version)
            return g_array_index(results->versions, ProtocolVersion, i).protocol;
    return NULL;
}

static bool shares_label(const Results *results, const char *name, const GPtrArray *levels) {
    g_autofree char *label = cell_name_key(results_label(results, name));
    for (size_t i = 0; i < levels->len; i++) {
        const char *other = levels->pdata[i];
        // The screen shows a name where the protocol gives no label.
        g_autofree char *on_paper = cell_name_key(results_label(results, other));
        g_autofree char *on_screen =
            g_hash_table_contains(results->labels, other) ? NULL : cell_name_key(other);
        if (other != name && (g_str_equal(label, on_paper) || g_strcmp0(label, on_screen) == 0))
            return true;
    }
    return false;
}

void results_part_labels(Results *results) {
    for (int factor = 0; factor < NAMED_FACTOR_COUNT; factor++) {
        const GPtrArray *levels = results->trials->levels[factor].items;
        for (size_t i = 0; factor != BY_PARTICIPANT && i < levels->len; i++) {
            char *name = levels->pdata[i];
            if (!g_hash_table_contains(results->labels, name) ||
                !shares_label(results, name, levels))
                continue;
            g_autofree char *longer =
                g_strdup_printf("%s (%s)", results_label(results, name), name);
            g_hash_table_insert(results->labels, name, (char *)results_keep(results, longer));
        }
    }
}

const char *results_label(const Results *results, const char *name) {
    const char *label = g_hash_table_lookup(results->labels, name);
    return label ? label : method_label(name);
}

const char *pick_remark(const Pick *pick) {
    if (agreement_beats_chance(pick->agreement))
        return pick->was_drawn ? "drawn from a tie" : NULL;
    return pick->was_drawn ? "drawn from a tie; may rest on noise" : "may rest on noise";
}

const ListenerFacts *results_listener(const Results *results, const char *id) {
    for (size_t i = 0; i < results->listeners->len; i++)
        if (g_str_equal(g_array_index(results->listeners, ListenerFacts, i).id, id))
            return &g_array_index(results->listeners, ListenerFacts, i);
    return NULL;
}
