#include "analysis/trial_file/trial_row.h"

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

TrialReading trial_reading_start(TableReader *table, const TrialFileOptions *options) {
    TrialReading reading = {.table = table, .options = options};
    for (int field = FIELD_TARGET; field <= FIELD_TIME; field++)
        reading.scales[field] = scale_of(&reading, field);
    for (int field = REQUIRED_FIELD_COUNT; field < TRIAL_FIELD_COUNT; field++)
        if (table_reader_heading(table, field))
            reading.optional[reading.optional_count++] = field;
    return reading;
}

static bool read_name(const TrialReading *reading, int field, const char **name, GError **error) {
    bool absent = !table_reader_heading(reading->table, field);
    *name = absent ? "all" : table_reader_name(reading->table, field);
    if (!*name)
        return table_reader_fail(reading->table, field, error, "the cell is empty. Fill it in");
    if (strlen(*name) > LONGEST_NAME)
        return table_reader_fail(reading->table, field, error, "a name may have at most %d bytes",
                                 LONGEST_NAME);
    return true;
}

// Leaves `angle_deg` alone if the value is missing.
static bool read_angle(TrialReading *reading, int field, double *angle_deg, GError **error) {
    double written, limit_deg = field == FIELD_ELEVATION ? 90 : 360;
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
    extent->largest = MAX(extent->largest, fabs(angle));
    extent->has_fractions |= angle != (int)angle;
    bool mirrored = reading->options->left_positive && field != FIELD_ELEVATION;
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
    case FIELD_ELEVATION:
        return read_angle(reading, field, &trial->target.elevation_deg, error);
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

bool trial_row_read(TrialReading *reading, Trial *trial, GError **error) {
    *trial = (Trial){.target.azimuth_deg = NAN,
                     .response.azimuth_deg = NAN,
                     .response_time_s = NAN,
                     .rating = NAN,
                     .sitting = 1,
                     .protocol_version = 1,
                     .status = TRIAL_SCORED};
    if (!read_name(reading, FIELD_PARTICIPANT, &trial->participant, error) ||
        !read_name(reading, FIELD_METHOD, &trial->method, error) ||
        !read_angle(reading, FIELD_TARGET, &trial->target.azimuth_deg, error) ||
        !read_angle(reading, FIELD_RESPONSE, &trial->response.azimuth_deg, error))
        return false;
    if (isnan(trial->target.azimuth_deg))
        return table_reader_fail(reading->table, FIELD_TARGET, error,
                                 "the target is missing. Fill it in, or remove the row");
    for (size_t i = 0; i < reading->optional_count; i++)
        if (!read_optional(reading, reading->optional[i], trial, error))
            return false;
    return true;
}
