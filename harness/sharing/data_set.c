#include "harness/sharing/data_set.h"

#include "analysis/ratings/rating_tables.h"
#include "analysis/report/report.h"
#include "analysis/score/census.h"
#include "analysis/trial_file/trial_table.h"
#include "common/text.h"
#include "harness/participants/erasure.h"
#include "harness/results/head_table.h"
#include "harness/results/study_results.h"
#include "harness/sharing/played_hrtfs.h"
#include "harness/study/study_files.h"
#include "protocols/writer.h"

typedef struct {
    const AnonymousStudy *anonymous;
    Results *results;
    const char *folder;
    GString *contents; // a line for each file
    Table *dictionary;
    GPtrArray *notes;
} DataSet;

// Gives the path at which to write it.
static char *add_file(const DataSet *set, const char *name, const char *meaning) {
    g_string_append_printf(set->contents, "- `%s`: %s\n", name, meaning);
    return path_within(set->folder, name);
}

static bool write_text(const char *path, const char *text, GError **error) {
    g_autoptr(GBytes) contents = g_bytes_new_static(text, strlen(text));
    return file_write(path, contents, 0666, error);
}

// ---- Tables

static const Column dictionary_columns[] = {
    {"file", NULL, COLUMN_TEXT, 0, "The file that has the column."},
    {"column", NULL, COLUMN_TEXT, 0, "The column's name."},
    {"type", NULL, COLUMN_TEXT, 0, "text or number. An empty cell is a missing value."},
    {"meaning", NULL, COLUMN_TEXT, 0, "What it holds, with the unit."},
};

static void describe_columns(const DataSet *set, const char *name, const Table *table) {
    for (size_t i = 0; i < table_data_column_count(table); i++) {
        const Column *column = table_column(table, i);
        const char *cells[] = {name, column->name, column->type == COLUMN_TEXT ? "text" : "number",
                               column->meaning};
        for (size_t cell = 0; cell < G_N_ELEMENTS(cells); cell++)
            table_add_text(set->dictionary, cells[cell]);
    }
}

// Takes over the table.
static bool write_table(const DataSet *set, const char *name, const char *meaning, Table *taken,
                        GError **error) {
    g_autoptr(Table) table = taken;
    for (size_t i = table_column_count(table); i-- > 0;) {
        const char *column = table_column(table, i)->name;
        if (g_str_has_suffix(column, "_utc") || strcmp(column, "operator") == 0)
            table_drop_column(table, i);
    }
    describe_columns(set, name, table);
    g_autofree char *path = add_file(set, name, meaning);
    return table_save(table, path, error);
}

static bool write_tables(const DataSet *set, GError **error) {
    if (!write_table(set, "trials.csv", "one row for each scored trial.",
                     trial_table(set->results, false), error) ||
        !write_table(
            set, "all-trials.csv",
            "the same, with practice, corrected and spoiled trials and excluded listeners.",
            trial_table(set->results, true), error))
        return false;
    if (set->results->rating_details &&
        !write_table(set, "ratings.csv", "one row for each sound that was rated on a page.",
                     rating_export(set->results, false), error))
        return false;
    g_autoptr(Table) paths = head_table(set->anonymous->study, false, error);
    if (!paths || (table_row_count(paths) > 0 &&
                   !write_table(set, "head-paths.csv", "one row for each pose of a tracked head.",
                                g_steal_pointer(&paths), error)))
        return false;
    describe_columns(set, "columns.csv", set->dictionary);
    g_autofree char *path = add_file(set, "columns.csv", "what each column of each table means.");
    return table_save(set->dictionary, path, error);
}

// ---- Protocols and their HRTFs

// The names of methods and phases, the instructions and the like are the experimenter's own words.
static void warn_of_ids(const DataSet *set, const char *name, const char *text) {
    for (char **id = set->anonymous->old_ids; *id; id++) {
        bool is_telling = strlen(*id) > 2 && (*id)[strspn(*id, "0123456789")] != '\0';
        if (is_telling && name_holds_id(text, *id))
            texts_add(set->notes,
                      "Warning: %s has the ID '%s' in its own words. Take it out of "
                      "the files before you publish them.",
                      name, *id);
    }
}

