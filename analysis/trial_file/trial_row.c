#include "analysis/trial_file/trial_row.h"

#include "common/number.h"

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

static bool is_elevation(int field) {
    return field == FIELD_TARGET_ELEVATION || field == FIELD_RESPONSE_ELEVATION;
}

static void find_suspects(TrialReading *reading) {
    const Heading *target = table_reader_heading(reading->table, FIELD_TARGET_ELEVATION);
    const Heading *response = table_reader_heading(reading->table, FIELD_RESPONSE_ELEVATION);
    if (reading->ignores_elevation || (target && response))
        return;
    const Heading *known = target ? target : response;
    const char *const *headings = table_reader_columns(reading->table);
    for (size_t i = 0; headings[i] && reading->suspect_count < MOST_SUSPECTS; i++)
        if (heading_suggests_elevation(headings[i]) &&
            !(known && g_str_equal(headings[i], known->text)))
            reading->suspects[reading->suspect_count++] = i;
}

TrialReading trial_reading_start(TableReader *table, const ColumnMap *map,
                                 const TrialFileOptions *options, const char *listener) {
    TrialReading reading = {
        .table = table,
        .map = map,
        .options = options,
        .listener = listener,
        .ignores_elevation = column_map_passes_over(map, FIELD_TARGET_ELEVATION) ||
                             column_map_passes_over(map, FIELD_RESPONSE_ELEVATION),
    };
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++) {
        reading.scales[field] = scale_of(&reading, field);
        if (field >= REQUIRED_FIELD_COUNT && table_reader_heading(table, field) &&
            !(reading.ignores_elevation && is_elevation(field)))
            reading.optional[reading.optional_count++] = field;
    }
    find_suspects(&reading);
    return reading;
}

static bool read_name(const TrialReading *reading, int field, const char **name, GError **error) {
    *name = field == FIELD_PHASE ? table_reader_text(reading->table, field)
                                 : table_reader_name(reading->table, field);
    if (!*name && !table_reader_heading(reading->table, field))
        *name = field == FIELD_PARTICIPANT ? reading->listener : "all";
    if (!*name)
        return field == FIELD_PHASE ||
               table_reader_fail(reading->table, field, error, "the cell is empty. Fill it in");
    if (strlen(*name) > LONGEST_NAME)
        return table_reader_fail(reading->table, field, error, "a name may have at most %d bytes",
                                 LONGEST_NAME);
    return true;
}

// Leaves `angle_deg` alone if the value is missing.
static bool read_angle(TrialReading *reading, int field, double *angle_deg, GError **error) {
    double written, limit_deg = is_elevation(field) ? 90 : 360;
    if (!table_reader_number(reading->table, field, &written, error))
        return false;
    if (isnan(written))
        return true;
    // Radians are rounded in files, which must not carry an error of 30° over the limit.
    double scale = reading->scales[field];
    double angle = scale == 1 ? written : round(written * scale * 100) / 100;
    if (fabs(angle) > limit_deg)
        return table_reader_fail(reading->table, field, error,
                                 "%g° is not between -%g° and %g°. Leave a missing value empty",
                                 angle, limit_deg, limit_deg);
    Extent *extent = &reading->extents[field];
    if (extent->largest <= 30) { // beyond that the column is clearly in degrees
        extent->largest = MAX(extent->largest, fabs(angle));
        extent->has_fractions |= angle != (int)angle;
    }
    bool mirrored = reading->options->left_positive && !is_elevation(field);
    *angle_deg = azimuth_wrap(mirrored ? -angle : angle);
    return true;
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
    static const char *const spellings[] = {"no", "yes", "false", "true", "0", "1", "n", "y"};
    const char *text = table_reader_text(reading->table, field);
    for (size_t i = 0; text && i < G_N_ELEMENTS(spellings); i++) {
        if (g_ascii_strcasecmp(text, spellings[i]) == 0) {
            *flag = i % 2;
            return true;
        }
    }
    return !text || table_reader_fail(reading->table, field, error,
                                      "'%.60s' is neither yes nor no. " PASS_OVER, text,
                                      trial_columns[field].name);
}

