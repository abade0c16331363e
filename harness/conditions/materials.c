#include "harness/conditions/materials.h"

#include "common/files.h"
#include "common/text.h"
#include "harness/language/language.h"
#include "harness/study/study_files.h"
#include "harness/study/versions.h"
#include "protocols/writer.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/resample.h"
#include "stimuli/source.h"

#include <string.h>

#define SHIPPED "shipped" // in place of a model file's name, on record

static void keep_fault(Materials *materials, GError **fault) {
    if (*fault)
        texts_add(materials->faults, "%s", (*fault)->message);
    g_clear_error(fault);
}

// ---- Models

typedef struct {
    const Model *const *replacements;
    const GPtrArray *versions; // whose models stay in use; may be NULL
    const char *folder;        // of the study that has those
    bool is_bound;             // to those, whatever the protocol's files now hold
} ModelChoice;

static const UsedFile *recorded_model(const ModelChoice *choice, const Method *method) {
    const UsedFile *latest = NULL;
    for (size_t i = 0; choice->versions && i < choice->versions->len; i++) {
        const Version *version = choice->versions->pdata[i];
        const UsedFile *file = version_find_file(version, "model", method->name);
        if (file && (version->answered || choice->is_bound))
            latest = file;
    }
    return latest;
}

// `file` is from [models], or NULL.
static const Model *open_model(Materials *materials, const ModelChoice *choice,
                               const Method *method, const char *file, GError **error) {
    for (const Model *const *given = choice->replacements; given && *given; given++) {
        if (model_record(*given)->method == method_trained(method)) {
            version_add_file(materials->version, "model", method->name, "cross-validated", NULL,
                             "trained without the listener");
            return *given;
        }
    }
    const char *folder = materials->context.folder, *name = file ? file : SHIPPED;
    g_autofree char *path = file ? path_within(folder, file) : NULL;
    const UsedFile *recorded = recorded_model(choice, method);
    bool keeps_recorded = recorded && strcmp(recorded->name, name) == 0 &&
                          (choice->is_bound || !path || !g_file_test(path, G_FILE_TEST_EXISTS));
    Model *model = keeps_recorded && recorded->sha256
                       ? study_find_model(choice->folder, recorded->sha256)
                       : NULL;
    model = model ? model : model_open_for(method, path, error);
    if (!model)
        return NULL;
    g_ptr_array_add(materials->models, model);
    materials->needed |= model_needs(model);
    materials->used |= model_record(model)->measurements;
    g_autofree char *summary = model_summary(model), *credit = model_credit(model);
    g_autofree char *description = g_strjoin("\n", summary, credit, NULL);
    version_add_file(materials->version, "model", method->name, name, model_sha256(model),
                     description);
    return model;
}

// From [models], or NULL. A method that shares another's model follows that one's entry.
static const char *named_model(const Protocol *protocol, const Method *method) {
    const char *own = condition_named(protocol, method->name)->file;
    const Condition *trained = condition_named(protocol, method_trained(method)->name);
    return own || !trained ? own : trained->file;
}

static void open_origins(Materials *materials, const ModelChoice *choice) {
    const Protocol *protocol = materials->protocol;
    GError *fault = NULL;
    bool needs_fit = false;
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        needs_fit |= condition->needs_fit_model;
        const Method *method = condition_method(condition);
        materials->takes_photo |= method && method->needs_ear_image;
        Origin *origin = &materials->origins[i];
        *origin = (Origin){&materials->context, condition,
                           .model = method ? open_model(materials, choice, method,
                                                        named_model(protocol, method), &fault)
                                           : NULL};
        if (!fault)
            origin_open(origin, &fault);
        keep_fault(materials, &fault);
    }
    gssize fitted = protocol_find_condition(protocol, FITTED_METHOD);
    if (fitted >= 0)
        materials->fit_model = materials->origins[fitted].model;
    else if (needs_fit)
        materials->fit_model =
            open_model(materials, choice, method_find(FITTED_METHOD), NULL, &fault);
    keep_fault(materials, &fault);
}

// ---- Opening

static void add_file(Materials *materials, const char *role, const char *of, const char *name) {
    GError *fault = NULL;
    g_autofree char *path = path_within(materials->context.folder, name);
    g_autofree char *sha256 = file_sha256(path, &fault);
    if (sha256)
        version_add_file(materials->version, role, of, name, sha256, NULL);
    keep_fault(materials, &fault);
}

