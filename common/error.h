// Failures travel as GError. A message names the file, the value and the rule, and says what to do.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define EARSHOT_ERROR (earshot_error_quark())
GQuark earshot_error_quark(void);

typedef enum {
    ERROR_FAILED,     // the program exits with 1
    ERROR_WRONG_CALL, // the program exits with 2
} ErrorCode;

// These set the error and give the value to return: `return fail(error, "%s is empty", path);`
#define fail(error, ...)                                                                           \
    (g_set_error(error, EARSHOT_ERROR, ERROR_FAILED, __VA_ARGS__), no_success())
#define fail_null(error, ...) (fail(error, __VA_ARGS__), no_result())
#define fail_call(error, ...)                                                                      \
    (g_set_error(error, EARSHOT_ERROR, ERROR_WRONG_CALL, __VA_ARGS__), no_success())
#define fail_call_null(error, ...) (fail_call(error, __VA_ARGS__), no_result())

// The same for an error that is already set, to say where it arose.
#define fail_in(error, ...) (g_prefix_error(error, __VA_ARGS__), no_success())
#define fail_in_null(error, ...) (fail_in(error, __VA_ARGS__), no_result())

// Functions, not constants, so that a caller may ignore the value without a warning.
static inline bool no_success(void) {
    return false;
}

static inline void *no_result(void) {
    return NULL;
}
