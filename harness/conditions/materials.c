#include "harness/conditions/materials.h"

#include "common/text.h"
#include "harness/study/study_files.h"
#include "protocols/writer.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/source.h"

#include <string.h>

SofaFlip sofa_flip_of(Flip flip) {
    static const SofaFlip flips[] = {[FLIP_OFF] = SOFA_FLIP_NONE,
                                     [FLIP_AZIMUTHS] = SOFA_FLIP_AZIMUTHS,
                                     [FLIP_EARS] = SOFA_FLIP_EARS};
    return flips[flip];
}

HrirSet *read_sofa_targets(const char *path, const Protocol *protocol, Flip flip, GError **error) {
    SofaRequest request = {protocol_directions(protocol), protocol->directions->len,
                           protocol->max_offset_deg, protocol->distance_m, .flip = sofa_flip_of(flip)};
    return sofa_read(path, &request, error);
}

Model *open_model_of(const Method *method, const char *path, GError **error) {
    g_autofree char *chosen = path ? g_strdup(path) : model_shipped_path(method);
    g_autoptr(Model) model = model_open(chosen, error);
    if (model && model_record(model)->method != method)
        return fail_null(error, "%s is a model of %s, not of %s", chosen,
                         model_record(model)->method->name, method->name);
    return g_steal_pointer(&model);
}

char *model_description(const Model *model) {
    const ModelRecord *record = model_record(model);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u CIPIC subjects", record->subject_ids->len);
    if (record->epochs > 0)
        g_string_append_printf(text, ", %u epochs", record->epochs);
    return g_string_free(text, FALSE);
}

static bool read_source(Materials *materials, const char *folder, GError **error) {
    const Protocol *protocol = materials->protocol;
    g_autofree char *path = path_within(folder, protocol->source);
    g_autoptr(SourceFile) file = source_file_read(path, protocol->duration_s, STUDY_RATE_HZ,
                                                  protocol->ramp_ms / 1000, error);
    g_autofree char *sha256 = file ? file_sha256(path, error) : NULL;
    if (!sha256)
        return false;
    if (file->warning)
        texts_add(materials->warnings, "%s", file->warning);
    if (sound_duration_s(file->sound) < protocol->duration_s - 0.01)
        texts_add(materials->warnings, "%s lasts only %.1f s, where duration_s asks for %g s", path,
                  sound_duration_s(file->sound), protocol->duration_s);
    version_add_file(materials->version, "source", NULL, protocol->source, sha256, file->changes);
    materials->source = sound_new(file->sound->frames, 1, STUDY_RATE_HZ);
    memcpy(materials->source->samples, file->sound->samples, file->sound->frames * sizeof(float));
    return true;
}

static bool read_equaliser(Materials *materials, const char *folder, GError **error) {
    const char *name = materials->protocol->equalisation;
    g_autofree char *path = path_within(folder, name);
    materials->equaliser = equaliser_read(path, STUDY_RATE_HZ, error);
    g_autofree char *sha256 = materials->equaliser ? file_sha256(path, error) : NULL;
    if (sha256)
        version_add_file(materials->version, "equalisation", NULL, name, sha256, NULL);
    return sha256 != NULL;
}

static bool read_fixed_set(Materials *materials, size_t index, const char *path, GError **error) {
    const Condition *condition = protocol_condition(materials->protocol, index);
    Origin *origin = &materials->origins[index];
    origin->fixed = read_sofa_targets(path, materials->protocol, condition->flip, error);
    origin->sha256 = origin->fixed ? file_sha256(path, error) : NULL;
    if (origin->sha256)
        version_add_file(materials->version, "sofa", condition->name, condition->file,
                         origin->sha256, NULL);
    return origin->sha256 != NULL;
}

static bool model_covers(const Model *model, Direction target) {
    const GArray *directions = model_record(model)->directions;
    for (size_t i = 0; i < directions->len; i++)
        if (direction_equal(g_array_index(directions, Direction, i), target))
            return true;
    return false;
}

