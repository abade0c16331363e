#include "harness/preparation/check.h"
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"

static bool run(const Call *call, GError **error) {
    if (!check_format(call, error))
        return false;
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_READ, error);
    g_autoptr(Findings) findings =
        study ? study_check(study, !call_flag(call, "all"), error) : NULL;
    if (!findings)
        return false;
    say_each("Problem: ", findings->problems);
    if (!print_table(call, findings->table, error))
        return false;
    fflush(stdout);
    say_each("Warning: ", findings->warnings);
    if (findings->is_abridged)
        say("--all gives the details for each participant.");
    unsigned problems = findings->problems->len;
    return problems == 0 || fail(error, "not everyone can be run: see the %u problem%s at the top",
                                 problems, plural(problems));
}

const Command check_command = {
    .name = "check",
    .arguments = "STUDY",
    .summary = "Find out whether everyone can be run, and how long it takes",
    .example = "earshot check pilot",
    .options = (const Option[]){FORMAT_OPTION,
                                {"all", NULL, "Give each participant's warnings in full", false},
                                {0}},
    .run = run,
};
