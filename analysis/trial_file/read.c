#include "analysis/trial_file/read.h"

#include "analysis/trial_file/column_map.h"

#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 200, MOST_LINES_LISTED = 10, HIGHEST_COUNT = 1000 * 1000 };

#define PASS_OVER "If it means something else, pass over it with --columns %s="

typedef struct {
    double largest;
    bool has_fractions;
} Extent;

typedef struct {
    TableReader *table;
    const TrialFileOptions *options;
    double scales[TRIAL_FIELD_COUNT]; // to degrees or seconds
    Extent extents[TRIAL_FIELD_COUNT];
    size_t unanswered, unanswered_lines[MOST_LINES_LISTED];
} Reading;

static double scale_of(const Reading *reading, int field) {
    const Heading *heading = table_reader_heading(reading->table, field);
    const char *unit = heading ? heading->unit : "";
    if (field == FIELD_TIME)
        return g_str_equal(unit, "ms") ? 1e-3 : 1;
    AngleUnit angles = reading->options->angles;
    bool in_radians =
        angles == ANGLES_AS_HEADED ? g_str_equal(unit, "rad") : angles == ANGLES_RADIANS;
    return in_radians ? to_degrees(1) : 1;
}

static bool read_name(const Reading *reading, int field, const char **name, GError **error) {
    bool absent = !table_reader_heading(reading->table, field);
    *name = absent ? "all" : table_reader_name(reading->table, field);
    if (!*name)
        return table_reader_fail(reading->table, field, error, "the cell is empty. Fill it in");
    if (strlen(*name) > LONGEST_NAME)
        return table_reader_fail(reading->table, field, error, "a name may have at most %d bytes",
                                 LONGEST_NAME);
    return true;
}

// Gives NaN for a missing value.
static bool read_angle(Reading *reading, int field, double *angle_deg, GError **error) {
    double angle, limit_deg = field == FIELD_ELEVATION ? 90 : 360;
    if (!table_reader_number(reading->table, field, &angle, error))
        return false;
    *angle_deg = angle;
    // Radians are rounded in files, which must not carry a target of 30° over a limit.
    if (reading->scales[field] != 1)
        *angle_deg = round(angle * reading->scales[field] * 100) / 100;
    if (fabs(*angle_deg) > limit_deg)
        return table_reader_fail(reading->table, field, error,
                                 "%g° is not between -%g° and %g°. Leave a missing value empty",
                                 *angle_deg, limit_deg, limit_deg);
    Extent *extent = &reading->extents[field];
    if (fabs(*angle_deg) > extent->largest)
        extent->largest = fabs(*angle_deg);
    extent->has_fractions = extent->has_fractions || fabs(angle - trunc(angle)) > 0;
    return true;
}

static bool read_angles(Reading *reading, Trial *trial, GError **error) {
    double target, response, elevation, sign = reading->options->left_positive ? -1 : 1;
    if (!read_angle(reading, FIELD_TARGET, &target, error) ||
        !read_angle(reading, FIELD_RESPONSE, &response, error) ||
        !read_angle(reading, FIELD_ELEVATION, &elevation, error))
        return false;
    if (isnan(target))
        return table_reader_fail(reading->table, FIELD_TARGET, error,
                                 "the target is missing. Fill it in, or remove the row");
    trial->target = (Direction){azimuth_wrap(sign * target), isnan(elevation) ? 0 : elevation};
    trial->response_deg = azimuth_wrap(sign * response);
    return true;
}

static bool read_time(const Reading *reading, double *time_s, GError **error) {
    if (!table_reader_number(reading->table, FIELD_TIME, time_s, error))
        return false;
    if (*time_s < 0)
        return table_reader_fail(reading->table, FIELD_TIME, error,
                                 "a time of %g is negative. Leave a missing value empty", *time_s);
    *time_s *= reading->scales[FIELD_TIME];
    return true;
}

