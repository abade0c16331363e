#include "analysis/score/score_tables.h"

#include "analysis/score/census.h"
#include "analysis/score/chance.h"
#include "analysis/score/score_columns.h"

enum { MOST_COLUMNS = 5 * SCORE_COUNT, DATA_DECIMALS = 4 };

typedef struct {
    ScoreColumn items[MOST_COLUMNS];
    size_t count;
} Columns;

static void add(Columns *columns, Part part, Score score) {
    columns->items[columns->count++] = (ScoreColumn){part, score};
}

static void add_plain(Columns *columns, Part part) {
    columns->items[columns->count++] = (ScoreColumn){.part = part};
}

static bool any_unfinished(const Groups *groups) {
    for (size_t i = 0; i < groups->listeners->len; i++)
        if (((const ListenerTally *)groups->listeners->pdata[i])->unfinished)
            return true;
    return false;
}

static Columns main_columns(void) {
    Columns columns = {0};
    add_plain(&columns, PART_ALL_TRIALS);
    for (int score = 0; score < MAIN_SCORE_COUNT; score++)
        add(&columns, PART_VALUE, score);
    return columns;
}

static Table *data_table(const Groups *groups, bool pooled) {
    Columns columns = main_columns();
    add_plain(&columns, PART_LISTENERS);
    add_plain(&columns, PART_UNFINISHED);
    add_plain(&columns, PART_VERSION);
    bool has_elevation = groups->has_elevation;
    for (int score = 0; score < (has_elevation ? SCORE_COUNT : HORIZONTAL_SCORE_COUNT); score++) {
        ScoreKind kind = score_facts(score)->kind;
        if (score >= MAIN_SCORE_COUNT)
            add(&columns, PART_VALUE, score);
        if (kind == KIND_RATE)
            add(&columns, PART_COUNT, score);
        if (kind == KIND_RATE && score >= MAIN_SCORE_COUNT)
            add(&columns, PART_TRIALS, score);
        if (kind != KIND_CIRCULAR && score != SCORE_LATERAL_RMS) {
            add(&columns, PART_LOW, score);
            add(&columns, PART_HIGH, score);
        }
    }
    ScoreStyle style = {groups, pooled, DATA_DECIMALS};
    return score_table_new("Localization scores", &style, columns.items, columns.count);
}

static Table *reading_table(const char *title, const ScoreStyle *style, Columns *columns) {
    if (style->groups->several_versions)
        add_plain(columns, PART_VERSION);
    return score_table_new(title, style, columns->items, columns->count);
}

static Table *main_table(const ScoreStyle *style) {
    Columns columns = main_columns();
    if (any_unfinished(style->groups))
        add_plain(&columns, PART_UNFINISHED);
    return reading_table("Localization scores", style, &columns);
}

static Table *interval_table(const ScoreStyle *style) {
    Columns columns = {0};
    for (int score = 0; score < MAIN_SCORE_COUNT; score++)
        add(&columns, PART_COUNT_AND_INTERVAL, score);
    return reading_table("Counts, with 95% intervals in percent", style, &columns);
}

static Table *reversal_table(const ScoreStyle *style) {
    Columns columns = {0};
    add(&columns, PART_VALUE, SCORE_HEMIFIELD);
    add(&columns, PART_INTERVAL, SCORE_HEMIFIELD);
    add(&columns, PART_FRACTION, SCORE_FRONT_TO_BACK);
    add(&columns, PART_FRACTION, SCORE_BACK_TO_FRONT);
    return reading_table("Hemifield reversals", style, &columns);
}

// The values of these scores, or NULL if no trial has any of them.
static Table *value_table(const char *title, const ScoreStyle *style, Score first, Score last) {
    Columns columns = {0};
    for (Score score = first; score <= last; score++)
        if (score != SCORE_LATERAL_RMS && groups_have(style->groups, score))
            add(&columns, PART_VALUE, score);
    return columns.count > 0 ? reading_table(title, style, &columns) : NULL;
}

static void note_intervals(Table *table, const Groups *groups, bool pooled) {
    bool any_alone = false, any_several = false;
    for (size_t i = 0; i < groups->count; i++) {
        any_alone |= groups->items[i].listener_count == 1;
        any_several |= groups->items[i].listener_count > 1;
    }
    if (!any_several)
        table_add_note(table, "Intervals are Wilson's, over one listener's trials.");
    else if (pooled)
        table_add_note(table, "Intervals are Wilson's, over pooled trials. They ignore that "
                              "listeners differ, so they hold for these listeners only.");
    else
        table_add_note(table, "Intervals are over listeners%s.",
                       any_alone ? ", or over trials (Wilson's) where a row has one listener" : "");
}

static void note_rules(Table *table, const TrialSet *trials) {
    Chance chance = chance_of(trials);
    table_add_note(table,
                   "Chance, for answers spread evenly around the head: %.1f%% within 15°, %.1f%% "
                   "within 30°, %.1f%% front/back confusions, 50%% hemifield reversals, 90° "
                   "absolute error, %.1f° lateral error.",
                   chance.main_pct[SCORE_WITHIN_15], chance.main_pct[SCORE_WITHIN_30],
                   chance.main_pct[SCORE_FRONT_BACK], chance.lateral_error_deg);
    if (chance.any_near_ears)
        table_add_note(table, "Near the ears a reversal is a small error (20° at ±80°), so it "
                              "counts as within 30°, not as a confusion. The hemifield rule leaves "
                              "out targets within 15° of ±90°.");
}

static void add_reading_tables(GPtrArray *tables, const ScoreStyle *style) {
    Table *all[] = {
        interval_table(style),
        groups_have(style->groups, SCORE_HEMIFIELD) ? reversal_table(style) : NULL,
        value_table("Errors", style, SCORE_ABS_ERROR, SCORE_SPREAD),
        value_table("Answering", style, SCORE_RESPONSE_TIME, SCORE_RATING),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i])
            g_ptr_array_add(tables, all[i]);
}

GPtrArray *score_tables(const Results *results, const Groups *groups, ScoreLayout layout,
                        bool pooled) {
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    ScoreStyle style = {groups, pooled, 1};
    g_ptr_array_add(tables,
                    layout == LAYOUT_DATA ? data_table(groups, pooled) : main_table(&style));
    if (layout == LAYOUT_READING)
        add_reading_tables(tables, &style);

    Table *last = tables->pdata[tables->len - 1];
    tables_add_census(tables, results);
    if (groups->several_versions)
        table_add_note(last, "The protocol changed during the study. Its versions are kept apart.");
    if (layout != LAYOUT_BRIEF) {
        note_intervals(last, groups, pooled);
        note_rules(last, results->trials);
    }
    return tables;
}
