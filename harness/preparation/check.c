#include "harness/preparation/check.h"

#include "common/parallel.h"
#include "common/text.h"
#include "harness/participants/roster.h"
#include "harness/plan/planner.h"
#include "harness/preparation/design.h"
#include "harness/preparation/warnings.h"
#include "harness/store/history.h"
#include "harness/study/versions.h"

static const Column columns[] = {
    {"participant", NULL, COLUMN_TEXT, 0, "The participant's ID."},
    {"ready", NULL, COLUMN_TEXT, 0,
     "Whether they can be run: yes, no, begun, finished or excluded."},
    {"usable_methods", NULL, COLUMN_TEXT, 0, "All methods that their inputs can serve."},
    {"missing", NULL, COLUMN_TEXT, 0, "What the protocol's methods need and they lack."},
};

// What is found for one participant.
typedef struct {
    const Participant *participant;
    bool is_waiting;
    const char *ready;
    char *missing;
    GArray *faults, *warnings; // remarks
} Verdict;

typedef struct {
    const Study *study;
    const Materials *materials;
    Calibration calibration;
    Verdict *verdicts;
    const Plan *first; // whose provisional and shared levels serve all; or NULL
} Inspection;

static Verdict verdict_from_store(Store *store, const Participant *participant) {
    Verdict verdict = {participant, .faults = remarks_new(), .warnings = remarks_new()};
    if (participant->exclusion)
        verdict.ready = "excluded";
    else if (store_has_answers(store, participant->id))
        verdict.ready = store_standing(store, participant->id).finished ? "finished" : "begun";
    else
        verdict.is_waiting = true;
    return verdict;
}

static bool can_be_planned(const Inspection *inspection, Verdict *verdict) {
    const char *id = verdict->participant->id;
    g_autoptr(GError) fault = NULL;
    g_autoptr(Plan) plan = plan_make(
        inspection->study, inspection->materials,
        (HrtfRequest){.participant = verdict->participant, .other = inspection->first}, &fault);
    if (plan) {
        warnings_on_plan(inspection->materials->protocol, id, plan, inspection->calibration,
                         verdict->warnings);
        return true;
    }
    const char *message = fault->message;
    const char *cause = g_str_has_prefix(message, id) ? message + strlen(id) : message;
    remarks_add(verdict->faults, (Remark){REMARK_FAULT, cause, id, 0}, "%s", message);
    return false;
}

static bool inspect(size_t index, void *context, GError **error G_GNUC_UNUSED) {
    const Inspection *inspection = context;
    const Materials *materials = inspection->materials;
    Verdict *verdict = &inspection->verdicts[index];
    if (!verdict->is_waiting)
        return true;
    verdict->missing =
        materials_missing(materials, &(HrtfRequest){.participant = verdict->participant});
    warnings_on_inputs(materials, verdict->participant, verdict->warnings);
    bool can_run =
        !verdict->missing && materials->faults->len == 0 && can_be_planned(inspection, verdict);
    verdict->ready = can_run ? "yes" : "no";
    return true;
}

static void add_row(Table *table, const Verdict *verdict, bool in_full) {
    g_autofree char *usable =
        in_full || verdict->missing ? usable_methods(verdict->participant) : NULL;
    table_add_text(table, verdict->participant->id);
    table_add_text(table, verdict->ready);
    table_add_text(table, usable);
    table_add_text(table, verdict->missing);
}

static void sum_up(Verdict *verdicts, size_t count, CheckDetail detail, Findings *findings) {
    g_autoptr(GArray) faults = remarks_new(), warnings = remarks_new();
    const Verdict *first_lacking = NULL;
    size_t lacking = 0;
    for (Verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        add_row(findings->table, verdict, detail.all_methods);
        remarks_take(faults, verdict->faults);
        remarks_take(warnings, verdict->warnings);
        if (verdict->missing && lacking++ == 0)
            first_lacking = verdict;
    }
    if (first_lacking)
        texts_add(findings->problems,
                  "inputs are missing for %zu of %zu participants (%s: %s).\n  Add them with "
                  "'earshot participant edit' or as the files named, or choose from the usable "
                  "methods in " PROTOCOL_FILE,
                  lacking, count, first_lacking->participant->id, first_lacking->missing);
    findings->is_abridged |= remarks_tell(faults, !detail.all_remarks, findings->problems);
    findings->is_abridged |= remarks_tell(warnings, !detail.all_remarks, findings->warnings);
}

