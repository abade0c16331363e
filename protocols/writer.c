#include "protocols/writer.h"

#include "protocols/ini.h"
#include "protocols/keys.h"

#include <string.h>

static const char introduction[] =
    "; The protocol of an Earshot study. A key that is left out takes its default.\n"
    "; After an edit, 'earshot check STUDY' tells whether everyone can be run.\n\n";

static const char more_sections[] =
    "\n; To add a SOFA file that everyone hears, remove the semicolons below. If the file has "
    "left\n"
    "; and right mirrored, set flip to azimuths or ears.\n"
    "; [hrtf kemar]\n; file = kemar.sofa\n; flip = off\n"
    "\n; To use a model from 'earshot train' in place of the shipped one:\n"
    "; [models]\n; dnn37 = my-dnn37.model\n"
    "\n; To replace the built-in instructions, write your own, in any language, under a heading\n"
    "; [" TEXT_SECTION "]\n";

static void append_setting(GString *text, const char *name, const char *value) {
    g_autofree char *quoted = ini_quote(value);
    g_string_append_printf(text, "%s = %s\n", name, quoted);
}

static void append_comment(GString *text, const char *comment) {
    g_auto(GStrv) lines = g_strsplit(comment, "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "; %s\n", *line);
}

static void append_keys(GString *text, const Protocol *protocol, bool with_comments) {
    for (size_t i = 0; i < protocol_key_count; i++) {
        const Key *key = &protocol_keys[i];
        if (i == 0 || strcmp(key->section, protocol_keys[i - 1].section) != 0)
            g_string_append_printf(text, "%s[%s]\n", i > 0 ? "\n" : "", key->section);
        if (with_comments)
            append_comment(text, key->comment);
        g_autofree char *value = key->kind->write(key, protocol);
        append_setting(text, key->name, value);
    }
}

static char *file_sections(const Protocol *protocol) {
    GString *text = g_string_new(NULL);
    g_autoptr(GString) models = g_string_new(NULL);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (condition->kind == CONDITION_FIXED) {
            g_string_append_printf(text, "\n[hrtf %s]\n", condition->name);
            append_setting(text, "file", condition->file);
            append_setting(text, "flip", flip_names[condition->flip]);
        } else if (condition->file) {
            append_setting(models, condition->name, condition->file);
        }
    }
    if (models->len > 0)
        g_string_append_printf(text, "\n[models]\n%s", models->str);
    return g_string_free(text, FALSE);
}

static char *protocol_text(const Protocol *protocol, bool with_comments) {
    GString *text = g_string_new(with_comments ? introduction : NULL);
    append_keys(text, protocol, with_comments);
    if (with_comments)
        g_string_append(text, more_sections);
    g_autofree char *files = file_sections(protocol);
    g_string_append(text, files);
    if (protocol->instructions)
        g_string_append_printf(text, "\n[" TEXT_SECTION "]\n%s\n", protocol->instructions);
    return g_string_free(text, FALSE);
}

char *protocol_commented_text(const Protocol *protocol) {
    return protocol_text(protocol, true);
}

char *protocol_plain_text(const Protocol *protocol) {
    return protocol_text(protocol, false);
}

void protocol_list_changes(const Protocol *before, const Protocol *after, GPtrArray *changes) {
    for (size_t i = 0; i < protocol_key_count; i++) {
        const Key *key = &protocol_keys[i];
        g_autofree char *was = key->kind->write(key, before);
        g_autofree char *is = key->kind->write(key, after);
        if (strcmp(was, is) != 0)
            g_ptr_array_add(changes,
                            g_strdup_printf("%s was '%s' and is now '%s'", key->name, was, is));
    }
    g_autofree char *files_before = file_sections(before);
    g_autofree char *files_after = file_sections(after);
    if (strcmp(files_before, files_after) != 0)
        g_ptr_array_add(changes, g_strdup("[models] or an [hrtf] section differs"));
    if (g_strcmp0(before->instructions, after->instructions) != 0)
        g_ptr_array_add(changes, g_strdup("the instructions differ"));
}
