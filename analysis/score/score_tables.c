#include "analysis/score/score_tables.h"

#include "analysis/score/census.h"
#include "analysis/score/chance.h"

enum { MOST_COLUMNS = 6 * SCORE_COUNT };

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

static bool any_unfinished(const Slices *slices) {
    for (size_t i = 0; i < slices->listeners->len; i++)
        if (((const ListenerTally *)slices->listeners->pdata[i])->unfinished)
            return true;
    return false;
}

// A score's columns in data, apart from its value.
static void add_details(Columns *columns, const ScoreStyle *style, Score score,
                        bool with_interval) {
    ScoreKind kind = score_facts(score)->kind;
    if (style->summary == SUMMARY_MEDIAN) {
        add(columns, PART_MAD, score);
        return;
    }
    if (kind == KIND_RATE)
        add(columns, PART_COUNT, score);
    if ((score >= SCORE_HEMIFIELD && score <= SCORE_BACK_TO_FRONT) ||
        (score >= SCORE_QUADRANT && score <= SCORE_LOCAL_LATERAL_RMS) || score > SCORE_OFF_CONE)
        add(columns, PART_TRIALS, score);
    if (kind != KIND_CIRCULAR && with_interval) {
        add(columns, PART_LOW, score);
        add(columns, PART_HIGH, score);
    }
}

// Scripts count on these places, so what came later is last.
static Table *data_table(const ScoreStyle *style, const ScoreRequest *request) {
    bool has_all = request->score_count == 0;
    Columns columns = {0};
    add_plain(&columns, PART_ALL_TRIALS);
    for (int score = 0; has_all && score < MAIN_SCORE_COUNT; score++)
        add(&columns, PART_VALUE, score);
    add_plain(&columns, PART_LISTENERS);
    add_plain(&columns, PART_UNFINISHED);
    add_plain(&columns, PART_VERSION);
    for (size_t i = 0; i < request->score_count; i++) {
        add(&columns, PART_VALUE, request->scores[i]);
        add_details(&columns, style, request->scores[i], true);
    }
    for (int score = 0; has_all && score < SCORE_COUNT; score++) {
        if (!slices_suit(style->slices, score))
            continue;
        if (score >= MAIN_SCORE_COUNT)
            add(&columns, PART_VALUE, score);
        add_details(&columns, style, score, score != SCORE_LATERAL_RMS);
        if (score == SCORE_OFF_CONE && style->summary != SUMMARY_MEDIAN)
            add_details(&columns, style, SCORE_LATERAL_RMS, true);
    }
    return score_table_new("Localization scores", style, columns.items, columns.count);
}

// Tables for readers in the making.
typedef struct {
    GPtrArray *tables;
    const ScoreStyle *style;
    Part part; // that shows a score
} Shelf;

static void add_table(const Shelf *shelf, const char *title, Columns *columns) {
    if (shelf->style->slices->several_versions)
        add_plain(columns, PART_VERSION);
    g_ptr_array_add(shelf->tables,
                    score_table_new(title, shelf->style, columns->items, columns->count));
}

static void add_main_table(const Shelf *shelf, const Score *scores, size_t count) {
    Columns columns = {0};
    add_plain(&columns, shelf->style->summary == SUMMARY_MEDIAN ? PART_LISTENERS : PART_ALL_TRIALS);
    for (size_t i = 0; i < count; i++)
        add(&columns, shelf->part, scores[i]);
    if (any_unfinished(shelf->style->slices))
        add_plain(&columns, PART_UNFINISHED);
    add_table(shelf, "Localization scores", &columns);
}

static void add_reversal_table(const Shelf *shelf) {
    Part part = shelf->style->summary == SUMMARY_MEDIAN ? PART_ESTIMATE : PART_FRACTION;
    Columns columns = {0};
    add(&columns, shelf->part, SCORE_HEMIFIELD);
    if (shelf->part == PART_VALUE)
        add(&columns, PART_INTERVAL, SCORE_HEMIFIELD);
    add(&columns, part, SCORE_FRONT_TO_BACK);
    add(&columns, part, SCORE_BACK_TO_FRONT);
    add_table(shelf, "Hemifield reversals", &columns);
}

// Of those of these scores that the trials have, if any.
static void add_range(const Shelf *shelf, const char *title, Part part, Score first, Score last) {
    const Slices *slices = shelf->style->slices;
    Columns columns = {0};
    for (Score score = first; score <= last; score++)
        if (score != SCORE_LATERAL_RMS && slices_suit(slices, score) && slices_have(slices, score))
            add(&columns, part, score);
    if (columns.count > 0)
        add_table(shelf, title, &columns);
}