static void check_participants(Study *study, const Materials *materials,
                               const GPtrArray *participants, CheckDetail detail,
                               Findings *findings) {
    g_autofree Verdict *verdicts = g_new(Verdict, participants->len);
    for (size_t i = 0; i < participants->len; i++)
        verdicts[i] = verdict_from_store(study_store(study), participants->pdata[i]);
    Inspection inspection = {study, materials, store_last_calibration(study_store(study)), verdicts,
                             NULL};
    bool shares_levels = participants->len > 2 && materials->faults->len == 0 &&
                         !file_name_has_id(materials->protocol->equalisation);
    g_autoptr(Plan) first =
        shares_levels ? plan_make(study, materials,
                                  (HrtfRequest){.participant = participants->pdata[0]}, NULL)
                      : NULL;
    inspection.first = first;
    parallel_for(participants->len, 0, inspect, &inspection, NULL);
    bool has_plans = false;
    for (size_t i = 0; i < participants->len; i++)
        has_plans |= g_str_equal(verdicts[i].ready, "yes");
    g_autofree char *reach = has_plans ? NULL : warning_on_reach(study);
    if (reach)
        texts_add(findings->warnings, "%s", reach);
    sum_up(verdicts, participants->len, detail, findings);
    for (size_t i = 0; i < participants->len; i++) {
        g_free(verdicts[i].missing);
        g_array_unref(verdicts[i].faults);
        g_array_unref(verdicts[i].warnings);
    }
}

// In the mean over the sources.
static double sound_length_s(const Materials *materials) {
    const GPtrArray *sources = materials->protocol->sources;
    double sum_s = 0;
    for (size_t i = 0; i < sources->len; i++) {
        const Source *source = sources->pdata[i];
        sum_s +=
            materials->sounds[i]
                ? sound_duration_s(materials->sounds[i])
                : (source->bursts * (source->burst_ms + source->gap_ms) - source->gap_ms) / 1000;
    }
    return sum_s / sources->len;
}

Findings *study_check(Study *study, CheckDetail detail, GError **error) {
    g_autoptr(Materials) materials = materials_of_study(study, error);
    g_autoptr(GPtrArray) participants = materials ? study_participants(study, error) : NULL;
    if (!participants)
        return NULL;
    materials->context.is_trial_run = true;
    materials_load(materials, NULL); // its faults are listed below
    g_autoptr(Findings) findings = g_new(Findings, 1);
    *findings = (Findings){table_new("Readiness", columns, G_N_ELEMENTS(columns)), texts_new(),
                           texts_new(), false};
    texts_add_all(findings->problems, materials->faults);
    int version;
    g_autoptr(GError) change = NULL;
    if (!match_version(study, materials->protocol, materials->version, false, &version, &change))
        texts_add(findings->problems, "%s", change->message);

    if (participants->len == 0)
        texts_add(findings->warnings, "nobody is enrolled yet");
    texts_add_all(findings->warnings, materials->warnings);
    warnings_on_study(materials, participants, findings->warnings);
    check_participants(study, materials, participants, detail, findings);
    design_describe(findings->table, materials->protocol, sound_length_s(materials), participants);
    return store_check(study_store(study), error) ? g_steal_pointer(&findings) : NULL;
}

void findings_free(Findings *findings) {
    table_free(findings->table);
    g_ptr_array_unref(findings->problems);
    g_ptr_array_unref(findings->warnings);
    g_free(findings);
}

GPtrArray *study_enrolment_remarks(Study *study, const Enrolment *enrolments, size_t count) {
    g_autoptr(Materials) materials = materials_of_study(study, NULL);
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(GArray) remarks = remarks_new();
    for (size_t i = 0; materials && i < count; i++) {
        const Participant *participant =
            pool_keep(pool, study_participant(study, enrolments[i].id, NULL), participant_free);
        if (!participant)
            continue;
        g_autofree char *missing =
            materials_missing(materials, &(HrtfRequest){.participant = participant});
        if (missing)
            remarks_add(remarks, (Remark){REMARK_FAULT, missing, participant->id, 0},
                        "%s cannot be run yet: %s", participant->id, missing);
        warnings_on_inputs(materials, participant, remarks);
    }
    GPtrArray *texts = texts_new();
    remarks_tell(remarks, true, texts);
    return texts;
}
