#include "analysis/trial_file/column_map.h"

#include "analysis/trial_file/trial_file.h"
#include "common/text.h"

#include <string.h>

bool heading_is_time(const Heading *heading) {
    return g_str_equal(heading->unit, "s") || g_str_equal(heading->unit, "ms");
}

bool heading_answers_to(const char *heading, const char *typed) {
    g_autoptr(Heading) one = heading_new(typed), other = heading_new(heading);
    return g_str_equal(one->name, other->name) &&
           (!*one->unit || g_str_equal(one->unit, other->unit));
}

static bool can_hold(const Heading *heading, int field) {
    return field == FIELD_TIME || !heading_is_time(heading);
}

static int own_field(const ColumnMap *map, const Heading *heading) {
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        if (field != FIELD_ERROR && can_hold(heading, field) &&
            g_str_equal(heading->name, map->ours[field]->name))
            return field;
    return NO_FIELD;
}

static bool add_rename(Pool *pool, ColumnMap *map, const char *rename, GError **error) {
    g_auto(GStrv) sides = g_strsplit(rename, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail_call(error, "--columns takes items such as participant=subject, not '%s'",
                         rename);
    g_autoptr(Heading) ours = heading_new(sides[0]);
    int field = own_field(map, ours);
    if (field == NO_FIELD || (*ours->unit && !g_str_equal(ours->unit, map->ours[field]->unit))) {
        const char *names[TRIAL_FIELD_COUNT + 1] = {NULL};
        for (int i = 0, count = 0; i < TRIAL_FIELD_COUNT; i++)
            if (i != FIELD_ERROR)
                names[count++] = trial_columns[i].name;
        g_autofree char *suggestion = text_suggestion(sides[0], names);
        g_autofree char *all = g_strjoinv(", ", (char **)names);
        return fail_call(error,
                         "--columns has '%s' before a '=', where one of these belongs: %s.%s",
                         sides[0], all, suggestion);
    }
    if (map->theirs[field])
        return fail_call(error, "--columns gives %s twice", trial_columns[field].name);
    map->theirs[field] = pool_keep(pool, heading_new(g_strstrip(sides[1])), heading_free);
    return true;
}

ColumnMap *column_map_new(Pool *pool, char *const *renames, GError **error) {
    ColumnMap *map = pool_alloc(pool, ColumnMap, 1);
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        map->ours[field] = pool_keep(pool, heading_new(trial_columns[field].name), heading_free);
    for (; renames && *renames; renames++)
        if (!add_rename(pool, map, *renames, error))
            return NULL;
    return map;
}

int column_map_field(const ColumnMap *map, const Heading *heading) {
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        const Heading *theirs = map->theirs[field];
        if (theirs && *theirs->text && g_str_equal(theirs->name, heading->name) &&
            (*theirs->unit ? g_str_equal(theirs->unit, heading->unit) : can_hold(heading, field)))
            return field;
    }
    int field = own_field(map, heading);
    return field != NO_FIELD && map->theirs[field] ? NO_FIELD : field;
}

bool column_map_passes_over(const ColumnMap *map, int field) {
    return map->theirs[field] && !*map->theirs[field]->text;
}

bool column_map_ignores_elevation(const ColumnMap *map) {
    return column_map_passes_over(map, FIELD_TARGET_ELEVATION) ||
           column_map_passes_over(map, FIELD_RESPONSE_ELEVATION);
}

const Coordinates *column_map_coordinates(const ColumnMap *map, const TableReader *reader,
                                          Role role) {
    const Coordinates *best = NULL;
    int most_named = -1;
    for (int i = column_map_ignores_elevation(map) ? AZIMUTH_ALONE : 0; i < COORDINATES_COUNT;
         i++) {
        const Coordinates *coordinates = &all_coordinates[i];
        bool is_whole = true;
        int named = 0;
        for (size_t k = 0; k < coordinates->axis_count; k++) {
            TrialField field = axis_facts[coordinates->axes[k]].fields[role];
            is_whole &= table_reader_heading(reader, field) != NULL;
            named += map->theirs[field] != NULL;
        }
        if (is_whole && named > most_named) {
            best = coordinates;
            most_named = named;
        }
    }
    return best;
}

bool column_map_misses(const ColumnMap *map, const TableReader *reader, int field) {
    Role role;
    if (table_reader_heading(reader, field))
        return false;
    if (map->theirs[field] && !column_map_passes_over(map, field))
        return true;
    if (axis_of_field(field, &role) == AXIS_AZIMUTH)
        return !column_map_coordinates(map, reader, role);
    return field <= FIELD_METHOD && !map->theirs[field];
}

static int field_of(const Heading *heading, const void *map) {
    return column_map_field(map, heading);
}

TableReader *column_map_open(const ColumnMap *map, const char *path, GError **error) {
    TableLayout layout = {TRIAL_FIELD_COUNT, field_of, map, NULL, MOST_FILE_BYTES};
    return table_reader_open(path, &layout, error);
}
