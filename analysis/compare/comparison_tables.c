#include "analysis/compare/comparison_tables.h"

#include "analysis/score/census.h"
#include "common/text.h"

#include <math.h>

typedef enum {
    OUTCOME,
    TEST,
    PLANNED,
    METHOD,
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
} Item;
enum { ITEM_COUNT = VERSION + 1, READING_DECIMALS = 2 };

static const Column item_columns[ITEM_COUNT] = {
    {"outcome", COLUMN_TEXT, 0, "The score that is compared."},
    {"test", COLUMN_TEXT, 0, "friedman, over all methods, or sign-flip, for one pair."},
    {"planned", COLUMN_TEXT, 0, "Yes if the protocol fixed this comparison beforehand."},
    {"method", COLUMN_TEXT, 0, "The first method of the pair."},
    {"versus", COLUMN_TEXT, 0, "The second method of the pair."},
    {"listeners", COLUMN_NUMBER, 0, "The listeners who have this score for each method tested."},
    {"difference", COLUMN_NUMBER, 4,
     "The mean over listeners of method minus versus, in the score's unit."},
    {"low", COLUMN_NUMBER, 4, "The lower end of the difference's 95% t interval, not corrected."},
    {"high", COLUMN_NUMBER, 4, "The upper end of that interval."},
    {"chi_squared", COLUMN_NUMBER, 4, "Friedman's statistic, corrected for ties."},
    {"df", COLUMN_NUMBER, 0, "Its degrees of freedom."},
    {"p", COLUMN_NUMBER, -1, "The test's p, two-sided for a pair, before correction."},
    {"p_holm", COLUMN_NUMBER, -1, "The p after Holm's correction."},
    {"listeners_needed", COLUMN_NUMBER, 0,
     "The listeners needed to find the difference that was asked about."},
    {"protocol_version", COLUMN_NUMBER, 0,
     "The version of the protocol. Versions are tested apart."},
};

#define WITH(item) (1U << (item))

typedef struct {
    Table *table;
    unsigned items;
    bool as_data;
    double difference;
} Sheet;

typedef struct {
    const char *texts[LISTENERS];
    double numbers[ITEM_COUNT];
} Row;

static Sheet sheet_new(const char *title, Sheet style, unsigned items) {
    style.items |= items;
    Column columns[ITEM_COUNT];
    size_t count = 0;
    for (int item = 0; item < ITEM_COUNT; item++) {
        if (!(style.items & WITH(item)))
            continue;
        columns[count] = item_columns[item];
        if (!style.as_data)
            columns[count].decimals = MIN(columns[count].decimals, READING_DECIMALS);
        count++;
    }
    style.table = table_new(title, columns, count);
    return style;
}

// Significant digits, so that a small p never shows as 0.
static double rounded_p(double p, const Sheet *sheet) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(
        g_ascii_formatd(digits, sizeof digits, sheet->as_data ? "%.6g" : "%.3g", p), NULL);
}

static Row row_new(Score score, const char *test, size_t listener_count, int version) {
    Row row = {.texts = {[OUTCOME] = score_facts(score)->name, [TEST] = test}};
    for (int item = 0; item < ITEM_COUNT; item++)
        row.numbers[item] = NAN;
    row.numbers[LISTENERS] = (double)listener_count;
    row.numbers[VERSION] = version;
    return row;
}

static void add_row(const Sheet *sheet, const Row *row) {
    for (int item = 0; item < ITEM_COUNT; item++) {
        if (!(sheet->items & WITH(item)))
            continue;
        if (item < LISTENERS)
            table_add_text(sheet->table, row->texts[item]);
        else
            table_add_number(sheet->table, row->numbers[item]);
    }
}

static void add_overall_tests(const Sheet *sheet, const GArray *tests) {
    for (size_t i = 0; i < tests->len; i++) {
        const OverallTest *test = &g_array_index(tests, OverallTest, i);
        Row row = row_new(test->score, "friedman", test->listener_count, test->protocol_version);
        row.numbers[CHI_SQUARED] = test->test.chi_squared;
        row.numbers[FREEDOM] = (double)test->method_count - 1;
        row.numbers[P] = rounded_p(test->test.p, sheet);
        add_row(sheet, &row);
    }
}

// `score` picks among the pairs that were not planned; NULL takes the planned ones.
static void add_pair_tests(const Sheet *sheet, const GArray *tests, const Score *score) {
    for (size_t i = 0; i < tests->len; i++) {
        const PairTest *test = &g_array_index(tests, PairTest, i);
        if (score ? test->planned || test->score != *score : !test->planned)
            continue;
        Row row = row_new(test->score, "sign-flip", test->listener_count, test->protocol_version);
        row.texts[PLANNED] = test->planned ? "yes" : "no";
        row.texts[METHOD] = test->methods.first;
        row.texts[VERSUS] = test->methods.second;
        row.numbers[DIFFERENCE] = test->difference;
        row.numbers[LOW] = test->interval.low;
        row.numbers[HIGH] = test->interval.high;
        row.numbers[P] = rounded_p(test->p, sheet);
        row.numbers[P_HOLM] = rounded_p(test->p_holm, sheet);
        row.numbers[NEEDED] = listeners_needed(sheet->difference, test->spread, test->family_size);
        add_row(sheet, &row);
    }
}