// Leaves `count` alone if the value is missing.
static bool read_count(const Reading *reading, int field, int *count, GError **error) {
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

static bool read_flag(const Reading *reading, int field, bool *flag, GError **error) {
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

static bool read_status(const Reading *reading, TrialStatus *status, GError **error) {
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

static bool read_trial(Reading *reading, Trial *trial, GError **error) {
    *trial = (Trial){.sitting = 1, .protocol_version = 1, .status = TRIAL_SCORED};
    return read_name(reading, FIELD_PARTICIPANT, &trial->participant, error) &&
           read_name(reading, FIELD_METHOD, &trial->method, error) &&
           read_angles(reading, trial, error) &&
           read_time(reading, &trial->response_time_s, error) &&
           table_reader_number(reading->table, FIELD_RATING, &trial->rating, error) &&
           read_count(reading, FIELD_REPLAYS, &trial->replays, error) &&
           read_count(reading, FIELD_SITTING, &trial->sitting, error) &&
           read_count(reading, FIELD_VERSION, &trial->protocol_version, error) &&
           read_status(reading, &trial->status, error) &&
           read_flag(reading, FIELD_SIMULATED, &trial->simulated, error) &&
           read_flag(reading, FIELD_UNFINISHED, &trial->unfinished, error) &&
           read_flag(reading, FIELD_EXCLUDED, &trial->excluded, error);
}

static bool read_trials(Reading *reading, TrialSet *trials, GError **error) {
    while (table_reader_next(reading->table)) {
        Trial trial;
        if (trials->count == MOST_FILE_TRIALS)
            return table_reader_fail(reading->table, NO_FIELD, error,
                                     "a file may hold at most %d trials", MOST_FILE_TRIALS);
        if (!read_trial(reading, &trial, error))
            return false;
        if (trial.status == TRIAL_SCORED && isnan(trial.response_deg)) {
            trial.status = TRIAL_UNANSWERED;
            if (reading->unanswered < MOST_LINES_LISTED)
                reading->unanswered_lines[reading->unanswered] = table_reader_line(reading->table);
            reading->unanswered++;
        }
        trial_set_add(trials, &trial);
    }
    return table_reader_finish(reading->table, error);
}

static bool looks_like_radians(const Reading *reading, int field) {
    const Extent *extent = &reading->extents[field];
    return reading->scales[field] == 1 && extent->has_fractions && extent->largest < 6.3;
}

static bool check_degrees(const Reading *reading, const char *path, GError **error) {
    bool targets = looks_like_radians(reading, FIELD_TARGET);
    bool responses =
        looks_like_radians(reading, FIELD_RESPONSE) && reading->extents[FIELD_TARGET].largest > 30;
    if (reading->options->angles != ANGLES_AS_HEADED || (!targets && !responses))
        return true;
    return fail(
        error,
        "%s, column %s: no value is over 6.3, so these look like radians. Say what they "
        "are with --angles radians or --angles degrees",
        path, table_reader_heading(reading->table, targets ? FIELD_TARGET : FIELD_RESPONSE)->text);
}

static void note_reading(const Reading *reading, Results *results) {
    if (reading->options->left_positive)
        results_add_fact(results, FACT_READING,
                         "The file counts angles to the left. Here they count to the right.");
    if (reading->scales[FIELD_TARGET] != 1 || reading->scales[FIELD_RESPONSE] != 1)
        results_add_fact(results, FACT_READING, "Radians were converted, to the nearest 0.01°.");
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < MIN(reading->unanswered, MOST_LINES_LISTED); i++)
        g_string_append_printf(lines, "%s%zu", i > 0 ? ", " : "", reading->unanswered_lines[i]);
    if (reading->unanswered > MOST_LINES_LISTED)
        g_string_append_printf(lines, " and %zu more", reading->unanswered - MOST_LINES_LISTED);
    if (reading->unanswered > 0)
        results_add_fact(results, FACT_READING, "There is no response on line%s %s.",
                         reading->unanswered > 1 ? "s" : "", lines->str);
}

// "p01" beside "P01" is most likely a slip, which would count one listener as two.
static bool check_spellings(const TrialSet *trials, int field, const char *path, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        char *name = (char *)(field == FIELD_METHOD ? trial->method : trial->participant);
        if (!g_hash_table_add(seen, name))
            continue;
        g_autofree char *folded = g_utf8_casefold(name, -1);
        const char *other = g_hash_table_lookup(spellings, folded);
        if (other)
            return fail(error,
                        "%s has the %ss '%s' and '%s', which differ only in letter case. Spell "
                        "them alike if they are one, or else rename one",
                        path, trial_columns[field].name, other, name);
        g_hash_table_insert(spellings, g_steal_pointer(&folded), name);
    }
    return true;
}

Results *trial_file_read(const char *path, const TrialFileOptions *options, GError **error) {
    g_autoptr(ColumnMap) map = column_map_new(options->renames, error);
    g_autoptr(TableReader) table = map ? column_map_open(map, path, error) : NULL;
    if (!table)
        return NULL;
    Reading reading = {.table = table, .options = options};
    for (int field = FIELD_TARGET; field <= FIELD_TIME; field++)
        reading.scales[field] = scale_of(&reading, field);

    g_autoptr(Results) results = results_new(path);
    if (!read_trials(&reading, results->trials, error) || !check_degrees(&reading, path, error) ||
        !check_spellings(results->trials, FIELD_PARTICIPANT, path, error) ||
        !check_spellings(results->trials, FIELD_METHOD, path, error))
        return NULL;
    note_reading(&reading, results);
    return g_steal_pointer(&results);
}
