#include "harness/plan/planner.h"

#include "common/parallel.h"
#include "common/random.h"
#include "common/text.h"
#include "harness/participants/allocation.h"
#include "harness/store/history.h"
#include "harness/study/versions.h"
#include "stimuli/hrtf/diffuse_field.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/hrtf/grid.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/interpolation.h"
#include "stimuli/resample.h"

#include <math.h>

char *usable_methods(const Participant *participant) {
    g_autoptr(GPtrArray) usable = texts_new();
    for (const char *const *name = method_names(); *name; name++) {
        g_autofree char *missing =
            method_lacks(method_find(*name), ALL_MEASUREMENTS, &participant->person);
        if (!missing)
            texts_add(usable, "%s", *name);
    }
    if (participant->sofa_sha256)
        texts_add(usable, MEASURED_METHOD);
    return texts_join(usable, ", ");
}

static void hrtfs_clear(Hrtfs *hrtfs) {
    g_clear_pointer(&hrtfs->targets, hrir_set_free);
    g_clear_pointer(&hrtfs->around, hrir_set_free);
    g_clear_pointer(&hrtfs->field, hrir_set_free);
    g_ptr_array_unref(hrtfs->notes);
    g_ptr_array_unref(hrtfs->limited_inputs);
    g_ptr_array_unref(hrtfs->warnings);
    g_free(hrtfs->sha256);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hrtfs, hrtfs_clear)

static void replace_set(HrirSet **set, HrirSet *replacement) {
    hrir_set_free(*set);
    *set = replacement;
}

// False for a direction that only stands for a range of random targets.
static bool is_listed(const Protocol *protocol, Direction target) {
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        for (size_t j = 0; phase->random_targets == 0 && j < phase->directions->len; j++)
            if (direction_equal(phase_target(protocol, phase, j), target))
                return true;
    }
    return false;
}

static void note_adjustments(const Protocol *protocol, const Condition *condition,
                             const HrirSet *hrirs, GPtrArray *notes) {
    const Direction *targets = (const Direction *)condition->targets->data;
    if (hrirs->rate_hz != STUDY_RATE_HZ)
        texts_add(notes, "resampled from %g Hz", hrirs->rate_hz);
    double farthest_deg = 0;
    size_t interpolated = 0, listed = 0;
    for (size_t i = 0; i < hrirs->count; i++) {
        if (condition->has_random_targets && !is_listed(protocol, targets[i]))
            continue;
        listed++;
        farthest_deg =
            fmax(farthest_deg, direction_separation_deg(targets[i], hrirs->directions[i]));
        interpolated += hrirs->interpolated[i];
    }
    if (farthest_deg >= 0.05)
        texts_add(notes, "taken from directions up to %.1f degrees off the targets", farthest_deg);
    if (interpolated > 0)
        texts_add(notes, "interpolated at %zu of %zu targets", interpolated, listed);
    if (condition->has_random_targets)
        texts_add(notes, "interpolated for each random target");
}

// At rest, tracked sound is then the still one at these too.
static HrirSet *with_interpolated_targets(const HrirSet *field, const HrirSet *targets) {
    size_t count = field->count;
    g_autoptr(GArray) directions =
        g_array_append_vals(direction_list_new(), field->directions, (guint)count);
    for (size_t i = 0; i < targets->count; i++)
        if (targets->interpolated[i])
            g_array_append_val(directions, targets->directions[i]);
    HrirSet *all = hrir_set_new((const Direction *)directions->data, directions->len, field->taps,
                                field->rate_hz);
    for (size_t i = 0; i < field->count; i++)
        hrir_set_copy_pair(all, i, field, i);
    for (size_t i = 0; i < targets->count; i++)
        if (targets->interpolated[i])
            hrir_set_copy_pair(all, count++, targets, i);
    return all;
}

// Gives the filter.
static HrirSet *equalise_diffuse_field(Hrtfs *hrtfs) {
    HrirSet *filter = diffuse_field_filter(hrtfs->around);
    g_autofree char *grid = grid_description(hrtfs->around->directions, hrtfs->around->count);
    replace_set(&hrtfs->targets, hrir_set_equalised(hrtfs->targets, filter));
    texts_add(hrtfs->notes, "diffuse-field equalised over %s", grid);
    return filter;
}

HrirSet *hrirs_as_convolved(const Protocol *protocol, const HrirSet *hrirs,
                            const Direction *targets, const HrirSet *equaliser) {
    HrirSet *convolved = hrir_set_resample(hrirs, STUDY_RATE_HZ);
    if (protocol->itd == ITD_COMMON) {
        g_autofree double *itds_s = g_new(double, hrirs->count);
        for (size_t i = 0; i < hrirs->count; i++)
            itds_s[i] = spherical_head_itd_s(targets[i]);
        replace_set(&convolved, hrir_set_with_itds(convolved, itds_s));
    }
    if (equaliser)
        replace_set(&convolved, hrir_set_equalised(convolved, equaliser));
    return convolved;
}

