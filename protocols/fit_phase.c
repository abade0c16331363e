// The phase that `fitted` and `choose_from` imply.
#include "protocols/phases.h"

// Short and broad, whatever the test's source.
static Source bursts = {
    .source = PINK_BURSTS, .bursts = 3, .burst_ms = 120, .gap_ms = 40, .ramp_ms = 10};

bool names_implied_phase(const char *name) {
    return g_ascii_strcasecmp(name, task_names[TASK_FIT]) == 0;
}

void fit_phase_add(Protocol *protocol) {
    Phase *fit = phase_new(protocol->pool, task_names[TASK_FIT]);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        Condition *condition = protocol_condition(protocol, i);
        if (condition->kind == CONDITION_FITTED ||
            (condition->kind == CONDITION_CHOSEN && !condition->decided_by)) {
            condition->decided_by = fit;
            condition->needs_fit_model = true;
            g_array_append_val(fit->conditions, i);
        }
    }
    if (fit->conditions->len == 0)
        return;
    fit->task = TASK_FIT;
    fit->is_implied = true;
    fit->trial_count = protocol->fit_trials;
    fit->replays = protocol->inherited->replays;
    fit->min_listening_ms = protocol->inherited->min_listening_ms;
    fit->pause_ms = protocol->inherited->pause_ms;
    g_ptr_array_add(fit->sources, &bursts);
    g_array_append_vals(fit->in_sittings, &(int){1}, 1);
    g_ptr_array_insert(protocol->phases, 0, fit);
}
