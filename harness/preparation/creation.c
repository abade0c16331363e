#include "harness/preparation/creation.h"

#include "common/files.h"
#include "common/random.h"
#include "common/text.h"
#include "harness/conditions/materials.h"
#include "harness/preparation/starter_candidates.h"
#include "harness/study/study_files.h"
#include "protocols/comments.h"
#include "protocols/presets.h"
#include "protocols/writer.h"

#include <glob.h>
#include <string.h>

// Names that the study needs, or that a protocol would take for keywords.
static bool is_free_name(const char *folder, const char *name) {
    static const char *const reserved[] = {PROTOCOL_FILE,   DATABASE_FILE, LOCK_FILE,
                                           MEASURED_FOLDER, MODELS_FOLDER, PINK_BURSTS,
                                           "none",          "off",         NULL};
    g_autofree char *path = path_within(folder, name);
    return text_index(name, reserved) < 0 && !g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *name_for_copy(const char *folder, const char *path) {
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *plain = g_strdelimit(text_printable(base), "\"\n", '_');
    char *name = g_strdup(plain);
    for (int count = 2; !is_free_name(folder, name); count++) {
        g_free(name);
        name = g_strdup_printf("%d-%s", count, plain);
    }
    return name;
}

static bool copy_into(const char *folder, const char *name, const char *original, GError **error) {
    g_autofree char *copy = path_within(folder, name), *parent = g_path_get_dirname(copy);
    return folder_make(parent, 0700, error) && file_copy(original, copy, error);
}

static bool copy_candidates(const char *folder, const char *name, const char *original,
                            GError **error) {
    g_autoptr(GPtrArray) files = folder_list(original, ".sofa", error);
    for (size_t i = 0; files && i < files->len; i++) {
        g_autofree char *from = path_within(original, files->pdata[i]),
                        *to = path_within(name, files->pdata[i]);
        if (!copy_into(folder, to, from, error))
            return false;
    }
    return files;
}

// The ID for which the name with {id} stands for `path`; NULL if there is none.
static char *id_in_path(const char *pattern, const char *path) {
    size_t start = strstr(pattern, "{id}") - pattern;
    for (size_t length = 1; start + length <= strlen(path); length++) {
        g_autofree char *id = g_strndup(path + start, length);
        g_autofree char *expanded = file_name_for_id(pattern, id, NULL);
        if (g_strcmp0(expanded, path) == 0)
            return g_steal_pointer(&id);
    }
    return NULL;
}

// `ids` is NULL for everyone's.
static bool copy_personal_files(const char *folder, const char *name, const char *original,
                                const char *const *ids, GError **error) {
    g_autoptr(GString) wildcards = g_string_new(original);
    for (const char *const *sign = (const char *[]){"\\", "[", "?", "*", NULL}; *sign; sign++)
        g_string_replace(wildcards, *sign, (char[]){'\\', **sign, '\0'}, 0);
    g_string_replace(wildcards, "{id}", "*", 0);
    glob_t found = {0};
    glob(wildcards->str, 0, NULL, &found);
    g_autofree char *pattern = path_within(folder, name), *parent = g_path_get_dirname(pattern);
    bool copied = file_name_has_id(parent) || folder_make(parent, 0700, error);
    for (size_t i = 0; copied && i < found.gl_pathc; i++) {
        g_autofree char *id = id_in_path(original, found.gl_pathv[i]);
        bool is_wanted = id && (!ids || g_strv_contains(ids, id));
        g_autofree char *own = is_wanted ? file_name_for_id(name, id, NULL) : NULL;
        copied = !own || copy_into(folder, own, found.gl_pathv[i], error);
    }
    globfree(&found);
    return copied;
}

// People's files keep their place if it lies within the study, as later ones will be put there.
static char *name_for_personal_files(const char *folder, const char *name) {
    if (path_stays_within(name))
        return g_strdup(name);
    g_autofree char *place = name_for_copy(folder, "personal");
    const char *extension = strrchr(name, '.');
    return g_strdup_printf("%s/{id}%s", place,
                           extension && !strpbrk(extension, "/{") ? extension : "");
}

// `origin` is the folder in which the files now lie. The protocol then names the copies.
static bool copy_files(const char *folder, Protocol *protocol, const char *origin,
                       const char *const *ids, GError **error) {
    g_autoptr(GPtrArray) files = protocol_files(protocol);
    g_autoptr(GHashTable) copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < files->len; i++) {
        char **name = files->pdata[i];
        const char *given = *name;
        g_autofree char *original = path_within(origin, given);
        g_autofree char *whole = g_canonicalize_filename(original, NULL);
        if ((*name = g_hash_table_lookup(copies, whole))) // two methods share a folder
            continue;
        bool is_personal = file_name_has_id(given);
        *name = pool_keep(protocol->pool,
                          is_personal ? name_for_personal_files(folder, given)
                                      : name_for_copy(folder, original),
                          g_free);
        bool copied = is_personal ? copy_personal_files(folder, *name, original, ids, error)
                      : g_file_test(original, G_FILE_TEST_IS_DIR)
                          ? copy_candidates(folder, *name, original, error)
                          : copy_into(folder, *name, original, error);
        if (!copied)
            return false;
        g_hash_table_insert(copies, g_steal_pointer(&whole), *name);
    }
    return true;
}

