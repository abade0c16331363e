// Who the listeners were.
#include "analysis/report/prose.h"
#include "analysis/score/census.h"

#include <math.h>

static void put_ages(GString *text, const GPtrArray *listeners) {
    double youngest = INFINITY, oldest = -INFINITY, sum = 0;
    size_t known = 0;
    for (size_t i = 0; i < listeners->len; i++) {
        double age = ((const ListenerFacts *)listeners->pdata[i])->age_years;
        youngest = fmin(youngest, age);
        oldest = fmax(oldest, age);
        sum += isnan(age) ? 0 : age;
        known += !isnan(age);
    }
    if (known == 0)
        return;
    put(text, "Age was %g", youngest);
    if (oldest > youngest)
        put(text, " to %g (mean %.1f)", oldest, sum / (double)known);
    put(text, " years");
    if (known < listeners->len)
        put(text, ", where known (%zu of %u)", known, listeners->len);
    put(text, ". ");
}

static void put_sexes(GString *text, const GPtrArray *listeners) {
    g_autoptr(GPtrArray) sexes = g_ptr_array_new();
    g_autofree size_t *counts = g_new0(size_t, listeners->len);
    bool any_known = false;
    for (size_t i = 0; i < listeners->len; i++) {
        const char *sex = ((const ListenerFacts *)listeners->pdata[i])->sex;
        any_known |= sex != NULL;
        unsigned index = sexes->len;
        if (!g_ptr_array_find_with_equal_func(sexes, sex ? sex : "not recorded", g_str_equal,
                                              &index))
            g_ptr_array_add(sexes, (char *)(sex ? sex : "not recorded"));
        counts[index]++;
    }
    for (size_t i = 0; i < sexes->len && any_known; i++)
        put(text, "%s%zu %s%s", i == 0 ? "Sex: " : ", ", counts[i], (char *)sexes->pdata[i],
            i + 1 == sexes->len ? ". " : "");
}

void put_listeners(GString *text, const Results *results) {
    g_autoptr(Census) census = census_new(results->trials);
    unsigned count = g_hash_table_size(census->listeners);
    unsigned unfinished = g_hash_table_size(census->unfinished);
    unsigned excluded = g_hash_table_size(census->excluded_listeners);
    put(text, "%u %slistener%s gave %zu scored answer%s", count,
        results_are_simulated(results) ? "simulated " : "", plural(count), census->scored,
        plural(census->scored));
    if (unfinished > 0)
        put(text, "; %u of them did not finish", unfinished);
    if (excluded > 0)
        put(text, "; %u more %s excluded", excluded, excluded == 1 ? "was" : "were");
    put(text, ". ");

    g_autoptr(GPtrArray) scored = g_ptr_array_new();
    for (size_t i = 0; i < results->listeners->len; i++) {
        ListenerFacts *listener = &g_array_index(results->listeners, ListenerFacts, i);
        if (g_hash_table_contains(census->listeners, listener->id))
            g_ptr_array_add(scored, listener);
    }
    put_ages(text, scored);
    put_sexes(text, scored);
}
