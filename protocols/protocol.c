#include "protocols/protocol.h"

#include "common/files.h"
#include "common/text.h"
#include "protocols/phases.h"

#include <string.h>

#define ID_MARK "{id}"

const char *const task_names[] = {"pointing", "rating", "fit", NULL};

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
    pool_free(protocol->pool);
}

gssize protocol_find_condition(const Protocol *protocol, const char *name) {
    for (size_t i = 0; i < protocol->conditions->len; i++)
        if (g_ascii_strcasecmp(protocol_condition(protocol, i)->name, name) == 0)
            return (gssize)i;
    return -1;
}

Condition *condition_named(const Protocol *protocol, const char *name) {
    gssize index = protocol_find_condition(protocol, name);
    return index < 0 ? NULL : protocol_condition(protocol, index);
}

bool protocol_mixes_timbres(const Protocol *protocol) {
    size_t count = 0;
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        count +=
            condition->kind == CONDITION_FITTED || (condition->kind == CONDITION_ESTIMATED &&
                                                    g_str_equal(condition->name, UNFITTED_METHOD));
    }
    return count > 0 && count < protocol->conditions->len;
}

bool protocol_has_elevations(const Protocol *protocol) {
    for (size_t i = 0; i < protocol->phases->len; i++)
        if (phase_has_elevations(protocol, protocol_phase(protocol, i)))
            return true;
    return false;
}

const Phase *protocol_find_phase(const Protocol *protocol, const char *name) {
    return find_named(protocol->phases, name);
}

bool phase_has_elevations(const Protocol *protocol, const Phase *phase) {
    for (size_t i = 0; i < phase->directions->len; i++)
        if (phase_target(protocol, phase, i).elevation_deg != 0)
            return true;
    return false;
}

bool phase_runs_in(const Phase *phase, int sitting) {
    for (size_t i = 0; i < phase->in_sittings->len; i++)
        if (g_array_index(phase->in_sittings, int, i) == sitting)
            return true;
    return phase->in_sittings->len == 0;
}

bool source_is_file(const Source *source) {
    return strcmp(source->source, PINK_BURSTS) != 0;
}

bool protocol_has_language_file(const Protocol *protocol) {
    return has_extension(protocol->language, ".po");
}

GPtrArray *protocol_files(Protocol *protocol) {
    GPtrArray *files = g_ptr_array_new();
    if (source_is_file(&protocol->stimulus))
        g_ptr_array_add(files, &protocol->stimulus.source);
    for (size_t i = 0; i < protocol->sources->len; i++) {
        Source *source = protocol->sources->pdata[i];
        if (source->name && source_is_file(source))
            g_ptr_array_add(files, &source->source);
    }
    if (protocol->equalisation)
        g_ptr_array_add(files, &protocol->equalisation);
    if (protocol_has_language_file(protocol))
        g_ptr_array_add(files, &protocol->language);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        Condition *condition = protocol_condition(protocol, i);
        if (condition->file || condition->choose_from)
            g_ptr_array_add(files, condition->file ? &condition->file : &condition->choose_from);
    }
    return files;
}

bool file_name_has_id(const char *name) {
    return name && strstr(name, ID_MARK);
}

char *file_name_for_id(const char *name, const char *id, GError **error) {
    if (file_name_has_id(name) && (strchr(id, '/') || id[strspn(id, ".")] == '\0'))
        return fail_null(error, "the ID '%s' cannot stand in the file name %s", id, name);
    GString *expanded = g_string_new(name);
    g_string_replace(expanded, ID_MARK, id, 0);
    return g_string_free(expanded, FALSE);
}
