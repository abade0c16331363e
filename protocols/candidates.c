// From `choose_by` to the conditions that stand for a folder's files in the phase that rates them.
#include "protocols/phases.h"

#include <string.h>

static const IniEntry *line_of(const Outline *outline, const Condition *chosen, const char *key) {
    return section_setting(sections_find(outline->hrtfs, chosen->name), key);
}

// NULL for a phase that is only implied, and after a fault.
static Phase *find_chooser(Outline *outline, const Protocol *protocol, const Condition *chosen) {
    bool is_implied = !chosen->choose_by || names_implied_phase(chosen->choose_by);
    const Phase *phase = is_implied ? NULL : protocol_find_phase(protocol, chosen->choose_by);
    if (!chosen->choose_from && (!is_implied || chosen->choose != CHOOSE_BEST))
        outline_fault(outline, line_of(outline, chosen, is_implied ? "choose" : "choose_by"),
                      "this needs 'choose_from = FOLDER' in place of 'file'");
    else if (!is_implied && (!phase || phase->scales->len == 0))
        outline_fault(outline, line_of(outline, chosen, "choose_by"),
                      "choose_by: there is no [" PHASE_SECTION " %s] with 'task = rating'. Add it, "
                      "or write 'choose_by = fit'",
                      chosen->choose_by);
    else
        return (Phase *)phase;
    return NULL;
}

// The protocol's own folder is not known here, so a made-up one stands in that `..` can climb from.
static bool is_same_folder(const char *one, const char *other) {
    const char *base = "/?/?/?/?/?/?/?/?/?/?/?/?/?/?/?/?";
    g_autofree char *a = g_canonicalize_filename(one, base),
                    *b = g_canonicalize_filename(other, base);
    return strcmp(a, b) == 0;
}

// The first condition that the same phase chooses from the same folder.
static size_t first_of_folder(const Protocol *protocol, const Condition *chosen) {
    size_t first = 0;
    for (const Condition *other; (other = protocol_condition(protocol, first)) != chosen; first++)
        if (other->decided_by == chosen->decided_by && other->flip == chosen->flip &&
            is_same_folder(other->choose_from, chosen->choose_from))
            break;
    return first;
}

// Their names tell nothing of their files, which may bear people's. No section can take them.
static void add_candidates(Outline *outline, Protocol *protocol, size_t owner,
                           const Vocabulary *vocabulary) {
    Condition chosen = *protocol_condition(protocol, owner);
    const IniEntry *line = line_of(outline, &chosen, "choose_from");
    size_t count = vocabulary->count_candidates
                       ? vocabulary->count_candidates(&chosen, vocabulary->context)
                       : 0,
           room = MOST_CONDITIONS - MIN(protocol->conditions->len, MOST_CONDITIONS);
    if (count < 2 || count > room) {
        outline_fault(outline, line,
                      "choose_from: found %zu SOFA files in '%s', where 2 to %zu can be rated",
                      count, chosen.choose_from, MAX(room, 2));
        return;
    }
    size_t before = 0;
    for (size_t i = 0; i < protocol->phases->len; i++)
        before += protocol_phase(protocol, i)->candidates->len;
    for (size_t i = 0; i < count; i++) {
        Condition candidate = {pool_printf(protocol->pool, "candidate+%zu", before + i + 1),
                               .kind = CONDITION_CANDIDATE,
                               .flip = chosen.flip,
                               .trust = chosen.trust,
                               .folder_of = owner,
                               .file_index = i};
        size_t index = g_array_append_val(protocol->conditions, candidate)->len - 1;
        g_array_append_val(((Phase *)chosen.decided_by)->candidates, index);
    }
}

void candidates_add(Outline *outline, Protocol *protocol, const Vocabulary *vocabulary) {
    for (size_t i = 0, listed = protocol->conditions->len; i < listed; i++) {
        Condition *condition = protocol_condition(protocol, i);
        condition->decided_by = find_chooser(outline, protocol, condition);
        if (!condition->decided_by)
            continue;
        condition->folder_of = first_of_folder(protocol, condition);
        if (condition->folder_of == i)
            add_candidates(outline, protocol, i, vocabulary);
    }
}

void candidates_put_in(const Protocol *protocol, Phase *phase) {
    for (size_t i = phase->conditions->len; i-- > 0;)
        if (protocol_condition(protocol, phase_condition(phase, i))->decided_by == phase->original)
            g_array_remove_index(phase->conditions, (unsigned)i);
    g_array_append_vals(phase->conditions, phase->candidates->data, phase->candidates->len);
}

static int first_sitting(const Phase *phase) {
    return phase->in_sittings->len > 0 ? g_array_index(phase->in_sittings, int, 0) : 1;
}

static bool is_chosen_in_time(const StudyGroup *group, size_t place, const Condition *chosen) {
    for (size_t i = 0; i < group->phases->len; i++) {
        const Phase *phase = group->phases->pdata[i];
        if (phase->original == chosen->decided_by)
            return first_sitting(phase) + (i > place) <= first_sitting(group->phases->pdata[place]);
    }
    return false;
}

void candidates_check_order(Outline *outline, const Protocol *protocol, const StudyGroup *group) {
    for (size_t i = 0; i < group->phases->len; i++) {
        const Phase *phase = group->phases->pdata[i];
        for (size_t j = 0; j < phase->conditions->len && !phase->is_implied; j++) {
            const Condition *chosen = protocol_condition(protocol, phase_condition(phase, j));
            if (chosen->decided_by && !is_chosen_in_time(group, i, chosen))
                outline_fault(
                    outline, line_of(outline, chosen, "choose_by"),
                    "the phase %s would play '%s' before the phase %s has chosen it. Give "
                    "%s its own 'methods', or let it come after %s for everyone",
                    phase->name, chosen->name, chosen->decided_by->name, phase->name,
                    chosen->decided_by->name);
        }
    }
}
