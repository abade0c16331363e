// From a model's parts to a listener's HRIRs.
#include "estimators/model/model.h"

#include "common/text.h"
#include "estimators/network/network.h"
#include "estimators/regression/itd_model.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/interpolation.h"

#include <math.h>

// The networks of a whole sphere would take 300 MB, so they are not kept.
enum { MOST_KEPT_PARTS = 256 };

static Estimate estimate_for(const Model *model, GPtrArray *notes) {
    const ModelRecord *record = model_record(model);
    return (Estimate){.grid_count = record->directions->len,
                      .measurements = record->measurements,
                      .notes = notes,
                      .restore_itd = hrir_restore_itd};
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

// Each network has errors of its own, so only those of a dense grid are blended.
static bool spans_a_gap(const ModelRecord *record, const Blend *blend) {
    const double widest_deg = 43; // across a cell of a grid of 30-degree steps
    const Direction *own = (const Direction *)record->directions->data;
    for (size_t i = 0; !record->method->pooled && i < blend->count; i++)
        if (direction_separation_deg(own[blend->corners[i]],
                                     own[blend->corners[(i + 1) % blend->count]]) > widest_deg)
            return true;
    return false;
}

static bool find_blend(const Model *model, Direction direction, Blend *blend) {
    gssize place = direction_list_find(model_record(model)->directions, direction);
    *blend = (Blend){1, {(size_t)place}, {1}};
    return place >= 0 || (grid_blend(model_grid(model), direction, blend) &&
                          !spans_a_gap(model_record(model), blend));
}

// What `earshot train` needs to be told for a model that has these directions.
static char *training_option(const Method *method, const Direction *directions, size_t count) {
    bool is_level = directions_are_level(directions, count);
    if (method->pooled && !is_level)
        return g_strdup("--azimuths sphere");
    GString *text = g_string_new(is_level ? "--azimuths " : "--directions ");
    for (size_t i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%.7g", i ? "," : "", directions[i].azimuth_deg);
        if (!is_level)
            g_string_append_printf(text, "/%.7g", directions[i].elevation_deg);
    }
    return g_string_free(text, FALSE);
}

bool model_check_directions(const Model *model, const Direction *directions, size_t count,
                            GError **error) {
    size_t first = 0;
    while (first < count && find_blend(model, directions[first], &(Blend){0}))
        first++;
    if (first == count)
        return true;
    const ModelRecord *record = model_record(model);
    const char *name = record->method->name;
    const Direction *own = (const Direction *)record->directions->data;
    g_autofree char *holds = grid_description(own, record->directions->len);
    g_autofree char *option = training_option(record->method, directions, count);
    bool has_hole = record->method->pooled && !directions_are_level(own, record->directions->len);
    return fail(
        error,
        "the %s model does not cover azimuth %g at elevation %g: it holds %s, too far from "
        "there to interpolate.\n%s, or run 'earshot train --database DIR --methods %s --out "
        "models %s' and name models/%s.model under [models]. DIR is %s, for which "
        "--measurements gives the table",
        name, directions[first].azimuth_deg, directions[first].elevation_deg, holds,
        has_hole ? "Choose other directions" : "Use spectral, which ships for the sphere", name,
        option, name,
        has_hole ? "a folder of SOFA files that reach there" : "CIPIC, or a folder of SOFA files");
}

// The model's own responses at `places`, which are indices of the record's directions.
static HrirSet *estimate_places(const Model *model, const Person *person, const GArray *places,
                                bool with_itd, GPtrArray *notes, GError **error) {
    const ModelRecord *record = model_record(model);
    Estimate estimate = estimate_for(model, notes);
    estimate.places = (const size_t *)places->data;
    g_autofree Direction *directions = g_new(Direction, places->len);
    for (size_t i = 0; i < places->len; i++)
        directions[i] = g_array_index(record->directions, Direction, estimate.places[i]);
    g_autoptr(HrirSet) set = hrir_set_new(directions, places->len, record->taps, record->rate_hz);
    estimate.hrirs = set;
    bool estimated = run_parts(model, person, &estimate, error);
    g_clear_pointer(&estimate.network, network_free);
    if (!estimated)
        return NULL;
    if (with_itd && record->method->minimum_phase) {
        g_autofree double *itds_s = model_itds_s(model, person, notes, error);
        if (!itds_s)
            return NULL;
        for (size_t i = 0; i < set->count; i++)
            estimate.restore_itd(set, i, itds_s[estimate.places[i]]);
    }
    for (size_t i = 0; i < set->count * EAR_COUNT * set->taps; i++)
        if (!isfinite(set->samples[i]))
            return fail_null(error, "its estimate for these measurements is not finite");
    return g_steal_pointer(&set);
}

// Lists each corner once, and renumbers the blends' corners by that list.
static GArray *gather_corners(Blend *blends, size_t count, size_t grid_count) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree size_t *numbers = g_new0(size_t, grid_count); // from 1
    for (Blend *blend = blends; blend < blends + count; blend++) {
        for (size_t *corner = blend->corners; corner < blend->corners + blend->count; corner++) {
            if (!numbers[*corner])
                numbers[*corner] = g_array_append_vals(places, corner, 1)->len;
            *corner = numbers[*corner] - 1;
        }
    }
    return places;
}

static HrirSet *estimate_checked(const Model *model, const Person *person,
                                 const Direction *directions, size_t count, bool with_itd,
                                 GPtrArray *notes, GError **error) {
    const ModelRecord *record = model_record(model);
    g_autofree char *missing = model_missing_inputs(model, person);
    if (missing)
        return fail_null(error, "%s needs %s", record->method->name, missing);
    g_autofree Blend *blends = g_new(Blend, count);
    for (size_t i = 0; i < count; i++)
        if (!find_blend(model, directions[i], &blends[i]) &&
            !model_check_directions(model, directions, count, error))
            return NULL;

    g_autoptr(GArray) places = gather_corners(blends, count, record->directions->len);
    g_autoptr(GPtrArray) unread = texts_new();
    g_autoptr(HrirSet) corners =
        estimate_places(model, person, places, with_itd, notes ? notes : unread, error);
    if (!corners)
        return fail_in_null(error, "cannot use the model %s: ", model_path(model));
    return hrir_set_blended(corners, blends, directions, count);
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
