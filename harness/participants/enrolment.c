#include "harness/participants/enrolment.h"

#include "common/table/cell_text.h"
#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "harness/participants/allocation.h"
#include "harness/participants/details.h"
#include "harness/participants/intake.h"
#include "harness/participants/own_sofa.h"
#include "harness/store/history.h"
#include "harness/store/plan.h"
#include "harness/store/records.h"

#include <math.h>

#define LATE_INPUTS "inputs added after the first answer" // a kind of event

// One intake being merged into what is known. Inputs are what sounds are made from.
typedef struct {
    Store *store;
    const Intake *intake;
    Participant *known;
    bool has_answers;
    GPtrArray *added_inputs, *changed_inputs, *changed_details; // their names
} Merge;

static void note_input(Merge *merge, bool was_known, const char *name) {
    g_ptr_array_add(was_known ? merge->changed_inputs : merge->added_inputs, g_strdup(name));
}

static void merge_measurements(Merge *merge) {
    double *values = merge->known->person.measurements;
    MeasurementSet known = measurements_known(values);
    MeasurementSet differing = known & merge->intake->enrolment->withdrawn;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        double given = merge->intake->given->person.measurements[i];
        if (differing & ONE_MEASUREMENT(i)) {
            values[i] = NAN;
        } else if (!isnan(given) && !G_APPROX_VALUE(given, values[i], 1e-9)) {
            values[i] = given;
            differing |= ONE_MEASUREMENT(i);
        }
    }
    if (differing & known)
        g_ptr_array_add(merge->changed_inputs, measurement_set_text(differing & known));
    if (differing & ~known)
        g_ptr_array_add(merge->added_inputs, measurement_set_text(differing & ~known));
}

static void merge_photos(Merge *merge) {
    const Intake *intake = merge->intake;
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        g_autoptr(GBytes) old = store_load_photo(merge->store, merge->known->id, ear);
        if (intake->photos[ear] && !(old && g_bytes_equal(old, intake->photos[ear])))
            note_input(merge, old, ear == EAR_LEFT ? "the left photo" : "the right photo");
    }
    Person *person = &merge->known->person;
    bool left_stays = merge->known->has_photo[EAR_LEFT] && !intake->photos[EAR_LEFT];
    if (intake->given->person.has_ear_image && !left_stays) {
        person->ear_image = intake->given->person.ear_image;
        person->has_ear_image = true;
    }
}

static void merge_sofa(Merge *merge) {
    const Participant *given = merge->intake->given;
    Participant *known = merge->known;
    if (!given->sofa_sha256 ||
        (g_strcmp0(given->sofa_sha256, known->sofa_sha256) == 0 &&
         given->sofa_flip == known->sofa_flip && (known->sofa_trust || !given->sofa_trust)))
        return;
    note_input(merge, known->sofa_sha256, "the SOFA file");
    g_free(known->sofa_sha256);
    known->sofa_sha256 = g_strdup(given->sofa_sha256);
    known->sofa_flip = given->sofa_flip;
    known->sofa_trust = given->sofa_trust;
}

static void merge_details(Merge *merge) {
    for (Detail detail = 0; detail < DETAIL_COUNT; detail++) {
        const char *given = merge->intake->given->details[detail];
        char **known = &merge->known->details[detail];
        if (!given || g_strcmp0(given, *known) == 0)
            continue;
        if (*known)
            g_ptr_array_add(merge->changed_details, g_strdup(detail_names[detail]));
        g_free(*known);
        *known = *given ? g_strdup(given) : NULL;
    }
}

static bool merge_group(Study *study, Merge *merge, GError **error) {
    const char *name = merge->intake->enrolment->group;
    g_autofree char *before = g_strdup(merge->known->group);
    if (name && !allocation_choose(study, merge->known, name, error))
        return false;
    if (g_strcmp0(before, merge->known->group) != 0)
        note_input(merge, before, "the group");
    return true;
}

static bool check_changes(const Merge *merge, GError **error) {
    const char *id = merge->known->id;
    g_autofree char *inputs = texts_join(merge->changed_inputs, ", ");
    g_autofree char *details = texts_join(merge->changed_details, ", ");
    if (inputs && merge->has_answers)
        return fail(error,
                    "%s has answered already, so %s cannot be changed. "
                    "To start afresh, exclude them and enrol them under a new ID",
                    id, inputs);
    if ((inputs || details) && !merge->intake->enrolment->overwrite)
        return fail(error,
                    "%s is already enrolled, and differs in %s. "
                    "Use another ID, or 'earshot participant edit' to change what is known",
                    id, inputs ? inputs : details);
    if (measurements_check(merge->known->person.measurements, error))
        return true;
    return fail_in(error, "%s: ", id);
}

// A plan that was made from the old inputs goes, unless it has been answered.
static bool retire_plan(Study *study, const Merge *merge, GError **error) {
    const char *id = merge->known->id;
    g_autofree char *added = texts_join(merge->added_inputs, ", ");
    if (merge->has_answers && added)
        store_add_event(study_store(study), id, LATE_INPUTS, added);
    if (merge->has_answers || (!added && merge->changed_inputs->len == 0))
        return true;
    g_autoptr(ParticipantLock) lock = participant_lock(study, id, error);
    store_delete_unanswered_plan(study_store(study), id);
    return lock != NULL;
}

// What someone new must keep clear of.
typedef struct {
    GHashTable *ids; // from cell_name_key to the ID
    int free_slot;   // no lower one is free
} Taken;

