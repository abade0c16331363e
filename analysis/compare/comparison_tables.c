#include "analysis/compare/comparison_tables.h"

#include "analysis/score/census.h"
#include "analysis/score/score_columns.h"
#include "common/text.h"

#include <math.h>

// What a column shows. The level of a factor is LEVEL + factor.
typedef enum {
    OUTCOME,
    TEST,
    PLANNED,
    COMPARED,
    VERSUS,
    LISTENERS,
    DIFFERENCE,
    LOW,
    HIGH,
    CHI_SQUARED,
    FREEDOM,
    P,
    P_HOLM,
    NEEDED,
    VERSION,
    TEST_LOW,
    TEST_HIGH,
    T_P,
    PERMUTATION_P,
    VERSUS_LISTENERS,
    CHANGED,
    BASELINE,
    ESTIMATE,
    LEVEL,
} Item;
enum { ITEM_COUNT = LEVEL + FACTOR_COUNT, READING_DECIMALS = 2 };

static const Column items[LEVEL] = {
    {"outcome", "Score", COLUMN_TEXT, 0, "The score that is compared."},
    {"test", "Test", COLUMN_TEXT, 0,
     "friedman, over all levels; sign-flip, for one pair; or welch-permutation, for two groups."},
    {"planned", "Planned", COLUMN_TEXT, 0, "Yes if the protocol fixed this comparison beforehand."},
    {"compared", "Compared", COLUMN_TEXT, 0,
     "The factor whose levels are compared, such as method or phase."},
    {"versus", "Versus", COLUMN_TEXT, 0,
     "The second method, phase, group or other level of the pair."},
    {"listeners", "n", COLUMN_NUMBER, 0,
     "The listeners who have this score at each level tested, in both groups together."},
    {"difference", "Difference", COLUMN_NUMBER, 4,
     "The mean over listeners of the first level minus versus, in the score's unit."},
    {"low", "95% low", COLUMN_NUMBER, 4,
     "The lower end of the difference's 95% t interval, Welch's for groups. It goes with t_p."},
    {"high", "95% high", COLUMN_NUMBER, 4, "The upper end of that interval."},
    {"chi_squared", "Chi-squared", COLUMN_NUMBER, 4, "Friedman's statistic, corrected for ties."},
    {"df", "df", COLUMN_NUMBER, -1, "Its degrees of freedom, or those of Welch's t."},
    {"p", "p", COLUMN_NUMBER, -1, "The test's p, two-sided for a pair, before correction."},
    {"p_holm", "p (Holm)", COLUMN_NUMBER, -1, "The p after Holm's correction."},
    {"listeners_needed", "Listeners needed", COLUMN_NUMBER, 0,
     "The listeners needed to find the difference that was asked about, in each group if groups "
     "are compared."},
    {"protocol_version", "Protocol version", COLUMN_NUMBER, 0,
     "The version of the protocol. Versions are tested apart."},
    {"test_low", NULL, COLUMN_NUMBER, 4,
     "The lower end of the 95% interval from the test that gives p, not corrected."},
    {"test_high", NULL, COLUMN_NUMBER, 4, "The upper end of that interval."},
    {"t_p", NULL, COLUMN_NUMBER, -1, "The p of the t test that gives low and high."},
    {"permutation_p", NULL, COLUMN_NUMBER, -1, "The p of the permutation test alone."},
    {"versus_listeners", NULL, COLUMN_NUMBER, 0,
     "How many of the listeners are of the group in versus."},
    {"changed", NULL, COLUMN_TEXT, 0,
     "If groups are compared on each listener's change, the factor that changes."},
    {"baseline", "From", COLUMN_TEXT, 0,
     "The level of that factor whose score is subtracted first."},
    {"difference", "Difference [95% interval]", COLUMN_NUMBER, READING_DECIMALS,
     "The first level minus versus, with the interval from the test that gives p."},
};

// A table of tests in the making.
typedef struct {
    const Results *results;
    const Comparison *comparison;
    bool as_data, drops_hopeless;
    double difference; // that the user asked about, or NaN
    int items[ITEM_COUNT];
    size_t item_count;
    Table *table;
} Sheet;