// Either may be NULL. Gives NULL if both are.
static HrirSet *joint_filter(const HrirSet *diffuse, const HrirSet *equaliser) {
    if (!diffuse)
        return equaliser ? hrir_set_padded(equaliser, 0, 0) : NULL;
    HrirSet *filter = hrir_set_resample(diffuse, STUDY_RATE_HZ);
    if (equaliser)
        replace_set(&filter, hrir_set_equalised(filter, equaliser));
    return filter;
}

HrirSet *stimuli_from_field(const Stimuli *stimuli, const Direction *targets, size_t count) {
    HrirSet *hrirs = hrir_set_at(stimuli->field, targets, count, 0, "", NULL);
    // A hole too small for the grid to have met must not end a test.
    hrirs = hrirs ? hrirs : hrir_set_at(stimuli->field, targets, count, 180, "", NULL);
    if (stimuli->filter)
        replace_set(&hrirs, hrir_set_equalised(hrirs, stimuli->filter));
    return hrirs;
}

bool stimuli_make(const Materials *materials, size_t condition, const HrtfRequest *request,
                  const HrirSet *equaliser, Stimuli *stimuli, GError **error) {
    const Protocol *protocol = materials->protocol;
    const Direction *targets =
        (const Direction *)protocol_condition(protocol, condition)->targets->data;
    g_auto(Hrtfs) hrtfs = {
        .notes = texts_new(), .limited_inputs = texts_new(), .warnings = texts_new()};
    if (origin_hrtfs(&materials->origins[condition], request, &hrtfs, error)) {
        note_adjustments(protocol, protocol_condition(protocol, condition), hrtfs.targets,
                         hrtfs.notes);
        // Random targets are drawn from the field, and should be interpolated only once.
        if (hrtfs.field && !protocol_condition(protocol, condition)->has_random_targets)
            replace_set(&hrtfs.field, with_interpolated_targets(hrtfs.field, hrtfs.targets));
        g_autoptr(HrirSet) diffuse = hrtfs.around ? equalise_diffuse_field(&hrtfs) : NULL;
        *stimuli = (Stimuli){
            .hrirs = hrirs_as_convolved(protocol, hrtfs.targets, targets, equaliser),
            .origin_sha256 = g_steal_pointer(&hrtfs.sha256),
            .notes = texts_join(hrtfs.notes, " and "),
            .limited_inputs = texts_join(hrtfs.limited_inputs, "; "),
            .warnings = texts_join(hrtfs.warnings, "; "),
        };
        if (hrtfs.field && !materials->context.is_trial_run) {
            stimuli->field =
                hrirs_as_convolved(protocol, hrtfs.field, hrtfs.field->directions, NULL);
            stimuli->filter = joint_filter(diffuse, equaliser);
        }
        if (levels_match_sources(materials->levellers, protocol->sources->len, stimuli, error))
            return true;
    }
    return fail_in(error, "%s, %s: ", request->participant->id,
                   protocol_condition(protocol, condition)->name);
}

typedef struct {
    const Materials *materials;
    const HrtfRequest *request;
    const HrirSet *equaliser;
    Plan *plan;
} Planning;

static Stimuli levels_of(const Stimuli *stimuli) {
    Stimuli levels = {.gain_db = stimuli->gain_db,
                      .peak_dbfs = stimuli->peak_dbfs,
                      .highest_level_dbfs = stimuli->highest_level_dbfs,
                      .mean_level_dbfs = stimuli->mean_level_dbfs};
    memcpy(levels.offsets_db, stimuli->offsets_db, sizeof levels.offsets_db);
    return levels;
}

static bool plan_condition(size_t index, void *context, GError **error) {
    const Planning *planning = context;
    Stimuli *stimuli = &planning->plan->conditions[index];
    if (!planning->plan->group->hears[index])
        return true;
    const Plan *other = planning->request->other;
    if (other && other->group->hears[index] &&
        (!other->conditions[index].hrirs ||
         origin_is_shared(&planning->materials->origins[index]))) {
        *stimuli = levels_of(&other->conditions[index]);
        return true;
    }
    if (!stimuli_make(planning->materials, index, planning->request, planning->equaliser, stimuli,
                      error))
        return false;
    if (protocol_condition(planning->materials->protocol, index)->decided_by)
        stimuli_clear(stimuli);
    return true;
}

