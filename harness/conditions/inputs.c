#include "harness/conditions/inputs.h"

#include "common/text.h"

static char *missing_for(const Condition *condition, const Person *person, bool has_own_hrtfs) {
    if (condition->kind == CONDITION_ESTIMATED)
        return method_missing_inputs(method_find(condition->name), person);
    bool lacks_file = condition->kind == CONDITION_MEASURED && !has_own_hrtfs;
    return lacks_file ? g_strdup("a SOFA file") : NULL;
}

static char *list_needs(const Protocol *protocol, const Person *person, bool has_own_hrtfs) {
    g_autoptr(GPtrArray) needs = texts_new();
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        g_autofree char *missing = missing_for(condition, person, has_own_hrtfs);
        if (missing)
            texts_add(needs, "%s needs %s", condition->name, missing);
    }
    return texts_join(needs, "; ");
}

char *missing_inputs(const Protocol *protocol, const Participant *participant) {
    return list_needs(protocol, &participant->person, participant->sofa_sha256);
}

static MeasurementSet measurements_needed_by(const Method *method) {
    return method->required;
}

// A method that can learn from subjects with any measurements takes any from a listener too.
MeasurementSet measurements_used_by(const Method *method) {
    return method->learns_from_all ? FIRST_MEASUREMENTS(MEASUREMENT_COUNT) : method->required;
}

static MeasurementSet over_methods(const Protocol *protocol, MeasurementSet (*of)(const Method *)) {
    MeasurementSet all = 0;
    for (size_t i = 0; i < protocol->conditions->len; i++)
        if (protocol_condition(protocol, i)->kind == CONDITION_ESTIMATED)
            all |= of(method_find(protocol_condition(protocol, i)->name));
    return all;
}

MeasurementSet needed_measurements(const Protocol *protocol) {
    return over_methods(protocol, measurements_needed_by);
}

MeasurementSet used_measurements(const Protocol *protocol) {
    return over_methods(protocol, measurements_used_by);
}
