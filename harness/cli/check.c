#include "harness/preparation/check.h"
#include "common/text.h"
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"

static bool run(const Call *call, GError **error) {
    TableFormat format;
    if (!call_format(call, &format, error))
        return false;
    bool all = call_flag(call, "all");
    CheckDetail detail = {.all_remarks = all, .all_methods = all || format_is_data(format)};
    g_autoptr(Study) study = study_open(call_argument(call, 0), STUDY_READ, error);
    g_autoptr(Findings) findings = study ? study_check(study, detail, error) : NULL;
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
    return problems == 0 ||
           fail(error, "not everyone can be run: see the problem%s at the top", plural(problems));
}

const Command check_command = {
    .name = "check",
    .arguments = "STUDY",
    .summary = "Find out whether everyone can be run, and how long it takes",
    .example = "earshot check pilot",
    .options = (const Option[]){FORMAT_OPTION,
                                {"all", NULL, "Give each participant's warnings and usable methods",
                                 false},
                                {0}},
    .run = run,
};
