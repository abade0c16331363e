#include "harness/study/versions.h"

#include "common/text.h"
#include "harness/store/history.h"
#include "harness/study/study_state.h"
#include "protocols/writer.h"

#include <string.h>

static Protocol *protocol_of(const Study *study, const Version *version, GError **error) {
    g_autofree char *name =
        g_strdup_printf("version %d in %s/" DATABASE_FILE, version->number, study->folder);
    return parse_known_protocol(version->settings, name, error);
}

Protocol *stored_protocol(Study *study, int number, GError **error) {
    g_autoptr(GPtrArray) versions = store_load_versions(study->store);
    if (!store_check(study->store, error))
        return NULL;
    for (size_t i = 0; i < versions->len; i++)
        if (((const Version *)versions->pdata[i])->number == number)
            return protocol_of(study, versions->pdata[i], error);
    return fail_null(error, "%s/" DATABASE_FILE " is damaged: it lacks version %d of the protocol",
                     study->folder, number);
}

// A file that only one of the two has shows as a change of a setting.
static void list_file_changes(const Version *before, const Version *after, GPtrArray *changes) {
    for (size_t i = 0; i < before->files->len; i++) {
        for (size_t j = 0; j < after->files->len; j++) {
            const UsedFile *old = before->files->pdata[i], *file = after->files->pdata[j];
            if (strcmp(old->role, file->role) == 0 && g_strcmp0(old->method, file->method) == 0 &&
                strcmp(old->sha256, file->sha256) != 0)
                texts_add(changes, "the %s file (%s) has other contents", file->role,
                          file->method ? file->method : file->name);
        }
    }
}

bool match_version(Study *study, const Protocol *protocol, const Version *current, bool may_add,
                   int *number, GError **error) {
    g_autoptr(GPtrArray) versions = store_load_versions(study->store);
    bool has_answers = store_has_answers(study->store, NULL);
    if (!store_check(study->store, error))
        return false;

    g_autoptr(GPtrArray) changes = texts_new();
    for (size_t i = 0; i < versions->len; i++) {
        const Version *version = versions->pdata[i];
        g_autoptr(Protocol) stored = protocol_of(study, version, error);
        if (!stored)
            return false;
        g_ptr_array_set_size(changes, 0);
        protocol_list_changes(stored, protocol, changes);
        list_file_changes(version, current, changes);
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
                    study->folder, since_latest);
    return true;
}
