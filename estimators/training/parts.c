#include "estimators/training/parts.h"

#include "common/files.h"
#include "estimators/model/reader.h"

#include <errno.h>
#include <unistd.h>

static char *parts_folder(const Blueprint *blueprint) {
    return g_strconcat(blueprint->path, ".parts", NULL);
}

static char *part_path(const Blueprint *blueprint, size_t part) {
    g_autofree char *folder = parts_folder(blueprint), *tag = blueprint_tag(blueprint);
    return g_strdup_printf("%s/%s-%zu", folder, tag, part);
}

bool parts_are_joined(const Blueprint *blueprint) {
    g_autoptr(Model) model = model_open(blueprint->path, NULL);
    g_autoptr(GBytes) record = model ? record_encode(model_record(model)) : NULL;
    if (!record || !g_bytes_equal(record, blueprint->encoded_record))
        return false;
    for (size_t part = 0; part < record_part_count(&blueprint->record); part++) {
        g_autoptr(Weights) weights = model_read_part(model, part, NULL);
        if (!weights)
            return false;
    }
    return true;
}

static GBytes *part_read(const Blueprint *blueprint, size_t part, Section *section,
                         GError **error) {
    g_autofree char *path = part_path(blueprint, part);
    g_autoptr(FILE) file = fopen(path, "rbe");
    GBytes *payload = NULL;
    if (!file)
        fail(error, "%s", g_strerror(errno));
    else if (section_locate(fileno(file), 0, section, error))
        payload = section_read(fileno(file), section, &blueprint->digest, part, error);
    if (!payload)
        g_prefix_error(error, "cannot read %s: ", path);
    return payload;
}

bool part_is_saved(const Blueprint *blueprint, size_t part) {
    g_autoptr(GBytes) payload = part_read(blueprint, part, &(Section){0}, NULL);
    return payload != NULL;
}

bool part_save(const Blueprint *blueprint, size_t part, GBytes *payload, GError **error) {
    g_autofree char *folder = parts_folder(blueprint), *path = part_path(blueprint, part);
    g_autoptr(Draft) draft = folder_make(folder, 0777, error) ? draft_new(path, 0666, error) : NULL;
    if (!draft)
        return false;
    section_write(draft->stream, payload, section_digest(payload, &blueprint->digest, part));
    return draft_publish(draft, error);
}

bool parts_join(const Blueprint *blueprint, GError **error) {
    g_autoptr(Draft) draft = draft_new(blueprint->path, 0666, error);
    if (!draft)
        return false;
    fputs(MODEL_FIRST_LINE, draft->stream);
    section_write(draft->stream, blueprint->encoded_record, blueprint->digest);
    size_t count = record_part_count(&blueprint->record);
    for (size_t part = 0; part < count; part++) {
        Section section;
        g_autoptr(GBytes) payload = part_read(blueprint, part, &section, error);
        if (!payload)
            return false;
        section_write(draft->stream, payload, section.digest);
    }
    if (!draft_publish(draft, error))
        return false;

    for (size_t part = 0; part < count; part++) {
        g_autofree char *path = part_path(blueprint, part);
        unlink(path);
    }
    g_autofree char *folder = parts_folder(blueprint);
    rmdir(folder);
    return true;
}
