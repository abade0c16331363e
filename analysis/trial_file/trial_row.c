#include "analysis/trial_file/trial_row.h"

#include "common/text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 200, HIGHEST_COUNT = 1000 * 1000 };

#define PASS_OVER "If it means something else, pass over it with --columns %s="

static double scale_of(const TrialReading *reading, int field) {
    const Heading *heading = table_reader_heading(reading->table, field);
    const char *unit = heading ? heading->unit : "";
    if (field == FIELD_TIME)
        return g_str_equal(unit, "ms") ? 1e-3 : 1;
    AngleUnit angles = reading->options->angles;
    bool in_radians =
        angles == ANGLES_AS_HEADED ? g_str_equal(unit, "rad") : angles == ANGLES_RADIANS;
    return in_radians ? to_degrees(1) : 1;
}

TrialReading trial_reading_start(TableReader *table, const ColumnMap *map, ColumnSurvey *survey,
                                 const TrialFileOptions *options, const char *listener) {
    TrialReading reading = {
        .table = table,
        .survey = survey,
        .options = options,
        .listener = listener,
        .ignores_elevation = column_map_ignores_elevation(map),
        .coordinates = {column_map_coordinates(map, table, ROLE_TARGET),
                        column_map_coordinates(map, table, ROLE_RESPONSE)},
    };
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        Role role;
        reading.scales[field] = scale_of(&reading, field);
        bool is_of_ratings = field == FIELD_SCALE || field == FIELD_REPETITION;
        if (field > FIELD_METHOD && (survey->holds_ratings || !is_of_ratings) &&
            table_reader_heading(table, field) && axis_of_field(field, &role) == AXIS_NONE)
            reading.optional[reading.optional_count++] = field;
    }
    return reading;
}

static bool read_name(const TrialReading *reading, int field, const char **name, GError **error) {
    bool is_optional = field > FIELD_METHOD && field != FIELD_SCALE;
    *name = is_optional ? table_reader_text(reading->table, field)
                        : table_reader_name(reading->table, field);
    if (!*name && !table_reader_heading(reading->table, field))
        *name = field == FIELD_PARTICIPANT ? reading->listener : "all";
    if (!*name)
        return is_optional ||
               table_reader_fail(reading->table, field, error, "the cell is empty. Fill it in");
    if (strlen(*name) > LONGEST_NAME)
        return table_reader_fail(reading->table, field, error, "a name may have at most %d bytes",
                                 LONGEST_NAME);
    return true;
}

// Trackers give a pitch all the way round, and some files count 30° below as 330°. Other angles
// over 90° are more likely to be colatitudes or polar angles.
static bool wrap_elevation(TrialReading *reading, int field, double *angle_deg, GError **error) {
    bool is_pitch = strstr(table_reader_heading(reading->table, field)->name, "pitch");
    if (fabs(*angle_deg) > 360 || (*angle_deg < 270 && !is_pitch))
        return table_reader_fail(
            reading->table, field, error,
            "%g° is not between -90° and 90°. Leave a missing value empty. If these are not "
            "elevations, say with --columns what they are.\n" OTHER_ANGLES_ADVICE,
            *angle_deg);
    reading->wrapped_elevation = true;
    *angle_deg = azimuth_wrap(*angle_deg);
    return true;
}

// NaN if the value is missing.
static bool read_coordinate(TrialReading *reading, Role role, Axis axis, double *value,
                            GError **error) {
    const AxisFacts *facts = &axis_facts[axis];
    int field = (int)facts->fields[role];
    if (!table_reader_number(reading->table, field, value, error))
        return false;
    if (isnan(*value) || (int)axis >= ANGLE_AXIS_COUNT)
        return true;
    // Radians are rounded in files, which must not carry an error of 30° over the limit.
    double scale = reading->scales[field];
    double angle = scale == 1 ? *value : round(*value * scale * 100) / 100;
    Extent *extent = &reading->extents[field];
    if (extent->largest <= 30) { // beyond that the column is clearly in degrees
        extent->largest = MAX(extent->largest, fabs(angle));
        extent->has_fractions |= angle != floor(angle);
    }
    *value = reading->options->left_positive && facts->is_sideways ? -angle : angle;
    if (angle >= facts->lowest && angle <= facts->highest)
        return true;
    return axis == AXIS_ELEVATION
               ? wrap_elevation(reading, field, value, error)
               : table_reader_fail(reading->table, field, error,
                                   "%g° is not between %g° and %g°. Leave a missing value empty",
                                   angle, facts->lowest, facts->highest);
}

