#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/preparation/overview.h"

static bool run(const Call *call, GError **error) {
    return print_study_table(call, status_table, error);
}

const Command status_command = {
    .name = "status",
    .arguments = "STUDY",
    .summary = "Show who has done what",
    .example = "earshot status pilot",
    .options = (const Option[]){FORMAT_OPTION, {0}},
    .run = run,
};
