// From a file's outline to a valid protocol.
#include "common/text.h"
#include "protocols/phases.h"

#include <string.h>

enum { LONGEST_LABEL = 60 };

typedef struct {
    Outline *outline;
    Protocol *protocol;
    Vocabulary vocabulary; // with every name that `methods` may list
} Parser;

// Format 1 had neither `fitted` nor `unfitted`, so an [hrtf] section may take their place.
static void offer_method(Outline *outline, const char *name, GPtrArray *names) {
    const Section *namesake = sections_find(outline->hrtfs, name);
    if (!namesake && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)name);
    else if (namesake && !g_str_has_suffix(name, FITTED_METHOD))
        outline_fault(outline, namesake->heading, "the name '%s' is taken",
                      namesake->heading->value);
}

// Ended by NULL.
static GPtrArray *list_method_names(Outline *outline, const char *const *estimators) {
    GPtrArray *names = g_ptr_array_new();
    for (const char *const *name = estimators; *name; name++)
        offer_method(outline, *name, names);
    offer_method(outline, FITTED_METHOD, names);
    offer_method(outline, MEASURED_METHOD, names);
    for (size_t i = 0; i < outline->hrtfs->len; i++)
        g_ptr_array_add(names, ((const Section *)outline->hrtfs->pdata[i])->heading->value);
    g_ptr_array_add(names, NULL);
    return names;
}

// An [hrtf] section that no `methods` lists joins those of [design].
static void list_hrtf(Parser *parser, const IniEntry *heading) {
    Protocol *protocol = parser->protocol;
    for (size_t i = 0; i < protocol->phases->len; i++)
        if (names_have(protocol_phase(protocol, i)->methods, heading->value))
            return;
    for (size_t i = 0; i < protocol->groups->len; i++)
        if (names_have(protocol_group(protocol, i)->methods, heading->value))
            return;
    const GPtrArray *sections = parser->outline->phases;
    bool is_heard = false;
    for (size_t i = 0; i < protocol->phases->len; i++) {
        if (sections->len > 0 && section_setting(sections->pdata[i], "methods"))
            continue;
        g_ptr_array_add(protocol_phase(protocol, i)->methods, heading->value);
        is_heard = true;
    }
    if (is_heard)
        g_ptr_array_add(protocol->inherited->methods, heading->value);
    else
        outline_fault(parser->outline, heading,
                      "no phase plays '%s'. Add it to the 'methods' of one", heading->value);
}

static void read_hrtf(Parser *parser, const Section *section, Condition *condition) {
    outline_read_section(parser->outline, section, IN_CONDITION, NULL, condition);
    condition->kind = condition->choose_from ? CONDITION_CHOSEN : CONDITION_FIXED;
    if (!condition->file == !condition->choose_from)
        outline_fault(parser->outline, section->heading,
                      "[hrtf %s] needs 'file = NAME.sofa' or 'choose_from = FOLDER'%s",
                      condition->name, condition->file ? ", but not both" : "");
}

static size_t find_or_add_condition(Parser *parser, const char *name) {
    gssize known = protocol_find_condition(parser->protocol, name);
    if (known >= 0)
        return (size_t)known;
    Condition condition = {.name = pool_text(parser->protocol->pool, name)};
    const Section *section = sections_find(parser->outline->hrtfs, name);
    if (section)
        read_hrtf(parser, section, &condition);
    else if (strcmp(name, MEASURED_METHOD) == 0)
        condition.kind = CONDITION_MEASURED;
    else if (strcmp(name, FITTED_METHOD) == 0)
        condition.kind = CONDITION_FITTED;
    return g_array_append_val(parser->protocol->conditions, condition)->len - 1;
}

// A phase has the conditions of all groups that take it. False if one of them would hear none.
static bool gather_for_phase(Parser *parser, Phase *phase) {
    bool has_methods = true;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < parser->protocol->groups->len; i++) {
        const StudyGroup *group = protocol_group(parser->protocol, i);
        const GPtrArray *methods = study_group_methods(group, phase);
        if (!study_group_takes(group, phase))
            continue;
        has_methods &= methods->len > 0;
        for (size_t j = 0; j < methods->len; j++) {
            size_t index = find_or_add_condition(parser, methods->pdata[j]);
            if (g_hash_table_add(seen, methods->pdata[j]))
                g_array_append_val(phase->conditions, index);
        }
    }
    return has_methods;
}

static void gather_conditions(Parser *parser) {
    Outline *outline = parser->outline;
    for (size_t i = 0; i < outline->hrtfs->len; i++)
        list_hrtf(parser, ((const Section *)outline->hrtfs->pdata[i])->heading);
    bool has_empty_phase = false;
    for (size_t i = 0; i < parser->protocol->phases->len; i++)
        has_empty_phase |= !gather_for_phase(parser, parser->protocol->phases->pdata[i]);
    candidates_add(outline, parser->protocol, &parser->vocabulary);
    for (size_t i = 0; i < parser->protocol->phases->len; i++)
        candidates_put_in(parser->protocol, parser->protocol->phases->pdata[i]);
    for (size_t i = 0; i < outline->hrtfs->len && outline->faults->len == 0; i++) {
        const IniEntry *heading = ((const Section *)outline->hrtfs->pdata[i])->heading;
        if (protocol_find_condition(parser->protocol, heading->value) < 0)
            outline_fault(outline, heading, "no group hears '%s'. Add it to the 'methods' of one",
                          heading->value);
    }
    if (outline->faults->len == 0 &&
        (has_empty_phase || parser->protocol->conditions->len > MOST_CONDITIONS))
        outline_fault(outline, NULL, "methods: list from 1 to %d of them", MOST_CONDITIONS);
}

