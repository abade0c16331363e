#include "analysis/trial_file/column_map.h"

#include "common/text.h"

#include <string.h>

#define RENAMING_EXAMPLE                                                                           \
    "--columns participant=subject,method=condition,target_deg=azimuth,response_deg=answer"

static const size_t limit_bytes = 2000L * 1000 * 1000;

// "response_s" is not an angle.
static bool can_hold(const Heading *heading, int field) {
    return field == FIELD_TIME ||
           !(g_str_equal(heading->unit, "s") || g_str_equal(heading->unit, "ms"));
}

static int own_field(const ColumnMap *map, const Heading *heading) {
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        if (can_hold(heading, field) && g_str_equal(heading->name, map->ours[field]->name))
            return field;
    return NO_FIELD;
}

static bool add_rename(ColumnMap *map, const char *rename, GError **error) {
    g_auto(GStrv) sides = g_strsplit(rename, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail_call(error, "--columns takes items such as participant=subject, not '%s'",
                         rename);
    g_autoptr(Heading) ours = heading_new(sides[0]);
    int field = own_field(map, ours);
    if (field == NO_FIELD || (*ours->unit && !g_str_equal(ours->unit, map->ours[field]->unit))) {
        const char *names[TRIAL_FIELD_COUNT + 1] = {NULL};
        for (int i = 0; i < TRIAL_FIELD_COUNT; i++)
            names[i] = trial_columns[i].name;
        g_autofree char *suggestion = text_suggestion(sides[0], names);
        g_autofree char *all = g_strjoinv(", ", (char **)names);
        return fail_call(error,
                         "--columns has '%s' before a '=', where one of these belongs: %s.%s",
                         sides[0], all, suggestion);
    }
    if (map->theirs[field])
        return fail_call(error, "--columns gives %s twice", trial_columns[field].name);
    map->theirs[field] = heading_new(g_strstrip(sides[1]));
    return true;
}

ColumnMap *column_map_new(char *const *renames, GError **error) {
    g_autoptr(ColumnMap) map = g_new0(ColumnMap, 1);
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        map->ours[field] = heading_new(trial_columns[field].name);
    for (; renames && *renames; renames++)
        if (!add_rename(map, *renames, error))
            return NULL;
    return g_steal_pointer(&map);
}

void column_map_free(ColumnMap *map) {
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        heading_free(map->ours[field]);
        g_clear_pointer(&map->theirs[field], heading_free);
    }
    g_free(map);
}

static int field_of(const Heading *heading, const void *context) {
    const ColumnMap *map = context;
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        const Heading *theirs = map->theirs[field];
        if (theirs && *theirs->text && g_str_equal(theirs->name, heading->name) &&
            (*theirs->unit ? g_str_equal(theirs->unit, heading->unit) : can_hold(heading, field)))
            return field;
    }
    int field = own_field(map, heading);
    return field != NO_FIELD && map->theirs[field] ? NO_FIELD : field;
}

static bool check_present(const ColumnMap *map, const TableReader *reader, int field,
                          GError **error) {
    const Heading *theirs = map->theirs[field];
    bool optional = theirs ? !*theirs->text && field != FIELD_TARGET && field != FIELD_RESPONSE
                           : field >= REQUIRED_FIELD_COUNT;
    if (optional || table_reader_heading(reader, field))
        return true;
    const char *name = theirs && *theirs->text ? theirs->text : trial_columns[field].name;
    g_autofree char *all = g_strjoinv(", ", (char **)table_reader_columns(reader));
    return table_reader_fail(reader, NO_FIELD, error,
                             "there is no column '%s' among %.400s. Say which holds it with "
                             "--columns %s=NAME",
                             name, all, trial_columns[field].name);
}

static bool check_unit(const ColumnMap *map, const TableReader *reader, int field, GError **error) {
    const Heading *heading = table_reader_heading(reader, field);
    const char *wanted = map->ours[field]->unit;
    if (!heading || !*wanted || !*heading->unit || g_str_equal(heading->unit, wanted) ||
        g_str_equal(heading->unit, field == FIELD_TIME ? "ms" : "rad"))
        return true;
    return table_reader_fail(reader, field, error, "the unit '%s' is not known here. Use %s",
                             heading->unit, field == FIELD_TIME ? "s or ms" : "deg or rad");
}

TableReader *column_map_open(const ColumnMap *map, const char *path, GError **error) {
    TableLayout layout = {TRIAL_FIELD_COUNT, field_of, map,
                          "participant, method, target_deg and response_deg. Give the file's own "
                          "names for them, as in " RENAMING_EXAMPLE,
                          limit_bytes};
    g_autoptr(TableReader) reader = table_reader_open(path, &layout, error);
    if (!reader)
        return NULL;
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        if (!check_present(map, reader, field, error) || !check_unit(map, reader, field, error))
            return NULL;
    return g_steal_pointer(&reader);
}