static void add_items(Sheet *sheet, int first, int last) {
    for (int item = first; item <= last; item++)
        sheet->items[sheet->item_count++] = item;
}

static void add_item(Sheet *sheet, int item) {
    add_items(sheet, item, item);
}

static void add_factors_but(Sheet *sheet, Factor factor, Factor other) {
    const Grouping *by = &sheet->comparison->slices->grouping;
    for (size_t i = 0; i < by->count; i++)
        if (by->factors[i] != factor && by->factors[i] != other)
            add_item(sheet, LEVEL + (int)by->factors[i]);
}

static void start_table(Sheet *sheet, const char *title) {
    Column columns[ITEM_COUNT];
    for (size_t i = 0; i < sheet->item_count; i++) {
        int item = sheet->items[i];
        columns[i] = item < LEVEL ? items[item] : *factor_column(item - LEVEL);
        if (!sheet->as_data)
            columns[i].decimals =
                item == P || item == P_HOLM ? 4 : MIN(columns[i].decimals, READING_DECIMALS);
    }
    sheet->table = table_new(title, columns, sheet->item_count);
}

typedef struct {
    Score score;
    Factor factor;
    const SliceKey *key;
    const PairTest *pair; // NULL for Friedman's test
    double numbers[LEVEL];
} Row;

static Row row_new(Score score, Factor factor, const SliceKey *key, size_t listener_count) {
    Row row = {.score = score, .factor = factor, .key = key};
    for (int item = 0; item < LEVEL; item++)
        row.numbers[item] = NAN;
    row.numbers[LISTENERS] = (double)listener_count;
    row.numbers[VERSION] = key->protocol_version;
    return row;
}

// A small p never shows as 0: data has its significant digits.
static void add_p(const Sheet *sheet, double p) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (sheet->as_data)
        table_add_number(sheet->table,
                         g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.6g", p), NULL));
    else if (p < 0.0001)
        table_add_text(sheet->table, "<0.0001");
    else
        table_add_number(sheet->table, p);
}

static void add_pair_cell(const Sheet *sheet, const PairTest *pair, int item) {
    Table *table = sheet->table;
    const Difference *difference = &pair->difference;
    if (item == PLANNED) {
        table_add_text(table, pair->planned ? "yes" : "no");
    } else if (item == VERSUS) {
        table_add_level(table, &pair->versus, pair->factor, sheet->results, sheet->as_data);
    } else if (item == ESTIMATE) {
        table_add_estimate(table, difference->mean, difference->interval, READING_DECIMALS);
    } else if (item == BASELINE && pair->is_of_changes) {
        table_add_level(table, &pair->baseline, pair->changed, sheet->results, sheet->as_data);
    } else {
        table_add_text(table, pair->is_of_changes ? factor_name(pair->changed) : NULL);
    }
}

static void add_cell(const Sheet *sheet, const Row *row, int item) {
    Table *table = sheet->table;
    Factor factor = item >= LEVEL ? (Factor)(item - LEVEL) : row->factor;
    if (item == OUTCOME && sheet->comparison->scale)
        table_add_text(table, sheet->comparison->scale);
    else if (item == OUTCOME)
        table_add_labelled(table, score_facts(row->score)->name, score_facts(row->score)->label);
    else if (item == TEST)
        table_add_text(table, !row->pair           ? "friedman"
                              : factor == BY_GROUP ? "welch-permutation"
                                                   : "sign-flip");
    else if (item == COMPARED)
        table_add_text(table, factor_name(factor));
    else if (row->pair &&
             (item == PLANNED || item == VERSUS || (item >= CHANGED && item <= ESTIMATE)))
        add_pair_cell(sheet, row->pair, item);
    else if (item >= LEVEL && (row->pair || factor != row->factor))
        table_add_level(table, row->key, factor, sheet->results, sheet->as_data);
    else if (item == P || item == P_HOLM || item == T_P || item == PERMUTATION_P)
        add_p(sheet, row->numbers[item]);
    else
        table_add_number(table, item < LEVEL ? row->numbers[item] : NAN);
}

