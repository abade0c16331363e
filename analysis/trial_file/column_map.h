// Which heading of a file stands for which column of trials.
#pragma once

#include "analysis/trial_file/trial_table.h"
#include "common/table_reader.h"

typedef struct {
    Heading *ours[TRIAL_FIELD_COUNT];
    Heading *theirs[TRIAL_FIELD_COUNT]; // NULL unless renamed; with no text to do without
} ColumnMap;

// `renames` holds "ours=theirs" items and ends with NULL, or is NULL.
ColumnMap *column_map_new(char *const *renames, GError **error);
void column_map_free(ColumnMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ColumnMap, column_map_free)

// Fails unless the file has every required or renamed column, in a unit that can be converted.
TableReader *column_map_open(const ColumnMap *map, const char *path, GError **error);

// Whether the user asked to do without the field.
bool column_map_passes_over(const ColumnMap *map, int field);

// A value for --columns: what the user gave, and a guess for each column that is not found. NULL
// if there is nothing to put in it.
char *column_map_suggestion(const ColumnMap *map, const TableReader *reader);

// Whether the heading looks like that of an elevation or a polar angle.
bool heading_suggests_elevation(const char *heading);
