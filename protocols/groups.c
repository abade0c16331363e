// From the [group] sections to the phases and conditions of each group.
#include "protocols/phases.h"

#include "common/text.h"

bool study_group_takes(const StudyGroup *group, const Phase *phase) {
    return group->phase_names->len == 0 || names_have(group->phase_names, phase->name);
}

const GPtrArray *study_group_methods(const StudyGroup *group, const Phase *phase) {
    return group->methods->len > 0 ? group->methods : phase->methods;
}

static void check_names(Outline *outline, const Protocol *protocol, const Section *section,
                        const StudyGroup *group) {
    for (size_t i = 0; i < group->phase_names->len; i++)
        if (!protocol_find_phase(protocol, group->phase_names->pdata[i]))
            outline_fault(outline, section_setting(section, "phases"),
                          "phases: there is no [" PHASE_SECTION " %s]",
                          (char *)group->phase_names->pdata[i]);
}

void groups_read(Outline *outline, const Vocabulary *vocabulary, Protocol *protocol) {
    for (size_t i = 0; i < MAX(outline->groups->len, 1); i++) {
        const Section *section = outline->groups->len > 0 ? outline->groups->pdata[i] : NULL;
        StudyGroup *group = pool_alloc(protocol->pool, StudyGroup, 1);
        *group = (StudyGroup){
            section ? section->heading->value : NULL, .phases = pool_list(protocol->pool),
            .phase_names = pool_list(protocol->pool), .methods = pool_list(protocol->pool)};
        g_ptr_array_add(protocol->groups, group);
        if (section) {
            outline_read_section(outline, section, IN_GROUP, vocabulary, group);
            check_names(outline, protocol, section, group);
        }
    }
    for (size_t i = 0; i < outline->phases->len && outline->faults->len == 0; i++) {
        bool is_taken = false;
        for (size_t j = 0; j < protocol->groups->len; j++)
            is_taken |= study_group_takes(protocol_group(protocol, j), protocol_phase(protocol, i));
        if (!is_taken)
            outline_fault(outline, ((const Section *)outline->phases->pdata[i])->heading,
                          "no group takes this phase. Add it to the 'phases' of one");
    }
}

// It has no conditions yet.
static Phase *add_copy(Pool *pool, StudyGroup *group, const Phase *phase, int place) {
    Phase *copy = pool_copy(pool, phase);
    copy->conditions = pool_array(pool, size_t);
    g_ptr_array_insert(group->phases, place, copy);
    return copy;
}

static void add_phase(const Protocol *protocol, StudyGroup *group, const Phase *phase) {
    Phase *copy = add_copy(protocol->pool, group, phase, -1);
    const GPtrArray *methods = study_group_methods(group, phase);
    for (size_t i = 0; i < methods->len; i++) {
        size_t condition = protocol_find_condition(protocol, methods->pdata[i]);
        g_array_append_val(copy->conditions, condition);
    }
    candidates_put_in(protocol, copy);
    for (size_t i = 0; i < copy->conditions->len; i++)
        group->hears[phase_condition(copy, i)] = true;
    phase_count_trials(copy);
}

// A group takes an implied phase if it hears a condition that awaits it.
static void add_implied(Pool *pool, StudyGroup *group, const Phase *phase) {
    Phase *copy = NULL;
    for (size_t i = 0; i < phase->conditions->len; i++) {
        size_t condition = phase_condition(phase, i);
        if (!group->hears[condition])
            continue;
        copy = copy ? copy : add_copy(pool, group, phase, 0);
        g_array_append_val(copy->conditions, condition);
    }
}

void groups_complete(Protocol *protocol) {
    for (size_t i = 0; i < protocol->groups->len; i++) {
        StudyGroup *group = protocol->groups->pdata[i];
        for (size_t j = 0; j < protocol->phases->len; j++)
            if (!protocol_phase(protocol, j)->is_implied &&
                study_group_takes(group, protocol_phase(protocol, j)))
                add_phase(protocol, group, protocol_phase(protocol, j));
        for (size_t j = 0; j < protocol->phases->len; j++)
            if (protocol_phase(protocol, j)->is_implied)
                add_implied(protocol->pool, group, protocol_phase(protocol, j));
    }
}

const StudyGroup *protocol_find_group(const Protocol *protocol, const char *name) {
    for (size_t i = 0; i < protocol->groups->len; i++) {
        const StudyGroup *group = protocol_group(protocol, i);
        if (!group->name || (name && g_ascii_strcasecmp(group->name, name) == 0))
            return group;
    }
    return NULL;
}

size_t study_group_trial_count(const Protocol *protocol, const StudyGroup *group) {
    size_t count = 0;
    for (size_t i = 0; i < group->phases->len; i++) {
        const Phase *phase = group->phases->pdata[i];
        size_t sittings = phase->in_sittings->len;
        if (!phase->is_implied && phase->minutes == 0)
            count += phase->trial_count * (sittings > 0 ? sittings : (size_t)protocol->sittings);
    }
    return count;
}
