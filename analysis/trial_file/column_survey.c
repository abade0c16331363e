#include "analysis/trial_file/column_survey.h"

#include "analysis/trial_file/column_advice.h"
#include "common/number.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

enum { MOST_COLUMNS_SURVEYED = 1000 };

#define WORD(choices) "(?<![a-z])(" choices ")(?![a-z])"

static char *words_of(const char *text) {
    g_autoptr(GString) parted = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (at > text && g_ascii_islower(at[-1]) && g_ascii_isupper(*at))
            g_string_append_c(parted, ' ');
        g_string_append_c(parted, *at);
    }
    g_autoptr(Heading) heading = heading_new(parted->str);
    return g_steal_pointer(&heading->name);
}

static Role role_of(const char *words) {
    if (words_match(words, "time|" WORD("rt|started|stopped")))
        return ROLE_NONE;
    if (words_match(words,
                    "resp|answ|judg|perc|report|estim|guess|pointed|(?<![a-z])(res|ans|rsp)"))
        return ROLE_RESPONSE;
    return words_match(words, "target|true|stim|source|actual|present|(?<![a-z])(tar|tgt|trg|src)")
               ? ROLE_TARGET
               : ROLE_NONE;
}

// "lat" is a latitude only beside a longitude.
static Axis axis_of(const char *words, bool has_role, bool has_longitude) {
    static const struct {
        const char *pattern;
        Axis axis;
        bool needs_role; // a head has a pitch too
    } rules[] = {
        {"^(used|pointer_start)_", AXIS_NONE, false}, // of Earshot's exports
        {"colat|zenith", AXIS_COLATITUDE, false},
        {"elev|" WORD("ele?|elv|vertical"), AXIS_ELEVATION, false},
        {"pitch|latitude|altitude|(elv|ele)$|" WORD("vert?|alt|tilt"), AXIS_ELEVATION, true},
        {WORD("pol|polar"), AXIS_POLAR, false},
        {"lateral|" WORD("lat"), AXIS_LATERAL, true},
        {"az|yaw|longitude|horizontal|" WORD("lon|long|hor|horiz|pan"), AXIS_AZIMUTH, false},
        {WORD("x"), AXIS_X, true},
        {WORD("y"), AXIS_Y, true},
        {WORD("z"), AXIS_Z, true},
    };
    if (has_longitude && words_match(words, WORD("lat")))
        return AXIS_ELEVATION;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if ((has_role || !rules[i].needs_role) && words_match(words, rules[i].pattern))
            return rules[i].axis;
    return AXIS_NONE;
}

static const Sighting *find_field(const ColumnSurvey *survey, int field) {
    for (size_t i = 0; i < survey->count; i++)
        if (survey->columns[i].field == field)
            return &survey->columns[i];
    return NULL;
}

static bool has_word_of(const char *words, const Sighting *one, const Sighting *but_not) {
    g_auto(GStrv) own = g_strsplit(words, "_", -1), marks = g_strsplit(one->words, "_", -1),
                  shared = g_strsplit(but_not->words, "_", -1);
    for (char **word = own; *word; word++)
        if (g_strv_contains((const char *const *)marks, *word) &&
            !g_strv_contains((const char *const *)shared, *word))
            return true;
    return false;
}

// The words that tell the file's two azimuths apart do so for its other columns too, in any
// language.
static Role learnt_role_of(const ColumnSurvey *survey, const Sighting *column) {
    const Sighting *target = find_field(survey, FIELD_TARGET);
    const Sighting *response = find_field(survey, FIELD_RESPONSE);
    if (!target || !response || words_match(column->words, "time"))
        return ROLE_NONE;
    return has_word_of(column->words, response, target)   ? ROLE_RESPONSE
           : has_word_of(column->words, target, response) ? ROLE_TARGET
                                                          : ROLE_NONE;
}

// Beside pitch_resp, a plain pitch is the target's.
static Role partner_role_of(const ColumnSurvey *survey, const Sighting *column) {
    g_autofree char *start = g_strconcat(column->words, "_", NULL),
                    *end = g_strconcat("_", column->words, NULL);
    bool is_taken[ROLE_COUNT + 1] = {false};
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++)
        if (g_str_has_prefix(at->words, start) || g_str_has_suffix(at->words, end))
            is_taken[role_of(at->words)] = true;
    return is_taken[ROLE_TARGET] == is_taken[ROLE_RESPONSE] ? ROLE_NONE
           : is_taken[ROLE_TARGET]                          ? ROLE_RESPONSE
                                                            : ROLE_TARGET;
}

static bool is_read(const ColumnSurvey *survey, int field) {
    Role role;
    Axis axis = axis_of_field(field, &role);
    if (axis == AXIS_NONE)
        return field != NO_FIELD;
    const Coordinates *used = column_map_coordinates(survey->map, survey->reader, role);
    for (size_t i = 0; used && i < used->axis_count; i++)
        if (used->axes[i] == axis)
            return true;
    return false;
}

