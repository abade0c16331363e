#include "analysis/ratings/rating_tables.h"

#include "analysis/ratings/consistency.h"
#include "analysis/score/census.h"
#include "analysis/score/score_columns.h"
#include "analysis/trial_file/trial_table.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { DATA_DECIMALS = 6, MOST_LISTENERS_SHOWN = 100 }; // the second unless they are asked for

// A table in the making, whose rows begin with a scale and the levels of some factors.
typedef struct {
    const Ratings *ratings;
    Grouping by;
    bool as_data, has_versions;
    Table *table;
} Sheet;

static void add_column(Sheet *sheet, Column column) {
    if (sheet->as_data && column.decimals > 0)
        column.decimals = DATA_DECIMALS;
    table_add_columns(sheet->table, &column, 1);
}

static Sheet sheet_new(const char *title, const Ratings *ratings, Grouping by, bool as_data) {
    g_autoptr(Slices) versions = slices_outline(ratings->all->trials, (Grouping){0}, NULL, NULL);
    Sheet sheet = {ratings, by, as_data, as_data || versions->several_versions,
                   table_new(title, NULL, 0)};
    add_column(&sheet, (Column){"scale", "Scale", COLUMN_TEXT, 0, "What was rated."});
    for (size_t i = 0; i < by.count; i++)
        add_column(&sheet, *factor_column(by.factors[i]));
    return sheet;
}

// One column for readers, and three for programs.
static void add_estimate_columns(Sheet *sheet, Column column, const char *low, const char *high) {
    add_column(sheet, column);
    if (!sheet->as_data)
        return;
    add_column(sheet, (Column){low, NULL, COLUMN_NUMBER, 1, "The lower end of its 95% interval."});
    add_column(sheet, (Column){high, NULL, COLUMN_NUMBER, 1, "The upper end of that interval."});
}

static void end_columns(Sheet *sheet) {
    if (sheet->has_versions)
        add_column(sheet, trial_columns[FIELD_VERSION]);
}

static void start_row(const Sheet *sheet, const Results *scale, const SliceKey *key) {
    table_add_text(sheet->table, scale->scale);
    for (size_t i = 0; i < sheet->by.count; i++)
        table_add_level(sheet->table, key, sheet->by.factors[i], scale, sheet->as_data);
}

static void end_row(const Sheet *sheet, const SliceKey *key) {
    if (sheet->has_versions)
        table_add_number(sheet->table, key->protocol_version);
}

static void add_estimate(const Sheet *sheet, double value, Interval interval, int decimals) {
    if (!sheet->as_data) {
        table_add_estimate(sheet->table, value, interval, decimals);
        return;
    }
    table_add_number(sheet->table, value);
    table_add_number(sheet->table, interval.low);
    table_add_number(sheet->table, interval.high);
}

static const Column listeners_column = {"listeners", "Listeners", COLUMN_NUMBER, 0,
                                        "The number of listeners who gave ratings."};

// ---- Means and ranks

// 1 for the highest.
static double rank_of(const double *values, size_t count, size_t index) {
    return ((double)count + 1) / 2 - centred_rank(values, count, index);
}

// Fills [count] with the mean of the listeners' own ranks, over those who rated all of the methods.
static void rank_by_listener(const Slice *methods, size_t count, double *ranks) {
    g_autoptr(GHashTable) rows =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (const Slice *slice = methods; slice < methods + count; slice++) {
        for (size_t i = 0; i < slice->listener_count; i++) {
            char *participant = (char *)slice->listeners[i]->participant;
            GArray *row = g_hash_table_lookup(rows, participant);
            if (!row)
                g_hash_table_insert(rows, participant,
                                    row = g_array_new(FALSE, FALSE, sizeof(double)));
            g_array_append_val(row, slice->listeners[i]->tally.sums[SCORE_RATING]);
        }
    }
    for (size_t k = 0; k < count; k++) {
        Cluster total = {0};
        for (size_t i = 0; i < methods->listener_count; i++) {
            const GArray *row = g_hash_table_lookup(rows, methods->listeners[i]->participant);
            total.sum += row->len == count ? rank_of((const double *)row->data, count, k) : 0;
            total.trials += row->len == count;
        }
        ranks[k] = total.trials > 0 ? total.sum / total.trials : NAN;
    }
}

static void add_methods(const Sheet *sheet, const Results *scale, const Slice *methods,
                        size_t count, bool medians) {
    g_autofree double *values = g_new(double, count), *own_ranks = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = medians ? slice_median(&methods[i], SCORE_RATING).median
                            : tally_value(&methods[i].total, SCORE_RATING);
    rank_by_listener(methods, count, own_ranks);
    for (size_t i = 0; i < count; i++) {
        start_row(sheet, scale, &methods[i].key);
        table_add_number(sheet->table, (double)methods[i].listener_count);
        table_add_number(sheet->table, tally_trial_count(&methods[i].total));
        if (medians) {
            table_add_number(sheet->table, values[i]);
            table_add_number(sheet->table, slice_median(&methods[i], SCORE_RATING).deviation);
        } else {
            add_estimate(sheet, values[i], slice_interval(&methods[i], SCORE_RATING, false), 1);
        }
        table_add_number(sheet->table, rank_of(values, count, i));
        table_add_number(sheet->table, own_ranks[i]);
        end_row(sheet, &methods[i].key);
    }
}