// Its azimuth is NaN if it is missing, and its elevation if the row gives none.
static bool read_direction(TrialReading *reading, Role role, Direction *direction, GError **error) {
    const Coordinates *coordinates = reading->coordinates[role];
    double values[G_N_ELEMENTS(coordinates->axes)] = {0};
    bool has_any = false;
    for (size_t i = 0; i < coordinates->axis_count; i++) {
        if (!read_coordinate(reading, role, coordinates->axes[i], &values[i], error))
            return false;
        has_any |= !isnan(values[i]);
    }
    *direction = coordinates->direction(values);
    if (reading->ignores_elevation)
        direction->elevation_deg = 0;
    if (!isnan(direction->azimuth_deg) || !has_any || coordinates->axes[0] == AXIS_AZIMUTH)
        return true;
    return table_reader_fail(reading->table, NO_FIELD, error,
                             "the coordinates of the %s give no direction. Complete them, or leave "
                             "them all empty",
                             role == ROLE_TARGET ? "target" : "response");
}

static bool read_time(const TrialReading *reading, double *time_s, GError **error) {
    if (!table_reader_number(reading->table, FIELD_TIME, time_s, error))
        return false;
    if (*time_s < 0)
        return table_reader_fail(reading->table, FIELD_TIME, error,
                                 "a time of %g is negative. Leave a missing value empty", *time_s);
    *time_s *= reading->scales[FIELD_TIME];
    return true;
}

// Leaves `count` alone if the value is missing.
static bool read_count(const TrialReading *reading, int field, int *count, GError **error) {
    double number;
    if (!table_reader_number(reading->table, field, &number, error))
        return false;
    if (isnan(number))
        return true;
    if (number < 0 || number > HIGHEST_COUNT || number != floor(number))
        return table_reader_fail(reading->table, field, error,
                                 "%g is not a whole number from 0 to %d. " PASS_OVER, number,
                                 HIGHEST_COUNT, trial_columns[field].name);
    *count = (int)number;
    return true;
}

static bool read_flag(const TrialReading *reading, int field, bool *flag, GError **error) {
    static const char *const spellings[] = {"no", "yes", "false", "true", "0", "1", "n", "y", NULL};
    const char *text = table_reader_text(reading->table, field);
    int index = text_index(text, spellings);
    *flag = index < 0 ? *flag : index % 2;
    return !text || index >= 0 ||
           table_reader_fail(reading->table, field, error,
                             "'%.60s' is neither yes nor no. " PASS_OVER, text,
                             trial_columns[field].name);
}

static bool read_status(const TrialReading *reading, TrialStatus *status, GError **error) {
    const char *text = table_reader_text(reading->table, FIELD_STATUS);
    int index = text_index(text, trial_status_names);
    *status = index < 0 ? *status : (TrialStatus)index;
    return !text || index >= 0 ||
           table_reader_fail(reading->table, FIELD_STATUS, error,
                             "'%.60s' is not a status such as scored or practice. " PASS_OVER, text,
                             trial_columns[FIELD_STATUS].name);
}