static void identify(const ColumnSurvey *survey, Sighting *column, bool has_longitude) {
    Axis named = axis_of_field(column->field, &column->role);
    bool is_direction = named != AXIS_NONE;
    column->is_read = is_read(survey, column->field);
    column->axis = AXIS_NONE;
    if (heading_is_time(column->heading) ||
        (!is_direction && column->is_read && column->field != FIELD_SOURCE))
        return;
    if (!is_direction)
        column->role = role_of(column->words);
    if (column->role == ROLE_NONE)
        column->role = learnt_role_of(survey, column);
    bool is_greek = words_match(column->words, "theta|θ|φ|ϕ|" WORD("phi"));
    if (column->role == ROLE_NONE &&
        (is_greek || axis_of(column->words, true, has_longitude) != AXIS_NONE))
        column->role = partner_role_of(survey, column);
    bool has_role = column->role != ROLE_NONE;
    // Any angle gets taken for an azimuth or an elevation, but the other axes are named on purpose.
    bool is_meant = is_direction && named != AXIS_AZIMUTH && named != AXIS_ELEVATION;
    column->axis = is_meant ? named : axis_of(column->words, has_role, has_longitude);
    column->is_vague = column->axis == AXIS_NONE &&
                       (words_match(column->words, "inclination") || (has_role && is_greek));
}

static bool may_be_vertical(const Sighting *column) {
    return column->is_vague || column->axis == AXIS_ELEVATION || column->axis == AXIS_COLATITUDE ||
           column->axis == AXIS_POLAR || column->axis == AXIS_Z;
}

static bool is_bookkeeping(const Sighting *column) {
    return heading_is_time(column->heading) ||
           words_match(column->words,
                       "trial|time|durat|level|gain|seed|" WORD(
                           "n|nr|no|number|index|id|order|age|db|rt|started|stopped"));
}

// Trials whose directions have other names must not pass for ratings because they have some too.
static bool holds_ratings(const ColumnSurvey *survey) {
    if (!find_field(survey, FIELD_RATING) ||
        column_map_coordinates(survey->map, survey->reader, ROLE_RESPONSE))
        return false;
    bool has_responses = false, has_directions = false;
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++) {
        has_responses |= at->role == ROLE_RESPONSE && !g_str_has_prefix(at->words, "answered_");
        has_directions |= at->axis != AXIS_NONE || at->role == ROLE_TARGET;
    }
    return survey->map->theirs[FIELD_SCALE] ||
           (!has_responses && (!has_directions || survey->map->theirs[FIELD_RATING] ||
                               find_field(survey, FIELD_SCALE)));
}

ColumnSurvey *column_survey_new(Pool *pool, const ColumnMap *map, const TableReader *reader,
                                const char *path) {
    const char *const *texts = table_reader_columns(reader);
    size_t count = MIN(g_strv_length((char **)texts), MOST_COLUMNS_SURVEYED);
    ColumnSurvey *survey = pool_alloc(pool, ColumnSurvey, 1);
    *survey = (ColumnSurvey){map,
                             reader,
                             path,
                             pool_alloc(pool, Sighting, count),
                             count,
                             .suspects = pool_list(pool),
                             .strangers = pool_list(pool)};
    bool has_longitude = false;
    for (size_t i = 0; i < count; i++) {
        Heading *heading = pool_keep(pool, heading_new(texts[i]), heading_free);
        survey->columns[i] = (Sighting){heading, pool_keep(pool, words_of(texts[i]), g_free), i,
                                        .field = column_map_field(map, heading)};
        has_longitude |= words_match(survey->columns[i].words, "longitude|" WORD("long?"));
    }
    for (Role role = 0; role < ROLE_NONE; role++)
        survey->level_roles +=
            column_map_coordinates(map, reader, role) == &all_coordinates[AZIMUTH_ALONE];
    for (Sighting *column = survey->columns; column < survey->columns + count; column++) {
        identify(survey, column, has_longitude);
        if (survey->level_roles == 0 || column_map_ignores_elevation(map) || column->is_read)
            continue;
        if (may_be_vertical(column))
            g_ptr_array_add(survey->suspects, column);
        else if (!is_bookkeeping(column))
            g_ptr_array_add(survey->strangers, column);
    }
    survey->holds_ratings = holds_ratings(survey);
    return survey;
}

// The option that would work, as the last line of a message.
static char *what_to_try(const ColumnSurvey *survey) {
    g_autofree char *columns = column_advice(survey);
    return g_strconcat(*columns ? "Try --columns " : "Try without --columns", columns, NULL);
}

