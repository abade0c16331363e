#include "protocols/outline.h"

#include "common/text.h"
#include "protocols/phases.h"

#include <string.h>

enum { MOST_FAULTS_SHOWN = 20, LONGEST_FAULT = 400, LONGEST_NAME = 32 };

static const char *const section_names[] = {
    "earshot",      "design",      "stimulus",    "procedure",  "fit",
    "analysis",     "models",      "labels",      HRTF_SECTION, PHASE_SECTION,
    SOURCE_SECTION, GROUP_SECTION, SCALE_SECTION, TEXT_SECTION, NULL};

// The sections that have a name.
typedef struct {
    const char *word, *example;
    size_t list; // the offset of their array in an Outline
    size_t most;
    Holder holder; // of their keys
} SectionKind;

static const SectionKind section_kinds[] = {
    {HRTF_SECTION, "kemar", offsetof(Outline, hrtfs), MOST_CONDITIONS, IN_CONDITION},
    {PHASE_SECTION, "training", offsetof(Outline, phases), MOST_PHASES, IN_PHASE},
    {SOURCE_SECTION, "speech", offsetof(Outline, sources), MOST_SOURCES - 2, IN_SOURCE},
    {GROUP_SECTION, "control", offsetof(Outline, groups), MOST_GROUPS, IN_GROUP},
    {SCALE_SECTION, "harsh", offsetof(Outline, scales), MOST_SCALES, IN_SCALE},
    {TEXT_SECTION, "training", offsetof(Outline, instructions), MOST_PHASES + 1, IN_PROTOCOL},
};

#define SECTIONS(outline, kind) G_STRUCT_MEMBER(GPtrArray *, outline, (kind)->list)

// NULL for a general section. Everyone's instructions are one.
static const SectionKind *kind_of(const IniEntry *heading) {
    for (size_t i = 0; i < G_N_ELEMENTS(section_kinds); i++)
        if (strcmp(heading->name, section_kinds[i].word) == 0 &&
            (*heading->value || strcmp(heading->name, TEXT_SECTION) != 0))
            return &section_kinds[i];
    return NULL;
}

typedef struct {
    size_t line; // G_MAXSIZE for a fault of the whole file
    char *text;
} Fault;

// Each phase reads the lines that it inherits, but their faults are told once.
void outline_fault(Outline *outline, const IniEntry *entry, const char *format, ...) {
    GArray *faults = outline->faults;
    if (faults->len == MOST_FAULTS_SHOWN)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *shown = pool_keep(
        outline->pool, g_utf8_substring(message, 0, MIN(g_utf8_strlen(message, -1), LONGEST_FAULT)),
        g_free);

    size_t line = entry ? entry->line : G_MAXSIZE, place = 0;
    for (; place < faults->len && g_array_index(faults, Fault, place).line <= line; place++) {
        const Fault *earlier = &g_array_index(faults, Fault, place);
        if (earlier->line == line && strcmp(earlier->text, shown) == 0)
            return;
    }
    g_array_insert_vals(faults, (guint)place, &(Fault){line, shown}, 1);
}

bool outline_check(const Outline *outline, GError **error) {
    g_autoptr(GPtrArray) lines = texts_new();
    for (size_t i = 0; i < outline->faults->len; i++) {
        const Fault *fault = &g_array_index(outline->faults, Fault, i);
        if (fault->line == G_MAXSIZE)
            texts_add(lines, "%s: %s", outline->name, fault->text);
        else
            texts_add(lines, "%s, line %zu: %s", outline->name, fault->line, fault->text);
    }
    return check_no_faults(lines, error);
}

uint64_t outline_read_section(Outline *outline, const Section *section, Holder kind,
                              const Vocabulary *vocabulary, void *holder) {
    uint64_t own_keys = 0;
    for (size_t i = 0; i < protocol_key_count; i++) {
        const Key *key = &protocol_keys[i];
        if (key->holder != kind)
            continue;
        const IniEntry *own = section->settings[i],
                       *entry = own ? own : outline->general->settings[i];
        ValueContext reading = {key, entry ? entry->value : key->usual, vocabulary, holder,
                                outline->pool};
        g_autoptr(GError) error = NULL;
        if (!key->kind->read(&reading, &error))
            outline_fault(outline, entry, "%s: %s", key->name, error->message);
        own_keys |= (uint64_t)(own != NULL) << i;
    }
    return own_keys;
}

static Section *section_new(Pool *pool, const IniEntry *heading) {
    Section *section = pool_alloc(pool, Section, 1);
    *section =
        (Section){heading, pool_alloc(pool, const IniEntry *, protocol_key_count), pool_list(pool)};
    return section;
}

const IniEntry *section_setting(const Section *section, const char *key_name) {
    return section->settings[key_index(key_find(key_name))];
}

static void refuse_misplaced(Outline *outline, const IniEntry *entry, const Key *key) {
    outline_fault(outline, entry, "'%s' belongs under [%s%s]", key->name, key->section,
                  key_is_general(key) ? "" : " NAME");
}

static void refuse_unknown(Outline *outline, const IniEntry *entry) {
    g_autofree const char **names = g_new0(const char *, protocol_key_count + 1);
    for (size_t i = 0; i < protocol_key_count; i++)
        names[i] = protocol_keys[i].name;
    g_autofree char *suggestion = text_suggestion(entry->name, names);
    outline_fault(outline, entry, "there is no key '%s'.%s", entry->name, suggestion);
}

