// The commands that show what is known of participants.
#include "harness/cli/commands.h"
#include "harness/cli/study_calls.h"
#include "harness/participants/roster.h"
#include "harness/participants/sheet.h"
#include "harness/preparation/overview.h"

static bool run_list(const Call *call, GError **error) {
    return print_study_table(call, participants_table, error);
}

static bool show(const Call *call, Study *study, const Participant *participant, GError **error) {
    TableFormat format;
    const char *folder = call_text(call, "save-photos");
    g_autoptr(Table) table = participant_table(participant);
    if (!call_format(call, &format, error) ||
        (folder && !study_save_photos(study, participant, folder, error)) ||
        !print_table(call, table, error))
        return false;
    if (format == FORMAT_TEXT)
        print_ear_image(participant, stdout);
    return true;
}

static bool run_template(const Call *call, GError **error) {
    TableFormat format = FORMAT_CSV;
    if (call_text(call, "format") && !call_format(call, &format, error))
        return false;
    const char *folder = call_argument(call, 0);
    g_autoptr(Study) study = folder ? study_open(folder, STUDY_READ, error) : NULL;
    g_autoptr(GPtrArray) participants = study ? study_participants(study, error) : NULL;
    if (folder && !participants)
        return false;
    const Protocol *protocol = study ? study_protocol(study, NULL) : NULL;
    g_autoptr(Table) table =
        sheet_template(participants, protocol && protocol_has_groups(protocol));
    table_write(table, format, stdout);
    return true;
}

const Command participant_list_command = {
    .name = "participant list",
    .arguments = "STUDY",
    .summary = "List who is enrolled, and which inputs they have",
    .example = "earshot participant list pilot",
    .options = (const Option[]){FORMAT_OPTION, {0}},
    .run = run_list,
};

const Command participant_show_command = {
    .name = "participant show",
    .arguments = "STUDY ID",
    .summary = "Show someone's details, measurements and edge image",
    .example = "earshot participant show pilot P01",
    .options =
        (const Option[]){
            FORMAT_OPTION,
            {"save-photos", "DIR", "Also write the stored photos there", false},
            {0},
        },
    .read = show,
};

const Command participant_template_command = {
    .name = "participant template",
    .arguments = "[STUDY]",
    .summary = "Print a CSV table to fill in and import, with a study's people if given",
    .example = "earshot participant template > people.csv",
    .options =
        (const Option[]){{"format", FORMAT_CHOICES, "How to print the table (default: csv)", false},
                         {0}},
    .run = run_template,
};
