#include "analysis/trial_file/trial_file.h"

#include "analysis/trial_file/column_map.h"
#include "analysis/trial_file/trial_row.h"
#include "common/files.h"
#include "common/table/cell_text.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

static bool looks_like_radians(const TrialReading *reading, int field) {
    const Extent *extent = &reading->extents[field];
    return reading->scales[field] == 1 && extent->has_fractions && extent->largest < 6.3;
}

static bool check_degrees(const TrialReading *reading, const char *path, GError **error) {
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

static bool check_seconds(const TrialReading *reading, const TrialSet *trials, const char *path,
                          GError **error) {
    const double longest_usual_s = 100;
    const Heading *heading = table_reader_heading(reading->table, FIELD_TIME);
    if (!heading || *heading->unit)
        return true;
    size_t timed = 0, slow = 0;
    for (size_t i = 0; i < trials->count; i++) {
        timed += !isnan(trials->items[i].response_time_s);
        slow += trials->items[i].response_time_s > longest_usual_s;
    }
    return 2 * slow <= timed || fail(error,
                                     "%s, column %s: most values are over %g, so these look like "
                                     "milliseconds. End the heading with (ms) or (s)",
                                     path, heading->text, longest_usual_s);
}

// "p01" beside "P01", or "7" beside "007", is most likely a slip that counts one listener as two.
static bool check_names(const TrialSet *trials, int field, const char *path, GError **error) {
    unsigned most = field == FIELD_METHOD ? MOST_FILE_METHODS : MOST_FILE_PARTICIPANTS;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *previous = NULL, *column = trial_columns[field].name;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        char *name = (char *)(field == FIELD_METHOD ? trial->method : trial->participant);
        bool is_new = name != previous && g_hash_table_add(seen, name);
        previous = name;
        if (!is_new)
            continue;
        if (g_hash_table_size(seen) > most)
            return fail(error,
                        "%s has more than %u %ss, which is the limit. Check that the right column "
                        "is read as %s",
                        path, most, column, column);
        g_autofree char *key = cell_name_key(name);
        const char *other = g_hash_table_lookup(spellings, key);
        if (other)
            return fail(
                error,
                "%s has the %ss '%s' and '%s', which look like two spellings of one name. Spell "
                "them alike if they are one, or else rename one",
                path, column, other, name);
        g_hash_table_insert(spellings, g_steal_pointer(&key), name);
    }
    return true;
}

// Mistakes that show only in a whole file, since each row alone could be right.
static bool check_whole_file(const TrialReading *reading, const TrialSet *trials, const char *path,
                             GError **error) {
    return check_degrees(reading, path, error) && check_seconds(reading, trials, path, error) &&
           check_names(trials, FIELD_PARTICIPANT, path, error) &&
           check_names(trials, FIELD_METHOD, path, error);
}

enum { MOST_LINES_LISTED = 10 };

static void note_unanswered(Results *results, const GString *lines, size_t count) {
    if (count > MOST_LINES_LISTED)
        results_add_fact(results, FACT_READING, "There is no response on lines %s and %zu more.",
                         lines->str, count - MOST_LINES_LISTED);
    else if (count > 0)
        results_add_fact(results, FACT_READING, "There is no response on line%s %s.", plural(count),
                         lines->str);
}

static bool read_trials(TrialReading *reading, Results *results, GError **error) {
    g_autoptr(GString) lines = g_string_new(NULL);
    size_t unanswered = 0;
    while (table_reader_next(reading->table)) {
        Trial trial;
        if (!trial_row_read(reading, &trial, error))
            return false;
        if (trial.status == TRIAL_SCORED && isnan(trial.response.azimuth_deg)) {
            trial.status = TRIAL_UNANSWERED;
            if (unanswered++ < MOST_LINES_LISTED)
                g_string_append_printf(lines, "%s%zu", lines->len ? ", " : "",
                                       table_reader_line(reading->table));
        }
        trial_set_add(results->trials, &trial);
    }
    note_unanswered(results, lines, unanswered);
    return table_reader_finish(reading->table, error);
}

static void note_conversions(const TrialReading *reading, Results *results) {
    if (reading->options->left_positive)
        results_add_fact(results, FACT_READING,
                         "The file counts angles to the left. Here they count to the right.");
    if (reading->scales[FIELD_TARGET] != 1 || reading->scales[FIELD_RESPONSE] != 1)
        results_add_fact(results, FACT_READING, "Radians were converted, to the nearest 0.01°.");
}

static size_t count_bytes(const char *block, size_t size, char byte) {
    size_t count = 0;
    for (const char *at = block; (at = memchr(at, byte, block + size - at)); at++)
        count++;
    return count;
}

// Counts the lines first, so that too long a file is refused before it fills the memory.
static bool check_line_count(const char *path, GError **error) {
    g_autoptr(FILE) stream = fopen(path, "rbe");
    size_t feeds = 0, returns = 0, size;
    char block[1 << 16];
    while (stream && (size = fread(block, 1, sizeof block, stream)) > 0) {
        feeds += count_bytes(block, size, '\n');
        returns += count_bytes(block, size, '\r');
        if (MAX(feeds, returns) > MOST_FILE_LINES)
            return fail(error, "%s is too long: the limit is %d lines", path, MOST_FILE_LINES);
    }
    return true;
}

Results *trial_file_read(const char *path, const TrialFileOptions *options, GError **error) {
    g_autoptr(ColumnMap) map = column_map_new(options->renames, error);
    g_autoptr(TableReader) table = map ? column_map_open(map, path, error) : NULL;
    if (!table || !check_line_count(path, error))
        return NULL;
    TrialReading reading = trial_reading_start(table, options);

    g_autoptr(Results) results = results_new(path);
    if (!read_trials(&reading, results, error) ||
        !check_whole_file(&reading, results->trials, path, error))
        return NULL;
    note_conversions(&reading, results);
    return g_steal_pointer(&results);
}
