// What all tests share: a scratch folder, the real data, and the built program.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The dummy head that libmysofa installs, so it needs none of the real data.
#define KEMAR "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa"

// Starts GLib's test framework in a new, empty working folder, which also serves as the home,
// cache and configuration folder. testing_run removes it, and gives 77 if every case was skipped.
void testing_init(int *argc, char ***argv);
int testing_run(void);

// GLib does not tell how many cases there are.
void testing_count_case(void);
#define g_test_add_func(...) (testing_count_case(), g_test_add_func(__VA_ARGS__))
#define g_test_add_data_func(...) (testing_count_case(), g_test_add_data_func(__VA_ARGS__))

// A path in the real data. Where that is absent, marks the test as skipped and gives NULL.
// These paths are never freed.
const char *data_path(const char *relative);
const char *source_path(const char *relative);
const char *build_path(const char *relative);
const char *earshot_program(void);

void write_text(const char *path, const char *text);
char *read_text(const char *path);

typedef struct {
    int status; // the exit status, or minus the signal
    char *out, *err;
} Outcome;

void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

// Runs the built program, without a terminal, on arguments that are split as a shell would.
Outcome *earshot(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Runs a script with bash, where the built program is first on the PATH.
Outcome *shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

// As shell() and earshot(), asserting success. They give standard output, which is never freed.
const char *shell_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *earshot_ok(const char *format, ...) G_GNUC_PRINTF(1, 2);

// As earshot(), asserting this status and a message that contains `expected`.
void earshot_refuses(int status, const char *expected, const char *format, ...) G_GNUC_PRINTF(3, 4);

#define assert_contains(text, part) check_contains(text, part, G_STRLOC)
void check_contains(const char *text, const char *part, const char *place);

// Asserts that the error is set and mentions `part`, then clears it.
#define assert_fails_with(error, part) check_error(&(error), part, G_STRLOC)
void check_error(GError **error, const char *part, const char *place);
