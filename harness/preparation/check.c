#include "harness/preparation/check.h"

#include "common/text.h"
#include "harness/conditions/inputs.h"
#include "harness/conditions/levels.h"
#include "harness/conditions/planner.h"
#include "harness/participants/roster.h"
#include "harness/preparation/warnings.h"
#include "harness/store/history.h"
#include "harness/study/versions.h"
#include "protocols/schedule.h"

#include <math.h>

static const Column columns[] = {
    {"participant", COLUMN_TEXT, 0, "The participant's ID."},
    {"ready", COLUMN_TEXT, 0, "Whether they can be run: yes, no, begun, finished or excluded."},
    {"usable_methods", COLUMN_TEXT, 0, "All methods that their inputs can serve."},
    {"missing", COLUMN_TEXT, 0, "What the protocol's methods need and they lack."},
};

// What people take, in seconds.
static const double ANSWER_S = 2.5, RATING_S = 1.5, BREAK_S = 60, INSTRUCTIONS_S = 45,
                    CHECKS_S = 45;

static double sitting_duration_s(const Materials *materials) {
    const Protocol *protocol = materials->protocol;
    g_autoptr(Sound) noise = protocol_has_sound_file(protocol) ? NULL : protocol_noise(protocol, 0);
    const Sound *source = noise ? noise : materials->source;
    size_t scored = protocol_trial_count(protocol), all = scored + protocol->practice;
    size_t with_feedback = protocol->feedback == FEEDBACK_ON         ? all
                           : protocol->feedback == FEEDBACK_PRACTICE ? all - scored
                                                                     : 0;
    size_t breaks = protocol->break_every > 0 ? (scored - 1) / protocol->break_every : 0;
    double trial_s = protocol->pause_ms / 1000 + (source ? sound_duration_s(source) : 0) +
                     ANSWER_S + (protocol->rating ? RATING_S : 0);
    return INSTRUCTIONS_S + (protocol->checks ? CHECKS_S : 0) + (double)all * trial_s +
           (double)with_feedback * protocol->feedback_ms / 1000 +
           (double)breaks * fmax(protocol->break_s, BREAK_S);
}

static void note_design(Table *table, const Materials *materials) {
    const Protocol *protocol = materials->protocol;
    unsigned methods = protocol->conditions->len, azimuths = protocol->directions->len;
    table_add_note(
        table,
        "A sitting has %zu trials (%u method%s x %u azimuth%s x %d repetition%s) after %d "
        "for practice, and takes about %.0f minutes.",
        protocol_trial_count(protocol), methods, plural(methods), azimuths, plural(azimuths),
        protocol->repetitions, plural(protocol->repetitions), protocol->practice,
        ceil(sitting_duration_s(materials) / 60));
    if (protocol->sittings > 1)
        table_add_note(table, "Each participant has %d sittings.", protocol->sittings);
    if (protocol->order == ORDER_BLOCKS)
        table_add_note(table, "The orders of the blocks are balanced over every %zu participants.",
                       williams_order_count(methods));
}

static void doubt_paths(Study *study, GPtrArray *warnings) {
    g_autoptr(GPtrArray) files = protocol_files((Protocol *)study_protocol(study, NULL));
    for (size_t i = 0; i < files->len; i++) {
        const char *name = *(char **)files->pdata[i];
        if (g_path_is_absolute(name) || g_str_has_prefix(name, "../"))
            texts_add(
                warnings,
                "%s will not move with the study. Copy it into %s, and name it without a path",
                name, study_folder(study));
    }
}

static bool can_be_planned(Study *study, const Materials *materials, const Participant *participant,
                           Findings *findings) {
    g_autoptr(GError) fault = NULL;
    g_autoptr(Plan) plan = plan_make(study, materials, participant, NULL, &fault);
    if (plan)
        doubt_plan(materials->protocol, participant->id, plan, findings->warnings);
    else
        texts_add(findings->problems, "%s", fault->message);
    return plan != NULL;
}

// Gives true if they lack inputs.
static bool check_participant(Study *study, const Materials *materials,
                              const Participant *participant, Findings *findings) {
    bool is_waiting =
        !participant->exclusion && !store_has_answers(study_store(study), participant->id);
    g_autofree char *missing = is_waiting ? missing_inputs(materials->protocol, participant) : NULL;
    g_autofree char *usable = usable_methods(participant);
    Standing standing = store_standing(study_store(study), participant->id);
    const char *progress = standing.done == standing.total ? "finished" : "begun";
    const char *ready = participant->exclusion ? "excluded" : progress;
    if (is_waiting) {
        doubt_inputs(materials, participant, findings->warnings);
        bool can_run = !missing && materials->faults->len == 0 &&
                       can_be_planned(study, materials, participant, findings);
        ready = can_run ? "yes" : "no";
    }
    table_add_text(findings->table, participant->id);
    table_add_text(findings->table, ready);
    table_add_text(findings->table, usable);
    table_add_text(findings->table, missing);
    return missing != NULL;
}

static void check_participants(Study *study, const Materials *materials,
                               const GPtrArray *participants, Findings *findings) {
    size_t lacking = 0;
    for (size_t i = 0; i < participants->len; i++)
        lacking += check_participant(study, materials, participants->pdata[i], findings);
    doubt_group(materials, participants, findings->warnings);
    if (participants->len == 0)
        texts_add(findings->warnings, "nobody is enrolled yet");
    if (lacking > 0)
        texts_add(findings->problems,
                  "inputs are missing for %zu of %u participants. Add them with 'earshot "
                  "participant edit', or choose from the usable methods in " PROTOCOL_FILE,
                  lacking, participants->len);
}

Findings *study_check(Study *study, GError **error) {
    g_autoptr(Materials) materials = study_materials(study, NULL, error);
    g_autoptr(GPtrArray) participants = materials ? study_participants(study, error) : NULL;
    if (!participants)
        return NULL;
    g_autoptr(Findings) findings = g_new(Findings, 1);
    *findings = (Findings){table_new("Readiness", columns, G_N_ELEMENTS(columns)), texts_new(),
                           texts_new()};
    texts_add_all(findings->problems, materials->faults);
    texts_add_all(findings->warnings, materials->warnings);
    doubt_paths(study, findings->warnings);

    int version;
    g_autoptr(GError) change = NULL;
    if (!match_version(study, materials->protocol, materials->version, false, &version, &change))
        texts_add(findings->problems, "%s", change->message);
    check_participants(study, materials, participants, findings);
    note_design(findings->table, materials);
    return store_check(study_store(study), error) ? g_steal_pointer(&findings) : NULL;
}

void findings_free(Findings *findings) {
    table_free(findings->table);
    g_ptr_array_unref(findings->problems);
    g_ptr_array_unref(findings->warnings);
    g_free(findings);
}

GPtrArray *study_enrolment_remarks(Study *study, const Enrolment *enrolments, size_t count) {
    GPtrArray *remarks = texts_new();
    g_autoptr(Materials) materials = study_materials(study, NULL, NULL);
    for (size_t i = 0; materials && i < count; i++) {
        g_autoptr(Participant) participant = study_participant(study, enrolments[i].id, NULL);
        if (!participant)
            continue;
        g_autofree char *missing = missing_inputs(materials->protocol, participant);
        if (missing)
            texts_add(remarks, "%s cannot be run yet: %s", participant->id, missing);
        doubt_inputs(materials, participant, remarks);
    }
    return remarks;
}
