#include "harness/conditions/planner.h"

#include "common/parallel.h"
#include "common/random.h"
#include "common/text.h"
#include "harness/conditions/inputs.h"
#include "harness/conditions/levels.h"
#include "harness/participants/own_sofa.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/resample.h"

#include <math.h>

typedef struct {
    const Materials *materials;
    const Participant *participant;
    const HrirSet *measured;
    const Leveller *leveller;
    Plan *plan;
} Planning;

Materials *study_materials(Study *study, const Model *const *replacements, GError **error) {
    const Protocol *protocol = study_protocol(study, error);
    if (!protocol)
        return NULL;
    Materials *materials = materials_read(protocol, study->protocol_text, study->folder);
    materials_complete(materials, replacements);
    return materials;
}

static char *describe_adjustments(const Protocol *protocol, const HrirSet *hrirs) {
    g_autoptr(GPtrArray) notes = texts_new();
    if (hrirs->rate_hz != STUDY_RATE_HZ)
        texts_add(notes, "resampled from %g Hz", hrirs->rate_hz);
    double farthest_deg = 0;
    for (size_t i = 0; i < hrirs->count; i++)
        farthest_deg = fmax(farthest_deg, direction_separation_deg(protocol_direction(protocol, i),
                                                                   hrirs->directions[i]));
    if (farthest_deg >= 0.05)
        texts_add(notes, "taken from directions up to %.1f degrees off the targets", farthest_deg);
    return texts_join(notes, " and ");
}

static void replace_set(HrirSet **set, HrirSet *replacement) {
    hrir_set_free(*set);
    *set = replacement;
}

static HrirSet *as_convolved(const Materials *materials, const HrirSet *original) {
    HrirSet *hrirs = hrir_set_resample(original, STUDY_RATE_HZ);
    if (materials->protocol->itd == ITD_COMMON) {
        g_autofree double *itds_s = g_new(double, hrirs->count);
        for (size_t i = 0; i < hrirs->count; i++)
            itds_s[i] = spherical_head_itd_s(protocol_direction(materials->protocol, i));
        replace_set(&hrirs, hrir_set_with_itds(hrirs, itds_s));
    }
    if (materials->equaliser)
        replace_set(&hrirs, hrir_set_equalised(hrirs, materials->equaliser));
    return hrirs;
}

static bool plan_condition(const Planning *planning, size_t index, GError **error) {
    const Protocol *protocol = planning->materials->protocol;
    const Origin *origin = &planning->materials->origins[index];
    PlannedCondition *condition = &planning->plan->conditions[index];
    g_autoptr(HrirSet) estimate = NULL;
    if (origin->model) {
        g_autoptr(GPtrArray) limited = texts_new();
        estimate = model_estimate(origin->model, &planning->participant->person,
                                  protocol_directions(protocol), protocol->directions->len, limited,
                                  error);
        condition->limited_inputs = texts_join(limited, "; ");
        if (!estimate)
            return false;
    }
    const HrirSet *recorded = origin->fixed ? origin->fixed : planning->measured;
    const HrirSet *hrirs = estimate ? estimate : recorded;
    condition->origin_sha256 =
        g_strdup(origin->sha256 ? origin->sha256 : planning->participant->sofa_sha256);
    condition->notes = describe_adjustments(protocol, hrirs);
    condition->hrirs = as_convolved(planning->materials, hrirs);
    return leveller_match(planning->leveller, condition, error);
}

static bool condition_task(size_t index, void *context, GError **error) {
    const Planning *planning = context;
    if (plan_condition(planning, index, error))
        return true;
    g_prefix_error(error, "%s, %s: ", planning->participant->id,
                   protocol_condition(planning->materials->protocol, index)->name);
    return false;
}

static HrirSet *read_own_sofa(const Study *study, const Protocol *protocol,
                              const Participant *participant, GError **error) {
    g_autofree char *path = own_sofa_path(study, participant->sofa_sha256);
    HrirSet *hrirs = read_sofa_targets(path, protocol, participant->sofa_flip, error);
    if (!hrirs)
        g_prefix_error(error, "%s's own HRTFs: ", participant->id);
    return hrirs;
}

Plan *plan_make(const Study *study, const Materials *materials, const Participant *participant,
                const HrirSet *measured, GError **error) {
    const Protocol *protocol = materials->protocol;
    if (!check_inputs(protocol, participant, measured != NULL, error))
        return NULL;
    g_autoptr(HrirSet) own = NULL;
    if (!measured && protocol_find_condition(protocol, MEASURED_METHOD) >= 0) {
        measured = own = read_own_sofa(study, protocol, participant, error);
        if (!own)
            return NULL;
    }
    uint64_t seed = seed_derive(store_seed(study->store), participant->id, 0);
    g_autoptr(Plan) plan =
        plan_new(seed, protocol->conditions->len, schedule_make(protocol, seed, participant->slot));
    g_autoptr(Leveller) leveller = leveller_new(protocol, materials->source);
    Planning planning = {materials, participant, measured, leveller, plan};
    if (!parallel_for(plan->condition_count, 0, condition_task, &planning, error))
        return NULL;
    return g_steal_pointer(&plan);
}
