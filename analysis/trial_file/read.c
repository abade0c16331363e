#include "analysis/trial_file/read.h"

#include "analysis/trial_file/column_map.h"
#include "analysis/trial_file/row.h"
#include "analysis/trial_file/slips.h"
#include "common/files.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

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
        if (!read_trial(reading, &trial, error))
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
    TrialReading reading = reading_start(table, options);

    g_autoptr(Results) results = results_new(path);
    if (!read_trials(&reading, results, error) ||
        !check_for_slips(&reading, results->trials, path, error))
        return NULL;
    note_conversions(&reading, results);
    return g_steal_pointer(&results);
}
