// What trials can be sliced by, and how a slice is named in tables and figures.
#pragma once

#include "analysis/results.h"

// As --by spells it: "method", "azimuth" and so on.
const char *factor_name(Factor factor);
bool factor_find(const char *name, Factor *factor);
const Column *factor_column(Factor factor);

typedef struct {
    Factor factors[FACTOR_COUNT]; // in the order of sorting
    size_t count;
} Grouping;

static const Grouping by_method = {{BY_METHOD}, 1};

// From names such as "method" and "azimuth", ended by NULL.
bool grouping_parse(char *const *names, Grouping *grouping, GError **error);

// By method, and by group and phase too where the trials that count are of several.
Grouping grouping_usual(const TrialSet *trials);

bool grouping_has(const Grouping *grouping, Factor factor);

// With the factor as its last, and without it.
Grouping grouping_with(Grouping grouping, Factor factor);
Grouping grouping_without(Grouping grouping, Factor factor);

// Members of factors that are not in the grouping are NULL or 0.
typedef struct {
    union {
        struct {
            const char *method, *participant, *phase, *group, *source;
        };
        const char *names[NAMED_FACTOR_COUNT]; // the same, by Factor
    };
    double azimuth_deg, elevation_deg;
    int sitting;
    int protocol_version; // always kept apart
} SliceKey;

SliceKey slice_key_of(const Trial *trial, const Grouping *grouping);

static inline bool slice_key_equal(const SliceKey *a, const SliceKey *b) {
    return a->method == b->method && a->participant == b->participant && a->phase == b->phase &&
           a->group == b->group && a->source == b->source && a->azimuth_deg == b->azimuth_deg &&
           a->elevation_deg == b->elevation_deg && a->sitting == b->sitting &&
           a->protocol_version == b->protocol_version;
}

// A factor's level is a name or a number. The other one is NULL or NaN.
const char *slice_key_name(const SliceKey *key, Factor factor);
double slice_key_number(const SliceKey *key, Factor factor);

// The key with this factor at the level that it has in `other`.
SliceKey slice_key_with(SliceKey key, Factor factor, const SliceKey *other);

// The level as people read it: "CNN–DNN", "sitting 2".
char *slice_key_label(const SliceKey *key, Factor factor, const Results *results);

// Adds the level as a cell. Data never holds a label.
void table_add_level(Table *table, const SliceKey *key, Factor factor, const Results *results,
                     bool as_data);
