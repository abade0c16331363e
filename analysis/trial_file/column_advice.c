#include "analysis/trial_file/column_advice.h"

#include "common/number.h"
#include "common/text.h"

#include <math.h>

enum { MOST_ROWS_SURVEYED = 100000 };

// The one thing that an angle with these values can be, over the columns of targets and responses.
static Axis axis_by_values(const ColumnSurvey *survey, const Sighting *const *columns) {
    g_autoptr(TableReader) reader = column_map_open(survey->map, survey->path, NULL);
    double low = 0, high = 0;
    for (int row = 0; reader && row < MOST_ROWS_SURVEYED && table_reader_next(reader); row++) {
        for (Role role = 0; role < ROLE_NONE; role++) {
            WrittenNumber number;
            if (columns[role] &&
                number_scan(table_reader_cell(reader, columns[role]->index), &number)) {
                low = fmin(low, number.value);
                high = fmax(high, number.value);
            }
        }
    }
    double right_angle = fmax(high, -low) < axis_facts[AXIS_AZIMUTH].most_radians ? 1.571 : 90;
    if (high > 2 * right_angle || low < -right_angle || (low < 0 && high > right_angle))
        return AXIS_AZIMUTH;
    return low < 0 ? AXIS_ELEVATION : high > right_angle ? AXIS_COLATITUDE : AXIS_NONE;
}

// The likeliest column for each part of a direction. That at AXIS_NONE has a heading that tells
// none.
typedef struct {
    const Sighting *columns[AXIS_COUNT + 1][ROLE_COUNT];
} Guess;

static void propose(Guess *guess, Axis axis, const Sighting *column) {
    const Sighting **place = &guess->columns[axis][column->role];
    if (!*place || (column->is_read && !(*place)->is_read))
        *place = column;
}

// Their values tell what phi and theta are, but only once one of them is sure to be the azimuth.
static void propose_vague(const ColumnSurvey *survey, Guess *guess) {
    const Sighting *vague[2][ROLE_COUNT] = {{NULL}};
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++)
        if (at->is_vague && !at->is_read && at->role != ROLE_NONE)
            vague[words_match(at->words, "phi|φ|ϕ")][at->role] = at;
    Axis axes[] = {axis_by_values(survey, vague[0]), axis_by_values(survey, vague[1])};
    for (Role role = 0; role < ROLE_NONE; role++) {
        for (int i = 0; i < 2; i++) {
            bool has_azimuth = guess->columns[AXIS_AZIMUTH][role] || axes[!i] == AXIS_AZIMUTH;
            if (vague[i][role] && !has_azimuth && (axes[i] == AXIS_AZIMUTH || !vague[!i][role]))
                propose(guess, AXIS_AZIMUTH, vague[i][role]);
            else if (vague[i][role] && has_azimuth && axes[i] != AXIS_AZIMUTH &&
                     axes[i] != AXIS_NONE)
                propose(guess, axes[i], vague[i][role]);
        }
    }
}

static Guess guess_directions(const ColumnSurvey *survey) {
    Guess guess = {0};
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++) {
        Role role;
        Axis axis = at->axis == AXIS_NONE ? axis_of_field(at->field, &role) : at->axis;
        if (at->role != ROLE_NONE && (axis != AXIS_NONE || !at->is_vague))
            propose(&guess, axis, at);
    }
    propose_vague(survey, &guess);
    return guess;
}

static bool has_all(const Guess *guess, Role role, const Coordinates *coordinates) {
    for (size_t i = 0; i < coordinates->axis_count; i++)
        if (!guess->columns[coordinates->axes[i]][role])
            return false;
    return true;
}

static void add_rename(GPtrArray *items, int field, const Heading *heading, bool with_unit) {
    texts_add(items, "%s=%s%s%s", trial_columns[field].name, heading->name,
              with_unit && *heading->unit ? "_" : "", with_unit ? heading->unit : "");
}

static void advise_on_direction(const ColumnSurvey *survey, Guess *guess, Role role,
                                GPtrArray *items) {
    const Coordinates *best = NULL;
    const Sighting **azimuth = &guess->columns[AXIS_AZIMUTH][role];
    // Beside a polar angle that the user has named, the file's azimuth is a lateral angle.
    if (survey->map->theirs[axis_facts[AXIS_POLAR].fields[role]] &&
        !guess->columns[AXIS_LATERAL][role])
        guess->columns[AXIS_LATERAL][role] = *azimuth;
    for (int attempt = 0; attempt < 2 && !best; attempt++) {
        for (int i = COORDINATES_COUNT - 1; i >= 0; i--)
            if (i != AZIMUTH_ALONE && has_all(guess, role, &all_coordinates[i]))
                best = &all_coordinates[i];
        if (!*azimuth)
            *azimuth =
                guess->columns[guess->columns[AXIS_LATERAL][role] ? AXIS_LATERAL : AXIS_NONE][role];
    }
    best = best ? best : &all_coordinates[AZIMUTH_ALONE];
    for (size_t i = 0; i < best->axis_count; i++) {
        const Sighting *column = guess->columns[best->axes[i]][role];
        int field = (int)axis_facts[best->axes[i]].fields[role];
        if (!column)
            texts_add(items, "%s=NAME", trial_columns[field].name);
        else if (column->field != field || survey->map->theirs[field] ||
                 (!column->is_read && best->axes[0] != AXIS_AZIMUTH))
            add_rename(items, field, column->heading, false);
    }
}

// The column that looks like ratings, in a file in which none looks like a direction. Else NULL.
static const Sighting *guess_ratings(const ColumnSurvey *survey) {
    const Sighting *found = NULL;
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++) {
        if (at->axis != AXIS_NONE || at->role == ROLE_RESPONSE || at->is_vague)
            return NULL;
        if (!found && words_match(at->words, "(rating|score|grade)s?$"))
            found = at;
    }
    return found;
}

static void advise_on_name(const ColumnSurvey *survey, int field, GPtrArray *items) {
    const char *pattern = field == FIELD_PARTICIPANT
                              ? "sub|listener|particip|person|observer|uuid|^(who|p?id|vp|name)$"
                              : "cond|hrtf|method|system|render|rating_stimulus";
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++) {
        if (at->field == NO_FIELD && words_match(at->words, pattern)) {
            add_rename(items, field, at->heading, false);
            return;
        }
    }
    texts_add(items, "%s=", trial_columns[field].name);
}

char *column_advice(const ColumnSurvey *survey) {
    const ColumnMap *map = survey->map;
    g_autoptr(GPtrArray) items = texts_new();
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        Role role;
        bool is_missing = column_map_misses(map, survey->reader, field);
        if (axis_of_field(field, &role) != AXIS_NONE &&
            (is_missing || !column_map_passes_over(map, field)))
            continue;
        if (is_missing && field <= FIELD_METHOD)
            advise_on_name(survey, field, items);
        else if (is_missing)
            texts_add(items, "%s=NAME", trial_columns[field].name);
        else if (map->theirs[field])
            add_rename(items, field, map->theirs[field], true);
    }
    const Sighting *ratings = survey->holds_ratings ? NULL : guess_ratings(survey);
    if (ratings)
        add_rename(items, FIELD_RATING, ratings->heading, false);
    Guess guess = guess_directions(survey);
    for (Role role = 0; role < ROLE_NONE && !ratings && !survey->holds_ratings; role++)
        advise_on_direction(survey, &guess, role, items);
    return items->len > 0 ? texts_join(items, ",") : g_strdup("");
}
