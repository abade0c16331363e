// The program's commands.
#pragma once

#include "harness/cli/command.h"

extern const Command demo_command __attribute__((weak));
extern const Command init_command __attribute__((weak));
extern const Command participant_add_command __attribute__((weak));
extern const Command participant_import_command __attribute__((weak));
extern const Command participant_list_command __attribute__((weak));
extern const Command participant_show_command __attribute__((weak));
extern const Command participant_edit_command __attribute__((weak));
extern const Command participant_remove_command __attribute__((weak));
extern const Command participant_template_command __attribute__((weak));
extern const Command participant_exclude_command __attribute__((weak));
extern const Command participant_include_command __attribute__((weak));
extern const Command participant_replace_command __attribute__((weak));
extern const Command check_command __attribute__((weak));
extern const Command run_command __attribute__((weak));
extern const Command status_command __attribute__((weak));
extern const Command devices_command __attribute__((weak));
extern const Command calibrate_command __attribute__((weak));
extern const Command render_command __attribute__((weak));
extern const Command estimate_command __attribute__((weak));
extern const Command score_command __attribute__((weak));
extern const Command compare_command __attribute__((weak));
extern const Command export_command __attribute__((weak));
extern const Command report_command __attribute__((weak));
extern const Command plot_command __attribute__((weak));
extern const Command simulate_command __attribute__((weak));
extern const Command train_command __attribute__((weak));
extern const Command evaluate_command __attribute__((weak));

// In the order of a study.
extern const Command *const commands[];
extern const size_t command_count;