static bool check_present(const ColumnSurvey *survey, GError **error) {
    g_autoptr(GPtrArray) names = texts_new();
    int last = 0;
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        const Heading *theirs = survey->map->theirs[field];
        bool is_spared = survey->holds_ratings && field > FIELD_METHOD && !theirs;
        if (!is_spared && column_map_misses(survey->map, survey->reader, field)) {
            texts_add(names, "'%s'",
                      theirs && *theirs->text ? theirs->text : trial_columns[field].name);
            last = field;
        }
    }
    if (names->len == 0)
        return true;
    g_autofree char *missing = texts_join(names, " or "), *advice = what_to_try(survey);
    g_autofree char *found = g_strjoinv(", ", (char **)table_reader_columns(survey->reader));
    g_autofree char *rule =
        names->len > 1
            ? g_strdup("Give the file's own names for them")
            : g_strdup_printf(
                  "Say which holds it with --columns %s=NAME%s", trial_columns[last].name,
                  last <= FIELD_METHOD ? ", with no NAME if the file has only one" : "");
    return table_reader_fail(survey->reader, NO_FIELD, error,
                             "there is no column %s among %.400s. %s.\n%s", missing, found, rule,
                             advice);
}

static bool check_unit(const ColumnSurvey *survey, int field, GError **error) {
    const Heading *heading = table_reader_heading(survey->reader, field);
    const char *wanted = survey->map->ours[field]->unit;
    if (!heading || !is_read(survey, field) || !*wanted || !*heading->unit ||
        g_str_equal(heading->unit, wanted) ||
        g_str_equal(heading->unit, field == FIELD_TIME ? "ms" : "rad"))
        return true;
    return table_reader_fail(survey->reader, field, error,
                             "the unit '%s' is not known here. Use %s", heading->unit,
                             field == FIELD_TIME ? "s or ms" : "deg or rad");
}

// In front, lateral and polar angles would pass for azimuths and elevations, and score wrongly.
static bool check_elevation(const ColumnSurvey *survey, Role role, GError **error) {
    const Sighting *azimuth = find_field(survey, (int)axis_facts[AXIS_AZIMUTH].fields[role]);
    const Sighting *column = find_field(survey, (int)axis_facts[AXIS_ELEVATION].fields[role]);
    if (!azimuth || !column || !column->is_read ||
        !(column->axis == AXIS_COLATITUDE ||
          (column->axis == AXIS_POLAR && azimuth->axis == AXIS_LATERAL)))
        return true;
    g_autofree char *advice = what_to_try(survey);
    return table_reader_fail(survey->reader, column->field, error,
                             "by its heading it holds %s, which are not elevations. If the heading "
                             "is wrong, change it.\n%s",
                             column->axis == AXIS_POLAR ? "polar angles" : "colatitudes", advice);
}

bool column_survey_check_header(const ColumnSurvey *survey, GError **error) {
    if (!check_present(survey, error))
        return false;
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        if (!check_unit(survey, field, error))
            return false;
    return check_elevation(survey, ROLE_TARGET, error) &&
           check_elevation(survey, ROLE_RESPONSE, error);
}

// Headings in another language tell nothing, so the values have to.
static void watch_strangers(ColumnSurvey *survey) {
    for (guint i = survey->strangers->len; i-- > 0;) {
        Sighting *column = survey->strangers->pdata[i];
        const char *cell = table_reader_cell(survey->reader, column->index);
        WrittenNumber number;
        if (!number_scan(cell, &number) || (number.value >= 0 && number.value < 10))
            continue;
        column->has_angles = fabs(number.value) <= 360;
        g_ptr_array_remove_index_fast(survey->strangers, i);
    }
}

bool column_survey_check_row(ColumnSurvey *survey, GError **error) {
    watch_strangers(survey);
    for (size_t i = 0; i < survey->suspects->len; i++) {
        const Sighting *column = survey->suspects->pdata[i];
        const char *cell = table_reader_cell(survey->reader, column->index);
        WrittenNumber number;
        if (!number_scan(cell, &number) ||
            number.value == (column->axis == AXIS_COLATITUDE ? 90 : 0))
            continue;
        g_autofree char *columns = column_advice(survey), *items = g_strconcat(columns, ",", NULL),
                        *item = g_strconcat("=", column->heading->name, ",", NULL);
        return table_reader_fail(
            survey->reader, NO_FIELD, error,
            "the column %s looks like elevations, and its %s would be scored as 0. Say which "
            "columns hold them, as in --columns %s\n" AZIMUTH_ALONE_ADVICE,
            column->heading->text, cell,
            strstr(items, item)
                ? columns
                : "target_elevation_deg=NAME,response_elevation_deg=NAME\n" OTHER_ANGLES_ADVICE);
    }
    return true;
}

char *column_survey_unread_pairs(const ColumnSurvey *survey) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool has_role[ROLE_COUNT] = {false};
    size_t with_angles = 0;
    for (const Sighting *at = survey->columns; at < survey->columns + survey->count; at++) {
        bool is_telling = !at->is_read && (at->role != ROLE_NONE || at->axis != AXIS_NONE);
        if (is_telling || at->has_angles)
            g_ptr_array_add(names, at->heading->text);
        has_role[at->role == ROLE_RESPONSE] |= is_telling;
        with_angles += at->has_angles;
    }
    bool has_pair = (has_role[ROLE_TARGET] && has_role[ROLE_RESPONSE]) ||
                    with_angles >= MAX(survey->level_roles, 1);
    return has_pair ? texts_join(names, ", ") : NULL;
}