static Table *mean_table(const Ratings *ratings, Grouping by, RatingRequest request) {
    Sheet sheet = sheet_new("Ratings", ratings, grouping_with(by, BY_METHOD), request.as_data);
    add_column(&sheet, listeners_column);
    add_column(&sheet, (Column){"ratings", "Ratings", COLUMN_NUMBER, 0, "How many they gave."});
    if (request.medians) {
        add_column(&sheet, (Column){"rating", "Median", COLUMN_NUMBER, 1,
                                    "The median of the listeners' mean ratings."});
        add_column(&sheet, (Column){"rating_mad", "MAD", COLUMN_NUMBER, 1,
                                    "Their median absolute deviation from it."});
    } else {
        add_estimate_columns(&sheet,
                             (Column){"rating", "Mean [95% interval]", COLUMN_NUMBER, 1,
                                      "The mean of the listeners' mean ratings."},
                             "rating_low", "rating_high");
    }
    add_column(&sheet, (Column){"rank", "Rank", COLUMN_NUMBER, -1,
                                "The method's place by that rating, from 1 for the highest."});
    add_column(&sheet, (Column){"mean_rank", "Mean rank", COLUMN_NUMBER, 2,
                                "The mean of its places for each listener who rated all methods."});
    end_columns(&sheet);
    for (size_t i = 0; i < ratings->scales->len; i++) {
        g_autoptr(Slices) slices = rating_slices(ratings_scale(ratings, i), sheet.by);
        for (size_t start = 0, count; start < slices->count; start += count) {
            count = slices_count_levels(slices, start);
            add_methods(&sheet, ratings_scale(ratings, i), &slices->items[start], count,
                        request.medians);
        }
    }
    return sheet.table;
}

// ---- Consistency

static void add_mean(const Sheet *sheet, const GArray *values) {
    const double *data = (const double *)values->data;
    double mean = values->len > 0 ? gsl_stats_mean(data, 1, values->len) : NAN;
    add_estimate(sheet, mean,
                 values->len > 1
                     ? interval_of_mean(mean, gsl_stats_sd(data, 1, values->len), values->len)
                     : (Interval){NAN, NAN},
                 2);
}

static void add_listeners(const Sheet *sheet, const Consistency *listeners, size_t count,
                          bool correlates) {
    g_autoptr(GArray) agreements = g_array_new(FALSE, FALSE, sizeof(double)),
                      correlations = g_array_new(FALSE, FALSE, sizeof(double));
    double repeatable = 0;
    for (const Consistency *one = listeners; one < listeners + count; one++) {
        g_array_append_vals(agreements, &one->agreement.rho, !isnan(one->agreement.rho));
        g_array_append_vals(correlations, &one->correlation, !isnan(one->correlation));
        repeatable += agreement_beats_chance(one->agreement);
    }
    table_add_number(sheet->table, (double)count);
    add_mean(sheet, agreements);
    table_add_number(sheet->table, agreements->len > 0 ? repeatable : NAN);
    if (correlates)
        add_mean(sheet, correlations);
}

static void add_listener(const Sheet *sheet, const Consistency *one, bool correlates) {
    table_add_number(sheet->table, (double)one->repetitions);
    table_add_number(sheet->table, one->agreement.rho);
    table_add_number(sheet->table, one->agreement.p);
    table_add_text(sheet->table, isnan(one->agreement.p)                  ? NULL
                                 : agreement_beats_chance(one->agreement) ? "yes"
                                                                          : "no");
    if (!correlates)
        return;
    table_add_number(sheet->table, (double)one->localized);
    table_add_number(sheet->table, one->correlation);
}

static const Column own_columns[] = {
    {"repetitions", "Repetitions", COLUMN_NUMBER, 0, "Those in which all methods were rated."},
    {"agreement", "Agreement", COLUMN_NUMBER, 2,
     "Spearman's correlation of the methods' ratings, as the mean over all pairs of repetitions."},
    {"agreement_p", "p", COLUMN_NUMBER, 3, "How often shuffled ratings agree as well."},
    {"repeatable", "Repeatable", COLUMN_TEXT, 0, "Yes if that is at most 5%."},
    {"localized", "Localized", COLUMN_NUMBER, 0, "The methods that were both rated and localized."},
    {"correlation", "Correlation", COLUMN_NUMBER, 2,
     "Spearman's correlation, over those, between rating and the score of localization."},
};
enum { AGREEMENT = 1, REPEATABLE = 3, LOCALIZED, CORRELATION };

