#include "harness/cli/results_options.h"

#include "analysis/score/census.h"
#include "analysis/selection.h"
#include "analysis/trial_file/trial_file.h"
#include "common/files.h"
#include "harness/results/study_results.h"
#include "harness/study/study_files.h"

static Results *read_results(const Call *call, char **details, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    const char *study = NULL;
    for (const char *path; (path = call_argument(call, paths->len));
         g_ptr_array_add(paths, (char *)path)) {
        if (has_extension(path, ".db"))
            return fail_call_null(error, "give the study's folder, not the database %s in it",
                                  path);
        study = g_file_test(path, G_FILE_TEST_IS_DIR) ? path : study;
    }
    if (study && paths->len > 1)
        return fail_call_null(
            error,
            "the study %s is read alone. To join it with other trials, export it and give the file",
            study);
    g_ptr_array_add(paths, NULL);
    char **renames = call_list(call, "columns");
    int angles = ANGLES_AS_HEADED;
    if (!call_choice(call, "angles", &angles, error))
        return NULL;
    TrialFileOptions options = {renames, call_flag(call, "left-positive"), (AngleUnit)angles,
                                details};
    if (!study)
        return trial_files_read((const char *const *)paths->pdata, &options, error);
    if (renames || options.left_positive || angles != ANGLES_AS_HEADED)
        return fail_call_null(error,
                              "--columns, --left-positive and --angles are for files, not studies");
    return study_results(study, call_flag(call, "personal"), details, error);
}

// --methods and --phases are short for --where.
static char **rules_of(const Call *call) {
    static const char *const shorthands[][2] = {{"methods", "method="}, {"phases", "phase="}};
    g_autoptr(GStrvBuilder) rules = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(shorthands); i++) {
        const char *list = call_text(call, shorthands[i][0]);
        g_autofree char *rule = g_strconcat(shorthands[i][1], list, NULL);
        if (list)
            g_strv_builder_add(rules, rule);
    }
    for (char *const *rule = call_texts(call, "where"); rule && *rule; rule++)
        g_strv_builder_add(rules, *rule);
    return g_strv_builder_end(rules);
}

Results *call_results(const Call *call, GError **error) {
    g_auto(GStrv) rules = rules_of(call), details = selection_extra_columns(rules);
    g_autoptr(Results) results = read_results(call, details, error);
    if (!results || !results_check(results, error) || !selection_apply(results, rules, error) ||
        !results_check(results, error))
        return NULL;
    return g_steal_pointer(&results);
}

bool call_grouping(const Call *call, const Results *results, Grouping *grouping, GError **error) {
    char **factors = call_list(call, "by");
    if (factors)
        return grouping_parse(factors, grouping, error);
    *grouping = grouping_usual(results->trials);
    return true;
}

bool call_subjects(const Call *call, const Results *results, TableFormat format, Subjects *subjects,
                   GError **error) {
    *subjects =
        (Subjects){!call_flag(call, "ratings") && trial_set_has_counting(results->trials), NULL};
    if (!subjects->localization && call_text(call, "outcome"))
        return fail_call(error,
                         "--outcome is for localization. Pick ratings with --where scale=NAME");
    if (subjects->localization && (!results_have_ratings(results) || call_text(call, "outcome")))
        return true;
    if (subjects->localization && format_is_data(format)) {
        say("%s also has ratings, which --ratings gives.", results->name);
        return true;
    }
    subjects->ratings = ratings_new(results, error);
    return subjects->ratings;
}

bool call_scores(const Call *call, Score *scores, size_t *count, GError **error) {
    char **names = call_list(call, "outcome");
    bool is_named[SCORE_COUNT] = {false};
    *count = 0;
    for (char **name = names; name && *name; name++) {
        Score score;
        if (!score_find(*name, &score, error))
            return false;
        if (!is_named[score])
            scores[(*count)++] = score;
        is_named[score] = true;
    }
    return true;
}

bool call_check_out(const Call *call, GError **error) {
    for (size_t i = 0; call_argument(call, i); i++)
        if (!check_destination(call_text(call, "out"), call_argument(call, i), error))
            return false;
    return true;
}

bool call_table_format(const Call *call, TableFormat *format, GError **error) {
    const char *out = call_text(call, "out");
    if (!out)
        return call_format(call, format, error);
    if (call_text(call, "format"))
        return fail_call(error, "--out takes its format from the file's name: leave out --format");
    return call_check_out(call, error) && format_of_path(out, format, error);
}

bool give_tables(const Call *call, const GPtrArray *tables, GError **error) {
    const char *out = call_text(call, "out");
    if (out) {
        if (!tables_save((const Table *const *)tables->pdata, tables->len, out, error))
            return false;
        for (size_t i = 0; i < tables->len; i++)
            table_write_notes(tables->pdata[i], stderr);
        say("Wrote %s.", out);
        return true;
    }
    for (size_t i = 0; i < tables->len; i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        if (!print_table(call, tables->pdata[i], error))
            return false;
    }
    return true;
}
