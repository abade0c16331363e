// One row of a file as a trial.
#pragma once

#include "analysis/trial_file/trial_file.h"
#include "analysis/trial_file/trial_table.h"
#include "common/table_reader.h"

// Of the angles in one column so far.
typedef struct {
    double largest;
    bool has_fractions;
} Extent;

typedef struct {
    TableReader *table;
    const TrialFileOptions *options;
    double scales[TRIAL_FIELD_COUNT]; // to degrees or seconds
    Extent extents[TRIAL_FIELD_COUNT];
    int optional[TRIAL_FIELD_COUNT]; // the optional fields that the file has
    size_t optional_count;
} TrialReading;

TrialReading trial_reading_start(TableReader *table, const TrialFileOptions *options);

// Reads the table's current row. The trial's names last until the next row.
bool trial_row_read(TrialReading *reading, Trial *trial, GError **error);
