// Which heading of a file stands for which column of trials.
#pragma once

#include "analysis/trial_file/coordinates.h"
#include "common/pool.h"
#include "common/table_reader.h"

typedef struct {
    Heading *ours[TRIAL_FIELD_COUNT];
    Heading *theirs[TRIAL_FIELD_COUNT]; // NULL unless renamed; with no text to do without
} ColumnMap;

// `renames` holds "ours=theirs" items and ends with NULL, or is NULL.
ColumnMap *column_map_new(Pool *pool, char *const *renames, GError **error);

// Opens the file, whichever columns it has.
TableReader *column_map_open(const ColumnMap *map, const char *path, GError **error);

// Or NO_FIELD.
int column_map_field(const ColumnMap *map, const Heading *heading);

// Whether the user asked to do without the field, or without elevations.
bool column_map_passes_over(const ColumnMap *map, int field);
bool column_map_ignores_elevation(const ColumnMap *map);

// Those in which the file's targets or responses are read: of the ones that it has whole, those of
// which the user named most columns. NULL if it has none.
const Coordinates *column_map_coordinates(const ColumnMap *map, const TableReader *reader,
                                          Role role);

// Whether the file lacks a column that is required, or that the user named.
bool column_map_misses(const ColumnMap *map, const TableReader *reader, int field);

// "response_s" is not an angle.
bool heading_is_time(const Heading *heading);

// Whether a user who typed this means the heading. A unit may be left out, but not changed.
bool heading_answers_to(const char *heading, const char *typed);
