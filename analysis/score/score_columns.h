// The columns that a table of scores can have.
#pragma once

#include "analysis/score/groups.h"
#include "analysis/table.h"

typedef enum {
    PART_VALUE,
    PART_COUNT,  // of the trials that meet a rate's rule
    PART_TRIALS, // that the score applies to
    PART_LOW,
    PART_HIGH,
    PART_FRACTION, // "12/192"
    PART_INTERVAL, // "[88.1, 97.5]"
    // These have nothing to do with a score.
    PART_ALL_TRIALS,
    PART_LISTENERS,
    PART_UNFINISHED,
    PART_VERSION,
} Part;

typedef struct {
    Part part;
    Score score;
} ScoreColumn;

typedef struct {
    const Results *results;
    const Groups *groups;
    bool pooled, as_data;
} ScoreStyle;

// A row for each group: its factors, then the columns.
Table *score_table_new(const char *title, const ScoreStyle *style, const ScoreColumn *columns,
                       size_t count);
