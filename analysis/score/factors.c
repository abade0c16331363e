#include "analysis/score/factors.h"

#include "common/text.h"

#include <math.h>

static const struct {
    const char *spellings[5]; // the first is its name
    Column column;
} factors[FACTOR_COUNT] = {
    [BY_METHOD] = {{"method"},
                   {"method", "Method", COLUMN_TEXT, 0, "The HRTF method or condition."}},
    [BY_PARTICIPANT] = {{"participant", "listener"},
                        {"participant", "Participant", COLUMN_TEXT, 0, "The participant's ID."}},
    [BY_AZIMUTH] = {{"azimuth", "azimuth_deg", "target", "target_deg"},
                    {"azimuth_deg", "Azimuth (°)", COLUMN_NUMBER, -1,
                     "The target's azimuth in degrees: 0 ahead, positive to the right."}},
    [BY_ELEVATION] = {{"elevation", "elevation_deg", "target_elevation_deg"},
                      {"elevation_deg", "Elevation (°)", COLUMN_NUMBER, -1,
                       "The target's elevation in degrees, positive up."}},
    [BY_PHASE] = {{"phase"}, {"phase", "Phase", COLUMN_TEXT, 0, "The phase of the test."}},
    [BY_GROUP] = {{"group"}, {"group", "Group", COLUMN_TEXT, 0, "The listeners' group."}},
    [BY_SOURCE] = {{"source"}, {"source", "Source", COLUMN_TEXT, 0, "The sound that was played."}},
    [BY_SITTING] = {{"sitting"},
                    {"sitting", "Sitting", COLUMN_NUMBER, 0, "The participant's sitting, from 1."}},
};

const char *factor_name(Factor factor) {
    return factors[factor].spellings[0];
}

const Column *factor_column(Factor factor) {
    return &factors[factor].column;
}

bool grouping_has(const Grouping *grouping, Factor factor) {
    for (size_t i = 0; i < grouping->count; i++)
        if (grouping->factors[i] == factor)
            return true;
    return false;
}

Grouping grouping_without(Grouping grouping, Factor factor) {
    Grouping rest = {0};
    for (size_t i = 0; i < grouping.count; i++)
        if (grouping.factors[i] != factor)
            rest.factors[rest.count++] = grouping.factors[i];
    return rest;
}

Grouping grouping_with(Grouping grouping, Factor factor) {
    grouping = grouping_without(grouping, factor);
    grouping.factors[grouping.count++] = factor;
    return grouping;
}

bool factor_find(const char *name, Factor *factor) {
    for (*factor = 0; (int)*factor < FACTOR_COUNT; ++*factor)
        if (text_index(name, factors[*factor].spellings) >= 0)
            return true;
    return false;
}

bool grouping_parse(char *const *names, Grouping *grouping, GError **error) {
    *grouping = (Grouping){0};
    for (Factor factor; *names; names++) {
        if (!factor_find(*names, &factor))
            return fail_call(error,
                             "--by takes method, participant, group, phase, sitting, source, "
                             "azimuth or elevation, not '%s'",
                             *names);
        if (!grouping_has(grouping, factor))
            *grouping = grouping_with(*grouping, factor);
    }
    return true;
}

static bool has_several(const TrialSet *trials, Factor factor) {
    const Trial *first = NULL;
    for (size_t i = 0; i < trials->count && trials->levels[factor].items->len > 0; i++) {
        const Trial *trial = &trials->items[i];
        if (!trial_counts(trial))
            continue;
        if (first && trial->names[factor] != first->names[factor])
            return true;
        first = trial;
    }
    return false;
}

Grouping grouping_usual(const TrialSet *trials) {
    Grouping grouping =
        has_several(trials, BY_GROUP) ? grouping_with(by_method, BY_GROUP) : by_method;
    return has_several(trials, BY_PHASE) ? grouping_with(grouping, BY_PHASE) : grouping;
}

// 315.1 and -44.9 are one target, though they wrap to different doubles.
static double rounded_deg(double angle_deg) {
    return azimuth_wrap(round(angle_deg * 1e6) / 1e6);
}

SliceKey slice_key_of(const Trial *trial, const Grouping *grouping) {
    SliceKey key = {.protocol_version = trial->protocol_version};
    for (size_t i = 0; i < grouping->count; i++) {
        Factor factor = grouping->factors[i];
        if ((int)factor < NAMED_FACTOR_COUNT)
            key.names[factor] = trial->names[factor];
        else if (factor == BY_SITTING)
            key.sitting = trial->sitting;
        else if (factor == BY_ELEVATION)
            key.elevation_deg = rounded_deg(trial->target.elevation_deg);
        else if (fabs(trial->target.elevation_deg) != 90)
            key.azimuth_deg = rounded_deg(trial->target.azimuth_deg);
    }
    return key;
}

const char *slice_key_name(const SliceKey *key, Factor factor) {
    return (int)factor < NAMED_FACTOR_COUNT ? key->names[factor] : NULL;
}

double slice_key_number(const SliceKey *key, Factor factor) {
    return factor == BY_AZIMUTH     ? key->azimuth_deg
           : factor == BY_ELEVATION ? key->elevation_deg
           : factor == BY_SITTING   ? (double)key->sitting
                                    : NAN;
}

SliceKey slice_key_with(SliceKey key, Factor factor, const SliceKey *other) {
    if ((int)factor < NAMED_FACTOR_COUNT)
        key.names[factor] = other->names[factor];
    else if (factor == BY_SITTING)
        key.sitting = other->sitting;
    else
        *(factor == BY_AZIMUTH ? &key.azimuth_deg : &key.elevation_deg) =
            slice_key_number(other, factor);
    return key;
}

char *slice_key_label(const SliceKey *key, Factor factor, const Results *results) {
    const char *name = slice_key_name(key, factor);
    double number = slice_key_number(key, factor);
    if (name)
        return g_strdup(factor == BY_PARTICIPANT ? name : results_label(results, name));
    if (isnan(number))
        return g_strconcat("no ", factor_name(factor), NULL);
    return g_strdup_printf("%s %s%g%s", factor_name(factor), number < 0 ? "−" : "", fabs(number),
                           factor == BY_SITTING ? "" : "°");
}

void table_add_level(Table *table, const SliceKey *key, Factor factor, const Results *results,
                     bool as_data) {
    const char *name = slice_key_name(key, factor);
    if (!name) {
        table_add_number(table, slice_key_number(key, factor));
    } else if (as_data || factor == BY_PARTICIPANT) {
        table_add_text(table, name);
    } else {
        // The screen keeps the names that commands take, unless the protocol asks for another.
        const char *label = results_label(results, name);
        table_add_labelled(table, g_hash_table_contains(results->labels, name) ? label : name,
                           label);
    }
}
