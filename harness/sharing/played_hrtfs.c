#include "harness/sharing/played_hrtfs.h"

#include "common/text.h"
#include "harness/store/anonymity.h"
#include "harness/store/plan.h"
#include "harness/study/study_files.h"

// All that was made from one model or SOFA file.
typedef struct {
    const char *sha256;
    HrirSet *pairs;
} PlayedSet;

static GArray *load_played(Pool *pool, const AnonymousStudy *anonymous, int version,
                           const Condition *condition) {
    GArray *sets = pool_array(pool, PlayedSet);
    Store *store = study_store(anonymous->study);
    g_autoptr(Rows) rows = store_origin_hashes(store, version, condition->name);
    while (rows_next(rows)) {
        const char *sha256 = pool_text(pool, rows_text(rows, "origin_sha256"));
        // A file that is on no record has been erased with its owner.
        if (g_hash_table_contains(anonymous->personal_hashes, sha256) ||
            (condition->kind != CONDITION_ESTIMATED &&
             !g_hash_table_contains(anonymous->shared_paths, sha256)))
            continue;
        HrirSet *pairs = store_distinct_hrirs(store, version, condition->name, sha256);
        if (pool_keep(pool, pairs, hrir_set_free))
            g_array_append_vals(sets, &(PlayedSet){sha256, pairs}, 1);
    }
    return sets;
}

// A kind that is not named here stays private.
static bool may_be_shared(const AnonymousStudy *anonymous, const Condition *condition) {
    if (condition->kind == CONDITION_ESTIMATED)
        return !anonymous->had_measurements || strcmp(condition->name, "average") == 0;
    return condition->kind == CONDITION_CHOSEN || condition->kind == CONDITION_CANDIDATE ||
           (condition->kind == CONDITION_FIXED && !file_name_has_id(condition->file));
}

static const char *unless_empty(const char *text) {
    return text && *text ? text : NULL;
}

// With the terms of the model or file that it was made from.
static bool write_played(const AnonymousStudy *anonymous, int version, const Condition *condition,
                         const PlayedSet *played, const char *path, GError **error) {
    const char *original = g_hash_table_lookup(anonymous->shared_paths, played->sha256);
    g_autoptr(SofaOutline) outline = original ? sofa_outline(original, NULL) : NULL;
    g_autoptr(Model) model = condition->kind == CONDITION_ESTIMATED
                                 ? study_find_model(study_folder(anonymous->study), played->sha256)
                                 : NULL;
    g_autoptr(HrirSet) field = store_equalised_field(study_store(anonymous->study), version,
                                                     condition->name, played->sha256);
    g_autofree char *comment =
        g_strdup_printf("The responses %s, with any equalisation but without the "
                        "gain. They were made from the model or file with the SHA-256 %s.",
                        field ? "between which random targets and moving sound were interpolated"
                              : "that were convolved for each target",
                        played->sha256);
    SofaDescription description = {condition->name, condition->name, comment, .is_public = true};
    if (outline || model) {
        description.licence = unless_empty(model ? model_record(model)->licence : outline->licence);
        description.credit = unless_empty(model ? model_record(model)->credit : outline->credit);
    }
    return sofa_write(path, field ? field : played->pairs, &description, error);
}

bool played_hrtfs_write(const AnonymousStudy *anonymous, int version, const Condition *condition,
                        const char *folder, const char *stem, GPtrArray *names, GError **error) {
    if (!may_be_shared(anonymous, condition))
        return true;
    g_autoptr(Pool) pool = pool_new();
    const GArray *sets = load_played(pool, anonymous, version, condition);
    for (size_t i = 0; i < sets->len; i++) {
        if (sets->len == 1)
            texts_add(names, "%s.sofa", stem);
        else
            texts_add(names, "%s-%zu.sofa", stem, i + 1);
        g_autofree char *path = path_within(folder, names->pdata[names->len - 1]);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!folder_make(parent, 0777, error) ||
            !write_played(anonymous, version, condition, &g_array_index(sets, PlayedSet, i), path,
                          error))
            return false;
    }
    return store_check(study_store(anonymous->study), error);
}
