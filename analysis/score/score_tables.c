#include "analysis/score/score_tables.h"

#include "analysis/score/census.h"
#include "analysis/score/chance.h"
#include "analysis/score/score_columns.h"

enum { MOST_COLUMNS = 5 * SCORE_COUNT };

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

static void add_interval(Columns *columns, Score score) {
    add(columns, PART_LOW, score);
    add(columns, PART_HIGH, score);
}

// Scripts count on these places, so what a test with elevation adds comes last.
static Table *data_table(const ScoreStyle *style) {
    Columns columns = main_columns();
    add_plain(&columns, PART_LISTENERS);
    add_plain(&columns, PART_UNFINISHED);
    add_plain(&columns, PART_VERSION);
    for (int score = 0; score < score_count(style->groups->space); score++) {
        ScoreKind kind = score_facts(score)->kind;
        if (score >= MAIN_SCORE_COUNT)
            add(&columns, PART_VALUE, score);
        if (kind == KIND_RATE)
            add(&columns, PART_COUNT, score);
        bool takes_some_trials = (score >= SCORE_HEMIFIELD && score <= SCORE_BACK_TO_FRONT) ||
                                 (score >= SCORE_QUADRANT && score <= SCORE_LOCAL_LATERAL_RMS);
        if (takes_some_trials)
            add(&columns, PART_TRIALS, score);
        if (kind != KIND_CIRCULAR && score != SCORE_LATERAL_RMS)
            add_interval(&columns, score);
    }
    if (style->groups->space != SPACE_HORIZONTAL)
        add_interval(&columns, SCORE_LATERAL_RMS);
    return score_table_new("Localization scores", style, columns.items, columns.count);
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

static Table *reversal_table(const ScoreStyle *style) {
    Columns columns = {0};
    add(&columns, PART_VALUE, SCORE_HEMIFIELD);
    add(&columns, PART_INTERVAL, SCORE_HEMIFIELD);
    add(&columns, PART_FRACTION, SCORE_FRONT_TO_BACK);
    add(&columns, PART_FRACTION, SCORE_BACK_TO_FRONT);
    return reading_table("Hemifield reversals", style, &columns);
}

// The values or intervals of these scores, or NULL if no trial has any of them.
static Table *range_table(const char *title, const ScoreStyle *style, Part part, Score first,
                          Score last) {
    Columns columns = {0};
    for (Score score = first; score <= last; score++)
        if (score != SCORE_LATERAL_RMS && groups_have(style->groups, score))
            add(&columns, part, score);
    return columns.count > 0 ? reading_table(title, style, &columns) : NULL;
}

static void note_intervals(Table *table, const Groups *groups, bool pooled) {
    bool any_alone = false, any_several = false;
    for (size_t i = 0; i < groups->count; i++) {
        any_alone |= groups->items[i].listener_count == 1;
        any_several |= groups->items[i].listener_count > 1;
    }
    if (!any_several)
        table_add_note(table, "Intervals are over one listener's trials, and Wilson's for rates.");
    else if (pooled)
        table_add_note(table,
                       "Intervals are over pooled trials, and Wilson's for rates. They ignore that "
                       "listeners differ, so they hold for these listeners only.");
    else
        table_add_note(table, "Intervals are over listeners%s.",
                       any_alone ? ", or over trials where a row has one listener" : "");
}

static void note_chance(Table *table, const TrialSet *trials, Space space) {
    static const char *const places[] = {[SPACE_HORIZONTAL] = "around the head",
                                         [SPACE_MEDIAN] = "around the median plane",
                                         [SPACE_SPHERE] = "over the sphere"};
    Chance chance = chance_of(trials, space);
    const double *values = chance.values;
    table_add_note(table,
                   "Chance, for answers spread evenly %s: %.1f%% within 15°, %.1f%% "
                   "within 30°, %.1f%% front/back confusions, 50%% hemifield reversals, 90° "
                   "absolute error, %.1f° lateral error.",
                   places[space], values[SCORE_WITHIN_15], values[SCORE_WITHIN_30],
                   values[SCORE_FRONT_BACK], values[SCORE_LATERAL_ERROR]);
    if (space != SPACE_HORIZONTAL)
        table_add_note(table,
                       "By chance also: 50%% quadrant errors, %.1f° local polar and %.1f° local "
                       "lateral error; "
                       "%.1f%% precise, %.1f%% mirrored, %.1f%% in cone and %.1f%% off cone.",
                       values[SCORE_POLAR_RMS], values[SCORE_LOCAL_LATERAL_RMS],
                       values[SCORE_PRECISE], values[SCORE_MIRRORED], values[SCORE_IN_CONE],
                       values[SCORE_OFF_CONE]);
    if (chance.any_near_ears)
        table_add_note(table,
                       "Near the ears%s a reversal is a small error (20° at ±80°), so it "
                       "counts as within 30°, not as a confusion. The hemifield rule leaves "
                       "out targets within 15° of %s.",
                       space == SPACE_HORIZONTAL ? "" : " and overhead",
                       space == SPACE_HORIZONTAL ? "±90°" : "the frontal plane");
}

static void add_table(GPtrArray *tables, Table *table) {
    if (table)
        g_ptr_array_add(tables, table);
}

static void add_reading_tables(GPtrArray *tables, const ScoreStyle *style, bool is_brief) {
    bool has_elevation = style->groups->space != SPACE_HORIZONTAL;
    add_table(tables, main_table(style));
    if (!is_brief)
        add_table(tables, range_table("95% intervals of the scores", style, PART_INTERVAL,
                                      SCORE_WITHIN_15, SCORE_FRONT_BACK));
    if (has_elevation)
        add_table(tables, range_table("Errors on the sphere", style, PART_VALUE, SCORE_QUADRANT,
                                      SCORE_LOCAL_LATERAL_RMS));
    if (is_brief)
        return;
    if (has_elevation) {
        add_table(tables, range_table("95% intervals of the errors on the sphere", style,
                                      PART_INTERVAL, SCORE_QUADRANT, SCORE_LOCAL_LATERAL_RMS));
        add_table(tables,
                  range_table("Kinds of answer", style, PART_VALUE, SCORE_PRECISE, SCORE_OFF_CONE));
    }
    if (groups_have(style->groups, SCORE_HEMIFIELD))
        add_table(tables, reversal_table(style));
    add_table(tables, range_table("Errors", style, PART_VALUE, SCORE_ABS_ERROR, SCORE_SPREAD));
    add_table(tables,
              range_table("Answering", style, PART_VALUE, SCORE_RESPONSE_TIME, SCORE_RATING));
}

GPtrArray *score_tables(const Results *results, const Groups *groups, ScoreLayout layout,
                        bool pooled) {
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    ScoreStyle style = {results, groups, pooled, layout == LAYOUT_DATA};
    if (style.as_data)
        add_table(tables, data_table(&style));
    else
        add_reading_tables(tables, &style, layout == LAYOUT_BRIEF);

    Table *last = tables->pdata[tables->len - 1];
    tables_add_census(tables, results, &groups->grouping);
    if (groups->several_versions)
        table_add_note(last, "The protocol changed during the study. Its versions are kept apart.");
    if (layout != LAYOUT_BRIEF) {
        note_intervals(last, groups, pooled);
        note_chance(last, results->trials, groups->space);
    }
    return tables;
}
