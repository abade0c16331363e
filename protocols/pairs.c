// The key `pairs`: the comparisons that are planned beforehand.
#include "common/number.h"
#include "common/text.h"
#include "protocols/phases.h"

// The word that may stand before a name, to say what it names. In the order in which they are
// tried.
static const struct {
    Factor factor;
    const char *word;
} kinds[] = {
    {BY_METHOD, "method"}, {BY_PHASE, "phase"}, {BY_GROUP, "group"}, {BY_SITTING, "sitting"}};

// The name as the protocol spells it, or NULL.
static const char *find_level(const Protocol *protocol, Factor factor, const char *name) {
    if (factor == BY_METHOD) {
        const Condition *condition = condition_named(protocol, name);
        return condition ? g_intern_string(condition->name) : NULL;
    }
    if (factor == BY_PHASE) {
        const Phase *phase = protocol_find_phase(protocol, name);
        return phase && !phase->is_implied ? g_intern_string(phase->name) : NULL;
    }
    if (factor == BY_GROUP) {
        const StudyGroup *group = protocol_find_group(protocol, name);
        return group ? g_intern_string(group->name) : NULL;
    }
    int64_t sitting;
    if (!integer_parse(name, 1, protocol->sittings, &sitting, NULL))
        return NULL;
    g_autofree char *digits = g_strdup_printf("%d", (int)sitting);
    return g_intern_string(digits);
}

static bool group_has(const Protocol *protocol, const StudyGroup *group, Factor factor,
                      const char *level) {
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (phase->is_implied || !study_group_takes(group, phase))
            continue;
        if (factor == BY_METHOD  ? names_have(study_group_methods(group, phase), level)
            : factor == BY_PHASE ? g_strcmp0(phase->name, level) == 0
                                 : phase_runs_in(phase, (int)g_ascii_strtoll(level, NULL, 10)))
            return true;
    }
    return false;
}

static bool group_has_pair(const Protocol *protocol, const StudyGroup *group, LevelPair pair) {
    return group_has(protocol, group, pair.factor, pair.first) &&
           group_has(protocol, group, pair.factor, pair.second);
}

static bool can_be_tested(const Protocol *protocol, LevelPair pair) {
    bool can = pair.factor == BY_GROUP || !protocol_has_groups(protocol);
    for (size_t i = 0; i < protocol->groups->len; i++)
        can = can || group_has_pair(protocol, protocol_group(protocol, i), pair);
    return can;
}

static bool find_pair(const Protocol *protocol, const char *text, LevelPair *pair, GError **error) {
    g_autoptr(GRegex) form =
        g_regex_new("^(?:(method|phase|group|sitting)\\s+)?(\\S+)\\s+vs\\.?\\s+(?:\\1\\s+)?(\\S+)$",
                    G_REGEX_CASELESS, 0, NULL);
    g_auto(GStrv) parts = g_regex_split(form, text, 0);
    if (!parts[1])
        return fail(error, "write '%s' in the form 'dnn37 vs average' or 'sitting 3 vs sitting 1'",
                    text);
    const char *word = parts[1], *first = parts[2], *second = parts[3];
    bool knows_first = false, knows_second = false, is_of_one_kind = false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        Factor factor = kinds[i].factor;
        if (*word && g_ascii_strcasecmp(word, kinds[i].word) != 0)
            continue;
        *pair = (LevelPair){find_level(protocol, factor, first),
                            find_level(protocol, factor, second), factor};
        knows_first |= pair->first != NULL;
        knows_second |= pair->second != NULL;
        is_of_one_kind |= pair->first && pair->second;
        if (pair->first && pair->second && can_be_tested(protocol, *pair))
            return pair->first != pair->second ||
                   fail(error, "'%s' compares a %s with itself", text, kinds[i].word);
    }
    if (!knows_first || !knows_second)
        return fail(error, "%s is not among this protocol's %s%s", knows_first ? second : first,
                    *word ? word : "methods, phases, groups or sitting", "s");
    return is_of_one_kind
               ? fail(error, "no group has both of '%s'. Name the groups in their place", text)
               : fail(error, "'%s' must name two methods, two phases, two groups or two sittings",
                      text);
}

static bool is_planned(const Protocol *protocol, LevelPair pair) {
    for (size_t i = 0; i < protocol->pairs->len; i++) {
        LevelPair other = g_array_index(protocol->pairs, LevelPair, i);
        if (other.factor == pair.factor &&
            ((other.first == pair.first && other.second == pair.second) ||
             (other.first == pair.second && other.second == pair.first)))
            return true;
    }
    return false;
}

// Beside a pair of groups, any other pair is a change that both groups must have.
static bool check_changes(const Protocol *protocol, LevelPair groups, GError **error) {
    for (size_t i = 0; i < 2 * (size_t)protocol->pairs->len; i++) {
        LevelPair change = g_array_index(protocol->pairs, LevelPair, i / 2);
        const char *name = i % 2 ? groups.second : groups.first;
        if (change.factor != BY_GROUP &&
            !group_has_pair(protocol, protocol_find_group(protocol, name), change))
            return fail(error,
                        "the groups would be compared on their change from %s to %s, but the group "
                        "%s does not "
                        "have both. Leave out that pair",
                        change.second, change.first, name);
    }
    return true;
}

static bool read_pairs(const ValueContext *reading, GError **error) {
    Protocol *protocol = reading->holder;
    if (value_says_none(reading->text))
        return true;
    g_autoptr(GPtrArray) items = value_split(reading->text, ",;");
    for (size_t i = 0; i < items->len; i++) {
        LevelPair pair;
        if (!find_pair(protocol, items->pdata[i], &pair, error))
            return false;
        if (is_planned(protocol, pair))
            return fail(error, "the pair '%s' is listed twice", (char *)items->pdata[i]);
        g_array_append_val(protocol->pairs, pair);
    }
    for (size_t i = 0; i < protocol->pairs->len; i++) {
        LevelPair pair = g_array_index(protocol->pairs, LevelPair, i);
        if (pair.factor == BY_GROUP && !check_changes(protocol, pair, error))
            return false;
    }
    return true;
}

static char *write_pairs(const Key *key G_GNUC_UNUSED, const void *holder) {
    const Protocol *protocol = holder;
    g_autoptr(GPtrArray) items = texts_new();
    for (size_t i = 0; i < protocol->pairs->len; i++) {
        LevelPair pair = g_array_index(protocol->pairs, LevelPair, i);
        bool needs_word = pair.factor == BY_SITTING;
        size_t kind = 0;
        for (; kinds[kind].factor != pair.factor; kind++)
            needs_word |= find_level(protocol, kinds[kind].factor, pair.first) != NULL;
        const char *word = needs_word ? kinds[kind].word : "", *space = needs_word ? " " : "";
        texts_add(items, "%s%s%s vs %s%s%s", word, space, pair.first, word, space, pair.second);
    }
    return items->len > 0 ? texts_join(items, ", ") : g_strdup("none");
}

const ValueKind pairs_kind = {read_pairs, write_pairs};
