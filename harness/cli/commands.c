#include "harness/cli/commands.h"

const Command *const commands[] = {
    &demo_command,
    &fit_command,
    &init_command,
    &participant_add_command,
    &participant_import_command,
    &participant_list_command,
    &participant_show_command,
    &participant_edit_command,
    &participant_remove_command,
    &participant_template_command,
    &participant_exclude_command,
    &participant_include_command,
    &participant_replace_command,
    &check_command,
    &run_command,
    &status_command,
    &devices_command,
    &calibrate_command,
    &render_command,
    &estimate_command,
    &score_command,
    &compare_command,
    &export_command,
    &report_command,
    &plot_command,
    &simulate_command,
    &train_command,
    &evaluate_command,
};

const size_t command_count = G_N_ELEMENTS(commands);
