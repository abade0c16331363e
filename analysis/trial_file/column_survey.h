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
    Axis axis;       // that its heading tells of
    bool is_vague;   // an angle that each field of science defines in its own way, such as theta
    bool has_angles; // it is not read, but its values could be elevations
} Sighting;

typedef struct {
    const ColumnMap *map;
    const TableReader *reader;
    const char *path;
    Sighting *columns;
    size_t count;
    size_t level_roles;   // of targets and responses, how many are read as azimuths alone
    GPtrArray *suspects;  // unread columns that may hold the elevations
    GPtrArray *strangers; // the other unread ones, until their values have told
    bool holds_ratings;   // and no responses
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
bool column_survey_check_row(ColumnSurvey *survey, GError **error);

// Such as "target_distance, response_distance", if both targets and responses seem to have columns
// that were not read. Else NULL.
char *column_survey_unread_pairs(const ColumnSurvey *survey);

#define AZIMUTH_ALONE_ADVICE                                                                       \
    "To score azimuth alone, pass over elevations with --columns target_elevation_deg="

#define OTHER_ANGLES_ADVICE                                                                        \
    "For angles from straight above, name target_colatitude_deg, and for interaural ones, as in "  \
    "CIPIC, target_lateral_deg and target_polar_deg. Do the same for the response."