// `typed` is the text from which the protocol was read. Discards the study if it fails.
static Study *fill_study(Study *study, Protocol *protocol, const char *typed, const char *origin,
                         const char *const *ids, GError **error) {
    if (study && copy_files(study_folder(study), protocol, origin, ids, error)) {
        g_autofree char *path = path_within(study_folder(study), PROTOCOL_FILE);
        g_autofree char *fresh = protocol_commented_text(protocol);
        g_autofree char *text = protocol_carry_comments(typed, fresh);
        g_autoptr(GBytes) contents = g_bytes_new_static(text, strlen(text));
        if (file_write(path, contents, 0600, error))
            return study;
    }
    g_clear_pointer(&study, study_discard);
    return NULL;
}

static char *read_protocol_file(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_auto(GStrv) names = preset_names();
        g_autofree char *choices = text_choices(path, "presets", (const char *const *)names);
        return fail_null(error, "'%s' is neither a file nor a preset.%s", path, choices);
    }
    return protocol_read_text(path, error);
}

static bool replace_source(Protocol *protocol, const char *source, GError **error) {
    if (!g_ptr_array_find(protocol->sources, &protocol->stimulus, NULL))
        return fail(error,
                    "no phase would play %s, as each has its own 'sources'. Leave out --source, "
                    "and name the file under a [source NAME] of the protocol",
                    source);
    bool is_noise = strcmp(source, PINK_BURSTS) == 0;
    protocol->stimulus.source =
        is_noise ? PINK_BURSTS
                 : pool_keep(protocol->pool, g_canonicalize_filename(source, NULL), g_free);
    return true;
}

// `origin` is the folder in which the protocol's files lie.
static Study *create_from(const char *folder, const StudyRecipe *recipe, const char *name,
                          const char *origin, GError **error) {
    const Preset *preset = preset_find(name);
    if (preset && preset->needs_sound_file && !recipe->source)
        return fail_null(error, "the preset %s plays your own speech file. Give it with --source",
                         preset->name);
    g_autofree char *own = preset ? g_strdup(preset->text) : read_protocol_file(name, error);
    g_autofree char *text = own ? g_strconcat(own, recipe->addition, NULL) : NULL;
    g_autoptr(Protocol) protocol = text ? parse_known_protocol(text, name, origin, error) : NULL;
    if (!protocol || (recipe->source && !replace_source(protocol, recipe->source, error)))
        return NULL;

    g_autoptr(Materials) materials = materials_open(protocol, "", origin);
    if (!materials_try(materials, error))
        return NULL;
    if (recipe->warnings)
        texts_add_all(recipe->warnings, materials->warnings);
    Study *study =
        study_new(folder, recipe->seed ? recipe->seed : seed_fresh(), recipe->simulated, error);
    return fill_study(study, protocol, text, origin, NULL, error);
}

Study *study_create(const char *folder, const StudyRecipe *recipe, GError **error) {
    const char *name = recipe->protocol ? recipe->protocol : "default";
    const Preset *preset = preset_find(name);
    bool lacks_candidates =
        preset && preset->candidates && !g_file_test(preset->candidates, G_FILE_TEST_IS_DIR);
    g_autofree char *origin =
        lacks_candidates ? g_dir_make_tmp("earshot-XXXXXX", error) : g_path_get_dirname(name);
    if (!lacks_candidates || !origin)
        return origin ? create_from(folder, recipe, name, origin, error) : NULL;
    g_autofree char *candidates = path_within(origin, preset->candidates);
    Study *study = starter_candidates_write(candidates, error)
                       ? create_from(folder, recipe, name, origin, error)
                       : NULL;
    folder_empty(origin);
    remove(origin);
    if (recipe->warnings)
        texts_add(recipe->warnings, STARTER_CANDIDATES_NOTE);
    return study;
}

Study *study_create_simulated(const char *folder, Study *original, const char *const *ids,
                              GError **error) {
    if (!study_protocol(original, error))
        return NULL;
    const char *text = study_protocol_text(original);
    g_autoptr(Protocol) copy =
        parse_known_protocol(text, PROTOCOL_FILE, study_folder(original), error);
    Study *study = study_new(folder, store_seed(study_store(original)), true, error);
    return fill_study(study, copy, text, study_folder(original), ids, error);
}
