#include "harness/sitting/commitment.h"

#include "common/text.h"
#include "harness/conditions/planner.h"
#include "harness/store/history.h"
#include "harness/study/study_state.h"
#include "harness/study/versions.h"

// `plan` is NULL to keep the stored one.
static bool record(Study *study, const Materials *materials, const char *id, const Plan *plan,
                   bool may_add, GError **error) {
    Store *store = study->store;
    store_begin(store);
    if (plan)
        store_delete_unanswered_plan(store, id);
    if (!store_has_answers(store, NULL))
        store_delete_unused_versions(store);

    // Another booth may have added a version, or an answer, while the plan was being made.
    int version;
    if (!match_version(study, materials->protocol, materials->version, may_add, &version, error)) {
        store_roll_back(store);
        return false;
    }
    if (version == 0)
        version = store_add_version(store, materials->version, materials->source);
    if (plan)
        store_add_plan(store, id, version, materials->protocol, plan);
    return store_commit(store, error);
}

bool commit_to_plan(Study *study, const Participant *participant, const SittingOptions *options,
                    GError **error) {
    g_autoptr(Materials) materials = study_materials(study, options->models, error);
    int version;
    if (!materials || !check_no_faults(materials->faults, error) ||
        !match_version(study, materials->protocol, materials->version, options->new_version,
                       &version, error))
        return false;

    bool is_current = version != 0 && store_plan_version(study->store, participant->id) == version;
    bool keeps_plan = is_current || store_has_answers(study->store, participant->id);
    if (!store_check(study->store, error))
        return false;
    g_autoptr(Plan) plan =
        keeps_plan ? NULL : plan_make(study, materials, participant, options->measured, error);
    if (!keeps_plan && !plan)
        return false;
    return (!options->may_begin || options->may_begin(options->context, error)) &&
           record(study, materials, participant->id, plan, options->new_version, error);
}
