// A command of the program. Its description drives parsing, --help, the man page and completion.
#pragma once

#include "common/error.h"
#include "common/pool.h"
#include "harness/store/participant.h"
#include "harness/study/study.h"

#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *name;  // without the dashes
    const char *value; // as help shows it ("FILE", "left|right"); NULL for a flag
    const char *help;
    bool required;
} Option;

typedef struct Call Call;

typedef bool (*ParticipantAction)(const Call *call, Study *study, const Participant *participant,
                                  GError **error);

typedef struct {
    const char *name;      // one word or two: "participant add"
    const char *arguments; // "STUDY [ID]", with brackets if optional; "CSV..." repeats; or NULL
    const char *summary;
    const char *example;
    const Option *options; // ended by {0}; NULL if none
    // One of these three is set. The last two are for arguments that begin "STUDY ID".
    bool (*run)(const Call *call, GError **error);
    ParticipantAction read, change;
} Command;

// A command or an option, with its meaning in a column beside it.
void print_help_entry(FILE *stream, const char *term, const char *meaning);

// Parses the words that follow the command's name. Prints help and exits on --help.
Call *call_parse(const Command *command, char *const *words, GError **error);
void call_free(Call *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Call, call_free)

// For what has to last as long as the call.
Pool *call_pool(const Call *call);

// NULL for an optional argument that was left out.
const char *call_argument(const Call *call, size_t index);

// NULL if the option was not given, or the command has none of that name.
const char *call_text(const Call *call, const char *option);
bool call_flag(const Call *call, const char *option);

// Each value of an option that may be given again, as one whose `value` ends with " ..." may. They
// end with NULL, or are NULL.
char *const *call_texts(const Call *call, const char *option);

// The comma-separated items, trimmed: at least one, or NULL if the option was not given. The call
// owns them.
char **call_list(const Call *call, const char *option);

// These leave `value` alone if the option was not given, and fail for a value out of range.
bool call_integer(const Call *call, const char *option, int64_t lowest, int64_t highest,
                  int64_t *value, GError **error);
bool call_number(const Call *call, const char *option, double lowest, double highest, double *value,
                 GError **error);

// The index of the option's value among the alternatives that its `value` lists with "|".
bool call_choice(const Call *call, const char *option, int *index, GError **error);
