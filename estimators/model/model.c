#include "estimators/model/model.h"

#include "common/files.h"
#include "common/system.h"
#include "estimators/measurements/measurements.h"
#include "estimators/model/format_1.h"
#include "estimators/model/section.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct Model {
    Pool *pool; // owns all but what is set later
    char *path;
    int descriptor, format;
    ModelRecord record;
    Section record_section;
    Section *parts;
    GChecksum *hash; // of the sections' digests
    const char *sha256;
    // These are set once, atomically.
    Weights **kept; // [parts]
    Grid *grid;
};

static bool read_format(Model *model, GError **error) {
    char line[sizeof MODEL_FIRST_LINE] = "";
    if (read(model->descriptor, line, sizeof line - 1) < 0 ||
        !g_str_has_prefix(line, MODEL_SIGNATURE))
        return fail(error, "it is not an Earshot model file");
    const char *number = line + strlen(MODEL_SIGNATURE);
    model->format = g_ascii_digit_value(number[0]);
    if (model->format < 1 || model->format > MODEL_FORMAT || number[1] != '\n')
        return fail(error, "its format is newer than this version of Earshot");
    return true;
}

static bool locate(Model *model, off_t offset, Section *section, GError **error) {
    if (!section_locate(model->descriptor, offset, section, error))
        return false;
    g_checksum_update(model->hash, section->digest.bytes, sizeof section->digest.bytes);
    return true;
}

static bool read_layout(Model *model, GError **error) {
    if (model->descriptor < 0)
        return fail(error, "%s", g_strerror(errno));
    if (!read_format(model, error) ||
        !locate(model, strlen(MODEL_FIRST_LINE), &model->record_section, error))
        return false;
    g_autoptr(GBytes) text =
        section_read(model->descriptor, &model->record_section, NULL, 0, error);
    if (!text || !record_decode(model->pool, text, model->format, &model->record, error))
        return false;

    size_t count = record_part_count(&model->record);
    model->parts = pool_alloc(model->pool, Section, count);
    model->kept = pool_alloc(model->pool, Weights *, count);
    off_t end = model->record_section.end;
    for (size_t part = 0; part < count; end = model->parts[part++].end)
        if (!locate(model, end, &model->parts[part], error))
            return false;
    if (lseek(model->descriptor, 0, SEEK_END) != end)
        return fail(error, "it is damaged: bytes follow its last part");
    model->sha256 = g_checksum_get_string(model->hash);
    return true;
}

Model *model_open(const char *path, GError **error) {
    if (!file_check(path, SIZE_MAX, error))
        return NULL;
    Pool *pool = pool_new();
    g_autoptr(Model) model = pool_alloc(pool, Model, 1);
    *model = (Model){pool, .path = pool_text(pool, path)};
    model->hash = pool_keep(pool, g_checksum_new(G_CHECKSUM_SHA256), g_checksum_free);
    model->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (read_layout(model, error))
        return g_steal_pointer(&model);
    return fail_in_null(error, "cannot use the model %s: ", path);
}

// The name is relative to the folder of the shipped models.
static char *shipped_file(const char *name) {
    g_autofree char *program = system_program_path();
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    g_autofree char *in_build = g_build_filename(folder, "models", name, NULL);
    if (g_file_test(in_build, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&in_build);
    g_autofree char *installed = g_build_filename(INSTALLED_MODELS, name, NULL);
    return g_canonicalize_filename(installed, folder);
}

char *model_shipped_path(const Method *method) {
    g_autofree char *name = g_strconcat(method_trained(method)->name, ".model", NULL);
    return shipped_file(name);
}

Model *model_open_for(const Method *method, const char *path, GError **error) {
    g_autofree char *chosen = path ? g_strdup(path) : model_shipped_path(method);
    g_autoptr(Model) model = model_open(chosen, error);
    if (model && model->record.method != method_trained(method))
        return fail_null(error, "%s is a model of %s, not of %s", chosen,
                         model->record.method->name, method->name);
    return g_steal_pointer(&model);
}

char *model_find_released(const char *sha256) {
    for (const char *const *place = (const char *[]){".", "retired", NULL}; *place; place++) {
        g_autofree char *folder = shipped_file(*place);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));) {
            g_autofree char *path = g_canonicalize_filename(name, folder);
            g_autoptr(Model) model = model_open(path, NULL);
            if (model && g_str_equal(model->sha256, sha256))
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

void model_free(Model *model) {
    if (model->descriptor >= 0)
        close(model->descriptor);
    for (size_t part = 0; model->kept && part < record_part_count(&model->record); part++)
        g_clear_pointer(&model->kept[part], weights_free);
    g_clear_pointer(&model->grid, grid_free);
    pool_free(model->pool);
}

const ModelRecord *model_record(const Model *model) {
    return &model->record;
}

const char *model_sha256(const Model *model) {
    return model->sha256;
}

const char *model_path(const Model *model) {
    return model->path;
}

Weights *model_read_part(const Model *model, size_t part, GError **error) {
    g_autoptr(GBytes) payload = section_read(model->descriptor, &model->parts[part],
                                             &model->record_section.digest, part, error);
    g_autoptr(Weights) weights = payload ? weights_decode(payload, error) : NULL;
    if (weights && model->format == 1 && !format_1_upgrade_weights(weights, &model->record, error))
        return NULL;
    return g_steal_pointer(&weights);
}

const Weights *model_weights(const Model *model, size_t part, GError **error) {
    if (!g_atomic_pointer_get(&model->kept[part])) {
        Weights *weights = model_read_part(model, part, error);
        if (weights && !g_atomic_pointer_compare_and_exchange(&model->kept[part], NULL, weights))
            weights_free(weights);
    }
    return g_atomic_pointer_get(&model->kept[part]);
}

const Grid *model_grid(const Model *model) {
    Grid **grid = &((Model *)model)->grid;
    const GArray *directions = model->record.directions;
    if (g_once_init_enter(grid))
        g_once_init_leave(grid, grid_new((const Direction *)directions->data, directions->len));
    return *grid;
}

char *model_summary(const Model *model) {
    const ModelRecord *record = &model->record;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u %s subjects", record->subject_ids->len, record->dataset);
    if (record->epochs > 0)
        g_string_append_printf(text, ", %u epochs", record->epochs);
    g_autofree char *names = measurement_set_text(record->measurements);
    if (record->measurements != method_measurements(record->method))
        g_string_append_printf(text, ", %s%s", *names ? "measurements " : "no measurements", names);
    if (*record->changes)
        g_string_append_printf(text, ", training %s", record->changes);
    return g_string_free(text, FALSE);
}

char *model_credit(const Model *model) {
    return g_strdup_printf("Trained on: %s. %s", model->record.credit, model->record.licence);
}

MeasurementSet model_needs(const Model *model) {
    return model->record.method->required & model->record.measurements;
}

char *model_missing_inputs(const Model *model, const Person *person) {
    return method_lacks(model->record.method, model->record.measurements, person);
}
