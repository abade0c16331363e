#include "analysis/trial_file/trial_file.h"

#include "analysis/names.h"
#include "analysis/trial_file/slips.h"
#include "common/files.h"
#include "common/text.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_PLACES_LISTED = 10 };

// Rows of some kind: how many there are, and where the first few stand.
typedef struct {
    size_t count;
    GString *places;
} RowList;

// What reading several files as one keeps track of.
typedef struct {
    const ColumnMap *map;
    const TrialFileOptions *options;
    Results *results;
    bool has_several_files, is_export;
    RowList unanswered, empty;
} Import;

static void list_row(const Import *import, RowList *rows, const TableReader *table,
                     const char *path) {
    if (rows->count++ < MOST_PLACES_LISTED)
        g_string_append_printf(rows->places, "%s%zu%s%s", rows->places->len ? ", " : "",
                               table_reader_line(table), import->has_several_files ? " of " : "",
                               import->has_several_files ? path : "");
}

static void note_rows(Results *results, const char *lead, const RowList *rows) {
    if (rows->count > MOST_PLACES_LISTED)
        results_add_fact(results, FACT_READING, "%s lines %s and %zu more.", lead,
                         rows->places->str, rows->count - MOST_PLACES_LISTED);
    else if (rows->count > 0)
        results_add_fact(results, FACT_READING, "%s line%s %s.", lead, plural(rows->count),
                         rows->places->str);
}

static bool check_count(const NameList *names, unsigned most, int field, const char *path,
                        GError **error) {
    const char *column = trial_columns[field].name;
    return names->items->len <= most || fail(error,
                                             "%s has more than %u %ss, which is the limit. Check "
                                             "that the right column is read as %s, "
                                             "or do without it with --columns %s=",
                                             path, most, column, column, column);
}

// Gives the place of each column that is wanted as a detail.
static size_t *find_details(const Import *import, const TableReader *table, GError **error) {
    char **wanted = import->options->details;
    const char *const *headings = table_reader_columns(table);
    size_t count = wanted ? g_strv_length(wanted) : 0;
    g_autofree size_t *places = g_new0(size_t, count + 1);
    g_autofree Column *columns = g_new(Column, count);
    for (size_t i = 0; i < count; i++) {
        while (headings[places[i]] && !heading_answers_to(headings[places[i]], wanted[i]))
            places[i]++;
        if (!headings[places[i]]) {
            g_autofree char *suggestion = text_suggestion(wanted[i], headings);
            table_reader_fail(table, NO_FIELD, error, "there is no column '%s' for --where.%s",
                              wanted[i], suggestion);
            return NULL;
        }
        columns[i] = (Column){.name = wanted[i], .type = COLUMN_TEXT};
    }
    if (count > 0 && !import->results->details)
        import->results->details =
            pool_keep(import->results->pool, table_new("Trials", columns, count), table_free);
    return g_steal_pointer(&places);
}

static bool read_trials(Import *import, TrialReading *reading, const char *path, GError **error) {
    g_autofree size_t *places = find_details(import, reading->table, error);
    if (!places)
        return false;
    Table *details = import->results->details;
    TrialSet *trials = import->results->trials;
    while (table_reader_next(reading->table)) {
        Trial trial;
        if (!trial_row_read(reading, &trial, error))
            return false;
        if (isnan(trial.target.azimuth_deg)) {
            list_row(import, &import->empty, reading->table, path);
            continue;
        }
        if (trial.status == TRIAL_SCORED && isnan(trial.response.azimuth_deg)) {
            trial.status = TRIAL_UNANSWERED;
            list_row(import, &import->unanswered, reading->table, path);
        }
        trial_set_add(trials, &trial);
        for (size_t i = 0; details && i < table_column_count(details); i++)
            table_add_text(details, table_reader_cell(reading->table, places[i]));
        if (trial.simulated != trials->items[0].simulated)
            return table_reader_fail(
                reading->table, NO_FIELD, error,
                "here simulated and human answers meet, which are never pooled. Score them apart");
        const NameList *levels = trials->levels;
        if (!check_count(&levels[BY_PARTICIPANT], MOST_FILE_PARTICIPANTS, FIELD_PARTICIPANT, path,
                         error) ||
            !check_count(&levels[BY_METHOD], MOST_FILE_METHODS, FIELD_METHOD, path, error) ||
            !check_count(&levels[BY_PHASE], MOST_FILE_METHODS, FIELD_PHASE, path, error) ||
            !check_count(&levels[BY_GROUP], MOST_FILE_METHODS, FIELD_GROUP, path, error) ||
            !check_count(&trials->scales, MOST_FILE_SCALES, FIELD_SCALE, path, error) ||
            !check_count(&levels[BY_SOURCE], MOST_FILE_PARTICIPANTS, FIELD_SOURCE, path, error))
            return false;
    }
    return table_reader_finish(reading->table, error);
}

