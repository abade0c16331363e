#include "analysis/trial_file/column_map.h"

#include "analysis/trial_file/trial_file.h"
#include "common/text.h"

#include <string.h>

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

bool column_map_passes_over(const ColumnMap *map, int field) {
    return map->theirs[field] && !*map->theirs[field]->text;
}

static bool mentions(const char *heading, const char *words) {
    return g_regex_match_simple(words, heading, G_REGEX_CASELESS, 0);
}

bool heading_suggests_elevation(const char *heading) {
    // The short words stand alone, as in ele_target and targetEl. Earshot's exports have elevations
    // that are neither a target's nor a response's.
    return mentions(heading,
                    "elev|zenith|inclination|(?<![a-z])(ele?|pol|polar|vertical)(?-i)(?![a-z])|"
                    "(?<=[a-z])(Ele?|Pol|Polar)(?![a-z])") &&
           !mentions(heading, "^(used|pointer_start)_elevation");
}

// The name of the unused column that most likely holds the field, or NULL.
static char *guess_column(const ColumnMap *map, const TableReader *reader, int field) {
    static const char target[] = "tar|true|stim|source|src|actual|present",
                      response[] = "res|ans|judg|perc|report|estim|guess";
    static const char *const words[TRIAL_FIELD_COUNT] = {
        [FIELD_PARTICIPANT] = "sub|listener|particip|person|observer|^(who|p?id|vp|name)$",
        [FIELD_METHOD] = "cond|hrtf|method|system|render",
        [FIELD_TARGET] = target,
        [FIELD_TARGET_ELEVATION] = target,
        [FIELD_RESPONSE] = response,
        [FIELD_RESPONSE_ELEVATION] = response};
    bool wants_elevation = field == FIELD_TARGET_ELEVATION || field == FIELD_RESPONSE_ELEVATION;
    char *guess = NULL;
    for (const char *const *text = table_reader_columns(reader); words[field] && *text; text++) {
        g_autoptr(Heading) heading = heading_new(*text);
        bool fits = field_of(heading, map) == NO_FIELD && can_hold(heading, field) &&
                    mentions(heading->name, words[field]) &&
                    !(words[field] == response && mentions(heading->name, "present")) &&
                    !mentions(heading->name, "time|(^|_)(rt|pol|polar|started|stopped)(_|$)") &&
                    heading_suggests_elevation(*text) == wants_elevation;
        if (fits && (!guess || (mentions(heading->name, "az") && !mentions(guess, "az")))) {
            g_free(guess);
            guess = g_steal_pointer(&heading->name);
        }
    }
    return guess;
}

static bool is_missing(const ColumnMap *map, const TableReader *reader, int field) {
    bool optional = map->theirs[field] ? column_map_passes_over(map, field) &&
                                             field != FIELD_TARGET && field != FIELD_RESPONSE
                                       : field >= REQUIRED_FIELD_COUNT;
    return !optional && !table_reader_heading(reader, field);
}

char *column_map_suggestion(const ColumnMap *map, const TableReader *reader) {
    g_autoptr(GPtrArray) items = texts_new();
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        const char *ours = trial_columns[field].name;
        bool missing = is_missing(map, reader, field);
        g_autofree char *guess =
            table_reader_heading(reader, field) ? NULL : guess_column(map, reader, field);
        if (map->theirs[field] && !missing)
            texts_add(items, "%s=%s%s%s", ours, map->theirs[field]->name,
                      *map->theirs[field]->unit ? "_" : "", map->theirs[field]->unit);
        else if (guess || missing)
            texts_add(items, "%s=%s", ours, guess ? guess : field <= FIELD_METHOD ? "" : "NAME");
    }
    return texts_join(items, ",");
}

static bool check_present(const ColumnMap *map, const TableReader *reader, GError **error) {
    g_autoptr(GPtrArray) names = texts_new();
    int last = 0;
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        const Heading *theirs = map->theirs[field];
        if (is_missing(map, reader, field)) {
            texts_add(names, "'%s'",
                      theirs && *theirs->text ? theirs->text : trial_columns[field].name);
            last = field;
        }
    }
    if (names->len == 0)
        return true;
    g_autofree char *missing = texts_join(names, " or ");
    g_autofree char *found = g_strjoinv(", ", (char **)table_reader_columns(reader));
    g_autofree char *suggestion = column_map_suggestion(map, reader);
    g_autofree char *rule =
        names->len > 1
            ? g_strdup("Give the file's own names for them")
            : g_strdup_printf(
                  "Say which holds it with --columns %s=NAME%s", trial_columns[last].name,
                  last <= FIELD_METHOD ? ", with no NAME if the file has only one" : "");
    return table_reader_fail(reader, NO_FIELD, error,
                             "there is no column %s among %.400s. %s.\nTry --columns %s", missing,
                             found, rule, suggestion);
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
    TableLayout layout = {TRIAL_FIELD_COUNT, field_of, map, NULL, MOST_FILE_BYTES};
    g_autoptr(TableReader) reader = table_reader_open(path, &layout, error);
    if (!reader || !check_present(map, reader, error))
        return NULL;
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        if (!check_unit(map, reader, field, error))
            return NULL;
    return g_steal_pointer(&reader);
}
