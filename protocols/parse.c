// From a file's outline to a valid protocol.
#include "protocols/outline.h"

#include <string.h>

enum { LONGEST_HRTF_NAME = 32 };

typedef struct {
    Outline *outline;
    Protocol *protocol;
    GPtrArray *method_names; // all that `methods` may list, ended by NULL
    const char *const *scores;
} Parser;

// The name goes into file names and lists.
static bool is_plain_name(const char *name) {
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool joins = at != name && (strchr("-_.", *at) || g_unichar_ismark(character));
        if (!g_unichar_isalnum(character) && !joins)
            return false;
    }
    return *name && g_utf8_strlen(name, -1) <= LONGEST_HRTF_NAME;
}

static void declare_hrtfs(Parser *parser) {
    Outline *outline = parser->outline;
    if (outline->hrtfs->len > MOST_CONDITIONS) {
        outline_fault(outline, NULL, "there can be at most %d [hrtf] sections", MOST_CONDITIONS);
        g_array_set_size(outline->hrtfs, 0);
    }
    for (size_t i = 0; i < outline->hrtfs->len; i++) {
        const IniEntry *heading = g_array_index(outline->hrtfs, HrtfSection, i).heading;
        const char *const *taken = (const char *const *)parser->method_names->pdata;
        if (!is_plain_name(heading->value))
            outline_fault(outline, heading,
                          "name the set as in [hrtf kemar], in up to %d letters, digits and dashes",
                          LONGEST_HRTF_NAME);
        else if (read_choice(heading->value, taken, NULL) >= 0)
            outline_fault(outline, heading, "the name '%s' is taken", heading->value);
        else
            g_ptr_array_insert(parser->method_names, (int)parser->method_names->len - 1,
                               heading->value);
    }
}

static void add_hrtf(Parser *parser, const HrtfSection *hrtf) {
    Protocol *protocol = parser->protocol;
    const char *name = hrtf->heading->value;
    if (protocol_find_condition(protocol, name) < 0) {
        Condition unlisted = {.name = g_strdup(name)};
        g_array_append_val(protocol->conditions, unlisted);
    }
    Condition *condition = protocol_condition(protocol, protocol_find_condition(protocol, name));
    condition->kind = CONDITION_FIXED;

    g_autoptr(GError) error = NULL;
    int flip = hrtf->flip ? read_choice(hrtf->flip->value, flip_names, &error) : FLIP_OFF;
    if (flip >= 0)
        condition->flip = (Flip)flip;
    else
        outline_fault(parser->outline, hrtf->flip, "flip: %s", error->message);
    if (!hrtf->file || *hrtf->file->value == '\0')
        outline_fault(parser->outline, hrtf->heading, "[hrtf %s] needs 'file = NAME.sofa'", name);
    else if (!condition->file)
        condition->file = g_strdup(hrtf->file->value);
}

static void add_model(Parser *parser, const IniEntry *entry) {
    gssize index = protocol_find_condition(parser->protocol, entry->name);
    Condition *condition = index < 0 ? NULL : protocol_condition(parser->protocol, index);
    if (!condition || condition->kind != CONDITION_ESTIMATED)
        outline_fault(parser->outline, entry, "'%s' is not an estimator that 'methods' lists",
                      entry->name);
    else if (condition->file)
        outline_fault(parser->outline, entry, "'%s' is repeated. Keep one model", entry->name);
    else if (*entry->value == '\0')
        outline_fault(parser->outline, entry, "%s: name a model file", entry->name);
    else
        condition->file = g_strdup(entry->value);
}

static void complete_conditions(Parser *parser) {
    Outline *outline = parser->outline;
    for (size_t i = 0; i < outline->hrtfs->len; i++)
        add_hrtf(parser, &g_array_index(outline->hrtfs, HrtfSection, i));
    for (size_t i = 0; i < outline->models->len; i++)
        add_model(parser, outline->models->pdata[i]);
}

static void read_keys(Parser *parser) {
    Vocabulary vocabulary = {(const char *const *)parser->method_names->pdata, parser->scores};
    for (size_t i = 0; i < protocol_key_count; i++) {
        const Key *key = &protocol_keys[i];
        const IniEntry *entry = parser->outline->settings[i];
        Reading reading = {key, entry ? entry->value : key->usual, &vocabulary, parser->protocol};
        g_autoptr(GError) error = NULL;
        if (!key->kind->read(&reading, &error))
            outline_fault(parser->outline, entry, "%s: %s", key->name, error->message);
        if (key->kind == &methods_kind)
            complete_conditions(parser);
    }
}

static void check_size(Outline *outline, const Protocol *protocol) {
    size_t trials = (protocol_trial_count(protocol) + protocol->practice) * protocol->sittings;
    if (protocol->conditions->len == 0 || protocol->conditions->len > MOST_CONDITIONS)
        outline_fault(outline, NULL, "methods: list from 1 to %d of them", MOST_CONDITIONS);
    else if (trials > MOST_TRIALS)
        outline_fault(outline, NULL,
                      "each participant would have %zu trials, where the limit is %d. "
                      "Lower repetitions or sittings",
                      trials, MOST_TRIALS);
}

Protocol *protocol_parse(const char *text, const char *name, const Vocabulary *vocabulary,
                         GError **error) {
    g_autoptr(Protocol) protocol = g_new0(Protocol, 1);
    protocol->conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    protocol->directions = g_array_new(FALSE, FALSE, sizeof(Direction));
    protocol->pairs = g_array_new(FALSE, FALSE, sizeof(PlannedPair));
    if (!g_utf8_validate(text, -1, NULL))
        return fail_null(error, "%s is not UTF-8 text", name);

    g_autoptr(GPtrArray) method_names = g_ptr_array_new();
    for (const char *const *method = vocabulary->methods; *method; method++)
        g_ptr_array_add(method_names, (char *)*method);
    g_ptr_array_add(method_names, MEASURED_METHOD);
    g_ptr_array_add(method_names, NULL);

    g_autoptr(Outline) outline = outline_new(text, name);
    Parser parser = {outline, protocol, method_names, vocabulary->scores};
    declare_hrtfs(&parser);
    read_keys(&parser);
    if (*g_strstrip(outline->instructions->str))
        protocol->instructions = g_strdup(outline->instructions->str);
    if (outline->fault_count == 0)
        check_size(outline, protocol);
    if (outline->fault_count > 0)
        return fail_null(error, "%s", outline->faults->str);
    return g_steal_pointer(&protocol);
}