static void add_row(const Sheet *sheet, const Row *row) {
    for (size_t i = 0; i < sheet->item_count; i++)
        add_cell(sheet, row, sheet->items[i]);
}

// `factor` is NULL for the tests of all factors.
static void add_overall_tests(const Sheet *sheet, const Factor *factor) {
    const GArray *tests = sheet->comparison->overall;
    for (size_t i = 0; i < tests->len; i++) {
        const OverallTest *test = &g_array_index(tests, OverallTest, i);
        Row row = row_new(test->score, test->factor, &test->key, test->listener_count);
        row.numbers[CHI_SQUARED] = test->test.chi_squared;
        row.numbers[FREEDOM] = (double)test->level_count - 1;
        row.numbers[P] = test->test.p;
        if ((!factor || test->factor == *factor) &&
            !(sheet->drops_hopeless && (test->level_count == 2 || isnan(test->test.p))))
            add_row(sheet, &row);
    }
}

// What the pairs of one table compare.
typedef struct {
    Factor factor;
    bool is_of_changes;
    Factor changed;
} Kind;

static Row row_of_pair(const Sheet *sheet, const PairTest *test) {
    const Difference *difference = &test->difference;
    bool is_of_groups = test->factor == BY_GROUP;
    Row row =
        row_new(test->score, test->factor, &test->key, difference->count + difference->other_count);
    row.pair = test;
    row.numbers[DIFFERENCE] = difference->mean;
    row.numbers[LOW] = difference->t.interval.low;
    row.numbers[HIGH] = difference->t.interval.high;
    row.numbers[FREEDOM] = is_of_groups ? round(difference->t.freedom * 1e4) / 1e4 : NAN;
    row.numbers[P] = difference->p;
    row.numbers[P_HOLM] = test->p_holm;
    row.numbers[NEEDED] =
        listeners_needed(sheet->difference, difference->spread, test->family_size, is_of_groups);
    row.numbers[TEST_LOW] = difference->interval.low;
    row.numbers[TEST_HIGH] = difference->interval.high;
    row.numbers[T_P] = difference->t.p;
    row.numbers[PERMUTATION_P] = difference->permutation_p;
    row.numbers[VERSUS_LISTENERS] = is_of_groups ? (double)difference->other_count : NAN;
    return row;
}

// `kind` is NULL for all. `score` picks among the pairs that were not planned; NULL takes the
// planned ones.
static void add_pair_tests(const Sheet *sheet, const Kind *kind, const Score *score) {
    const GArray *tests = sheet->comparison->pairs;
    for (size_t i = 0; i < tests->len; i++) {
        const PairTest *test = &g_array_index(tests, PairTest, i);
        if ((kind && (test->factor != kind->factor || test->is_of_changes != kind->is_of_changes ||
                      (kind->is_of_changes && test->changed != kind->changed))) ||
            (score ? test->planned || test->score != *score : !test->planned) ||
            (sheet->drops_hopeless && !test->can_be_significant))
            continue;
        Row row = row_of_pair(sheet, test);
        add_row(sheet, &row);
    }
}

static bool compares_methods_alone(const Comparison *comparison) {
    const Grouping *by = &comparison->slices->grouping;
    return by->count == 1 && by->factors[0] == BY_METHOD;
}

static bool compares_groups(const Comparison *comparison) {
    return grouping_has(&comparison->slices->grouping, BY_GROUP);
}

// Scripts count on these places, so what came later is last.
static Table *data_table(Sheet sheet, const Comparison *const *comparisons, size_t count) {
    const Comparison *comparison = sheet.comparison;
    add_items(&sheet, OUTCOME, PLANNED);
    add_item(&sheet, LEVEL + BY_METHOD);
    add_items(&sheet, VERSUS, isnan(sheet.difference) ? P_HOLM : NEEDED);
    add_item(&sheet, VERSION);
    if (!compares_methods_alone(comparison))
        add_item(&sheet, COMPARED);
    add_factors_but(&sheet, BY_METHOD, BY_METHOD);
    add_items(&sheet, TEST_LOW, compares_groups(comparison) ? BASELINE : T_P);
    start_table(&sheet, "Comparisons");
    for (size_t k = 0; k < count; k++) {
        sheet.comparison = comparisons[k];
        add_pair_tests(&sheet, NULL, NULL);
        add_overall_tests(&sheet, NULL);
        for (size_t i = 0; i < sheet.comparison->score_count; i++)
            add_pair_tests(&sheet, NULL, &sheet.comparison->scores[i]);
    }
    return sheet.table;
}

