#include "harness/simulation/simulation.h"

#include "common/text.h"
#include "harness/preparation/creation.h"
#include "harness/results/tracker_facts.h"
#include "harness/simulation/panel.h"
#include "harness/simulation/simulated_sitting.h"

enum { USUAL_FOLDS = 5 };

static char *find_kemar(GError **error) {
    const char *name = "libmysofa/MIT_KEMAR_normal_pinna.sofa";
    for (const char *const *folder = g_get_system_data_dirs(); *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return fail_null(error,
                     "the virtual listener's ears, %s, are in no folder of XDG_DATA_DIRS "
                     "such as /usr/share; install libmysofa (on Debian, libmysofa1)",
                     name);
}

bool study_answer_simulated(Study *study, const char *id, GError **error) {
    g_autofree char *path = find_kemar(error);
    g_autoptr(HrirSet) ears = path ? sofa_read_all(path, &(SofaRequest){0}, error) : NULL;
    store_begin(study_store(study));
    bool done =
        ears && simulate_sittings(study, id, &(Answerer){0}, ears, NULL, &(size_t){0}, error);
    return store_conclude(study_store(study), done, error);
}

// The original's protocol with its own models, if the simulation can go ahead.
static Materials *checked_materials(const Simulation *simulation, GError **error) {
    const Protocol *protocol = study_protocol(simulation->original, error);
    if (!protocol || !study_check_new_folder(simulation->folder, error))
        return NULL;
    g_autoptr(Materials) materials =
        materials_open(protocol, "", study_folder(simulation->original));
    if (simulation->guessing > 0 && !materials->fit_model && materials->faults->len == 0)
        return fail_null(error,
                         "--guessing applies to a fit's trials, and the protocol has no fit");
    const char *note = tracker_simulation_note(protocol);
    if (note)
        texts_add(simulation->notes, "%s", note);
    return g_steal_pointer(&materials);
}

// ---- A dataset's subjects

// The fit keeps the protocol's own model, unless that was learnt from this very dataset.
static void add_if_trained(GPtrArray *methods, const Method *method, const Model *own,
                           const Dataset *dataset) {
    method = method_trained(method);
    bool keeps_own = method->from_answers && own &&
                     g_ascii_strcasecmp(model_record(own)->dataset, dataset->name) != 0;
    if (!keeps_own && !g_ptr_array_find(methods, method, NULL))
        g_ptr_array_add(methods, (void *)method);
}

// Ended by NULL.
static GPtrArray *methods_to_train(const Materials *materials, const Dataset *dataset) {
    GPtrArray *methods = g_ptr_array_new();
    for (size_t i = 0; i < materials->protocol->conditions->len; i++) {
        const Origin *origin = &materials->origins[i];
        const Method *method = condition_method(origin->condition);
        if (method)
            add_if_trained(methods, method, origin->model, dataset);
    }
    if (materials->fit_model)
        add_if_trained(methods, method_find(FITTED_METHOD), materials->fit_model, dataset);
    g_ptr_array_add(methods, NULL);
    return methods;
}

// Such as "cipic-003".
static char *participant_id(const Dataset *dataset, const Subject *subject) {
    g_autofree char *name = g_ascii_strdown(dataset->name, -1);
    g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS, '-');
    bool is_number = subject->id[strspn(subject->id, G_CSET_DIGITS)] == '\0';
    int zeros = is_number ? MAX(3 - (int)strlen(subject->id), 0) : 0;
    return g_strdup_printf("%.16s-%.*s%s", name, zeros, "000", subject->id);
}

static bool simulate_cohort(Simulation *simulation, const Cohort *cohort,
                            const CrossValidation *validation, GError **error) {
    const Method *const *methods = cohort->request.methods;
    size_t count = cohort->subjects->len;
    size_t fold_count = validation->folds ? validation->folds : MIN(count, USUAL_FOLDS);
    g_autoptr(Folds) folds = methods[0] ? folds_new(cohort, fold_count, error) : NULL;
    for (const Method *const *method = methods; *method; method++)
        if (!folds || !folds_train(folds, *method, validation->cache, &validation->trainer, error))
            return false;

    g_autoptr(GPtrArray) ids = texts_new();
    g_autofree Enrolment *listeners = g_new(Enrolment, count);
    for (size_t i = 0; i < count; i++) {
        const Subject *subject = cohort->subjects->pdata[i];
        g_ptr_array_add(ids, participant_id(cohort->dataset, subject));
        listeners[i] = (Enrolment){.id = ids->pdata[i], .person = &subject->person};
    }
    Panel panel = {listeners, count, cohort, folds, folds ? fold_count : 1};
    return panel_take_test(&panel, simulation, error);
}

bool simulate_subjects(Simulation *simulation, const CrossValidation *validation, GError **error) {
    TrainingRequest request = validation->request;
    g_autoptr(Materials) materials = checked_materials(simulation, error);
    g_autoptr(Dataset) dataset = materials ? dataset_open_source(&request.source, error) : NULL;
    if (!dataset)
        return false;
    g_autoptr(GPtrArray) methods = methods_to_train(materials, dataset);
    request.methods = (const Method *const *)methods->pdata;
    request.directions = materials->protocol->directions;
    g_autoptr(Cohort) cohort = cohort_new(&request, g_steal_pointer(&dataset), error);
    if (cohort)
        texts_add_all(simulation->notes, cohort->dataset->notes);
    return cohort && simulate_cohort(simulation, cohort, validation, error);
}

// ---- Listeners with files of their own

static bool check_listener(const Simulation *simulation, const Materials *materials,
                           const Enrolment *listener, GError **error) {
    if (!listener->sofa && !simulation->command)
        return fail(error, "%s has no ears: name a SOFA file in the column sofa", listener->id);
    if (!listener->person && materials->needed)
        return fail(error,
                    "the protocol's methods need measurements, which %s does not hold. Give "
                    "--listeners a table with both, or use --database",
                    listener->sofa);
    return true;
}

bool simulate_enrolments(Simulation *simulation, const Enrolment *enrolments, size_t count,
                         GError **error) {
    g_autoptr(Materials) materials = checked_materials(simulation, error);
    if (!materials)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_listener(simulation, materials, &enrolments[i], error))
            return false;
    return panel_take_test(&(Panel){enrolments, count, .fold_count = 1}, simulation, error);
}
