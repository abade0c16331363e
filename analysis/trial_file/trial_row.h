// One row of a file as a trial.
#pragma once

#include "analysis/trial_file/column_survey.h"
#include "analysis/trial_file/trial_file.h"

// Of the angles in one column, up to the first that is over 30°.
typedef struct {
    double largest;
    bool has_fractions;
} Extent;

typedef struct {
    TableReader *table;
    ColumnSurvey *survey;
    const TrialFileOptions *options;
    const char *listener;   // of a file that has no column for the participant
    bool ignores_elevation; // on request
    bool wrapped_elevation; // one was beyond ±90°
    const Coordinates *coordinates[ROLE_COUNT];
    double scales[TRIAL_FIELD_COUNT]; // to degrees or seconds
    Extent extents[TRIAL_FIELD_COUNT];
    int optional[TRIAL_FIELD_COUNT]; // those that the file has, apart from directions
    size_t optional_count;
} TrialReading;

// The header must have passed the survey's check.
TrialReading trial_reading_start(TableReader *table, const ColumnMap *map, ColumnSurvey *survey,
                                 const TrialFileOptions *options, const char *listener);

// Reads the table's current row. The trial's names last until the next row. A row with neither
// target nor response is no trial, and gets a target of NaN.
bool trial_row_read(TrialReading *reading, Trial *trial, GError **error);
