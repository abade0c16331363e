// One sound from one direction, answered with a direction.
#include "common/text.h"
#include "harness/plan/planner.h"
#include "harness/plan/schedule.h"
#include "harness/tasks/task.h"

#include <math.h>

// What people take, in seconds.
static const double AZIMUTH_S = 2.5, ELEVATION_S = 2, RATING_S = 1.5, BREAK_S = 60;

typedef struct {
    Plan *plan;
    const Part *part;
    GArray *schedule;

    // Of the repetition that was last asked for. Interpolating all its targets at once is quickest.
    int repetition;
    Direction *targets;
    HrirSet *fresh[MOST_CONDITIONS];
} Pointing;

static ResponseKind response(const Protocol *protocol, const Phase *phase) {
    return phase_has_elevations(protocol, phase) ? RESPONSE_DIRECTION : RESPONSE_AZIMUTH;
}

static void *open_part(const TaskContext *context, const Part *part, G_GNUC_UNUSED GError **error) {
    Plan *plan = context->plan;
    Pointing pointing = {
        plan, part, schedule_draw(plan->group, part->phase, part->sitting, plan->seed, plan->slot),
        .repetition = -1};
    return g_memdup2(&pointing, sizeof pointing);
}

static void forget_repetition(Pointing *pointing) {
    g_free(pointing->targets);
    for (size_t i = 0; i < MOST_CONDITIONS; i++)
        g_clear_pointer(&pointing->fresh[i], hrir_set_free);
}

static void close_part(void *state) {
    forget_repetition(state);
    g_array_unref(((Pointing *)state)->schedule);
    g_free(state);
}

// It has the gain and the bounds of its condition, so that fresh targets differ in loudness only as
// fixed ones do.
static void add_fresh_stimulus(Pointing *pointing, ScheduledTrial drawn, const IssuedTrial *trial) {
    const Stimuli *condition = &pointing->plan->conditions[drawn.condition];
    HrirSet **all = &pointing->fresh[drawn.condition];
    if (!condition->field) // it awaits answers, and the trial is only foreseen
        return;
    if (!*all)
        *all = stimuli_from_field(condition, pointing->targets, phase_target_count(trial->phase));
    Stimuli own = {hrir_set_new(&trial->sounds[0].target, 1, (*all)->taps, STUDY_RATE_HZ),
                   stimuli_gain_db(condition, trial->sounds[0].source), condition->peak_dbfs,
                   .highest_level_dbfs = condition->highest_level_dbfs};
    hrir_set_copy_pair(own.hrirs, 0, *all, drawn.target);
    plan_add_own(pointing->plan, trial->number, 0, own);
}

static bool next(void *state, const History *history, IssuedTrial *trial,
                 G_GNUC_UNUSED GError **error) {
    Pointing *pointing = state;
    const Plan *plan = pointing->plan;
    ScheduledTrial drawn = g_array_index(pointing->schedule, ScheduledTrial, history->trials->len);
    if (drawn.repetition != pointing->repetition) {
        forget_repetition(pointing);
        pointing->repetition = drawn.repetition;
        pointing->targets = schedule_targets(plan->protocol, trial->phase, pointing->part->sitting,
                                             drawn.repetition, plan->seed);
    }
    trial->is_practice = drawn.is_practice;
    trial->block = drawn.block;
    trial->repetition = drawn.repetition;
    trial->sounds[trial->sound_count++] =
        (TrialSound){protocol_condition(plan->protocol, drawn.condition)->name,
                     trial->phase->sources->pdata[drawn.source], pointing->targets[drawn.target]};
    if (trial->phase->random_targets > 0)
        add_fresh_stimulus(pointing, drawn, trial);
    return true;
}

static double duration_s(const Protocol *protocol, const Phase *phase, double sound_s) {
    double trial_s = phase->pause_ms / 1000 + sound_s + AZIMUTH_S +
                     (response(protocol, phase) == RESPONSE_DIRECTION ? ELEVATION_S : 0) +
                     (phase->rating ? RATING_S : 0);
    if (phase->minutes > 0)
        return phase->practice * trial_s + 60 * phase->minutes;
    size_t scored = phase->trial_count, all = scored + phase->practice;
    size_t with_feedback = phase->practice * phase_gives_feedback(phase, true) +
                           scored * phase_gives_feedback(phase, false);
    size_t breaks = phase->break_every > 0 ? (scored - 1) / phase->break_every : 0;
    return (double)all * trial_s +
           (double)with_feedback * fmax(phase->feedback_ms / 1000, sound_s) +
           (double)breaks * fmax(phase->break_s, BREAK_S);
}

// Such as "8 azimuths" or "32 directions at elevations from -30 to 60".
static char *targets_text(const Protocol *protocol, const Phase *phase) {
    unsigned count = (unsigned)phase_target_count(phase);
    if (phase->random_targets > 0)
        return g_strdup_printf("%u random target%s", count, plural(count));
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double elevation_deg = phase_target(protocol, phase, i).elevation_deg;
        lowest = fmin(lowest, elevation_deg);
        highest = fmax(highest, elevation_deg);
    }
    if (lowest < highest)
        return g_strdup_printf("%u directions at elevations from %g to %g", count, lowest, highest);
    if (lowest != 0)
        return g_strdup_printf("%u azimuth%s at the elevation %g", count, plural(count), lowest);
    return g_strdup_printf("%u azimuth%s", count, plural(count));
}

static char *test_text(const Protocol *protocol, const Phase *phase) {
    g_autofree char *targets = targets_text(protocol, phase);
    GString *text = g_string_new(NULL);
    if (phase->minutes > 0)
        g_string_printf(text, "%g minute%s of trials", phase->minutes,
                        phase->minutes == 1 ? "" : "s");
    else
        g_string_printf(text, "%zu trial%s", phase->trial_count, plural(phase->trial_count));
    g_string_append_printf(text, " (%u method%s x ", phase->conditions->len,
                           plural(phase->conditions->len));
    if (phase->sources->len > 1)
        g_string_append_printf(text, "%u sources x ", phase->sources->len);
    g_string_append(text, targets);
    if (phase->minutes == 0)
        g_string_append_printf(text, " x %d repetition%s", phase->repetitions,
                               plural(phase->repetitions));
    g_string_append_c(text, ')');
    if (phase->practice > 0)
        g_string_append_printf(text, " after %d for practice", phase->practice);
    if (phase->feedback == FEEDBACK_ON)
        g_string_append(text, ", with feedback");
    return g_string_free(text, FALSE);
}

static char *describe(const Protocol *protocol, const Phase *phase) {
    const GArray *sittings = phase->in_sittings;
    g_autoptr(GString) when = g_string_new(NULL);
    if (sittings->len > 0)
        g_string_printf(when, ", in sitting%s ", plural(sittings->len));
    for (size_t i = 0; i < sittings->len; i++)
        g_string_append_printf(when, "%s%d%s", joint(i, sittings->len),
                               g_array_index(sittings, int, i), i + 1 == sittings->len ? "," : "");
    g_autofree char *test = test_text(protocol, phase);
    if (protocol->phases->len == 1)
        return g_strconcat("A sitting has ", test, NULL);
    return g_strdup_printf("%s%s%s has %s", phase->name ? "Phase " : "The test",
                           phase->name ? phase->name : "", when->str, test);
}

const Task pointing_task = {
    .response = response,
    .open = open_part,
    .close = close_part,
    .next = next,
    .duration_s = duration_s,
    .describe = describe,
};
