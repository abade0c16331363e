#include "estimators/model/section.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    uint32_t size;
    Digest digest;
} Head;

Digest section_digest(GBytes *payload, const Digest *record, size_t part) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    if (record) {
        uint32_t number = GUINT32_TO_LE((uint32_t)part);
        g_checksum_update(hash, record->bytes, sizeof record->bytes);
        g_checksum_update(hash, (const guchar *)&number, sizeof number);
    }
    g_checksum_update(hash, g_bytes_get_data(payload, NULL), (gssize)g_bytes_get_size(payload));
    Digest digest;
    g_checksum_get_digest(hash, digest.bytes, &(gsize){sizeof digest.bytes});
    return digest;
}

void section_write(FILE *stream, GBytes *payload, Digest digest) {
    size_t size = g_bytes_get_size(payload);
    Head head = {GUINT32_TO_LE((uint32_t)size), digest};
    fwrite(&head, sizeof head, 1, stream);
    if (size > 0)
        fwrite(g_bytes_get_data(payload, NULL), 1, size, stream);
}

bool section_locate(int descriptor, off_t offset, Section *section, GError **error) {
    Head head;
    if (pread(descriptor, &head, sizeof head, offset) != sizeof head)
        return fail(error, "it is cut short");
    off_t start = offset + (off_t)sizeof head, size = GUINT32_FROM_LE(head.size);
    if (size > LARGEST_SECTION_BYTES)
        return fail(error, "it is damaged: a section claims %lld bytes", (long long)size);
    char last;
    if (pread(descriptor, &last, 1, start + size - 1) != 1)
        return fail(error, "it is cut short");
    *section = (Section){head.digest, start, start + size};
    return true;
}

GBytes *section_read(int descriptor, const Section *section, const Digest *record, size_t part,
                     GError **error) {
    size_t size = (size_t)(section->end - section->start);
    void *data = g_malloc(size);
    g_autoptr(GBytes) payload = g_bytes_new_take(data, size);
    if (pread(descriptor, data, size, section->start) != (ssize_t)size)
        return fail_null(error, "it is cut short");
    Digest digest = section_digest(payload, record, part);
    if (memcmp(&digest, &section->digest, sizeof digest) != 0)
        return fail_null(error, "it is damaged: a checksum does not match");
    return g_steal_pointer(&payload);
}
