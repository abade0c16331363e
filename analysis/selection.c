#include "analysis/selection.h"

#include "analysis/score/factors.h"
#include "analysis/score/outcome.h"
#include "analysis/trial_file/column_map.h"
#include "analysis/writers/writers.h"
#include "common/number.h"
#include "common/text.h"

#include <string.h>

typedef struct {
    double low, high; // NaN for an item that is no number
} Range;

typedef struct {
    char *column, **items;
    Range *ranges;
    int field; // of a trial, or else NO_FIELD and this column of the details:
    size_t detail;
} Rule;

static int find_field(const char *column) {
    Factor factor;
    if (factor_find(column, &factor))
        column = factor == BY_AZIMUTH     ? trial_columns[FIELD_TARGET].name
                 : factor == BY_ELEVATION ? trial_columns[FIELD_TARGET_ELEVATION].name
                                          : factor_name(factor);
    for (int field = 0; field < EXPORTED_FIELD_COUNT; field++)
        if (heading_answers_to(trial_columns[field].name, column))
            return field;
    return heading_answers_to(trial_columns[FIELD_SCALE].name, column) ? FIELD_SCALE : NO_FIELD;
}

static char *column_of(const char *rule) {
    return g_strstrip(g_strndup(rule, strcspn(rule, "=")));
}

char **selection_extra_columns(char *const *rules) {
    g_autoptr(GStrvBuilder) columns = g_strv_builder_new();
    bool any = false;
    for (; *rules; rules++) {
        g_autofree char *column = column_of(*rules);
        if (find_field(column) == NO_FIELD) {
            g_strv_builder_add(columns, column);
            any = true;
        }
    }
    return any ? g_strv_builder_end(columns) : NULL;
}

static bool find_column(const Results *results, Rule *rule, GError **error) {
    rule->field = find_field(rule->column);
    if (rule->field != NO_FIELD)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; results->details && i < table_column_count(results->details); i++) {
        rule->detail = i;
        if (heading_answers_to(table_column(results->details, i)->name, rule->column))
            return true;
        g_ptr_array_add(names, (char *)table_column(results->details, i)->name);
    }
    for (int field = 0; field < EXPORTED_FIELD_COUNT; field++)
        g_ptr_array_add(names, (char *)trial_columns[field].name);
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = text_suggestion(rule->column, (const char *const *)names->pdata);
    return fail_call(error, "--where names '%s', but the trials of %s have no such column.%s",
                     rule->column, results->name, suggestion);
}

static double bound_of(char *text, double if_empty) {
    WrittenNumber number;
    return !*g_strstrip(text) ? if_empty : number_scan(text, &number) ? number.value : NAN;
}

static bool is_circular(int field) {
    return field == FIELD_TARGET || field == FIELD_RESPONSE || field == FIELD_TARGET_POLAR ||
           field == FIELD_RESPONSE_POLAR;
}

static bool parse_rule(const Results *results, const char *text, Rule *rule, GError **error) {
    if (!strchr(text, '='))
        return fail_call(error, "--where takes COLUMN=A,B or COLUMN=LOW..HIGH, not '%s'", text);
    rule->column = pool_keep(results->pool, column_of(text), g_free);
    const char *list = strchr(text, '=') + 1;
    rule->items = *list ? g_strsplit(list, ",", -1) : g_strdupv((char *[]){"", NULL});
    pool_keep(results->pool, rule->items, g_strfreev);
    rule->ranges = pool_alloc(results->pool, Range, g_strv_length(rule->items));
    if (!find_column(results, rule, error))
        return false;
    bool takes_numbers =
        rule->field != NO_FIELD && trial_columns[rule->field].type == COLUMN_NUMBER;
    for (size_t i = 0; rule->items[i]; i++) {
        g_auto(GStrv) ends = g_strsplit(g_strstrip(rule->items[i]), "..", 2);
        Range range = !ends[0]  ? (Range){NAN, NAN}
                      : ends[1] ? (Range){bound_of(ends[0], -INFINITY), bound_of(ends[1], INFINITY)}
                                : (Range){bound_of(ends[0], NAN), bound_of(ends[0], NAN)};
        if (takes_numbers &&
            !(range.low <= range.high || (is_circular(rule->field) && range.low > range.high)))
            return fail_call(error, "--where %s takes numbers, or ranges from LOW..HIGH, not '%s'",
                             rule->column, rule->items[i]);
        rule->ranges[i] = range;
    }
    return true;
}

