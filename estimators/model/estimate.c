// From a model's parts to a listener's HRIRs.
#include "estimators/model/reader.h"
#include "estimators/regression/itd_model.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Model *model;
    const Person *person;
    bool with_itd;
    GPtrArray *notes;
    HrirSet *covered; // every direction of the model
    bool *wanted;     // [covered->count]
} Job;

static bool estimate_part(const Job *job, size_t part, GError **error) {
    const ModelRecord *record = model_record(job->model);
    const Method *method = record->method;
    Estimate estimate = {job->covered->count, job->covered->samples, job->notes};
    if (!method->pooled) {
        Response response = record_part_response(record, part);
        if (!job->wanted[response.direction])
            return true;
        estimate.samples = hrir_set_response(job->covered, response.direction, response.ear);
    }
    g_autoptr(Weights) weights = model_read_part(job->model, part, error);
    if (!weights || !method->estimate(weights, job->person, &estimate, error))
        return false;
    return !(method->minimum_phase && job->with_itd) ||
           itd_model_apply(weights, job->person, &estimate, error);
}

static HrirSet *estimate_directions(Job job, const Direction *directions, size_t count,
                                    GError **error) {
    const ModelRecord *record = model_record(job.model);
    g_autoptr(HrirSet) covered = hrir_set_new((const Direction *)record->directions->data,
                                              record->directions->len, CIPIC_TAPS, CIPIC_RATE_HZ);
    g_autofree bool *wanted = g_new0(bool, covered->count);
    g_autofree gssize *places = g_new(gssize, count);
    for (size_t i = 0; i < count; i++) {
        places[i] = hrir_set_find(covered, directions[i]);
        if (places[i] < 0)
            return fail_null(error,
                             "it does not cover azimuth %g at elevation %g; 'earshot train "
                             "--azimuths' makes one that does",
                             directions[i].azimuth_deg, directions[i].elevation_deg);
        wanted[places[i]] = true;
    }
    job.covered = covered;
    job.wanted = wanted;
    for (size_t part = 0; part < record_part_count(record); part++)
        if (!estimate_part(&job, part, error))
            return NULL;

    g_autoptr(HrirSet) set = hrir_set_new(directions, count, CIPIC_TAPS, CIPIC_RATE_HZ);
    for (size_t i = 0; i < count; i++)
        memcpy(hrir_set_response(set, i, EAR_LEFT),
               hrir_set_response(covered, (size_t)places[i], EAR_LEFT),
               EAR_COUNT * CIPIC_TAPS * sizeof(float));
    for (size_t i = 0; i < count * EAR_COUNT * CIPIC_TAPS; i++)
        if (!isfinite(set->samples[i]))
            return fail_null(error, "its estimate for these measurements is not finite");
    return g_steal_pointer(&set);
}

static HrirSet *run_job(Job job, const Direction *directions, size_t count, GError **error) {
    const Method *method = model_record(job.model)->method;
    g_autofree char *missing = method_missing_inputs(method, job.person);
    if (missing)
        return fail_null(error, "%s needs %s", method->name, missing);
    g_autoptr(GPtrArray) unread_notes = g_ptr_array_new_with_free_func(g_free);
    job.notes = job.notes ? job.notes : unread_notes;
    HrirSet *set = estimate_directions(job, directions, count, error);
    if (!set)
        g_prefix_error(error, "cannot use the model %s: ", model_path(job.model));
    return set;
}

HrirSet *model_estimate(const Model *model, const Person *person, const Direction *directions,
                        size_t count, GPtrArray *notes, GError **error) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        if (!model_record(model)->has_ear[ear])
            return fail_null(error, "the model %s lacks the %s ear", model_path(model),
                             ear_name(ear));
    Job job = {.model = model, .person = person, .with_itd = true, .notes = notes};
    return run_job(job, directions, count, error);
}

HrirSet *model_estimate_undelayed(const Model *model, const Person *person,
                                  const Direction *directions, size_t count, GError **error) {
    return run_job((Job){.model = model, .person = person}, directions, count, error);
}