static void add_consistency_columns(Sheet *sheet, bool is_personal, bool correlates) {
    for (size_t i = 0; is_personal && i < (correlates ? G_N_ELEMENTS(own_columns) : LOCALIZED); i++)
        add_column(sheet, own_columns[i]);
    if (is_personal)
        return;
    add_column(sheet, listeners_column);
    add_estimate_columns(sheet, own_columns[AGREEMENT], "agreement_low", "agreement_high");
    add_column(sheet, (Column){"repeatable", "Repeatable", COLUMN_NUMBER, 0,
                               "The listeners whose agreement is better than chance, at 5%."});
    if (correlates)
        add_estimate_columns(sheet, own_columns[CORRELATION], "correlation_low",
                             "correlation_high");
}

static Table *consistency_table(const Ratings *ratings, Grouping by, bool as_data) {
    bool is_personal = grouping_has(&by, BY_PARTICIPANT);
    bool correlates = trial_set_has_counting(ratings->whole->trials);
    Sheet sheet = sheet_new(is_personal ? "How well each listener's ratings repeat"
                                        : "How well the ratings repeat",
                            ratings, by, as_data);
    add_consistency_columns(&sheet, is_personal, correlates);
    end_columns(&sheet);
    for (size_t i = 0; i < ratings->scales->len; i++) {
        const Results *scale = ratings_scale(ratings, i);
        g_autoptr(Slices) slices = slices_outline(scale->trials, by, NULL, NULL);
        g_autofree Consistency *all = consistencies_of(ratings->whole, scale, slices);
        for (size_t k = 0, first = 0; k < slices->count;
             first += slices->items[k++].listener_count) {
            start_row(&sheet, scale, &slices->items[k].key);
            if (is_personal)
                add_listener(&sheet, &all[first], correlates);
            else
                add_listeners(&sheet, &all[first], slices->items[k].listener_count, correlates);
            end_row(&sheet, &slices->items[k].key);
        }
    }
    return sheet.table;
}

static void explain_consistency(Table *table, const Results *whole) {
    table_add_note(table, "Agreement is Spearman's correlation between a listener's repetitions. "
                          "They are repeatable if at most 5%% of shuffled ratings agree as well.");
    if (trial_set_has_counting(whole->trials))
        table_add_note(table,
                       "Correlation is Spearman's, for each listener, between the methods' ratings "
                       "and their %s. It is negative if higher ratings go with lower values.",
                       score_facts(consistency_score(whole))->name);
}

// ---- Choices

static Table *pick_table(const Ratings *ratings) {
    const Column columns[] = {
        *factor_column(BY_PARTICIPANT),
        *factor_column(BY_METHOD),
        {"file", "File", COLUMN_TEXT, 0, "The candidate that their ratings chose."},
        own_columns[AGREEMENT],
        {"remark", "Remark", COLUMN_TEXT, 0, "Whether a tie or noise may have decided."},
    };
    Table *table = table_new("Choices", columns, G_N_ELEMENTS(columns));
    g_autoptr(Census) census = census_new(ratings->all->trials);
    const GArray *picks = ratings->whole->picks;
    for (size_t i = 0; i < picks->len; i++) {
        const Pick *pick = &g_array_index(picks, Pick, i);
        if (!g_hash_table_contains(census->listeners, pick->participant))
            continue;
        table_add_text(table, pick->participant);
        table_add_level(table, &(SliceKey){.method = pick->method}, BY_METHOD, ratings->whole,
                        false);
        table_add_text(table, pick->file);
        table_add_number(table, pick->agreement.rho);
        table_add_text(table, pick_remark(pick));
    }
    return table;
}

GPtrArray *rating_tables(const Ratings *ratings, RatingRequest request) {
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    Grouping by = request.grouping ? *request.grouping : grouping_usual(ratings->all->trials),
             rest = grouping_without(by, BY_METHOD);
    bool has_means = grouping_has(&by, BY_METHOD),
         has_all = has_means && !request.as_data && !request.brief;
    if (has_means)
        g_ptr_array_add(tables, mean_table(ratings, by, request));
    if (has_all || !has_means) {
        g_autoptr(Census) census = census_new(ratings->all->trials);
        g_ptr_array_add(tables, consistency_table(ratings, rest, request.as_data));
        if (has_all && !grouping_has(&rest, BY_PARTICIPANT) &&
            g_hash_table_size(census->listeners) <= MOST_LISTENERS_SHOWN)
            g_ptr_array_add(tables,
                            consistency_table(ratings, grouping_with(rest, BY_PARTICIPANT), false));
        explain_consistency(tables->pdata[tables->len - 1], ratings->whole);
    }
    if (has_all && ratings->whole->picks->len > 0)
        g_ptr_array_add(tables, pick_table(ratings));
    g_autoptr(Slices) slices =
        slices_outline(ratings->all->trials, grouping_with(by, BY_METHOD), NULL, NULL);
    tables_add_census(tables, ratings->all, slices);
    return tables;
}