static bool read_status(const TrialReading *reading, TrialStatus *status, GError **error) {
    const char *text = table_reader_text(reading->table, FIELD_STATUS);
    for (int i = 0; text && i < TRIAL_STATUS_COUNT; i++) {
        if (g_ascii_strcasecmp(text, trial_status_name(i)) == 0) {
            *status = (TrialStatus)i;
            return true;
        }
    }
    return !text ||
           table_reader_fail(reading->table, FIELD_STATUS, error,
                             "'%.60s' is not a status such as scored or practice. " PASS_OVER, text,
                             trial_columns[FIELD_STATUS].name);
}

static bool read_optional(TrialReading *reading, int field, Trial *trial, GError **error) {
    switch (field) {
    case FIELD_TARGET_ELEVATION:
        return read_angle(reading, field, &trial->target.elevation_deg, error);
    case FIELD_RESPONSE_ELEVATION:
        return read_angle(reading, field, &trial->response.elevation_deg, error);
    case FIELD_PHASE:
        return read_name(reading, field, &trial->phase, error);
    case FIELD_TIME:
        return read_time(reading, &trial->response_time_s, error);
    case FIELD_RATING:
        return table_reader_number(reading->table, field, &trial->rating, error);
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
    case FIELD_UNFINISHED:
        return read_flag(reading, field, &trial->unfinished, error);
    default:
        return read_flag(reading, field, &trial->excluded, error);
    }
}

#define AZIMUTH_ALONE                                                                              \
    "To score azimuth alone, pass over elevations with --columns target_elevation_deg="

static bool check_suspects(const TrialReading *reading, GError **error) {
    for (size_t i = 0; i < reading->suspect_count; i++) {
        WrittenNumber number;
        const char *cell = table_reader_cell(reading->table, reading->suspects[i]);
        if (!number_scan(cell, &number) || number.value == 0)
            continue;
        g_autofree char *guess = column_map_suggestion(reading->map, reading->table);
        return table_reader_fail(reading->table, NO_FIELD, error,
                                 "the column %s looks like elevations, and its %s would be scored "
                                 "as 0. Say which columns "
                                 "hold them, as in --columns %s\n" AZIMUTH_ALONE,
                                 table_reader_columns(reading->table)[reading->suspects[i]], cell,
                                 guess && strstr(guess, "_elevation_deg=")
                                     ? guess
                                     : "target_elevation_deg=NAME,response_elevation_deg=NAME");
    }
    return true;
}

// Without an elevation, an answer can be taken as level only if its target was.
static bool complete_elevation(const TrialReading *reading, Trial *trial, GError **error) {
    if (!isnan(trial->response.elevation_deg))
        return true;
    trial->response.elevation_deg = 0;
    if (trial->target.elevation_deg == 0 || isnan(trial->response.azimuth_deg) ||
        !trial_counts(trial))
        return true;
    return table_reader_fail(
        reading->table, FIELD_RESPONSE_ELEVATION, error,
        "the target has an elevation of %g°, but the response has none. %s\n" AZIMUTH_ALONE,
        trial->target.elevation_deg,
        table_reader_heading(reading->table, FIELD_RESPONSE_ELEVATION)
            ? "Fill it in, or leave the whole response empty."
            : "Say which column holds it with --columns response_elevation_deg=NAME");
}

bool trial_row_read(TrialReading *reading, Trial *trial, GError **error) {
    *trial = (Trial){.target.azimuth_deg = NAN,
                     .response = {NAN, NAN},
                     .response_time_s = NAN,
                     .rating = NAN,
                     .sitting = 1,
                     .protocol_version = 1,
                     .status = TRIAL_SCORED};
    if (!read_angle(reading, FIELD_TARGET, &trial->target.azimuth_deg, error) ||
        !read_angle(reading, FIELD_RESPONSE, &trial->response.azimuth_deg, error))
        return false;
    if (isnan(trial->target.azimuth_deg))
        return isnan(trial->response.azimuth_deg) ||
               table_reader_fail(reading->table, FIELD_TARGET, error,
                                 "the target is missing. Fill it in, or remove the row");
    if (!read_name(reading, FIELD_PARTICIPANT, &trial->participant, error) ||
        !read_name(reading, FIELD_METHOD, &trial->method, error))
        return false;
    for (size_t i = 0; i < reading->optional_count; i++)
        if (!read_optional(reading, reading->optional[i], trial, error))
            return false;
    return check_suspects(reading, error) && complete_elevation(reading, trial, error);
}
