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