// A screen is too narrow for intervals beside the scores, so there they follow in tables of their
// own.
static void add_reading_tables(const Shelf *shelf, bool is_brief) {
    const Slices *slices = shelf->style->slices;
    bool intervals_follow = shelf->part == PART_VALUE && !is_brief;
    const Score *main_scores;
    size_t main_count = usual_scores(SPACE_HORIZONTAL, &main_scores);
    add_range(shelf, "Errors on the sphere", shelf->part, SCORE_QUADRANT, SCORE_LOCAL_LATERAL_RMS);
    if (intervals_follow)
        add_range(shelf, "95% intervals of the errors on the sphere", PART_INTERVAL, SCORE_QUADRANT,
                  SCORE_LOCAL_LATERAL_RMS);
    add_main_table(shelf, main_scores, main_count);
    if (is_brief)
        return;
    if (intervals_follow)
        add_range(shelf, "95% intervals of the scores", PART_INTERVAL, SCORE_WITHIN_15,
                  SCORE_FRONT_BACK);
    add_range(shelf, "Kinds of answer", shelf->part, SCORE_PRECISE, SCORE_OFF_CONE);
    if (slices_have(slices, SCORE_HEMIFIELD))
        add_reversal_table(shelf);
    add_range(shelf, "Errors", shelf->part, SCORE_ABS_ERROR, SCORE_SPREAD);
    add_range(shelf, "Azimuth in the local trials", shelf->part, SCORE_LOCAL_AZIMUTH_RMS,
              SCORE_LOCAL_AZIMUTH_BIAS);
    add_range(shelf, "Elevation in the local trials", shelf->part, SCORE_LOCAL_ELEVATION_RMS,
              SCORE_ELEVATION_GAIN);
    add_range(shelf, "Answering", shelf->part, SCORE_RESPONSE_TIME, SCORE_RATING);
    add_range(shelf, "Head movement", shelf->part, SCORE_HEAD_TURN, SCORE_HEAD_TURN);
}

static void note_intervals(Table *table, const Slices *slices, bool pooled) {
    bool any_alone = false, any_several = false;
    for (size_t i = 0; i < slices->count; i++) {
        any_alone |= slices->items[i].listener_count == 1;
        any_several |= slices->items[i].listener_count > 1;
    }
    if (!any_several)
        table_add_note(
            table, "The 95%% intervals are over one listener's trials, and Wilson's for rates.");
    else if (pooled)
        table_add_note(
            table,
            "The 95%% intervals are over pooled trials, and Wilson's for rates. They ignore that "
            "listeners differ, so they hold for these listeners only.");
    else
        table_add_note(table, "The 95%% intervals are over listeners%s.",
                       any_alone ? ", or over trials where a row has one listener" : "");
}

GPtrArray *score_tables(const Results *results, const Slices *slices, ScoreRequest request) {
    GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    ScoreStyle style = {results, slices, request.summary, format_is_data(request.format)};
    bool is_median = request.summary == SUMMARY_MEDIAN, is_picked = request.score_count > 0;
    bool joins_intervals = !request.brief && (is_picked || request.format != FORMAT_TEXT);
    Shelf shelf = {tables, &style, is_median || joins_intervals ? PART_ESTIMATE : PART_VALUE};
    if (style.as_data)
        g_ptr_array_add(tables, data_table(&style, &request));
    else if (is_picked)
        add_main_table(&shelf, request.scores, request.score_count);
    else
        add_reading_tables(&shelf, request.brief);

    Table *last = tables->pdata[tables->len - 1];
    bool has_intervals = !is_median && (style.as_data || !request.brief);
    tables_add_census(tables, results, slices);
    if (slices->several_versions)
        table_add_note(last, "The protocol changed during the study. Its versions are kept apart.");
    if (is_median)
        table_add_note(
            last,
            "Each score is the median of the listeners' own, with the median absolute deviation.");
    if (has_intervals)
        note_intervals(last, slices, request.summary == SUMMARY_POOLED);
    if (!is_picked && (style.as_data || !request.brief))
        table_add_chance(last, results, NULL);
    bool shows_elevation = !is_picked && slices->space != SPACE_HORIZONTAL;
    for (size_t i = 0; i < request.score_count; i++)
        shows_elevation |= score_needs_elevation(request.scores[i]);
    if (shows_elevation)
        table_note_flat_phases(last, results);
    return tables;
}
