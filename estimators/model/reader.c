#include "estimators/model/reader.h"

#include "common/files.h"
#include "estimators/model/section.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct Model {
    char *path;
    int descriptor;
    ModelRecord record;
    Section record_section;
    Section *parts;
    GChecksum *hash; // of the sections' digests
    const char *sha256;
};

static bool check_first_line(int descriptor, GError **error) {
    char line[sizeof MODEL_FIRST_LINE] = "";
    if (read(descriptor, line, sizeof line - 1) < 0 || !g_str_has_prefix(line, MODEL_SIGNATURE))
        return fail(error, "it is not an Earshot model file");
    if (strcmp(line, MODEL_FIRST_LINE) != 0)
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
    if (!check_first_line(model->descriptor, error) ||
        !locate(model, strlen(MODEL_FIRST_LINE), &model->record_section, error))
        return false;
    g_autoptr(GBytes) text =
        section_read(model->descriptor, &model->record_section, NULL, 0, error);
    if (!text || !record_decode(text, &model->record, error))
        return false;

    size_t count = record_part_count(&model->record);
    model->parts = g_new(Section, count);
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
    g_autoptr(Model) model = g_new0(Model, 1);
    model->path = g_strdup(path);
    model->hash = g_checksum_new(G_CHECKSUM_SHA256);
    model->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (read_layout(model, error))
        return g_steal_pointer(&model);
    g_prefix_error(error, "cannot use the model %s: ", path);
    return NULL;
}

void model_free(Model *model) {
    if (model->descriptor >= 0)
        close(model->descriptor);
    record_clear(&model->record);
    g_checksum_free(model->hash);
    g_free(model->parts);
    g_free(model->path);
    g_free(model);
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
    return payload ? weights_decode(payload, error) : NULL;
}
