#include "analysis/score/score_columns.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

static const Column slice_columns[] = {
    [PART_ALL_TRIALS] = {"trials", "Trials", COLUMN_NUMBER, 0, "The number of scored trials."},
    [PART_LISTENERS] = {"listeners", "Listeners", COLUMN_NUMBER, 0,
                        "The number of listeners who gave them."},
    [PART_UNFINISHED] = {"unfinished", "Unfinished", COLUMN_NUMBER, 0,
                         "How many of these listeners have trials left to do."},
    [PART_VERSION] = {"protocol_version", "Protocol version", COLUMN_NUMBER, 0,
                      "The version of the protocol. Versions are scored apart."},
};

int score_decimals(Score score) {
    return score == SCORE_RESPONSE_TIME || score == SCORE_RATING || score == SCORE_ELEVATION_GAIN
               ? 2
               : 1;
}

static int decimals_of(Score score, const ScoreStyle *style) {
    return style->as_data                     ? 3 + score_decimals(score)
           : style->summary == SUMMARY_MEDIAN ? 2
                                              : score_decimals(score);
}

static Column describe(ScoreColumn column, const ScoreStyle *style, Pool *texts) {
    static const struct {
        const char *ending, *meaning;
        bool has_unit;
    } parts[] = {
        [PART_COUNT] = {"_count", "The number of trials that meet the rule of", false},
        [PART_TRIALS] = {"_trials", "The number of trials that enter", false},
        [PART_LOW] = {"_low", "The lower end of the 95% interval of", true},
        [PART_HIGH] = {"_high", "The upper end of the 95% interval of", true},
        [PART_MAD] = {"_mad", "The listeners' median absolute deviation from", true},
        [PART_FRACTION] = {"", "The counts behind", false},
        [PART_INTERVAL] = {"_ci", "The 95% interval of", false},
    };
    if (column.part >= PART_ALL_TRIALS)
        return slice_columns[column.part];
    const ScoreFacts *facts = score_facts(column.score);
    int decimals = decimals_of(column.score, style);
    if (column.part == PART_VALUE || column.part == PART_ESTIMATE)
        return (Column){facts->name, facts->label, COLUMN_NUMBER, decimals, facts->meaning};
    bool has_unit = parts[column.part].has_unit;
    const char *heading =
        column.part == PART_FRACTION
            ? pool_printf(texts, "%.*s", (int)strcspn(facts->label, "(") - 1, facts->label)
            : facts->label;
    return (Column){pool_printf(texts, "%s%s%s", facts->stem, parts[column.part].ending,
                                has_unit ? facts->unit : ""),
                    heading, COLUMN_NUMBER, has_unit ? decimals : 0,
                    pool_printf(texts, "%s %s.", parts[column.part].meaning, facts->name)};
}

static size_t count_unfinished(const Slice *slice) {
    size_t count = 0;
    for (size_t i = 0; i < slice->listener_count; i++)
        count += slice->listeners[i]->unfinished;
    return count;
}

static double number_of(ScoreColumn column, const Slice *slice, ScoreSummary summary) {
    bool pooled = summary == SUMMARY_POOLED;
    switch (column.part) {
    case PART_COUNT:
        return slice->total.sums[column.score];
    case PART_TRIALS:
        return slice->total.trials[column.score];
    case PART_LOW:
        return slice_interval(slice, column.score, pooled).low;
    case PART_HIGH:
        return slice_interval(slice, column.score, pooled).high;
    case PART_MAD:
        return slice_median(slice, column.score).deviation;
    case PART_ALL_TRIALS:
        return tally_trial_count(&slice->total);
    case PART_LISTENERS:
        return (double)slice->listener_count;
    case PART_UNFINISHED:
        return (double)count_unfinished(slice);
    case PART_VERSION:
        return slice->key.protocol_version;
    default:
        return summary == SUMMARY_MEDIAN ? slice_median(slice, column.score).median
                                         : tally_value(&slice->total, column.score);
    }
}

// So that nothing is printed as -0.0.
static double shown(double number, int decimals) {
    return fabs(number) < 0.5 * pow(10, -decimals) ? 0 : number;
}

void table_add_estimate(Table *table, double value, Interval interval, int decimals) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (!isnan(value))
        g_string_printf(text, "%.*f", decimals, shown(value, decimals));
    if (!isnan(interval.low))
        g_string_append_printf(text, "%s[%.*f, %.*f]", text->len > 0 ? " " : "", decimals,
                               shown(interval.low, decimals), decimals,
                               shown(interval.high, decimals));
    table_add_text(table, text->str);
}

static void add_cell(Table *table, ScoreColumn column, const Slice *slice,
                     const ScoreStyle *style) {
    Score score = column.score;
    int decimals = decimals_of(score, style);
    double number = number_of(column, slice, style->summary);
    g_autofree char *text = NULL;
    if (column.part < PART_FRACTION || column.part > PART_ESTIMATE || isnan(number)) {
        table_add_number(table, number);
    } else if (column.part == PART_FRACTION) {
        text = g_strdup_printf("%.0f/%u", slice->total.sums[score], slice->total.trials[score]);
        table_add_text(table, text);
    } else if (style->summary == SUMMARY_MEDIAN) {
        text = g_strdup_printf("%.*f ± %.*f", decimals, shown(number, decimals), decimals,
                               slice_median(slice, score).deviation);
        table_add_text(table, text);
    } else {
        table_add_estimate(table, column.part == PART_ESTIMATE ? number : NAN,
                           slice_interval(slice, score, style->summary == SUMMARY_POOLED),
                           decimals);
    }
}

Table *score_table_new(const char *title, const ScoreStyle *style, const ScoreColumn *columns,
                       size_t count) {
    const Slices *slices = style->slices;
    const Grouping *by = &slices->grouping;
    g_autoptr(Pool) texts = pool_new();
    g_autofree Column *header = g_new(Column, by->count + count);
    for (size_t i = 0; i < by->count; i++)
        header[i] = *factor_column(by->factors[i]);
    for (size_t i = 0; i < count; i++)
        header[by->count + i] = describe(columns[i], style, texts);

    g_autoptr(GString) caption = g_string_new(title);
    for (size_t i = 0; i < by->count && (by->count > 1 || by->factors[0] != BY_METHOD); i++)
        g_string_append_printf(caption, "%s%s", i == 0 ? " by " : joint(i, by->count),
                               factor_name(by->factors[i]));
    Table *table = table_new(caption->str, header, by->count + count);
    for (const Slice *slice = slices->items; slice < slices->items + slices->count; slice++) {
        for (size_t i = 0; i < by->count; i++)
            table_add_level(table, &slice->key, by->factors[i], style->results, style->as_data);
        for (size_t i = 0; i < count; i++)
            add_cell(table, columns[i], slice, style);
    }
    return table;
}