static void note_conversions(const TrialReading *reading, Results *results) {
    for (Role role = 0; role < ROLE_NONE; role++)
        if (reading->coordinates[role]->note)
            results_add_fact(results, FACT_READING, "%s", reading->coordinates[role]->note);
    if (reading->wrapped_elevation)
        results_add_fact(results, FACT_READING,
                         "Elevations beyond ±90° were taken on round the circle, upward first.");
    if (reading->options->left_positive)
        results_add_fact(results, FACT_READING,
                         "The file counts angles to the left. Here they count to the right.");
    for (int field = 0; field < TRIAL_FIELD_COUNT; field++)
        if (reading->scales[field] > 1 && reading->extents[field].largest > 0)
            results_add_fact(results, FACT_READING,
                             "Radians were converted, to the nearest 0.01°.");
    if (reading->ignores_elevation)
        results_add_fact(results, FACT_READING,
                         "Elevations were passed over on request: only azimuth is scored.");
    else if (reading->coordinates[ROLE_TARGET] == &all_coordinates[AZIMUTH_ALONE] &&
             reading->coordinates[ROLE_RESPONSE] != &all_coordinates[AZIMUTH_ALONE])
        results_add_fact(results, FACT_READING,
                         "The targets have no elevation, and were taken as level.");
}

// The range shows a code for missing values, such as -99.
static void note_ratings(Results *results, size_t first, const char *path) {
    double low = NAN, high = NAN;
    for (size_t i = first; i < results->trials->count; i++) {
        low = fmin(low, results->trials->items[i].rating);
        high = fmax(high, results->trials->items[i].rating);
    }
    if (!isnan(low))
        results_add_fact(results, FACT_READING, "%s was read as ratings, which run from %g to %g.",
                         path, low, high);
}

// A listener whose trials are in two files may well be two people with one ID.
static void note_shared_listener(Results *results, size_t first, size_t known_before) {
    const TrialSet *trials = results->trials;
    const GPtrArray *listeners = trials->levels[BY_PARTICIPANT].items;
    g_autoptr(GHashTable) newcomers = g_hash_table_new(NULL, NULL);
    for (size_t i = known_before; i < listeners->len; i++)
        g_hash_table_add(newcomers, listeners->pdata[i]);
    for (size_t i = first; first > 0 && i < trials->count; i++) {
        if (!g_hash_table_contains(newcomers, trials->items[i].participant)) {
            results_add_fact(results, FACT_READING,
                             "An ID that is in several files counts as one listener.");
            return;
        }
    }
}

static bool read_file(Import *import, const char *path, const char *listener, GError **error) {
    g_autoptr(TableReader) table = column_map_open(import->map, path, error);
    if (!table)
        return false;
    g_autoptr(Pool) pool = pool_new();
    ColumnSurvey *survey = column_survey_new(pool, import->map, table, path);
    if (!column_survey_check_header(survey, error))
        return false;
    const TrialSet *trials = import->results->trials;
    size_t first = trials->count, known_before = trials->levels[BY_PARTICIPANT].items->len;
    TrialReading reading =
        trial_reading_start(table, import->map, survey, import->options, listener);
    if (!read_trials(import, &reading, path, error) ||
        !slips_check_units(&reading, trials, first, path, error))
        return false;
    if (trials->count == first && import->has_several_files)
        results_add_fact(import->results, FACT_READING, "%s holds no trials.", path);
    if (survey->holds_ratings)
        note_ratings(import->results, first, path);
    else
        note_conversions(&reading, import->results);
    note_shared_listener(import->results, first, known_before);
    bool is_export = g_strv_contains(table_reader_columns(table), "answered_utc") ||
                     table_reader_heading(table, FIELD_FIT_FAILED);
    g_autofree char *unread = is_export ? NULL : column_survey_unread_pairs(survey);
    if (unread)
        results_add_fact(import->results, FACT_READING,
                         "What may be targets and responses was not read: %s.", unread);
    import->is_export = is_export && !import->has_several_files;
    return true;
}