static bool read_optional(TrialReading *reading, int field, Trial *trial, GError **error) {
    switch (field) {
    case FIELD_GROUP:
        return read_name(reading, field, &trial->group, error);
    case FIELD_SOURCE:
        return read_name(reading, field, &trial->source, error);
    case FIELD_PHASE:
        return read_name(reading, field, &trial->phase, error);
    case FIELD_SCALE:
        return read_name(reading, field, &trial->scale, error);
    case FIELD_REPETITION:
        return read_count(reading, field, &trial->repetition, error);
    case FIELD_TIME:
        return read_time(reading, &trial->response_time_s, error);
    case FIELD_RATING:
        return table_reader_number(reading->table, field, &trial->rating, error);
    case FIELD_HEAD_TURN:
        return table_reader_number(reading->table, field, &trial->head_turn_deg, error);
    case FIELD_REPLAYS:
        return read_count(reading, field, &trial->replays, error);
    case FIELD_SITTING:
        return read_count(reading, field, &trial->sitting, error);
    case FIELD_VERSION:
        return read_count(reading, field, &trial->protocol_version, error);
    case FIELD_STATUS:
        return read_status(reading, &trial->status, error);
    case FIELD_SIMULATED:
        return read_flag(reading, field, &trial->simulated, error);
    case FIELD_FEEDBACK:
        return read_flag(reading, field, &trial->with_feedback, error);
    case FIELD_FIT_FAILED:
        return read_flag(reading, field, &trial->fit_failed, error);
    case FIELD_UNFINISHED:
        return read_flag(reading, field, &trial->unfinished, error);
    default:
        return read_flag(reading, field, &trial->excluded, error);
    }
}

// Without an elevation, an answer can be taken as level only if its target was.
static bool complete_elevation(const TrialReading *reading, Trial *trial, GError **error) {
    if (isnan(trial->target.elevation_deg))
        trial->target.elevation_deg = 0;
    if (!isnan(trial->response.elevation_deg))
        return true;
    trial->response.elevation_deg = 0;
    if (trial->target.elevation_deg == 0 || isnan(trial->response.azimuth_deg) ||
        !trial_counts(trial))
        return true;
    return table_reader_fail(
        reading->table, FIELD_RESPONSE_ELEVATION, error,
        "the target has an elevation of %g°, but the response has none. %s\n" AZIMUTH_ALONE_ADVICE,
        trial->target.elevation_deg,
        reading->coordinates[ROLE_RESPONSE] != &all_coordinates[AZIMUTH_ALONE]
            ? "Fill it in, or leave the whole response empty."
            : "Say which column holds it with --columns response_elevation_deg=NAME");
}

static bool read_rest(TrialReading *reading, Trial *trial, GError **error) {
    if (!read_name(reading, FIELD_PARTICIPANT, &trial->participant, error) ||
        !read_name(reading, FIELD_METHOD, &trial->method, error))
        return false;
    for (size_t i = 0; i < reading->optional_count; i++)
        if (!read_optional(reading, reading->optional[i], trial, error))
            return false;
    return true;
}

// A rating needs no target. One without a value has no response.
static bool read_rating(TrialReading *reading, Trial *trial, GError **error) {
    Direction target = {NAN, NAN};
    trial->scale = trial_columns[FIELD_RATING].name;
    trial->repetition = UNNUMBERED;
    if ((reading->coordinates[ROLE_TARGET] &&
         !read_direction(reading, ROLE_TARGET, &target, error)) ||
        !read_rest(reading, trial, error))
        return false;
    if (fabs(trial->rating) > HIGHEST_COUNT)
        return table_reader_fail(reading->table, FIELD_RATING, error,
                                 "%g is not between -%d and %d. Leave a missing value empty",
                                 trial->rating, HIGHEST_COUNT, HIGHEST_COUNT);
    trial->target = (Direction){isnan(target.azimuth_deg) ? 0 : target.azimuth_deg,
                                isnan(target.elevation_deg) ? 0 : target.elevation_deg};
    trial->response = isnan(trial->rating) ? (Direction){NAN, 0} : trial->target;
    return true;
}

bool trial_row_read(TrialReading *reading, Trial *trial, GError **error) {
    *trial = (Trial){.response_time_s = NAN,
                     .rating = NAN,
                     .head_turn_deg = NAN,
                     .sitting = 1,
                     .protocol_version = 1,
                     .status = TRIAL_SCORED};
    if (reading->survey->holds_ratings)
        return read_rating(reading, trial, error);
    if (!read_direction(reading, ROLE_TARGET, &trial->target, error) ||
        !read_direction(reading, ROLE_RESPONSE, &trial->response, error))
        return false;
    if (isnan(trial->target.azimuth_deg))
        return isnan(trial->response.azimuth_deg) ||
               table_reader_fail(reading->table, FIELD_TARGET, error,
                                 "the target is missing. Fill it in, or remove the row");
    return read_rest(reading, trial, error) && column_survey_check_row(reading->survey, error) &&
           complete_elevation(reading, trial, error);
}
