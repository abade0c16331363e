#include "protocols/protocol.h"

#include "common/files.h"

#include <string.h>

const char *const flip_names[] = {"off", "azimuths", "ears", NULL};

char *protocol_read_text(const char *path, GError **error) {
    g_autoptr(GBytes) bytes = file_read(path, PROTOCOL_LIMIT_BYTES, error);
    if (!bytes)
        return NULL;
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    if (!g_utf8_validate_len(text, size, NULL))
        return fail_null(error, "%s is not UTF-8 text. Save it again with the encoding UTF-8",
                         path);
    return size > 0 ? g_strndup(text, size) : g_strdup("");
}

void protocol_free(Protocol *protocol) {
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        g_free(protocol_condition(protocol, i)->name);
        g_free(protocol_condition(protocol, i)->file);
    }
    g_array_unref(protocol->conditions);
    g_array_unref(protocol->directions);
    g_array_unref(protocol->pairs);
    g_free(protocol->source);
    g_free(protocol->equalisation);
    g_free(protocol->instructions);
    g_free(protocol->primary);
    g_free(protocol);
}

gssize protocol_find_condition(const Protocol *protocol, const char *name) {
    for (size_t i = 0; i < protocol->conditions->len; i++)
        if (g_ascii_strcasecmp(protocol_condition(protocol, i)->name, name) == 0)
            return (gssize)i;
    return -1;
}

bool protocol_has_sound_file(const Protocol *protocol) {
    return strcmp(protocol->source, PINK_BURSTS) != 0;
}

size_t protocol_trial_count(const Protocol *protocol) {
    return (size_t)protocol->conditions->len * protocol->directions->len * protocol->repetitions;
}

GPtrArray *protocol_files(Protocol *protocol) {
    GPtrArray *files = g_ptr_array_new();
    if (protocol_has_sound_file(protocol))
        g_ptr_array_add(files, &protocol->source);
    if (protocol->equalisation)
        g_ptr_array_add(files, &protocol->equalisation);
    for (size_t i = 0; i < protocol->conditions->len; i++)
        if (protocol_condition(protocol, i)->file)
            g_ptr_array_add(files, &protocol_condition(protocol, i)->file);
    return files;
}