static bool shares_equaliser(const Protocol *protocol) {
    return protocol->equalisation && !file_name_has_id(protocol->equalisation);
}

// A lab need not translate what its study never shows.
static char *read_translation(const Protocol *protocol, const char *folder, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (phase->scales->len > 0)
            g_strv_builder_add(builder, "ratings");
        if (phase_uses_tracker(phase))
            g_strv_builder_add(builder, "tracker");
        if (phase->answer_with == ANSWER_WITH_POINTER)
            g_strv_builder_add(builder, "pointer");
    }
    g_auto(GStrv) uses = g_strv_builder_end(builder);
    return language_text(protocol->language, folder, (const char *const *)uses, error);
}

static Materials *open_with(const Protocol *protocol, const char *text, const char *folder,
                            const ModelChoice *choice) {
    g_autofree char *settings = protocol_plain_text(protocol);
    Materials *materials = g_new(Materials, 1);
    *materials = (Materials){
        .protocol = protocol,
        .version = version_new(text, settings),
        .origins = g_new0(Origin, protocol->conditions->len),
        .models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free),
        .faults = texts_new(),
        .warnings = texts_new(),
    };
    materials->context = (OriginContext){protocol, folder, materials->version, materials->warnings,
                                         false,    false,  materials->origins};
    for (size_t i = 0; i < protocol->sources->len; i++) {
        const Source *source = protocol_source(protocol, i);
        if (source_is_file(source))
            add_file(materials, "source", source->name, source->source);
    }
    if (shares_equaliser(protocol))
        add_file(materials, "equalisation", NULL, protocol->equalisation);

    GError *fault = NULL;
    materials->version->translation =
        pool_keep(materials->version->pool, read_translation(protocol, folder, &fault), g_free);
    if (!fault && protocol_has_language_file(protocol))
        add_file(materials, "translation", NULL, protocol->language);
    keep_fault(materials, &fault);
    open_origins(materials, choice);
    return materials;
}

Materials *materials_open(const Protocol *protocol, const char *text, const char *folder) {
    return open_with(protocol, text, folder, &(ModelChoice){0});
}

// Everyone in a version hears the same source, however a later release would read its file.
static void follow_version(Materials *materials, Study *study, const Version *version) {
    materials->context.is_format_1 = version->format == 1;
    for (size_t i = 0; i < materials->protocol->sources->len; i++)
        materials->sounds[i] = store_load_source(study_store(study), version->number,
                                                 protocol_source(materials->protocol, i));
}

Materials *materials_of_study(Study *study, GError **error) {
    return materials_of_copy(study, study, NULL, error);
}

Materials *materials_of_copy(Study *study, Study *original, const Model *const *replacements,
                             GError **error) {
    const Protocol *protocol = study_protocol(study, error);
    if (!protocol)
        return NULL;
    g_autoptr(GPtrArray) versions = store_load_versions(study_store(study)),
                         originals = store_load_versions(study_store(original));
    g_autoptr(Materials) materials =
        open_with(protocol, study_protocol_text(study), study_folder(study),
                  &(ModelChoice){replacements, originals, study_folder(original), false});
    int number;
    if (!match_version(study, protocol, materials->version, true, &number, error))
        return NULL;
    const Version *version = versions_find(versions, number);
    if (version && version->answered)
        follow_version(materials, study, version);
    return g_steal_pointer(&materials);
}

Materials *materials_of_version(Study *study, const Protocol *protocol, int number) {
    g_autoptr(GPtrArray) versions = store_load_versions(study_store(study));
    g_autoptr(GPtrArray) only = g_ptr_array_new();
    const Version *version = versions_find(versions, number);
    if (version)
        g_ptr_array_add(only, (void *)version);
    Materials *materials = open_with(protocol, "", study_folder(study),
                                     &(ModelChoice){NULL, only, study_folder(study), true});
    if (version) {
        follow_version(materials, study, version);
        version_list_file_changes(version, materials->version, materials->faults);
    }
    return materials;
}

void materials_free(Materials *materials) {
    for (size_t i = 0; i < materials->protocol->conditions->len; i++)
        origin_clear(&materials->origins[i]);
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        g_clear_pointer(&materials->levellers[i], leveller_free);
        g_clear_pointer(&materials->sounds[i], sound_free);
    }
    g_clear_pointer(&materials->equaliser, hrir_set_free);
    version_free(materials->version);
    g_ptr_array_unref(materials->models);
    g_ptr_array_unref(materials->faults);
    g_ptr_array_unref(materials->warnings);
    g_free(materials->origins);
    g_free(materials);
}

