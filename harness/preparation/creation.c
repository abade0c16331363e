// Making a study's folder.
#include "common/files.h"
#include "common/random.h"
#include "common/text.h"
#include "harness/conditions/materials.h"
#include "harness/study/study_files.h"
#include "harness/study/study_state.h"
#include "protocols/comments.h"
#include "protocols/presets.h"
#include "protocols/writer.h"

#include <string.h>

typedef struct {
    Protocol *protocol;
    const char *text;   // from which it was read
    const char *origin; // the folder in which its files now lie
    uint64_t seed;
    bool simulated;
} Founding;

bool study_check_new_folder(const char *folder, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing ? g_dir_read_name(listing) != NULL : g_file_test(folder, G_FILE_TEST_EXISTS))
        return fail(error, "%s already exists. A new study needs a new or empty folder", folder);
    return true;
}

// Names that the study needs, or that a protocol would take for keywords.
static bool is_free_name(const char *folder, const char *name) {
    static const char *const reserved[] = {PROTOCOL_FILE, DATABASE_FILE, LOCK_FILE, MEASURED_FOLDER,
                                           PINK_BURSTS,   "none",        "off",     NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *path = path_within(folder, name);
    return !g_strv_contains(reserved, lower) && !g_file_test(path, G_FILE_TEST_EXISTS);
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

// The protocol then names the copies.
static bool copy_files(const char *folder, const Founding *founding, GPtrArray *made,
                       GError **error) {
    g_autoptr(GPtrArray) files = protocol_files(founding->protocol);
    for (size_t i = 0; i < files->len; i++) {
        char **name = files->pdata[i];
        g_autofree char *original = path_within(founding->origin, *name);
        g_free(*name);
        *name = name_for_copy(folder, original);
        char *copy = path_within(folder, *name);
        g_ptr_array_add(made, copy);
        if (!file_copy(original, copy, error))
            return false;
    }
    return true;
}

static bool fill_folder(const char *folder, const Founding *founding, GPtrArray *made,
                        GError **error) {
    // The database comes first: of two programs that start together, only one can make it.
    g_autofree char *database = path_within(folder, DATABASE_FILE);
    g_autoptr(Store) store = store_create(database, founding->seed, founding->simulated, error);
    if (!store)
        return false;
    g_ptr_array_add(made, g_steal_pointer(&database));
    if (!copy_files(folder, founding, made, error))
        return false;

    char *path = path_within(folder, PROTOCOL_FILE);
    g_ptr_array_add(made, path);
    g_ptr_array_add(made, path_within(folder, LOCK_FILE));
    g_autofree char *fresh = protocol_commented_text(founding->protocol);
    g_autofree char *text = protocol_carry_comments(founding->text, fresh);
    g_autoptr(GBytes) contents = g_bytes_new_static(text, strlen(text));
    return file_write(path, contents, 0600, error);
}

static void remove_all(const GPtrArray *made) {
    for (size_t i = made->len; i > 0; i--)
        remove(made->pdata[i - 1]);
}

// The folder and those of its parents that do not exist, the outermost first.
static GPtrArray *missing_folders(const char *folder) {
    GPtrArray *missing = texts_new();
    char *path = g_canonicalize_filename(folder, NULL);
    for (; !g_file_test(path, G_FILE_TEST_EXISTS); path = g_path_get_dirname(path))
        g_ptr_array_insert(missing, 0, path);
    g_free(path);
    return missing;
}

static Study *found(const char *folder, const Founding *founding, GError **error) {
    if (!study_check_new_folder(folder, error))
        return NULL;
    g_autoptr(GPtrArray) made = missing_folders(folder);
    bool filled = folder_make(folder, 0700, error) && fill_folder(folder, founding, made, error);
    Study *study = filled ? study_open(folder, STUDY_WRITE, error) : NULL;
    if (study)
        study->made = g_steal_pointer(&made);
    else
        remove_all(made);
    return study;
}

void study_discard(Study *study) {
    g_autoptr(GPtrArray) made = g_steal_pointer(&study->made);
    study_free(study);
    remove_all(made);
}

static char *read_protocol_file(const char *path, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_auto(GStrv) names = preset_names();
        g_autofree char *suggestion = text_suggestion(path, (const char *const *)names);
        g_autofree char *list = g_strjoinv(", ", names);
        return fail_null(error, "'%s' is neither a file nor a preset.%s The presets are %s", path,
                         suggestion, list);
    }
    return protocol_read_text(path, error);
}

static void replace_source(Protocol *protocol, const char *source) {
    g_free(protocol->source);
    bool is_noise = strcmp(source, PINK_BURSTS) == 0;
    protocol->source = is_noise ? g_strdup(source) : g_canonicalize_filename(source, NULL);
}

Study *study_create(const char *folder, const StudyRecipe *recipe, GError **error) {
    const char *name = recipe->protocol ? recipe->protocol : "default";
    const Preset *preset = preset_find(name);
    if (preset && preset->needs_sound_file && !recipe->source)
        return fail_null(error, "the preset %s plays your own speech file. Give it with --source",
                         preset->name);
    g_autofree char *text = preset ? g_strdup(preset->text) : read_protocol_file(name, error);
    g_autoptr(Protocol) protocol = text ? parse_known_protocol(text, name, error) : NULL;
    if (!protocol)
        return NULL;
    if (recipe->source)
        replace_source(protocol, recipe->source);

    g_autofree char *origin = g_path_get_dirname(name);
    g_autoptr(Materials) materials = materials_read(protocol, "", origin);
    if (!check_no_faults(materials->faults, error))
        return NULL;
    Study *study = found(folder,
                         &(Founding){protocol, text, origin,
                                     recipe->seed ? recipe->seed : seed_fresh(), recipe->simulated},
                         error);
    if (study)
        texts_add_all(study->warnings, materials->warnings);
    return study;
}

Study *study_create_simulated(const char *folder, Study *original, GError **error) {
    if (!study_protocol(original, error))
        return NULL;
    g_autoptr(Protocol) copy = parse_known_protocol(original->protocol_text, PROTOCOL_FILE, error);
    return found(folder,
                 &(Founding){copy, original->protocol_text, original->folder,
                             store_seed(original->store), true},
                 error);
}