// Round a circle, 315 is -45, and 150..-150 lies behind.
static bool range_holds(Range range, double number, bool circular) {
    if (!circular || isinf(range.high - range.low))
        return number >= range.low - ROUNDING_DEG && number <= range.high + ROUNDING_DEG;
    double past_low = 180 + remainder(number - range.low + ROUNDING_DEG - 180, 360);
    return past_low <= range.high - range.low + 360 * (range.high < range.low) + 2 * ROUNDING_DEG;
}

static bool rule_holds(const Rule *rule, const Results *results, size_t index) {
    TrialValue value;
    WrittenNumber written;
    if (rule->field != NO_FIELD) {
        value = trial_value(&results->trials->items[index], rule->field);
    } else {
        Cell cell = table_cell(results->details, index, rule->detail);
        value = (TrialValue){cell.text, !cell.text                         ? cell.number
                                        : number_scan(cell.text, &written) ? written.value
                                                                           : NAN};
    }
    for (size_t i = 0; rule->items[i]; i++)
        if ((value.text && g_str_equal(value.text, rule->items[i])) ||
            range_holds(rule->ranges[i], value.number, is_circular(rule->field)))
            return true;
    return false;
}

// The levels that have scored trials, ended by NULL. A fit is neither a method nor a phase.
static GPtrArray *list_names(const TrialSet *trials, Factor factor) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < trials->count; i++) {
        char *name = (char *)trials->items[i].names[factor];
        if (name && trials->items[i].status == TRIAL_SCORED && g_hash_table_add(seen, name))
            g_ptr_array_add(names, name);
    }
    g_ptr_array_add(names, NULL);
    return names;
}

static bool pick_names(Results *results, Factor factor, char *const *kept, GError **error) {
    g_autoptr(GPtrArray) names = list_names(results->trials, factor), dropped = texts_new();
    const char *const *known = (const char *const *)names->pdata;
    for (char *const *name = kept; *name; name++) {
        if (g_strv_contains(known, *name))
            continue;
        g_autofree char *suggestion = text_suggestion(*name, known),
                        *all = g_strjoinv(", ", (char **)known);
        return fail(error, "%s has no trials of '%s' to score.%s Its %ss: %.400s", results->name,
                    *name, suggestion, factor_name(factor), *all ? all : "none");
    }
    for (; *known; known++)
        if (!g_strv_contains((const char *const *)kept, *known))
            texts_add(dropped, "%s", results_label(results, *known));
    g_autofree char *list = texts_join(dropped, ", ");
    if (list && factor != BY_PARTICIPANT)
        results_add_fact(results, FACT_READING, "%ss left out on request: %s.",
                         factor_column(factor)->heading, list);
    results->left_out[factor] = dropped->len;
    NameList *levels = &results->trials->levels[factor];
    g_strfreev(levels->order);
    levels->order = g_strdupv((char **)kept);
    return true;
}

// Marks the trials that break the rule.
static bool apply_rule(Results *results, const char *text, bool *dropped, GError **error) {
    Rule rule = {0};
    if (!parse_rule(results, text, &rule, error))
        return false;
    Factor factor;
    bool is_named = factor_find(rule.column, &factor) && (int)factor < NAMED_FACTOR_COUNT;
    if (is_named && !pick_names(results, factor, rule.items, error))
        return false;
    if (!is_named || factor == BY_PARTICIPANT)
        results_add_fact(results, FACT_READING, "On request, only trials with %s are used.", text);
    results->is_subset |=
        (!is_named && rule.field != FIELD_SCALE) || factor == BY_PARTICIPANT || factor == BY_SOURCE;
    bool any_left = false;
    for (size_t i = 0; i < results->trials->count; i++) {
        dropped[i] = dropped[i] || !rule_holds(&rule, results, i);
        any_left |= !dropped[i];
    }
    return any_left || fail(error, "%s has no trials left with %s", results->name, text);
}

bool selection_apply(Results *results, char *const *rules, GError **error) {
    TrialSet *trials = results->trials;
    if (!*rules)
        return true;
    g_autofree bool *dropped = g_new0(bool, trials->count);
    for (; *rules; rules++)
        if (!apply_rule(results, *rules, dropped, error))
            return false;
    if ((results_have_plan(results) || results->primary_scale) && !results->unpicked)
        results->unpicked = pool_keep(results->pool, trial_set_copy(trials), trial_set_free);
    size_t count = 0;
    for (size_t i = 0; i < trials->count; i++)
        if (!dropped[i])
            trials->items[count++] = trials->items[i];
    trials->count = count;
    results->details = NULL;
    return true;
}
