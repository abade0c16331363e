#include "harness/preparation/check.h"
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"

static bool run(const Call *call, GError **error) {
    if (!check_format(call, error))
        return false;
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_READ, error);
    g_autoptr(Findings) findings = study ? study_check(study, error) : NULL;
    if (!findings || !print_table(call, findings->table, error))
        return false;
    say_each("Warning: ", findings->warnings);
    return check_no_faults(findings->problems, error);
}

const Command check_command = {
    .name = "check",
    .arguments = "STUDY",
    .summary = "Find out whether everyone can be run, and how long it takes",
    .example = "earshot check pilot",
    .options = (const Option[]){FORMAT_OPTION, {0}},
    .run = run,
};
