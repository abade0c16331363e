#include "harness/preparation/design.h"

#include "common/text.h"
#include "harness/store/participant.h"
#include "protocols/schedule.h"

#include <math.h>

// What people take, in seconds. A fit trial includes its sound, which is always short.
static const double AZIMUTH_S = 2.5, ELEVATION_S = 2, FIT_TRIAL_S = 1.7, RATING_S = 1.5,
                    BREAK_S = 60, INSTRUCTIONS_S = 45, CHECKS_S = 45;

static double phase_duration_s(const Protocol *protocol, const Phase *phase, double sound_s) {
    if (phase->kind == PHASE_FIT)
        return protocol->fit_trials * (phase->pause_ms / 1000 + FIT_TRIAL_S);
    double trial_s = phase->pause_ms / 1000 + sound_s + AZIMUTH_S +
                     (protocol_has_elevations(protocol) ? ELEVATION_S : 0) +
                     (phase->rating ? RATING_S : 0);
    size_t scored = phase_trial_count(phase), all = scored + phase->practice;
    size_t with_feedback = phase->feedback == FEEDBACK_ON         ? all
                           : phase->feedback == FEEDBACK_PRACTICE ? all - scored
                                                                  : 0;
    size_t breaks = phase->break_every > 0 ? (scored - 1) / phase->break_every : 0;
    return (double)all * trial_s +
           (double)with_feedback * fmax(phase->feedback_ms / 1000, sound_s) +
           (double)breaks * fmax(phase->break_s, BREAK_S);
}

static double sitting_minutes(const Protocol *protocol, int sitting, double sound_s) {
    double total_s = INSTRUCTIONS_S + (protocol->checks ? CHECKS_S : 0);
    for (size_t i = 0; i < protocol->phases->len; i++)
        if (phase_runs_in(protocol_phase(protocol, i), sitting))
            total_s += phase_duration_s(protocol, protocol_phase(protocol, i), sound_s);
    return ceil(total_s / 60);
}

// Such as "8 azimuths" or "32 directions at elevations from -30 to 60".
static char *targets_text(const Protocol *protocol, const Phase *phase) {
    unsigned count = phase->directions->len;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double elevation_deg =
            protocol_direction(protocol, phase_direction(phase, i)).elevation_deg;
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
    size_t trials = phase_trial_count(phase);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%zu trial%s (%u method%s x %s x %d repetition%s)", trials,
                    plural(trials), phase->conditions->len, plural(phase->conditions->len), targets,
                    phase->repetitions, plural(phase->repetitions));
    if (phase->practice > 0)
        g_string_append_printf(text, " after %d for practice", phase->practice);
    if (phase->feedback == FEEDBACK_ON)
        g_string_append(text, ", with feedback");
    return g_string_free(text, FALSE);
}

static void describe_fit(Table *table, const Protocol *protocol, const Phase *fit) {
    g_autoptr(GString) methods = g_string_new(NULL);
    for (size_t i = 0; i < fit->conditions->len; i++)
        g_string_append_printf(methods, "%s%s", joint(i, fit->conditions->len),
                               protocol_condition(protocol, phase_condition(fit, i))->name);
    table_add_note(table, "%s begins with the fit: %d answers of front or back, for %s.",
                   protocol->sittings > 1 ? "The first sitting" : "The sitting",
                   protocol->fit_trials, methods->str);
}

static void describe_test(Table *table, const Protocol *protocol, const Phase *phase) {
    const GArray *sittings = phase->in_sittings;
    g_autoptr(GString) when = g_string_new(NULL);
    if (sittings->len > 0)
        g_string_printf(when, ", in sitting%s ", plural(sittings->len));
    for (size_t i = 0; i < sittings->len; i++)
        g_string_append_printf(when, "%s%d%s", joint(i, sittings->len),
                               g_array_index(sittings, int, i), i + 1 == sittings->len ? "," : "");
    g_autofree char *test = test_text(protocol, phase);
    table_add_note(table, "%s%s%s has %s.", phase->name ? "Phase " : "The test",
                   phase->name ? phase->name : "", when->str, test);
}

static void describe_phases(Table *table, const Protocol *protocol, double sound_s) {
    double first = sitting_minutes(protocol, 1, sound_s), least = INFINITY, most = 0;
    if (protocol->phases->len == 1) {
        g_autofree char *test = test_text(protocol, protocol_phase(protocol, 0));
        table_add_note(table, "A sitting has %s, and takes about %.0f minutes.", test, first);
        return;
    }
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        (phase->kind == PHASE_FIT ? describe_fit : describe_test)(table, protocol, phase);
    }
    for (int sitting = 2; sitting <= protocol->sittings; sitting++) {
        least = fmin(least, sitting_minutes(protocol, sitting, sound_s));
        most = fmax(most, sitting_minutes(protocol, sitting, sound_s));
    }
    if (most == 0 || (least == first && most == first))
        table_add_note(table, "A sitting takes about %.0f minutes.", first);
    else if (least == most)
        table_add_note(table, "The first sitting takes about %.0f minutes, and a later one %.0f.",
                       first, most);
    else
        table_add_note(table,
                       "The first sitting takes about %.0f minutes, and later ones %.0f to %.0f.",
                       first, least, most);
}

// Judged by the slots of those who count, since exclusions leave gaps.
static void describe_balance(Table *table, size_t period, const GPtrArray *participants) {
    g_autofree size_t *holders = g_new0(size_t, period);
    size_t counted = 0, most = 0;
    for (size_t i = 0; i < participants->len; i++) {
        const Participant *participant = participants->pdata[i];
        if (participant->exclusion)
            continue;
        size_t sharing = ++holders[(size_t)participant->slot % period];
        most = MAX(most, sharing);
        counted++;
    }
    if (counted == 0)
        table_add_note(table, "It takes %zu participants to use each order of the blocks once.",
                       period);
    else if (most * period == counted)
        table_add_note(table, "The %zu orders of the blocks are balanced over the %zu who count.",
                       period, counted);
    else
        table_add_note(table,
                       "The %zu orders of the blocks are not yet used equally: that takes %zu more "
                       "participant%s%s.",
                       period, most * period - counted, plural(most * period - counted),
                       counted < participants->len ? ", counting a replacement for each dropout"
                                                   : "");
}

void design_describe(Table *table, const Protocol *protocol, double sound_s,
                     const GPtrArray *participants) {
    describe_phases(table, protocol, sound_s);
    if (protocol->sittings > 1)
        table_add_note(table, "Each participant has %d sittings.", protocol->sittings);
    if (schedule_period(protocol) > 1)
        describe_balance(table, schedule_period(protocol), participants);
}
