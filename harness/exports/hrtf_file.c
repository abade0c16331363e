#include "harness/exports/hrtf_file.h"

#include "common/text.h"
#include "harness/conditions/materials.h"
#include "harness/participants/details.h"
#include "harness/store/fits.h"
#include "stimuli/hrtf/grid.h"

#include <string.h>

// method_require would also offer the variants that only `evaluate` knows.
static const Method *find_estimator(const char *name, GError **error) {
    const Method *method = method_find(name);
    if (method && !method->evaluation_only)
        return method;
    g_autofree char *choices = text_choices(name, "estimators", method_names());
    return fail_call_null(error, "'%s' is not an estimator.%s", name, choices);
}

// The model that the study uses for the method, else the shipped one.
static Model *open_study_model(Study *study, const Method *method, GError **error) {
    g_autoptr(Materials) materials = materials_of_study(study, error);
    if (!materials)
        return NULL;
    gssize index = protocol_find_condition(materials->protocol, method->name);
    const Model *used = index < 0 ? NULL : materials->origins[index].model;
    if (index >= 0 && !used && !check_no_faults(materials->faults, error))
        return NULL;
    return model_open_for(method, used ? model_path(used) : NULL, error);
}

// Hardly any database was measured from below, so that hole goes without saying.
static bool surrounds_listener(const HrirSet *hrirs) {
    const Direction sides[] = {{0, 0}, {90, 0}, {180, 0}, {-90, 0}, {0, 90}};
    g_autoptr(Grid) grid = grid_new(hrirs->directions, hrirs->count);
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (!grid_blend(grid, sides[i], &(Blend){0}))
            return false;
    return true;
}

static void note_lacking_directions(const HrirSet *hrirs, GPtrArray *notes) {
    if (surrounds_listener(hrirs))
        return;
    bool is_level = directions_are_level(hrirs->directions, hrirs->count);
    g_autofree char *grid = grid_description(hrirs->directions, hrirs->count);
    texts_add(notes,
              "the model knows only %s, so the file %s. The shipped model of spectral covers the "
              "whole sphere",
              grid,
              is_level ? "has no elevations and will sound the same above and below"
                       : "lacks all other directions");
}

static bool write_hrtfs(const char *path, const char *id, const HrirSet *hrirs, const Model *model,
                        const char *making, size_t *count, GError **error) {
    const ModelRecord *record = model_record(model);
    g_autofree char *title = g_strdup_printf("HRTFs estimated by %s", record->method->name);
    g_autofree char *summary = model_summary(model);
    g_autofree char *comment = g_strdup_printf("Estimated, not measured. Model: %s, SHA-256 %s.%s",
                                               summary, model_sha256(model), making);
    return sofa_write(path, hrirs,
                      &(SofaDescription){title, id, comment, .licence = record->licence,
                                         .credit = record->credit, .for_players = true,
                                         .count = count},
                      error);
}

static bool write_fit(Study *study, const char *id, const EstimateRequest *request, size_t *count,
                      GPtrArray *notes, GError **error) {
    if (request->model)
        return fail_call(error,
                         "--model does not go with %s, whose HRTFs are stored when the fit ends",
                         request->method);
    g_auto(FitResult) fit = store_load_fit(study_store(study), id);
    if (!store_check(study_store(study), error))
        return false;
    if (!fit.hrirs)
        return fail(error,
                    "%s has not finished a fit. Name %s among the protocol's methods and use "
                    "'earshot run', or use 'earshot fit'",
                    id, request->method);
    g_autoptr(Model) model = study_find_model(study_folder(study), fit.model_sha256);
    if (!model)
        return fail(error,
                    "%s lacks the model of the fit, whose terms go into the file. Put back "
                    "%s/" MODELS_FOLDER "/%s.model",
                    study_folder(study), study_folder(study), fit.model_sha256);
    bool is_fitted = strcmp(fit.verdict, "fitted") == 0;
    if (!is_fitted)
        texts_add(notes, "the answers of the fit were %s, so these are the unfitted HRTFs",
                  fit.verdict);
    g_autofree char *making =
        g_strdup_printf(" %s %s answers, and equalised for the diffuse field.",
                        is_fitted ? "Fitted to" : "Left unfitted by",
                        study_is_simulated(study) ? "a simulated listener's" : "the listener's");
    note_lacking_directions(fit.hrirs, notes);
    return write_hrtfs(request->destination, id, fit.hrirs, model, making, count, error);
}

bool study_estimate(Study *study, const Participant *participant, const EstimateRequest *request,
                    size_t *count, GPtrArray *notes, GError **error) {
    const Method *method = find_estimator(request->method, error);
    if (!method || !study_check_destination(study, request->destination, error) ||
        !check_destination(request->destination, request->model, error) ||
        !sofa_check_name(request->destination, error))
        return false;
    if (strcmp(method->name, FITTED_METHOD) == 0)
        return write_fit(study, participant->id, request, count, notes, error);

    g_autoptr(Model) model = request->model ? model_open_for(method, request->model, error)
                                            : open_study_model(study, method, error);
    if (!model)
        return false;
    const GArray *grid = model_record(model)->directions;
    g_autoptr(HrirSet) hrirs = model_estimate(
        model, &participant->person, (const Direction *)grid->data, grid->len, notes, error);
    if (!hrirs)
        return fail_in(error, "%s: ", participant->id);
    const char *making = notes->len > 0 ? " Some inputs were limited." : "";
    const char *unused = participant_unused_photos(participant, method->needs_ear_image);
    if (unused)
        texts_add(notes, "%s", unused);
    note_lacking_directions(hrirs, notes);
    return write_hrtfs(request->destination, participant->id, hrirs, model, making, count, error);
}