// Line ends of any kind. The loops have fixed lengths, so that the compiler makes them vectors.
static size_t count_lines(FILE *stream, size_t most) {
    enum { ROWS = 512, ROW_BYTES = 128 };
    char block[ROWS][ROW_BYTES];
    size_t feeds = 0, returns = 0, size;
    while (MAX(feeds, returns) <= most && (size = fread(block, 1, sizeof block, stream)) > 0) {
        memset((char *)block + size, 0, sizeof block - size);
        for (int row = 0; row < ROWS; row++) {
            unsigned char row_feeds = 0, row_returns = 0;
            for (int i = 0; i < ROW_BYTES; i++) {
                row_feeds = (unsigned char)(row_feeds + (block[row][i] == '\n'));
                row_returns = (unsigned char)(row_returns + (block[row][i] == '\r'));
            }
            feeds += row_feeds;
            returns += row_returns;
        }
    }
    return MAX(feeds, returns);
}

// Counts the lines first, so that too many are refused before they fill the memory. What cannot be
// read is left for the table reader to explain.
static bool check_files(const char *const *paths, size_t *lines, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *const *path = paths; *path; path++) {
        struct stat status;
        if (stat(*path, &status) != 0 || !S_ISREG(status.st_mode) ||
            status.st_size > MOST_FILE_BYTES)
            continue;
        if (!g_hash_table_add(seen, g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev,
                                                    (uintmax_t)status.st_ino)))
            return fail_call(error, "%s is given twice. Name each file once", *path);
        g_autoptr(FILE) stream = fopen(*path, "rbe");
        *lines += stream ? count_lines(stream, MOST_FILE_LINES) : 0;
        if (*lines > MOST_FILE_LINES)
            return fail(error, "%s is too long: the limit is %d lines in all", *path,
                        MOST_FILE_LINES);
    }
    return true;
}

static char *without_extension(const char *path, bool with_folder) {
    g_autofree char *name = with_folder ? g_strdup(path) : g_path_get_basename(path);
    const char *dot = strrchr(name, '.');
    return g_utf8_make_valid(name, dot && dot > name && !strchr(dot, '/') ? dot - name : -1);
}

// The files' names or, if two are alike, as in S1/trials.csv and S2/trials.csv, their paths.
static GPtrArray *name_listeners(const char *const *paths) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool any_alike = false;
    for (const char *const *path = paths; *path; path++)
        any_alike |= !g_hash_table_add(seen, without_extension(*path, false));
    GPtrArray *names = texts_new();
    for (const char *const *path = paths; *path; path++)
        g_ptr_array_add(names, without_extension(*path, any_alike));
    return names;
}

Results *trial_files_read(const char *const *paths, const TrialFileOptions *options,
                          GError **error) {
    g_autoptr(Pool) pool = pool_new();
    const ColumnMap *map = column_map_new(pool, options->renames, error);
    size_t lines = 0;
    if (!map || !check_files(paths, &lines, error))
        return NULL;
    g_autoptr(Results) results = results_new(paths[0]);
    trial_set_reserve(results->trials, lines);
    g_autoptr(GPtrArray) listeners = name_listeners(paths);
    g_autoptr(GString) unanswered = g_string_new(NULL), empty = g_string_new(NULL);
    Import import = {map, options, results, listeners->len > 1, false, {0, unanswered}, {0, empty}};
    if (import.has_several_files) {
        g_autofree char *name = g_strdup_printf("%s with %u more file%s", results->name,
                                                listeners->len - 1, plural(listeners->len - 1));
        results->name = results_keep(results, name);
    }
    for (size_t i = 0; paths[i]; i++)
        if (!read_file(&import, paths[i], listeners->pdata[i], error))
            return NULL;
    g_autofree char *passed_over = g_strdup_printf(
        "Passed over %zu row%s with neither target nor response:", import.empty.count,
        plural(import.empty.count));
    note_rows(results, passed_over, &import.empty);
    note_rows(results, "There is no response on", &import.unanswered);
    if (import.is_export)
        name_list_sort(&results->trials->levels[BY_GROUP]); // as in the study
    return slips_check_names(results, import.is_export, error) ? g_steal_pointer(&results) : NULL;
}