// The planned pairs of a kind, or the others on one score.
static Table *pair_table(Sheet sheet, Kind kind, const Score *score) {
    if (!score)
        add_item(&sheet, OUTCOME);
    add_factors_but(&sheet, kind.factor, kind.is_of_changes ? kind.changed : kind.factor);
    if (kind.is_of_changes) {
        add_item(&sheet, BASELINE);
        add_item(&sheet, LEVEL + (int)kind.changed);
    }
    add_item(&sheet, LEVEL + (int)kind.factor);
    add_items(&sheet, VERSUS, LISTENERS);
    add_item(&sheet, ESTIMATE);
    add_items(&sheet, P, isnan(sheet.difference) ? P_HOLM : NEEDED);
    if (sheet.comparison->slices->several_versions)
        add_item(&sheet, VERSION);
    g_autoptr(GString) title =
        g_string_new(score ? "Exploratory comparisons" : "Planned comparisons");
    if (kind.is_of_changes)
        g_string_append_printf(title, " of the groups' changes between %ss",
                               factor_name(kind.changed));
    else if (!compares_methods_alone(sheet.comparison))
        g_string_append_printf(title, " of %ss", factor_name(kind.factor));
    if (sheet.comparison->ends[0])
        g_string_append(title, ", first and last test");
    if (sheet.comparison->scale)
        g_string_append_printf(title, ": ratings of %s", sheet.comparison->scale);
    else if (score)
        g_string_append_printf(title, ": %s", score_facts(*score)->label);
    start_table(&sheet, title->str);
    add_pair_tests(&sheet, &kind, score);
    return sheet.table;
}

static Table *overall_table(Sheet sheet, Factor factor) {
    add_item(&sheet, OUTCOME);
    add_factors_but(&sheet, factor, factor);
    add_item(&sheet, LISTENERS);
    add_items(&sheet, CHI_SQUARED, P);
    if (sheet.comparison->slices->several_versions)
        add_item(&sheet, VERSION);
    const char *scale = sheet.comparison->scale;
    g_autofree char *title =
        g_strdup_printf("Friedman's test over all %ss%s%s", factor_name(factor),
                        scale ? ": ratings of " : "", scale ? scale : "");
    start_table(&sheet, title);
    add_overall_tests(&sheet, &factor);
    return sheet.table;
}

static void keep_unless_empty(GPtrArray *tables, Table *table) {
    if (table_row_count(table) > 0)
        g_ptr_array_add(tables, table);
    else
        table_free(table);
}

// The last factor goes first, so that a training study opens with its groups' gains, or else with
// after against before.
static void add_reading_tables(GPtrArray *tables, Sheet blank) {
    const Comparison *comparison = blank.comparison;
    const Grouping *by = &comparison->slices->grouping;
    Kind kinds[2 * FACTOR_COUNT];
    size_t count = 0;
    for (size_t i = by->count; i-- > 0;) {
        if (compares_groups(comparison) && by->factors[i] != BY_GROUP)
            kinds[count++] = (Kind){BY_GROUP, true, by->factors[i]};
        kinds[count++] = (Kind){.factor = by->factors[i]};
    }
    for (size_t i = 0; i < count; i++)
        keep_unless_empty(tables, pair_table(blank, kinds[i], NULL));
    for (size_t i = 0; i < count; i++) {
        keep_unless_empty(tables, overall_table(blank, kinds[i].factor));
        for (size_t k = 0; k < comparison->score_count; k++)
            keep_unless_empty(tables, pair_table(blank, kinds[i], &comparison->scores[k]));
    }
}

