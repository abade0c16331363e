#include "analysis/ratings/consistency.h"

#include "analysis/compare/plan.h"

#include <math.h>

// A file may number every row as a repetition of its own. None is then whole.
enum { MOST_CELLS_PER_RATING = 32 };

// ---- Repetitions

// The index of an equal key, which is added if there is none. Takes the key over.
static size_t index_of(GHashTable *indices, char *key) {
    void *index;
    if (!g_hash_table_lookup_extended(indices, key, NULL, &index))
        index = GSIZE_TO_POINTER((size_t)g_hash_table_size(indices));
    g_hash_table_insert(indices, key, index);
    return GPOINTER_TO_SIZE(index);
}

// Fills the row of each rating, and gives their number.
static size_t number_rows(const GPtrArray *ratings, size_t *rows) {
    g_autoptr(GHashTable) sounds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          rounds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree int *counts = g_new0(int, ratings->len);
    for (size_t i = 0; i < ratings->len; i++) {
        const Trial *trial = ratings->pdata[i];
        int repetition = trial->repetition;
        if (repetition == UNNUMBERED)
            repetition = counts[index_of(
                sounds, g_strdup_printf("%p %d %p %p %p %g %g", trial->phase, trial->sitting,
                                        trial->scale, trial->method, trial->source,
                                        trial->target.azimuth_deg, trial->target.elevation_deg))]++;
        rows[i] =
            index_of(rounds, g_strdup_printf("%p %d %d", trial->phase, trial->sitting, repetition));
    }
    return g_hash_table_size(rounds);
}

static double mean_of(Cluster cluster) {
    return cluster.sum / cluster.trials;
}

static void keep_whole_rows(Repetitions *result, const GPtrArray *ratings,
                            const unsigned *columns) {
    g_autofree size_t *rows = g_new(size_t, ratings->len);
    size_t width = result->methods->len, height = number_rows(ratings, rows);
    if (width * height > (size_t)MOST_CELLS_PER_RATING * ratings->len)
        return;
    g_autofree Cluster *cells = g_new0(Cluster, width * height);
    for (size_t i = 0; i < ratings->len; i++) {
        cells[rows[i] * width + columns[i]].sum += ((const Trial *)ratings->pdata[i])->rating;
        cells[rows[i] * width + columns[i]].trials++;
    }
    for (const Cluster *row = cells; row < cells + width * height; row += width) {
        size_t filled = 0;
        for (; filled < width && row[filled].trials > 0; filled++)
            g_array_append_vals(result->ratings, &(double){mean_of(row[filled])}, 1);
        result->repetitions += filled == width;
        g_array_set_size(result->ratings, (unsigned)(result->repetitions * width));
    }
}

Repetitions repetitions_of(Pool *pool, const GPtrArray *ratings) {
    Repetitions result = {pool_list(pool), pool_array(pool, double), 0, pool_array(pool, double)};
    g_autofree unsigned *columns = g_new(unsigned, ratings->len);
    g_autofree Cluster *totals = g_new0(Cluster, ratings->len);
    for (size_t i = 0; i < ratings->len; i++) {
        const Trial *trial = ratings->pdata[i];
        columns[i] = result.methods->len;
        if (!g_ptr_array_find(result.methods, trial->method, &columns[i]))
            g_ptr_array_add(result.methods, (char *)trial->method);
        totals[columns[i]].sum += trial->rating;
        totals[columns[i]].trials++;
    }
    for (size_t i = 0; i < result.methods->len; i++)
        g_array_append_vals(result.means, &(double){mean_of(totals[i])}, 1);
    keep_whole_rows(&result, ratings, columns);
    return result;
}

Agreement repetitions_agreement(const Repetitions *repetitions) {
    return agreement_of((const double *)repetitions->ratings->data, repetitions->repetitions,
                        repetitions->methods->len);
}

// ---- Localization

Score consistency_score(const Results *whole) {
    Score score;
    return whole->primary_score && score_find(whole->primary_score, &score, NULL) ? score
                                                                                  : SCORE_ABS_ERROR;
}

// A method that was chosen for the listener was rated as the candidate that it is.
static const char *name_as_rated(const Results *whole, const SliceKey *key) {
    for (size_t i = 0; i < whole->picks->len; i++) {
        const Pick *pick = &g_array_index(whole->picks, Pick, i);
        if (g_str_equal(pick->participant, key->participant) &&
            g_str_equal(pick->method, key->method))
            return pick->candidate;
    }
    return key->method;
}

// `first` is the first of the listener's slices, which are by participant and then by method.
static void correlate(const Results *whole, const Repetitions *rated, const Slices *localized,
                      const Slice *first, Consistency *consistency) {
    size_t count = slices_count_levels(localized, (size_t)(first - localized->items));
    g_autofree double *ratings = g_new(double, count), *scores = g_new(double, count);
    for (const Slice *slice = first; slice < first + count; slice++) {
        double score = tally_value(&slice->total, consistency_score(whole));
        unsigned place;
        if (isnan(score) ||
            !(g_ptr_array_find(rated->methods, slice->key.method, &place) ||
              g_ptr_array_find_with_equal_func(rated->methods, name_as_rated(whole, &slice->key),
                                               g_str_equal, &place)))
            continue;
        ratings[consistency->localized] = g_array_index(rated->means, double, place);
        scores[consistency->localized++] = score;
    }
    consistency->correlation = rank_correlation(ratings, scores, consistency->localized);
}

static guint hash_key(const void *data) {
    const SliceKey *key = data;
    return g_direct_hash(key->participant) + (guint)(int)(key->azimuth_deg + key->sitting);
}

static gboolean same_key(const void *a, const void *b) {
    return slice_key_equal(a, b);
}

// Arrays of Trial, by their keys in the grouping.
static GHashTable *sort_out(const TrialSet *trials, const Grouping *by) {
    GHashTable *piles =
        g_hash_table_new_full(hash_key, same_key, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        SliceKey key = slice_key_of(trial, by);
        GPtrArray *pile = g_hash_table_lookup(piles, &key);
        if (!pile)
            g_hash_table_insert(piles, g_memdup2(&key, sizeof key), pile = g_ptr_array_new());
        if (trial_counts(trial))
            g_ptr_array_add(pile, trial);
    }
    return piles;
}

Consistency *consistencies_of(const Results *whole, const Results *scale, const Slices *slices) {
    Plan plan = plan_of(whole);
    g_autoptr(Slices) localized =
        slices_new_of(whole->trials, (Grouping){{BY_PARTICIPANT, BY_METHOD}, 2}, plan_takes, &plan);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    for (size_t i = localized->count; i-- > 0;)
        g_hash_table_insert(firsts, (char *)localized->items[i].key.participant,
                            &localized->items[i]);
    Grouping by = grouping_with(slices->grouping, BY_PARTICIPANT);
    g_autoptr(GHashTable) piles = sort_out(scale->trials, &by);
    Consistency *all = g_new(Consistency, slices->listeners->len);
    for (size_t i = 0; i < slices->listeners->len; i++) {
        const ListenerTally *listener = slices->listeners->pdata[i];
        SliceKey key = slice_key_of(listener->first, &by);
        g_autoptr(Pool) pool = pool_new();
        Repetitions rated = repetitions_of(pool, g_hash_table_lookup(piles, &key));
        all[i] = (Consistency){rated.repetitions, repetitions_agreement(&rated), 0, NAN};
        const Slice *first = g_hash_table_lookup(firsts, listener->participant);
        if (first)
            correlate(whole, &rated, localized, first, &all[i]);
    }
    return all;
}
