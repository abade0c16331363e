#include "analysis/score/census.h"

#include "analysis/names.h"
#include "analysis/ratings/scales.h"
#include "common/text.h"

enum { MOST_NAMES_LISTED = 12 };

Census *census_new(const TrialSet *trials) {
    Census *census = g_new0(Census, 1);
    census->listeners = g_hash_table_new(g_str_hash, g_str_equal);
    census->unfinished = g_hash_table_new(NULL, NULL);
    census->excluded_listeners = g_hash_table_new(NULL, NULL);
    census->failed_fits = g_hash_table_new(NULL, NULL);
    const char *last_listener = NULL;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        char *participant = (char *)trial->participant;
        if (trial->scale)
            continue;
        if (trial->excluded) {
            census->excluded++;
            g_hash_table_add(census->excluded_listeners, participant);
        } else if (trial->status != TRIAL_SCORED) {
            census->left_out[trial->status]++;
        } else {
            census->scored++;
            if (participant != last_listener)
                g_hash_table_add(census->listeners, participant);
            last_listener = participant;
            if (trial->fit_failed)
                g_hash_table_add(census->failed_fits, participant);
            if (trial->unfinished)
                g_hash_table_add(census->unfinished, participant);
        }
    }
    return census;
}

void census_free(Census *census) {
    g_hash_table_unref(census->listeners);
    g_hash_table_unref(census->unfinished);
    g_hash_table_unref(census->excluded_listeners);
    g_hash_table_unref(census->failed_fits);
    g_free(census);
}

bool results_are_simulated(const Results *results) {
    return results->trials->count > 0 && results->trials->items[0].simulated;
}

// Such as "8 practice, 1 superseded"; "" if nothing was left out.
static char *describe_left_out(const Census *census) {
    GString *text = g_string_new(NULL);
    for (int status = 0; status < TRIAL_STATUS_COUNT; status++)
        if (census->left_out[status] > 0)
            g_string_append_printf(text, "%s%zu %s", text->len ? ", " : "",
                                   census->left_out[status], trial_status_names[status]);
    if (census->excluded > 0)
        g_string_append_printf(text, "%s%zu of excluded participants", text->len ? ", " : "",
                               census->excluded);
    return g_string_free(text, FALSE);
}

bool results_check(const Results *results, GError **error) {
    const TrialSet *trials = results->trials;
    if (trial_set_has_counting(trials) || results_have_ratings(results))
        return true;
    g_autoptr(Census) census = census_new(trials);
    g_autofree char *left_out = describe_left_out(census);
    return fail(error, "%s has no answers to score%s%s", results->name,
                *left_out ? ". Trials left out: " : " yet", left_out);
}

char *census_names(GHashTable *set, const Results *results) {
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)compare_names);
    GString *text = g_string_new(NULL);
    unsigned listed = 0;
    for (GList *name = names; name && listed < MOST_NAMES_LISTED; name = name->next, listed++) {
        const ListenerFacts *listener = results_listener(results, name->data);
        g_string_append_printf(text, "%s%s", listed ? ", " : "", (char *)name->data);
        if (listener && listener->exclusion)
            g_string_append_printf(text, " (%s)", listener->exclusion);
    }
    if (g_hash_table_size(set) > listed)
        g_string_append_printf(text, " and %u more", g_hash_table_size(set) - listed);
    return g_string_free(text, listed == 0);
}

static void note_names(Table *table, const char *lead, GHashTable *set, const Results *results) {
    g_autofree char *names = census_names(set, results);
    if (names)
        table_add_note(table, "%s: %s.", lead, names);
}

static void mark_table(Table *table, const Results *results) {
    table_set_source(table, results->name);
    if (results_are_simulated(results))
        table_mark_simulated(table);
    if (results->personal)
        table_mark_personal(table);
}

void table_add_census(Table *table, const Results *results) {
    g_autoptr(Census) census = census_new(results->trials);
    g_autofree char *left_out = describe_left_out(census);
    unsigned listeners = g_hash_table_size(census->listeners);
    table_add_note(table, "Scored: %zu %s%s of %u %slistener%s. Left out: %s.", census->scored,
                   results->scale ? "rating" : "trial", plural(census->scored), listeners,
                   results_are_simulated(results) ? "simulated " : "", plural(listeners),
                   *left_out ? left_out : "none");
    note_names(table, "Unfinished, and scored as far as they got", census->unfinished, results);
    note_names(table, "Excluded", census->excluded_listeners, results);
    note_names(table,
               "Scored as if fitted, though their fit failed and their HRTFs were chosen without "
               "it (--where fit_failed=no leaves those trials out)",
               census->failed_fits, results);
    for (size_t i = 0; i < results->facts[FACT_READING]->len; i++)
        table_add_note(table, "%s", (char *)results->facts[FACT_READING]->pdata[i]);
    mark_table(table, results);
}

void tables_add_census(GPtrArray *tables, const Results *results, const Slices *slices) {
    Table *last = tables->pdata[tables->len - 1];
    table_add_census(last, results);
    g_autofree char *pooled = slices_pooled(slices);
    if (pooled)
        table_add_note(last, "The %s are pooled. --by can keep them apart.", pooled);
    for (size_t i = 0; i < tables->len; i++)
        mark_table(tables->pdata[i], results);
}