// A spreadsheet or a statistics program may take 007 for 7, and would then merge the two people.
static bool admit(Store *store, Participant *newcomer, Taken *taken, GError **error) {
    g_autofree char *key = cell_name_key(newcomer->id);
    const char *other = g_hash_table_lookup(taken->ids, key);
    if (other)
        return fail(error,
                    "'%s' and '%s' are too alike to be two people. Write '%s' if it is the same "
                    "person, or else choose another ID",
                    other, newcomer->id, other);
    g_hash_table_insert(taken->ids, g_steal_pointer(&key), g_strdup(newcomer->id));
    newcomer->slot = taken->free_slot = store_free_slot(store, NULL, taken->free_slot, 1);
    return true;
}

static bool apply(Study *study, const Intake *intake, Taken *taken, GError **error) {
    Store *store = study_store(study);
    g_autoptr(Participant) known = store_load_participant(store, intake->given->id);
    if (!known) {
        known = participant_new(intake->given->id);
        if (!admit(store, known, taken, error))
            return false;
    }
    g_autoptr(GPtrArray) added = texts_new();
    g_autoptr(GPtrArray) changed = texts_new();
    g_autoptr(GPtrArray) details = texts_new();
    Merge merge = {store, intake,  known,  store_has_answers(store, known->id),
                   added, changed, details};
    merge_measurements(&merge);
    merge_photos(&merge);
    merge_sofa(&merge);
    merge_details(&merge);
    if (!merge_group(study, &merge, error) || !check_changes(&merge, error) ||
        !retire_plan(study, &merge, error))
        return false;

    store_save_participant(store, known);
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++)
        if (intake->photos[ear])
            store_save_photo(store, known->id, ear, intake->photos[ear]);
    const char *sofa = intake->enrolment->sofa;
    return !sofa || own_sofa_keep(study, sofa, known->sofa_sha256, error);
}

static bool apply_all(Study *study, const GPtrArray *intakes, GError **error) {
    g_autoptr(GPtrArray) faults = texts_new();
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    store_begin(study_store(study));
    g_auto(GStrv) enrolled = store_participant_ids(study_store(study));
    for (char **id = enrolled; *id; id++)
        g_hash_table_insert(ids, cell_name_key(*id), g_strdup(*id));
    Taken taken = {ids, 0};
    for (size_t i = 0; i < intakes->len; i++) {
        g_autoptr(GError) fault = NULL;
        if (!apply(study, intakes->pdata[i], &taken, &fault))
            texts_add(faults, "%s", fault->message);
    }
    allocation_settle(study);
    return store_conclude(study_store(study), check_no_faults(faults, error), error);
}

// The store takes "p01" for "P01", so a second row would merge into the first.
static void find_namesakes(const GPtrArray *intakes, GPtrArray *faults) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < intakes->len; i++) {
        char *id = ((const Intake *)intakes->pdata[i])->given->id,
             *folded = g_ascii_strdown(id, -1);
        const char *earlier = g_hash_table_lookup(seen, folded);
        if (earlier)
            texts_add(faults, "'%s' and '%s' are the same ID. Give each person their own", earlier,
                      id);
        g_hash_table_insert(seen, folded, id);
    }
}

bool study_enrol_all(Study *study, const Enrolment *enrolments, size_t count, GError **error) {
    g_autoptr(Pool) pool = pool_new();
    GPtrArray *intakes = pool_list(pool);
    g_autoptr(GPtrArray) faults = texts_new();
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GError) fault = NULL;
        Intake *intake = intake_new(pool, study, &enrolments[i], &fault);
        if (intake)
            g_ptr_array_add(intakes, intake);
        else
            texts_add(faults, "%s", fault->message);
    }
    find_namesakes(intakes, faults);
    if (!check_no_faults(faults, error))
        return false;
    bool enrolled = apply_all(study, intakes, error);
    return own_sofa_sweep(study, enrolled ? error : NULL) && enrolled;
}

bool study_enrol(Study *study, const Enrolment *enrolment, GError **error) {
    return study_enrol_all(study, enrolment, 1, error);
}

static bool refuse_unknown(Study *study, const char *id, GError **error) {
    g_auto(GStrv) ids = store_participant_ids(study_store(study));
    if (!store_check(study_store(study), error))
        return false;
    g_autofree char *suggestion = text_suggestion(id, (const char *const *)ids);
    return fail(error, "%s has no participant '%s'.%s 'earshot participant add' enrols one",
                study_folder(study), id, suggestion);
}

Participant *study_participant(Study *study, const char *id, GError **error) {
    g_autofree char *plain_id = participant_id_parse(id, error);
    if (!plain_id)
        return NULL;
    g_autoptr(Participant) participant = store_load_participant(study_store(study), plain_id);
    if (!(participant ? store_check(study_store(study), error) : refuse_unknown(study, id, error)))
        return NULL;
    if (!allocation_is_due(study, participant))
        return g_steal_pointer(&participant);
    // Groups came or went after they were enrolled. Their draw follows from all before them.
    g_autoptr(GPtrArray) all = store_load_participants(study_store(study));
    g_ptr_array_unref(allocation_draw(study, all));
    for (unsigned i = 0; i < all->len; i++)
        if (g_str_equal(((Participant *)all->pdata[i])->id, participant->id))
            return g_ptr_array_steal_index(all, i);
    return g_steal_pointer(&participant);
}

Participant *study_participant_as_begun(Study *study, const char *id, GError **error) {
    Participant *participant = study_participant(study, id, error);
    g_autofree char *added =
        participant ? store_event_details(study_store(study), participant->id, LATE_INPUTS) : NULL;
    MeasurementList late = measurement_list(added ? measurement_set_of_text(added) : 0);
    for (size_t i = 0; participant && i < late.count; i++)
        participant->person.measurements[late.indices[i]] = NAN;
    return participant;
}