static bool check_coverage(const Model *model, const Protocol *protocol, GError **error) {
    g_autoptr(GPtrArray) missing = texts_new();
    for (size_t i = 0; i < protocol->directions->len; i++)
        if (!model_covers(model, protocol_direction(protocol, i)))
            texts_add(missing, "%g", protocol_direction(protocol, i).azimuth_deg);
    g_autofree char *list = texts_join(missing, ", ");
    return !list || fail(error,
                         "the %s model does not cover the azimuths %s. Choose others, or make a "
                         "model with 'earshot train --azimuths' and name it under [models]",
                         model_record(model)->method->name, list);
}

static void use_model(Origin *origin, const Model *model) {
    origin->model = model;
    g_free(origin->sha256);
    origin->sha256 = g_strdup(model_sha256(model));
}

// `path` is NULL for the shipped model.
static bool read_model(Materials *materials, size_t index, const char *path, GError **error) {
    const Condition *condition = protocol_condition(materials->protocol, index);
    Model *model = open_model_of(method_find(condition->name), path, error);
    if (!model)
        return false;
    g_ptr_array_add(materials->open_models, model);
    if (!check_coverage(model, materials->protocol, error))
        return false;
    use_model(&materials->origins[index], model);
    g_autofree char *description = model_description(model);
    version_add_file(materials->version, "model", condition->name,
                     path ? condition->file : "shipped", model_sha256(model), description);
    return true;
}

static void keep_fault(Materials *materials, GError **fault) {
    texts_add(materials->faults, "%s", (*fault)->message);
    g_clear_error(fault);
}

Materials *materials_read(const Protocol *protocol, const char *text, const char *folder) {
    g_autofree char *settings = protocol_plain_text(protocol);
    Materials *materials = g_new(Materials, 1);
    *materials = (Materials){
        .protocol = protocol,
        .version = version_new(text, settings),
        .origins = g_new0(Origin, protocol->conditions->len),
        .open_models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free),
        .faults = texts_new(),
        .warnings = texts_new(),
    };
    GError *fault = NULL;
    if (protocol_has_sound_file(protocol) && !read_source(materials, folder, &fault))
        keep_fault(materials, &fault);
    if (protocol->equalisation && !read_equaliser(materials, folder, &fault))
        keep_fault(materials, &fault);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (!condition->file)
            continue;
        g_autofree char *path = path_within(folder, condition->file);
        bool is_fixed = condition->kind == CONDITION_FIXED;
        if (!(is_fixed ? read_fixed_set : read_model)(materials, i, path, &fault))
            keep_fault(materials, &fault);
    }
    return materials;
}

void materials_complete(Materials *materials, const Model *const *replacements) {
    const Protocol *protocol = materials->protocol;
    for (; replacements && *replacements; replacements++) {
        gssize index = protocol_find_condition(protocol, model_record(*replacements)->method->name);
        if (index >= 0)
            use_model(&materials->origins[index], *replacements);
    }
    GError *fault = NULL;
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        bool wants_shipped = condition->kind == CONDITION_ESTIMATED && !condition->file &&
                             !materials->origins[i].model;
        if (wants_shipped && !read_model(materials, i, NULL, &fault))
            keep_fault(materials, &fault);
    }
}

void materials_free(Materials *materials) {
    for (size_t i = 0; i < materials->protocol->conditions->len; i++) {
        g_clear_pointer(&materials->origins[i].fixed, hrir_set_free);
        g_free(materials->origins[i].sha256);
    }
    g_clear_pointer(&materials->source, sound_free);
    g_clear_pointer(&materials->equaliser, hrir_set_free);
    version_free(materials->version);
    g_ptr_array_unref(materials->open_models);
    g_ptr_array_unref(materials->faults);
    g_ptr_array_unref(materials->warnings);
    g_free(materials->origins);
    g_free(materials);
}
