// The usual comparisons, on each scale.
#include "analysis/ratings/rating_tables.h"

#include "analysis/compare/plan.h"

// For the version of the first test.
static void correct_version(PairTest *const *planned, size_t count, size_t scale_count) {
    size_t family_size = 0;
    for (size_t i = 0; i < count; i++)
        if (planned[i]->key.protocol_version == planned[0]->key.protocol_version)
            family_size = MAX(family_size, planned[i]->family_size * scale_count);
    pair_tests_correct(planned, count, family_size);
}

// Each scale was corrected by itself, for a family that is as large on every scale.
static void correct_planned(const GPtrArray *comparisons, size_t scale_count) {
    g_autoptr(GPtrArray) planned = g_ptr_array_new();
    g_autoptr(GHashTable) versions = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < comparisons->len; i++) {
        const GArray *pairs = ((const Comparison *)comparisons->pdata[i])->pairs;
        for (size_t k = 0; k < pairs->len; k++)
            if (g_array_index(pairs, PairTest, k).planned)
                g_ptr_array_add(planned, &g_array_index(pairs, PairTest, k));
    }
    for (size_t i = 0; i < planned->len; i++) {
        int version = ((const PairTest *)planned->pdata[i])->key.protocol_version;
        if (g_hash_table_add(versions, GINT_TO_POINTER(version)))
            correct_version((PairTest **)&planned->pdata[i], planned->len - i, scale_count);
    }
}

GPtrArray *rating_comparison_tables(const Ratings *ratings, const Grouping *grouping,
                                    TestLayout layout, double difference, GError **error) {
    Plan plan = plan_of(ratings->all);
    Grouping by = grouping ? *grouping : plan_grouping(&plan, ratings->all->trials);
    g_autoptr(GPtrArray) comparisons =
        g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free);
    g_autoptr(GError) obstacle = NULL;
    for (size_t i = 0; i < ratings->scales->len; i++) {
        Comparison *comparison = comparison_new(
            ratings_scale(ratings, i), &by, &(Score){SCORE_RATING}, 1, obstacle ? NULL : &obstacle);
        if (comparison)
            g_ptr_array_add(comparisons, comparison);
    }
    if (comparisons->len == 0) {
        g_propagate_error(error, g_steal_pointer(&obstacle));
        return NULL;
    }
    correct_planned(comparisons, ratings->planned_scales);
    GPtrArray *tables =
        comparison_tables_of(ratings->all, (const Comparison *const *)comparisons->pdata,
                             comparisons->len, layout, difference);
    if (obstacle && tables->len > 0)
        table_add_note(tables->pdata[tables->len - 1], "On another scale, %s.", obstacle->message);
    return tables;
}
