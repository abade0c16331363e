#include "harness/study/versions.h"

#include "common/text.h"
#include "harness/store/history.h"
#include "harness/store/plan.h"
#include "protocols/writer.h"

static Protocol *protocol_of(const Study *study, const Version *version, GError **error) {
    g_autofree char *name =
        g_strdup_printf("version %d in %s/" DATABASE_FILE, version->number, study_folder(study));
    return parse_stored_protocol(version, name, error);
}

Protocol *stored_protocol(Study *study, int number, GError **error) {
    g_autoptr(GPtrArray) versions = store_load_versions(study_store(study));
    if (!store_check(study_store(study), error))
        return NULL;
    const Version *version = versions_find(versions, number);
    if (version)
        return protocol_of(study, version, error);
    return fail_null(error, "%s/" DATABASE_FILE " is damaged: it lacks version %d of the protocol",
                     study_folder(study), number);
}

const Protocol *protocol_to_follow(Study *study, const char *id, Protocol **own) {
    Store *store = study_store(study);
    *own = store_has_answers(store, id)
               ? stored_protocol(study, store_plan_version(store, id), NULL)
               : NULL;
    return *own ? *own : study_protocol(study, NULL);
}

// A model is known by its hash, whatever its file is called.
static void take_model_names(Protocol *stored, const Protocol *protocol, const Version *version) {
    for (size_t i = 0; i < stored->conditions->len; i++) {
        Condition *condition = protocol_condition(stored, i);
        const Condition *now = condition_named(protocol, condition->name);
        if (now && version_find_file(version, "model", condition->name))
            condition->file = now->file;
    }
}

bool match_version(Study *study, const Protocol *protocol, const Version *current, bool may_add,
                   int *number, GError **error) {
    g_autoptr(GPtrArray) versions = store_load_versions(study_store(study));
    bool has_answers = store_has_answers(study_store(study), NULL);
    if (!store_check(study_store(study), error))
        return false;

    g_autoptr(GPtrArray) changes = texts_new();
    for (size_t i = 0; i < versions->len; i++) {
        const Version *version = versions->pdata[i];
        g_autoptr(Protocol) stored = protocol_of(study, version, error);
        if (!stored)
            return false;
        g_ptr_array_set_size(changes, 0);
        take_model_names(stored, protocol, version);
        protocol_list_changes(stored, protocol, changes);
        version_list_file_changes(version, current, changes);
        *number = version->number;
        if (changes->len == 0)
            return true;
    }
    *number = 0;
    g_autofree char *since_latest = texts_join(changes, "; ");
    if (since_latest && has_answers && !may_add)
        return fail(error,
                    "%s has answers, and its protocol has changed since: %s.\nUndo the change, or "
                    "give 'earshot run' --new-version to keep it as a version that is scored apart",
                    study_folder(study), since_latest);
    return true;
}