char *comparison_shortfall(const Comparison *comparison, bool planned) {
    const GArray *tests = comparison->pairs;
    const PairTest *largest = NULL;
    for (size_t i = 0; i < tests->len; i++) {
        const PairTest *test = &g_array_index(tests, PairTest, i);
        if (test->planned != planned)
            continue;
        if (test->can_be_significant)
            return NULL;
        if (!largest || test->difference.count > largest->difference.count)
            largest = test;
    }
    if (!largest)
        return NULL;
    bool is_of_groups = largest->factor == BY_GROUP;
    return g_strdup_printf(
        "Too few listeners: with %zu, no %s pair can be significant at 5%%, whatever "
        "they answer. For a family of %zu test%s that takes at least %zu listeners%s.",
        largest->difference.count + largest->difference.other_count,
        planned ? "planned" : "exploratory", largest->family_size, plural(largest->family_size),
        fewest_listeners(largest->family_size, is_of_groups), is_of_groups ? " in each group" : "");
}

char *comparison_confound(const Comparison *comparison, const Results *results) {
    const PairTest *pair = comparison->unlike_targets;
    if (!pair)
        return NULL;
    g_autofree char *first = slice_key_label(&pair->key, pair->factor, results);
    g_autofree char *second = slice_key_label(&pair->versus, pair->factor, results);
    return g_strdup_printf("Some pairs, such as %s and %s, were tested at different targets. That "
                           "alone can make their scores differ.",
                           first, second);
}

static void add_method_notes(Table *table, const Sheet *sheet) {
    table_add_note(table,
                   "A difference is the first of a pair minus the second, averaged over the n "
                   "listeners who have both. Its p and its 95%% interval%s are from one two-sided "
                   "sign-flip test, which gives no interval for fewer than 6 listeners. Holm's "
                   "correction is over the planned tests, and apart from them over each score's "
                   "other pairs of a kind. The intervals are not corrected.",
                   sheet->as_data ? " (test_low, test_high)" : "");
    if (compares_groups(sheet->comparison))
        table_add_note(
            table,
            "Groups are compared by Welch's t, on each listener's score or change. p is the "
            "larger of those from its permutations and from Student's distribution, which "
            "allows for skewness. The interval is Welch's, widened where needed to agree with it.");
    if (!isnan(sheet->difference))
        table_add_note(
            table,
            "The listeners needed%s would find a true difference of %g with 80%% power at 5%% "
            "after correction, if they vary as these listeners do and have as many "
            "trials. A small pilot makes it rough; it is empty where nobody varied.",
            compares_groups(sheet->comparison) ? ", in each group where groups are compared," : "",
            sheet->difference);
}

static void add_notes(Table *table, const Sheet *sheet) {
    const Comparison *comparison = sheet->comparison;
    g_autofree char *confound = comparison_confound(comparison, sheet->results);
    if (confound)
        table_add_note(table, "%s", confound);
    for (int planned = true; planned >= false; planned--) {
        g_autofree char *shortfall = comparison_shortfall(comparison, planned);
        if (shortfall)
            table_add_note(table, "%s", shortfall);
    }
    add_method_notes(table, sheet);
    if (comparison->feedback_trials > 0)
        table_add_note(
            table, "No test uses the %zu trial%s with feedback, unless --phases names their phase.",
            comparison->feedback_trials, plural(comparison->feedback_trials));
}

GPtrArray *comparison_tables(const Results *results, const Comparison *comparison,
                             TestLayout layout, double difference) {
    return comparison_tables_of(results, &comparison, 1, layout, difference);
}

GPtrArray *comparison_tables_of(const Results *results, const Comparison *const *comparisons,
                                size_t count, TestLayout layout, double difference) {
    const Comparison *comparison = comparisons[0];
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    Sheet blank = {.results = results,
                   .comparison = comparison,
                   .as_data = layout == TESTS_AS_DATA,
                   .drops_hopeless = layout == TESTS_THAT_COUNT,
                   .difference = difference};
    if (blank.as_data)
        g_ptr_array_add(tables, data_table(blank, comparisons, count));
    for (size_t i = 0; i < count && !blank.as_data; i++) {
        blank.comparison = comparisons[i];
        add_reading_tables(tables, blank);
    }
    if (tables->len > 0) {
        add_notes(tables->pdata[tables->len - 1], &blank);
        tables_add_census(tables, results, comparison->slices);
    }
    return tables;
}