static bool write_version(const DataSet *set, const ProtocolVersion *version, GError **error) {
    g_autofree char *mark = set->results->versions->len > 1
                                ? g_strdup_printf("-version-%d", version->number)
                                : g_strdup("");
    g_autofree char *name = g_strconcat("protocol", mark, ".ini", NULL);
    g_autofree char *path = add_file(set, name, "every setting of the test.");
    g_autofree char *text = protocol_commented_text(version->protocol);
    g_autofree char *settings = protocol_plain_text(version->protocol);
    warn_of_ids(set, name, settings);
    if (!write_text(path, text, error))
        return false;
    g_autoptr(GPtrArray) withheld = texts_new();
    for (size_t i = 0; i < version->protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(version->protocol, i);
        g_autofree char *stem = g_strdup_printf("hrtfs%s/%s", mark, condition->name);
        g_autoptr(GPtrArray) names = texts_new();
        if (!played_hrtfs_write(set->anonymous, version->number, condition, set->folder, stem,
                                names, error))
            return false;
        for (size_t j = 0; j < names->len; j++)
            g_free(add_file(set, names->pdata[j],
                            "HRTFs as they were played, under their own licence."));
        if (names->len == 0)
            texts_add(withheld, "%s", condition->name);
    }
    g_autofree char *list = texts_join(withheld, ", ");
    if (list)
        texts_add(set->notes, "%s: the HRTFs of %s are personal, and were left out.", name, list);
    return true;
}

// ---- The whole

static bool write_readme(const DataSet *set, GError **error) {
    g_autofree char *path = path_within(set->folder, "README.md");
    g_autofree char *text = g_strdup_printf(
        "# A test of sound localization\n\n%s"
        "Written by Earshot " EARSHOT_VERSION ". The listeners' IDs were drawn for this data set. "
        "Azimuths are positive to the right, except in SOFA files. "
        "`earshot score trials.csv` gives the scores again.\n\n%s",
        results_are_simulated(set->results)
            ? "The answers are SIMULATED, and are no evidence of how people hear.\n\n"
            : "",
        set->contents->str);
    return write_text(path, text, error);
}

static bool write_files(const DataSet *set, GError **error) {
    g_autofree char *report = add_file(set, "report.html", "scores, tests, figures and methods.");
    const Fact typed[] = {FACT_HEADPHONES, FACT_DEVICE, FACT_LISTENER_MODEL};
    for (size_t i = 0; i < G_N_ELEMENTS(typed); i++) {
        g_autofree char *values = texts_join(set->results->facts[typed[i]], " ");
        warn_of_ids(set, "the description of the equipment", values ? values : "");
    }
    if (!report_save(set->results, NULL, report, error) || !write_tables(set, error))
        return false;
    for (size_t i = 0; i < set->results->versions->len; i++)
        if (!write_version(set, &g_array_index(set->results->versions, ProtocolVersion, i), error))
            return false;
    return write_readme(set, error);
}

bool data_set_write(const char *study_folder, const char *folder, GPtrArray *notes,
                    GError **error) {
    if (!folder_is_new(folder))
        return fail(error, "%s already exists. A data set needs a new or empty folder", folder);
    g_autoptr(Pool) pool = pool_new();
    const AnonymousStudy *anonymous = anonymous_study_open(pool, study_folder, error);
    g_autoptr(Results) results =
        anonymous ? study_results_of(anonymous->study, false, true, error) : NULL;
    if (!results)
        return false;
    if (results->versions->len == 0)
        return fail(error, "%s has no answers yet, so there is nothing to share", study_folder);
    if (!results_check(results, error))
        return false;
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *base = g_path_get_basename(whole), *title = text_printable(base);
    results->name = results_keep(results, title); // the study's own may be a person's

    bool was_there = g_file_test(folder, G_FILE_TEST_EXISTS);
    g_autoptr(GString) contents = g_string_new(NULL);
    g_autoptr(Table) dictionary =
        table_new("Columns", dictionary_columns, G_N_ELEMENTS(dictionary_columns));
    if (!folder_make(folder, 0777, error))
        return false;
    if (write_files(&(DataSet){anonymous, results, folder, contents, dictionary, notes}, error))
        return true;
    folder_empty(folder);
    if (!was_there)
        remove(folder);
    return false;
}