Plan *plan_make(const Study *study, const Materials *materials, HrtfRequest request,
                GError **error) {
    const Protocol *protocol = materials->protocol;
    const Participant *participant = request.participant;
    const StudyGroup *group = protocol_find_group(protocol, participant->group);
    g_autofree char *missing = materials_missing(materials, &request),
                    *usable = missing ? usable_methods(participant) : NULL;
    if (missing)
        return fail_null(
            error,
            "%s lacks inputs: %s.\nAdd them with 'earshot participant edit', or choose "
            "methods that would work: %s",
            participant->id, missing, usable);
    if (!group)
        return fail_null(error,
                         "%s is in no group. Give them one with 'earshot participant edit --group'",
                         participant->id);
    uint64_t seed = seed_derive(store_seed(study_store(study)), participant->id, 0);
    g_autoptr(Plan) plan = plan_new(protocol, group, seed, participant->slot);
    g_autoptr(HrirSet) equaliser = NULL;
    if (!materials_equaliser(materials, participant->id, &equaliser, &plan->equaliser_sha256,
                             error))
        return NULL;
    Planning planning = {materials, &request, equaliser, plan};
    return parallel_for(protocol->conditions->len, 0, plan_condition, &planning, error)
               ? g_steal_pointer(&plan)
               : NULL;
}

GArray *plan_parts(const Plan *plan) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    for (int sitting = 1; sitting <= plan->protocol->sittings; sitting++) {
        for (size_t i = 0; i < plan->group->phases->len; i++) {
            const Phase *phase = plan->group->phases->pdata[i];
            Part part = {(int)parts->len + 1,
                         sitting,
                         phase,
                         phase->is_implied,
                         phase->practice,
                         .trials = (int)phase->trial_count,
                         .limit_s = 60 * phase->minutes};
            if (phase_runs_in(phase, sitting))
                g_array_append_val(parts, part);
        }
    }
    return parts;
}

// ---- Putting it on record

// A plan outlives a run that ended before any answer, so that what was heard in it stays on record.
// It goes if one of the participant's own files has been replaced since.
static bool is_stored(Store *store, const char *id, const Protocol *protocol, const Plan *plan) {
    g_autoptr(Plan) stored = store_load_plan(store, id, protocol);
    g_autoptr(GArray) parts = plan_parts(plan), stored_parts = store_load_parts(store, id, NULL);
    bool same = plan->group == stored->group && parts->len == stored_parts->len &&
                g_strcmp0(plan->equaliser_sha256, stored->equaliser_sha256) == 0;
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Stimuli *now = &plan->conditions[i];
        same &=
            !now->hrirs || g_strcmp0(now->origin_sha256, stored->conditions[i].origin_sha256) == 0;
    }
    return same;
}

// `plan` is NULL to keep the stored one.
static int store_version_and_plan(Study *study, const Materials *materials, const char *id,
                                  const Plan *plan, bool may_add, GError **error) {
    for (size_t i = 0; i < materials->models->len; i++)
        if (!study_keep_model(study, materials->models->pdata[i], error))
            return 0;

    Store *store = study_store(study);
    store_begin(store);
    allocation_settle(study);
    if (plan)
        store_delete_unanswered_plan(store, id);
    if (!store_has_answers(store, NULL))
        store_delete_unused_versions(store);
    // Another booth may have added a version, or an answer, while the plan was being made.
    int version;
    bool matched =
        match_version(study, materials->protocol, materials->version, may_add, &version, error);
    if (matched && version == 0)
        version =
            store_add_version(store, materials->version, materials->protocol, materials->sounds);
    if (matched && plan) {
        g_autoptr(GArray) parts = plan_parts(plan);
        store_add_plan(store, id, version, plan);
        store_add_parts(store, id, parts);
    }
    return store_conclude(store, matched, error) ? version : 0;
}

int plan_settle(Study *study, Materials *materials, const Participant *participant,
                const SittingOptions *options, GError **error) {
    Store *store = study_store(study);
    const char *id = participant->id;
    int version;
    if (!check_no_faults(materials->faults, error) ||
        !match_version(study, materials->protocol, materials->version, options->new_version,
                       &version, error))
        return 0;
    bool has_begun = store_has_answers(store, id);
    if ((!has_begun || version == 0) && !materials_load(materials, error))
        return 0;
    g_autoptr(Plan) plan =
        has_begun
            ? NULL
            : plan_make(study, materials,
                        (HrtfRequest){.participant = participant, .measured = options->measured},
                        error);
    if (!has_begun && !plan)
        return 0;
    if (plan && version != 0 && store_plan_version(store, id) == version &&
        is_stored(store, id, materials->protocol, plan))
        g_clear_pointer(&plan, plan_free);
    if (!store_check(store, error) ||
        (options->may_begin && !options->may_begin(options->context, error)))
        return 0;
    return store_version_and_plan(study, materials, id, plan, options->new_version, error);
}
