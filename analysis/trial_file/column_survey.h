// What a file's columns seem to hold, by their headings: the guard against directions that would be
// read wrongly or in part.
#pragma once

#include "analysis/trial_file/column_map.h"
#include "common/pool.h"

// One column.
typedef struct {
    Heading *heading;
    char *words; // "target_pitch" for TargetPitch
    size_t index;
    int field;    // that it names, or NO_FIELD
    bool is_read; // false for a direction that other columns give too
    Role role;
    Axis axis;     // that its heading tells of
    bool is_vague; // an angle that each field of science defines in its own way, such as theta
} Sighting;

typedef struct {
    const ColumnMap *map;
    const TableReader *reader;
    const char *path;
    Sighting *columns;
    size_t count;
    GPtrArray *suspects; // unread columns that may hold the elevations
    bool holds_ratings;  // and no responses
} ColumnSurvey;

static inline bool words_match(const char *words, const char *pattern) {
    return g_regex_match_simple(pattern, words, 0, 0);
}

// The other arguments must outlive it.
ColumnSurvey *column_survey_new(Pool *pool, const ColumnMap *map, const TableReader *reader,
                                const char *path);

// Fails unless the file has every required or renamed column, in a unit that can be converted, and
// no angle is read as what its heading says that it is not.
bool column_survey_check_header(const ColumnSurvey *survey, GError **error);

// Fails if the reader's row has an elevation in a column that is not read.
bool column_survey_check_row(const ColumnSurvey *survey, GError **error);

// Such as "target_distance, response_distance", if both targets and responses have columns that
// are not read. Else NULL.
char *column_survey_unread_pairs(const ColumnSurvey *survey);

#define AZIMUTH_ALONE_ADVICE                                                                       \
    "To score azimuth alone, pass over elevations with --columns target_elevation_deg="
