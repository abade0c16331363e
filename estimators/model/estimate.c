// From a model's parts to a listener's HRIRs.
#include "estimators/model/model.h"

#include "common/text.h"
#include "estimators/regression/itd_model.h"
#include "stimuli/hrtf/interaural.h"

#include <math.h>

// The networks of a whole sphere would take 300 MB, so they are not kept.
enum { MOST_KEPT_PARTS = 256 };

static Estimate estimate_for(const Model *model, GPtrArray *notes) {
    const ModelRecord *record = model_record(model);
    return (Estimate){.grid_count = record->directions->len,
                      .measurements = record->measurements,
                      .notes = notes};
}

static bool run_part(const Model *model, size_t part, const Person *person, Estimate *estimate,
                     GError **error) {
    const ModelRecord *record = model_record(model);
    bool keeps = record_part_count(record) <= MOST_KEPT_PARTS;
    g_autoptr(Weights) read = keeps ? NULL : model_read_part(model, part, error);
    const Weights *weights = keeps ? model_weights(model, part, error) : read;
    return weights && record->method->estimate(weights, person, estimate, error);
}

static bool run_parts(const Model *model, const Person *person, Estimate *estimate,
                      GError **error) {
    const ModelRecord *record = model_record(model);
    if (record->method->pooled)
        return run_part(model, 0, person, estimate, error);
    for (size_t part = 0; part < record_part_count(record); part++) {
        Response response = record_part_response(record, part);
        for (size_t d = 0; d < estimate->hrirs->count; d++) {
            estimate->response = hrir_set_response(estimate->hrirs, d, response.ear);
            if (estimate->places[d] == response.direction &&
                !run_part(model, part, person, estimate, error))
                return false;
        }
    }
    return true;
}

double *model_itds_s(const Model *model, const Person *person, GPtrArray *notes, GError **error) {
    const Weights *weights = model_weights(model, 0, error);
    Estimate estimate = estimate_for(model, notes);
    return weights ? itd_model_predict(weights, person, &estimate, error) : NULL;
}

bool model_check_directions(const Model *model, const Direction *directions, size_t count,
                            GError **error) {
    for (size_t i = 0; i < count; i++)
        if (direction_list_find(model_record(model)->directions, directions[i]) < 0)
            return fail(error,
                        "the %s model does not cover azimuth %g at elevation %g; 'earshot train "
                        "--azimuths' makes one that does",
                        model_record(model)->method->name, directions[i].azimuth_deg,
                        directions[i].elevation_deg);
    return true;
}

static HrirSet *estimate_directions(const Model *model, const Person *person,
                                    const Direction *directions, size_t count, bool with_itd,
                                    GPtrArray *notes, GError **error) {
    const ModelRecord *record = model_record(model);
    g_autoptr(HrirSet) set = hrir_set_new(directions, count, record->taps, record->rate_hz);
    g_autofree size_t *places = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        places[i] = (size_t)direction_list_find(record->directions, directions[i]);
    Estimate estimate = estimate_for(model, notes);
    estimate.hrirs = set;
    estimate.places = places;
    if (!run_parts(model, person, &estimate, error))
        return NULL;
    if (with_itd && record->method->minimum_phase) {
        g_autofree double *itds_s = model_itds_s(model, person, notes, error);
        if (!itds_s)
            return NULL;
        for (size_t i = 0; i < count; i++)
            hrir_restore_itd(set, i, itds_s[places[i]]);
    }
    for (size_t i = 0; i < count * EAR_COUNT * set->taps; i++)
        if (!isfinite(set->samples[i]))
            return fail_null(error, "its estimate for these measurements is not finite");
    return g_steal_pointer(&set);
}

static HrirSet *estimate_checked(const Model *model, const Person *person,
                                 const Direction *directions, size_t count, bool with_itd,
                                 GPtrArray *notes, GError **error) {
    g_autofree char *missing = model_missing_inputs(model, person);
    if (missing)
        return fail_null(error, "%s needs %s", model_record(model)->method->name, missing);
    if (!model_check_directions(model, directions, count, error))
        return NULL;
    g_autoptr(GPtrArray) unread = texts_new();
    HrirSet *set = estimate_directions(model, person, directions, count, with_itd,
                                       notes ? notes : unread, error);
    if (!set)
        g_prefix_error(error, "cannot use the model %s: ", model_path(model));
    return set;
}

HrirSet *model_estimate(const Model *model, const Person *person, const Direction *directions,
                        size_t count, GPtrArray *notes, GError **error) {
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        if (!model_record(model)->has_ear[ear])
            return fail_null(error, "the model %s lacks the %s ear", model_path(model),
                             ear_name(ear));
    return estimate_checked(model, person, directions, count, true, notes, error);
}

HrirSet *model_estimate_undelayed(const Model *model, const Person *person,
                                  const Direction *directions, size_t count, GError **error) {
    return estimate_checked(model, person, directions, count, false, NULL, error);
}