static void sort_key(Outline *outline, const IniEntry *heading, Section *section,
                     const IniEntry *entry) {
    const SectionKind *kind = kind_of(heading);
    const Key *own = kind ? key_find_in(kind->holder, entry->name) : NULL,
              *key = own ? own : key_find(entry->name);
    bool in_phase = strcmp(heading->name, PHASE_SECTION) == 0;
    if (strcmp(entry->name, TEXT_SECTION) == 0)
        outline_fault(outline, entry, "write instructions as plain text under [%s%s%s]",
                      TEXT_SECTION, in_phase ? " " : "", in_phase ? heading->value : "");
    else if (!key)
        refuse_unknown(outline, entry);
    else if (in_phase && key->holder == IN_SOURCE)
        outline_fault(
            outline, entry,
            "'%s' describes a sound: put it under [source NAME], and write 'sources = NAME' here",
            key->name);
    else if (in_phase && key->holder == IN_PROTOCOL)
        outline_fault(outline, entry, "'%s' is the same in all phases: it belongs under [%s]",
                      key->name, key->section);
    else if (kind ? !own : !key_is_under(key, heading->name))
        refuse_misplaced(outline, entry, key);
    else if (section->settings[key_index(key)])
        outline_fault(outline, entry,
                      "'%s' is repeated: line %zu already sets it. Keep one of them", entry->name,
                      section->settings[key_index(key)]->line);
    else
        section->settings[key_index(key)] = entry;
}

static void sort_setting(Outline *outline, const IniEntry *heading, Section *section,
                         IniEntry *entry) {
    if (strcmp(heading->name, "models") == 0)
        g_ptr_array_add(outline->models, entry);
    else if (strcmp(heading->name, "labels") == 0)
        g_ptr_array_add(outline->labels, entry);
    else
        sort_key(outline, heading, section, entry);
}

// The name goes into file names and lists.
static bool is_plain_name(const char *name) {
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool joins = at != name && (strchr("-_.", *at) || g_unichar_ismark(character));
        if (!g_unichar_isalnum(character) && !joins)
            return false;
    }
    return *name && g_utf8_strlen(name, -1) <= LONGEST_NAME;
}

const Section *sections_find(const GPtrArray *sections, const char *name) {
    for (size_t i = 0; i < sections->len; i++) {
        const Section *section = sections->pdata[i];
        if (g_ascii_strcasecmp(section->heading->value, name) == 0)
            return section;
    }
    return NULL;
}

static Section *open_named(Outline *outline, const IniEntry *heading, const SectionKind *kind) {
    GPtrArray *sections = SECTIONS(outline, kind);
    bool is_reserved = sections == outline->phases && names_implied_phase(heading->value);
    if (!is_plain_name(heading->value)) {
        outline_fault(outline, heading,
                      "name it as in [%s %s], in up to %d letters, digits and dashes",
                      heading->name, kind->example, LONGEST_NAME);
    } else if (is_reserved || sections_find(sections, heading->value)) {
        outline_fault(outline, heading, "the name '%s' is taken", heading->value);
    } else if (sections->len == kind->most) {
        outline_fault(outline, NULL, "there can be at most %zu [%s] sections", kind->most,
                      heading->name);
    } else {
        g_ptr_array_add(sections, section_new(outline->pool, heading));
        return sections->pdata[sections->len - 1];
    }
    return NULL;
}

// Gives NULL for a faulty heading, whose keys would only repeat the fault.
static Section *open_section(Outline *outline, const IniEntry *heading) {
    if (kind_of(heading))
        return open_named(outline, heading, kind_of(heading));
    if (g_strv_contains(section_names, heading->name) && !*heading->value)
        return outline->general;
    g_autofree char *suggestion = text_suggestion(heading->name, section_names);
    outline_fault(outline, heading, "there is no section [%s%s%s].%s", heading->name,
                  *heading->value ? " " : "", heading->value, suggestion);
    return NULL;
}

// A setting added at the end of the file must not turn silently into words for the participant.
// But instructions that were valid in an earlier format stay so.
static void add_text(Outline *outline, Section *section, const IniEntry *entry) {
    size_t length = strcspn(entry->value, " \t=");
    bool assigns = entry->value[length + strspn(entry->value + length, " \t")] == '=';
    g_autofree char *name = g_ascii_strdown(entry->value, (gssize)length);
    const Key *key = assigns ? key_find(name) : NULL;
    const IniEntry *format = section_setting(outline->general, "format");
    if (key && !(format && g_ascii_strtoll(format->value, NULL, 10) < key->since_format))
        refuse_misplaced(outline, entry, key);
    g_ptr_array_add(section->lines, entry->value);
}

Outline *outline_new(Pool *pool, const char *text, const char *name) {
    Outline *outline = pool_alloc(pool, Outline, 1);
    *outline = (Outline){
        .pool = pool,
        .name = name,
        .entries = ini_split(pool, text),
        .general = section_new(pool, NULL),
        .models = pool_list(pool),
        .labels = pool_list(pool),
        .faults = pool_array(pool, Fault),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(section_kinds); i++)
        SECTIONS(outline, &section_kinds[i]) = pool_list(pool);
    const IniEntry *heading = &(IniEntry){.name = "", .value = ""};
    Section *section = outline->general;
    for (size_t i = 0; i < outline->entries->len && outline->faults->len < MOST_FAULTS_SHOWN; i++) {
        IniEntry *entry = &g_array_index(outline->entries, IniEntry, i);
        if (entry->kind == INI_SECTION) {
            heading = entry;
            section = open_section(outline, heading);
        } else if (entry->kind == INI_MALFORMED) {
            outline_fault(outline, entry,
                          "expected 'key = value', a [section] or a comment after ';', not '%s'",
                          entry->value);
        } else if (entry->kind == INI_TEXT && section) {
            add_text(outline, section, entry);
        } else if (entry->kind == INI_SETTING && section) {
            sort_setting(outline, heading, section, entry);
        }
    }
    return outline;
}
