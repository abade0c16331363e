#include "tests/support/testing.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, OPEN_FOLDERS = 16 };

static char *scratch;
static size_t cases, skipped_cases;

static const char *keep(char *text) {
    const char *kept = g_intern_string(text);
    g_free(text);
    return kept;
}

void testing_init(int *argc, char ***argv) {
    scratch = g_dir_make_tmp("earshot-test-XXXXXX", NULL);
    g_assert_nonnull(scratch);
    g_assert_cmpint(chdir(scratch), ==, 0);
    const char *const folders[] = {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        g_setenv(folders[i], scratch, TRUE);
    g_test_init(argc, argv, NULL);
}

void testing_count_case(void) {
    cases++;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

int testing_run(void) {
    int status = g_test_run();
    nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return status == 0 && skipped_cases == cases ? EXIT_SKIPPED : status;
}

const char *data_path(const char *relative) {
    const char *path = keep(g_canonicalize_filename(relative, DATA_FOLDER));
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return path;
    skipped_cases += !g_test_failed(); // which holds too once a case has skipped
    g_test_skip_printf("needs %s", path);
    return NULL;
}

const char *source_path(const char *relative) {
    return keep(g_build_filename(SOURCE_FOLDER, relative, NULL));
}

const char *build_path(const char *relative) {
    return keep(g_build_filename(BUILD_FOLDER, relative, NULL));
}

const char *earshot_program(void) {
    return EARSHOT_PROGRAM;
}

void write_text(const char *path, const char *text) {
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

char *read_text(const char *path) {
    char *text;
    g_autoptr(GError) error = NULL;
    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

void outcome_free(Outcome *outcome) {
    g_free(outcome->out);
    g_free(outcome->err);
    g_free(outcome);
}

static Outcome *run_line(const char *line) {
    g_test_message("%s", line);
    Outcome *outcome = g_new0(Outcome, 1);
    g_autoptr(GError) error = NULL;
    int status;
    g_spawn_command_line_sync(line, &outcome->out, &outcome->err, &status, &error);
    g_assert_no_error(error);
    outcome->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    if (strstr(outcome->err, "Sanitizer") || strstr(outcome->err, "runtime error:"))
        g_error("%s", outcome->err);
    return outcome;
}

G_GNUC_PRINTF(1, 0) static Outcome *run_program(const char *format, va_list values) {
    g_autofree char *arguments = g_strdup_vprintf(format, values);
    g_autofree char *program = g_shell_quote(earshot_program());
    g_autofree char *line = g_strjoin(" ", program, arguments, NULL);
    return run_line(line);
}

Outcome *shell(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *script = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *path = g_strconcat("PATH=" BUILD_FOLDER ":", g_getenv("PATH"), NULL);
    g_autofree char *quoted_path = g_shell_quote(path), *quoted = g_shell_quote(script);
    g_autofree char *line = g_strjoin(" ", "env", quoted_path, "bash -ec", quoted, NULL);
    return run_line(line);
}

const char *shell_ok(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *script = g_strdup_vprintf(format, values);
    va_end(values);
    g_autoptr(Outcome) outcome = shell("%s", script);
    if (outcome->status != 0)
        g_error("exit status %d:\n%s%s", outcome->status, outcome->out, outcome->err);
    return g_intern_string(outcome->out);
}

Outcome *earshot(const char *format, ...) {
    va_list values;
    va_start(values, format);
    Outcome *outcome = run_program(format, values);
    va_end(values);
    return outcome;
}

const char *earshot_ok(const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autoptr(Outcome) outcome = run_program(format, values);
    va_end(values);
    if (outcome->status != 0)
        g_error("exit status %d: %s", outcome->status, outcome->err);
    return g_intern_string(outcome->out);
}

void earshot_refuses(int status, const char *expected, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autoptr(Outcome) outcome = run_program(format, values);
    va_end(values);
    assert_contains(outcome->err, expected);
    g_assert_cmpint(outcome->status, ==, status);
}

void check_contains(const char *text, const char *part, const char *place) {
    if (!text || !strstr(text, part))
        g_error("%s: expected \"%s\" in:\n%s", place, part, text ? text : "(nothing)");
}

void check_error(GError **error, const char *part, const char *place) {
    check_contains(*error ? (*error)->message : NULL, part, place);
    g_clear_error(error);
}