// ---- Loading

static void load_source(Materials *materials, const Source *source, GError **error) {
    UsedFile *used = version_find_file(materials->version, "source", source->name);
    if (!used || materials->sounds[source->index])
        return;
    g_autofree char *path = path_within(materials->context.folder, source->source);
    g_autoptr(SourceFile) file =
        source_file_read(path, source->duration_s, STUDY_RATE_HZ, source->ramp_ms / 1000, error);
    if (!file)
        return;
    if (file->warning)
        texts_add(materials->warnings, "%s", file->warning);
    if (sound_duration_s(file->sound) < source->duration_s - 0.01)
        texts_add(materials->warnings, "%s lasts only %.1f s, where duration_s asks for %g s", path,
                  sound_duration_s(file->sound), source->duration_s);
    used->description = pool_text(materials->version->pool, file->changes);
    materials->sounds[source->index] = sound_resample(file->sound, STUDY_RATE_HZ);
}

static void read_files(Materials *materials) {
    const Protocol *protocol = materials->protocol;
    GError *fault = NULL;
    for (size_t i = 0; i < protocol->sources->len; i++) {
        load_source(materials, protocol_source(protocol, i), &fault);
        keep_fault(materials, &fault);
    }
    if (version_find_file(materials->version, "equalisation", NULL)) {
        g_autofree char *path = path_within(materials->context.folder, protocol->equalisation);
        materials->equaliser = equaliser_read(path, STUDY_RATE_HZ, &fault);
        keep_fault(materials, &fault);
    }
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        origin_load(&materials->origins[i], materials->fit_model, &fault);
        keep_fault(materials, &fault);
    }
}

bool materials_try(Materials *materials, GError **error) {
    materials->context.is_trial_run = true;
    read_files(materials);
    return check_no_faults(materials->faults, error);
}

bool materials_load(Materials *materials, GError **error) {
    const Protocol *protocol = materials->protocol;
    if (!materials->levellers[0]) {
        read_files(materials);
        for (size_t i = 0; i < protocol->sources->len; i++)
            materials->levellers[i] = leveller_new(
                protocol->level_lufs, protocol_source(protocol, i), materials->sounds[i]);
    }
    return check_no_faults(materials->faults, error);
}

// ---- For one participant

char *materials_missing(const Materials *materials, const HrtfRequest *request) {
    const Protocol *protocol = materials->protocol;
    g_autoptr(GPtrArray) needs = texts_new();
    const char *name = request->participant->group;
    const StudyGroup *group = protocol_find_group(protocol, name);
    if (!group && name)
        texts_add(needs, "the protocol has no group '%s', so they need another --group", name);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        g_autofree char *missing =
            !group || group->hears[i] ? origin_missing(&materials->origins[i], request) : NULL;
        if (missing)
            texts_add(needs, "%s needs %s", protocol_condition(protocol, i)->name, missing);
    }
    g_autofree char *filter = personal_file_missing(
        materials->context.folder, protocol->equalisation, request->participant->id);
    if (filter)
        texts_add(needs, "equalisation needs %s", filter);
    return texts_join(needs, "; ");
}

bool materials_equaliser(const Materials *materials, const char *id, HrirSet **equaliser,
                         char **sha256, GError **error) {
    const char *name = materials->protocol->equalisation;
    if (!file_name_has_id(name)) {
        *equaliser = name ? hrir_set_padded(materials->equaliser, 0, 0) : NULL;
        return true;
    }
    g_autofree char *path = personal_path(materials->context.folder, name, id, error);
    *sha256 = path ? file_sha256(path, error) : NULL;
    *equaliser = *sha256 ? equaliser_read(path, STUDY_RATE_HZ, error) : NULL;
    return *equaliser;
}

bool materials_same_equaliser(const Materials *materials, const char *id, const char *sha256,
                              HrirSet **equaliser, GError **error) {
    g_autofree char *now = NULL;
    return materials_equaliser(materials, id, equaliser, &now, error) &&
           (g_strcmp0(now, sha256) == 0 ||
            fail(error,
                 "%s's headphone filter has changed since their test began. Put the earlier file "
                 "back",
                 id));
}
