#include "protocols/outline.h"

#include "common/text.h"

#include <string.h>

enum { MOST_FAULTS_SHOWN = 20, LONGEST_FAULT = 400 };

static const char *const sections[] = {"earshot", "design", "stimulus",   "procedure", "analysis",
                                       "models",  "hrtf",   TEXT_SECTION, NULL};

void outline_fault(Outline *outline, const IniEntry *entry, const char *format, ...) {
    if (++outline->fault_count > MOST_FAULTS_SHOWN)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *shown =
        g_utf8_substring(message, 0, MIN(g_utf8_strlen(message, -1), LONGEST_FAULT));

    g_string_append_printf(outline->faults, "%s%s", outline->faults->len ? "\n" : "",
                           outline->name);
    if (entry)
        g_string_append_printf(outline->faults, ", line %zu", entry->line);
    g_string_append_printf(outline->faults, ": %s", shown);
}

static void set_once(Outline *outline, const IniEntry **setting, const IniEntry *entry) {
    if (*setting)
        outline_fault(outline, entry,
                      "'%s' is repeated: line %zu already sets it. Keep one of them", entry->name,
                      (*setting)->line);
    else
        *setting = entry;
}

static void refuse_key(Outline *outline, const IniEntry *entry, const char *const *known) {
    g_autofree char *suggestion = text_suggestion(entry->name, known);
    outline_fault(outline, entry, "there is no key '%s'.%s", entry->name, suggestion);
}

static void sort_key(Outline *outline, const char *section, const IniEntry *entry) {
    g_autofree const char **names = g_new0(const char *, protocol_key_count + 1);
    for (size_t i = 0; i < protocol_key_count; i++) {
        const Key *key = &protocol_keys[i];
        names[i] = key->name;
        if (strcmp(key->name, entry->name) != 0)
            continue;
        if (strcmp(key->section, section) == 0)
            set_once(outline, &outline->settings[i], entry);
        else
            outline_fault(outline, entry, "'%s' belongs under [%s]", key->name, key->section);
        return;
    }
    if (strcmp(entry->name, TEXT_SECTION) == 0)
        outline_fault(outline, entry, "write instructions as plain text under [" TEXT_SECTION "]");
    else
        refuse_key(outline, entry, names);
}

static void sort_hrtf_key(Outline *outline, const IniEntry *entry) {
    HrtfSection *hrtf = &g_array_index(outline->hrtfs, HrtfSection, outline->hrtfs->len - 1);
    if (strcmp(entry->name, "file") == 0)
        set_once(outline, &hrtf->file, entry);
    else if (strcmp(entry->name, "flip") == 0)
        set_once(outline, &hrtf->flip, entry);
    else
        refuse_key(outline, entry, (const char *const[]){"file", "flip", NULL});
}

static void sort_setting(Outline *outline, const char *section, IniEntry *entry) {
    if (strcmp(section, "hrtf") == 0)
        sort_hrtf_key(outline, entry);
    else if (strcmp(section, "models") == 0)
        g_ptr_array_add(outline->models, entry);
    else
        sort_key(outline, section, entry);
}

// Gives NULL for an unknown section, whose keys would only repeat the fault.
static const char *open_section(Outline *outline, const IniEntry *heading) {
    if (strcmp(heading->name, "hrtf") == 0) {
        HrtfSection hrtf = {.heading = heading};
        g_array_append_val(outline->hrtfs, hrtf);
    } else if (!g_strv_contains(sections, heading->name) || *heading->value) {
        g_autofree char *suggestion = text_suggestion(heading->name, sections);
        outline_fault(outline, heading, "there is no section [%s%s%s].%s", heading->name,
                      *heading->value ? " " : "", heading->value, suggestion);
        return NULL;
    }
    return heading->name;
}

// A setting added at the end of the file must not turn silently into words for the participant.
static void add_text(Outline *outline, const IniEntry *entry) {
    size_t length = strcspn(entry->value, " \t=");
    bool assigns = entry->value[length + strspn(entry->value + length, " \t")] == '=';
    for (size_t i = 0; assigns && i < protocol_key_count; i++) {
        const Key *key = &protocol_keys[i];
        if (strlen(key->name) == length &&
            g_ascii_strncasecmp(key->name, entry->value, length) == 0)
            outline_fault(outline, entry, "'%s' belongs under [%s]", key->name, key->section);
    }
    g_string_append_printf(outline->instructions, "%s\n", entry->value);
}

Outline *outline_new(const char *text, const char *name) {
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){
        .name = name,
        .entries = ini_split(text),
        .settings = g_new0(const IniEntry *, protocol_key_count),
        .models = g_ptr_array_new(),
        .hrtfs = g_array_new(FALSE, FALSE, sizeof(HrtfSection)),
        .instructions = g_string_new(NULL),
        .faults = g_string_new(NULL),
    };
    const char *section = "";
    for (size_t i = 0; i < outline->entries->len && outline->fault_count < MOST_FAULTS_SHOWN; i++) {
        IniEntry *entry = &g_array_index(outline->entries, IniEntry, i);
        if (entry->kind == INI_SECTION)
            section = open_section(outline, entry);
        else if (entry->kind == INI_TEXT)
            add_text(outline, entry);
        else if (entry->kind == INI_MALFORMED)
            outline_fault(outline, entry,
                          "expected 'key = value', a [section] or a comment after ';', not '%s'",
                          entry->value);
        else if (entry->kind == INI_SETTING && section)
            sort_setting(outline, section, entry);
    }
    return outline;
}

void outline_free(Outline *outline) {
    g_array_unref(outline->entries);
    g_free(outline->settings);
    g_ptr_array_unref(outline->models);
    g_array_unref(outline->hrtfs);
    g_string_free(outline->instructions, TRUE);
    g_string_free(outline->faults, TRUE);
    g_free(outline);
}