// The scores that were compared, each once.
static GArray *list_scores(const Comparison *comparison) {
    GArray *scores = g_array_new(FALSE, FALSE, sizeof(Score));
    const OverallTest *tests = (const OverallTest *)comparison->overall->data;
    for (size_t i = 0; i < comparison->overall->len; i++)
        if (tests[i].protocol_version == tests[0].protocol_version)
            g_array_append_val(scores, tests[i].score);
    return scores;
}

static void add_data_table(GPtrArray *tables, const Comparison *comparison, Sheet style) {
    g_autoptr(GArray) scores = list_scores(comparison);
    Sheet sheet = sheet_new("Comparisons", style, (WITH(NEEDED) - 1) | WITH(VERSION));
    add_pair_tests(&sheet, comparison->pairs, NULL);
    add_overall_tests(&sheet, comparison->overall);
    for (size_t i = 0; i < scores->len; i++)
        add_pair_tests(&sheet, comparison->pairs, &g_array_index(scores, Score, i));
    g_ptr_array_add(tables, sheet.table);
}

static void keep_unless_empty(GPtrArray *tables, Table *table) {
    if (table_row_count(table) > 0)
        g_ptr_array_add(tables, table);
    else
        table_free(table);
}

static void add_reading_tables(GPtrArray *tables, const Comparison *comparison, Sheet style) {
    const unsigned pair_items = WITH(METHOD) | WITH(VERSUS) | WITH(LISTENERS) | WITH(DIFFERENCE) |
                                WITH(LOW) | WITH(HIGH) | WITH(P) | WITH(P_HOLM);
    Sheet planned = sheet_new("Planned comparisons", style, pair_items | WITH(OUTCOME));
    add_pair_tests(&planned, comparison->pairs, NULL);
    keep_unless_empty(tables, planned.table);

    Sheet overall_style = style;
    overall_style.items &= ~WITH(NEEDED);
    Sheet overall =
        sheet_new("Friedman's test over all methods", overall_style,
                  WITH(OUTCOME) | WITH(LISTENERS) | WITH(CHI_SQUARED) | WITH(FREEDOM) | WITH(P));
    add_overall_tests(&overall, comparison->overall);
    g_ptr_array_add(tables, overall.table);

    g_autoptr(GArray) scores = list_scores(comparison);
    for (size_t i = 0; i < scores->len; i++) {
        const Score *score = &g_array_index(scores, Score, i);
        g_autofree char *title =
            g_strconcat("Exploratory comparisons: ", score_facts(*score)->name, NULL);
        Sheet others = sheet_new(title, style, pair_items);
        add_pair_tests(&others, comparison->pairs, score);
        keep_unless_empty(tables, others.table);
    }
}

// Of the planned tests or the others: warns if even the best placed one cannot be significant.
static void note_too_few(Table *table, const GArray *tests, bool planned) {
    const PairTest *largest = NULL;
    for (size_t i = 0; i < tests->len; i++) {
        const PairTest *test = &g_array_index(tests, PairTest, i);
        if (test->planned != planned)
            continue;
        if (test->listener_count >= fewest_listeners(test->family_size))
            return;
        if (!largest || test->listener_count > largest->listener_count)
            largest = test;
    }
    if (largest)
        table_add_note(
            table,
            "Too few listeners: with %zu, no %s pair can be significant at 5%%, whatever "
            "they answer. For a family of %zu test%s that takes at least %zu listeners.",
            largest->listener_count, planned ? "planned" : "exploratory", largest->family_size,
            plural(largest->family_size), fewest_listeners(largest->family_size));
}

static void add_notes(Table *table, const Comparison *comparison, double difference) {
    note_too_few(table, comparison->pairs, true);
    note_too_few(table, comparison->pairs, false);
    table_add_note(
        table,
        "A difference is method minus versus, averaged over the listeners who have both, "
        "with its 95%% t interval. p is from a two-sided sign-flip test: exact if at most "
        "%d listeners differ, else from %d fixed draws. Holm's correction is over the "
        "planned tests, and apart from them over each score's other pairs. Friedman's p "
        "is the chi-squared approximation, which is rough for few listeners.",
        SIGN_FLIP_MOST_EXACT, SIGN_FLIP_SAMPLES);
    if (!isnan(difference))
        table_add_note(table,
                       "listeners_needed would find a true difference of %g with 80%% power at 5%% "
                       "after correction, if they vary as these listeners do and have as many "
                       "trials. A small pilot makes it rough; it is empty where nobody varied.",
                       difference);
}

GPtrArray *comparison_tables(const Results *results, const Comparison *comparison, bool as_data,
                             double difference) {
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    Sheet style = {
        .items = (isnan(difference) ? 0 : WITH(NEEDED)) |
                 (comparison->several_versions ? WITH(VERSION) : 0),
        .as_data = as_data,
        .difference = difference,
    };
    if (as_data)
        add_data_table(tables, comparison, style);
    else
        add_reading_tables(tables, comparison, style);
    add_notes(tables->pdata[tables->len - 1], comparison, difference);
    tables_add_census(tables, results);
    return tables;
}
