#include "harness/preparation/overview.h"

#include "estimators/measurements/measurements.h"
#include "harness/conditions/materials.h"
#include "harness/participants/allocation.h"
#include "harness/participants/roster.h"
#include "harness/store/history.h"
#include "harness/store/responses.h"
#include "harness/study/versions.h"
#include "harness/tasks/task.h"

#include <math.h>

static const char *photos_text(const Participant *participant) {
    if (participant->has_photo[EAR_LEFT])
        return participant->has_photo[EAR_RIGHT] ? "both" : "left";
    return participant->has_photo[EAR_RIGHT] ? "right" : "none";
}

static bool has_groups(const GPtrArray *participants) {
    for (size_t i = 0; i < participants->len; i++)
        if (((const Participant *)participants->pdata[i])->group)
            return true;
    return false;
}

Table *participants_table(Study *study, GError **error) {
    static const Column columns[] = {
        {"participant", NULL, COLUMN_TEXT, 0, "The participant's ID."},
        {"measurements", NULL, COLUMN_NUMBER, 0, "How many of the 37 measurements are known."},
        {"photos", NULL, COLUMN_TEXT, 0, "The ears of which there is a photo."},
        {"sofa", NULL, COLUMN_TEXT, 0, "Whether there are measured HRTFs."},
        {"slot", NULL, COLUMN_NUMBER, 0, "Picks the order of blocks, from 0."},
        {"excluded", NULL, COLUMN_TEXT, 0, "The reason for an exclusion."},
        {"group", NULL, COLUMN_TEXT, 0, "The participant's group."},
    };
    g_autoptr(GPtrArray) participants = study_participants(study, error);
    if (!participants)
        return NULL;
    bool with_groups = has_groups(participants);
    Table *table = table_new("Participants", columns, G_N_ELEMENTS(columns) - !with_groups);
    for (size_t i = 0; i < participants->len; i++) {
        const Participant *participant = participants->pdata[i];
        table_add_text(table, participant->id);
        table_add_number(
            table, __builtin_popcountll(measurements_known(participant->person.measurements)));
        table_add_text(table, photos_text(participant));
        table_add_text(table, participant->sofa_sha256 ? "yes" : "no");
        table_add_number(table, participant->slot);
        table_add_text(table, participant->exclusion);
        if (with_groups)
            table_add_text(table, participant->group);
    }
    if (study_is_simulated(study))
        table_mark_simulated(table);
    return table;
}

static void add_item(Table *table, const char *item, const char *value, const char *meaning) {
    table_add_text(table, item);
    table_add_text(table, value);
    table_add_text(table, meaning);
}

Table *participant_table(const Participant *participant) {
    static const Column columns[] = {
        {"item", NULL, COLUMN_TEXT, 0, "The name of a detail or a measurement."},
        {"value", NULL, COLUMN_TEXT, 0, "Empty if unknown."},
        {"meaning", NULL, COLUMN_TEXT, 0, "A measurement's plain name and unit."},
    };
    Table *table = table_new(participant->id, columns, G_N_ELEMENTS(columns));
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++)
        add_item(table, detail_names[detail], participant->details[detail], NULL);
    add_item(table, "photos", photos_text(participant), NULL);
    add_item(table, "sofa", participant->sofa_sha256 ? "yes" : "no",
             participant->sofa_trust ? "taken on trust, with no check of its cues" : NULL);
    if (participant->group)
        add_item(table, "group", participant->group, NULL);
    add_item(table, "excluded", participant->exclusion, NULL);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        const Measurement *measurement = measurement_at(i);
        double value = participant->person.measurements[i];
        g_autofree char *shown = isnan(value) ? NULL : g_strdup_printf("%.10g", value);
        g_autofree char *meaning =
            g_strdup_printf("%s (%s)", measurement->plain_name, measurement->unit);
        add_item(table, measurement->column, shown, meaning);
    }
    return table;
}