static void add_model(Parser *parser, const IniEntry *entry) {
    Condition *condition = condition_named(parser->protocol, entry->name);
    if (!condition ||
        (condition->kind != CONDITION_ESTIMATED && condition->kind != CONDITION_FITTED))
        outline_fault(parser->outline, entry, "'%s' is not an estimator that 'methods' lists",
                      entry->name);
    else if (condition->file)
        outline_fault(parser->outline, entry, "'%s' is repeated. Keep one model", entry->name);
    else if (*entry->value == '\0')
        outline_fault(parser->outline, entry, "%s: name a model file", entry->name);
    else
        condition->file = entry->value;
}

// The address of the label of the method, phase or group with this name, or NULL.
static char **label_of(const Parser *parser, const char *name) {
    Condition *condition = condition_named(parser->protocol, name);
    Phase *phase = (Phase *)protocol_find_phase(parser->protocol, name);
    StudyGroup *group = (StudyGroup *)protocol_find_group(parser->protocol, name);
    return condition              ? &condition->label
           : phase                ? &phase->label
           : group && group->name ? &group->label
                                  : NULL;
}

static void add_label(Parser *parser, const IniEntry *entry, GHashTable *taken) {
    char **label = label_of(parser, entry->name);
    if (!label && text_index(entry->name, parser->vocabulary.methods) >= 0)
        return; // a lab's labels serve whichever methods a protocol picks
    if (!label)
        outline_fault(parser->outline, entry, "'%s' is not among this protocol's methods or phases",
                      entry->name);
    else if (*label)
        outline_fault(parser->outline, entry, "'%s' is repeated. Keep one label", entry->name);
    else if (*entry->value == '\0' || g_utf8_strlen(entry->value, -1) > LONGEST_LABEL)
        outline_fault(parser->outline, entry, "%s: give a label of 1 to %d characters", entry->name,
                      LONGEST_LABEL);
    else if (!g_hash_table_add(taken, entry->value))
        outline_fault(parser->outline, entry, "%s: the label '%s' is taken", entry->name,
                      entry->value);
    else
        *label = entry->value;
}

static void refuse_id(Parser *parser, const char *name) {
    if (file_name_has_id(name))
        outline_fault(parser->outline, NULL,
                      "'%s': only 'equalisation' and the 'file' of an [hrtf] section can have {id}",
                      name);
}

static void check_ids(Parser *parser) {
    const Protocol *protocol = parser->protocol;
    for (size_t i = 0; i < protocol->sources->len; i++)
        refuse_id(parser, protocol_source(protocol, i)->source);
    refuse_id(parser, protocol->language);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (condition->kind != CONDITION_FIXED)
            refuse_id(parser, condition->file ? condition->file : condition->choose_from);
    }
}

static void parse(Parser *parser) {
    Outline *outline = parser->outline;
    phases_read(outline, &parser->vocabulary, parser->protocol);
    scales_check(outline, parser->protocol, &parser->vocabulary);
    groups_read(outline, &parser->vocabulary, parser->protocol);
    sources_read(outline, parser->protocol);
    gather_conditions(parser);
    for (size_t i = 0; i < outline->models->len; i++)
        add_model(parser, outline->models->pdata[i]);
    outline_read_section(outline, outline->general, IN_PROTOCOL, &parser->vocabulary,
                         parser->protocol);
    check_ids(parser);
    phases_complete(outline, parser->protocol);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < outline->labels->len; i++)
        add_label(parser, outline->labels->pdata[i], labels);
}

Protocol *protocol_parse(const char *text, const char *name, const Vocabulary *vocabulary,
                         GError **error) {
    if (!g_utf8_validate(text, -1, NULL))
        return fail_null(error, "%s is not UTF-8 text", name);
    Pool *pool = pool_new();
    g_autoptr(Protocol) protocol = pool_alloc(pool, Protocol, 1);
    protocol->pool = pool;
    protocol->phases = pool_list(pool);
    protocol->conditions = pool_array(pool, Condition);
    protocol->directions = pool_array(pool, Direction);
    protocol->sources = pool_list(pool);
    protocol->scales = pool_list(pool);
    protocol->groups = pool_list(pool);
    protocol->pairs = pool_array(pool, LevelPair);

    Outline *outline = outline_new(pool, text, name);
    g_autoptr(GPtrArray) methods = list_method_names(outline, vocabulary->methods);
    Parser parser = {outline, protocol, *vocabulary};
    parser.vocabulary.methods = (const char *const *)methods->pdata;
    parse(&parser);
    if (!outline_check(outline, error))
        return NULL;
    groups_complete(protocol);
    for (size_t i = 0; i < protocol->groups->len && outline->faults->len == 0; i++)
        candidates_check_order(outline, protocol, protocol_group(protocol, i));
    return outline_check(outline, error) ? g_steal_pointer(&protocol) : NULL;
}