// `materials` is NULL if the protocol cannot be read, which is for `check` to explain.
static const char *status_of(const Participant *participant, const Standing *standing,
                             const Materials *materials) {
    if (participant->exclusion)
        return "excluded";
    if (*standing->last_utc)
        return standing->finished ? "finished" : "started";
    g_autofree char *missing =
        materials ? materials_missing(materials, &(HrtfRequest){.participant = participant}) : NULL;
    return missing ? "lacks inputs" : "waiting";
}

static void add_status(Table *table, const Participant *participant, const Standing *standing,
                       const Materials *materials) {
    bool has_begun = *standing->last_utc;
    const StudyGroup *group =
        materials ? protocol_find_group(materials->protocol, participant->group) : NULL;
    double planned = group ? (double)study_group_trial_count(materials->protocol, group) : NAN;
    table_add_text(table, participant->id);
    table_add_text(table, status_of(participant, standing, materials));
    table_add_number(table, standing->done);
    table_add_number(table, has_begun ? standing->total : planned);
    table_add_number(table, standing->sitting > 0 && has_begun ? (double)standing->sitting : NAN);
    table_add_number(table, standing->spoiled);
    table_add_number(table, has_begun ? (double)standing->version : NAN);
    table_add_text(table, has_begun ? standing->last_utc : NULL);
}

// `protocols` keeps those of the versions that have been read, by their numbers.
static void note_deviations(Table *table, Study *study, const char *id, int version,
                            GHashTable *protocols) {
    Protocol *protocol = g_hash_table_lookup(protocols, GINT_TO_POINTER(version));
    if (!protocol && version > 0 && (protocol = stored_protocol(study, version, NULL)))
        g_hash_table_insert(protocols, GINT_TO_POINTER(version), protocol);
    g_autofree char *deviations =
        protocol ? levels_deviations(study_store(study), id, protocol) : NULL;
    if (deviations)
        table_add_note(table, "%s: %s.", id, deviations);
    g_autofree char *remarks = tasks_remarks(study_store(study), id);
    if (remarks)
        table_add_note(table, "%s: %s.", id, remarks);
}

Table *status_table(Study *study, GError **error) {
    static const Column columns[] = {
        {"participant", NULL, COLUMN_TEXT, 0, "The participant's ID."},
        {"status", NULL, COLUMN_TEXT, 0, "Waiting, lacks inputs, started, finished or excluded."},
        {"done", NULL, COLUMN_NUMBER, 0, "Trials answered, without practice."},
        {"trials", NULL, COLUMN_NUMBER, 0, "Trials in all sittings, without practice."},
        {"sitting", NULL, COLUMN_NUMBER, 0, "The sitting with which they would go on."},
        {"spoiled", NULL, COLUMN_NUMBER, 0, "Attempts that had to be repeated."},
        {"version", NULL, COLUMN_NUMBER, 0, "The version of the protocol that they follow."},
        {"last_answer_utc", NULL, COLUMN_TEXT, 0, "When they last answered, in UTC."},
        {"group", NULL, COLUMN_TEXT, 0, "The participant's group."},
    };
    g_autoptr(Materials) materials = materials_of_study(study, NULL);
    g_autoptr(GHashTable) protocols =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)protocol_free);
    store_begin(study_store(study));
    g_autoptr(GPtrArray) participants = store_load_participants(study_store(study));
    g_ptr_array_unref(allocation_draw(study, participants));
    bool with_groups = has_groups(participants);
    g_autoptr(Table) table = table_new("Status", columns, G_N_ELEMENTS(columns) - !with_groups);
    for (size_t i = 0; i < participants->len; i++) {
        const Participant *participant = participants->pdata[i];
        Standing standing = store_standing(study_store(study), participant->id);
        add_status(table, participant, &standing, materials);
        if (with_groups)
            table_add_text(table, participant->group);
        note_deviations(table, study, participant->id, standing.version, protocols);
    }
    if (participants->len == 0)
        table_add_note(table, "Nobody is enrolled yet: see 'earshot participant add'.");
    if (!materials)
        table_add_note(table, PROTOCOL_FILE " has faults, which 'earshot check' lists.");
    if (study_is_simulated(study))
        table_mark_simulated(table);
    return store_commit(study_store(study), error) ? g_steal_pointer(&table) : NULL;
}
