#include "harness/simulation/simulation.h"

#include "analysis/validation/folds.h"
#include "harness/conditions/inputs.h"
#include "harness/simulation/simulated_sitting.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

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
    g_autoptr(HrirSet) ears = path ? listener_ears_read(path, FLIP_OFF, error) : NULL;
    return ears && study_begin_batch(study, error) &&
           simulate_sittings(study, id, ears, NULL, &(size_t){0}, error) &&
           study_commit_batch(study, error);
}

// Enrols the listener at `index` and answers their trials.
typedef bool (*Visit)(Study *study, size_t index, const void *listeners, size_t *trials,
                      GError **error);

// The study gets its name last, so that a run that is killed does not stand in the way of the next.
static bool fill_new_study(Study *original, const char *folder, Visit visit, const void *listeners,
                           SimulationSize *size, GError **error) {
    g_autofree char *destination = g_canonicalize_filename(folder, NULL);
    g_autofree char *draft = g_strdup_printf("%s.unfinished-%d", destination, getpid());
    Study *study = study_create_simulated(draft, original, error);
    if (!study)
        return false;
    bool filled = study_begin_batch(study, error);
    for (size_t i = 0; filled && i < size->listeners; i++)
        filled = visit(study, i, listeners, &size->trials, error);
    filled = filled && study_commit_batch(study, error);
    if (filled && rename(draft, destination) != 0)
        filled = fail(error, "cannot make %s: %s", folder, g_strerror(errno));
    (filled ? study_free : study_discard)(study);
    return filled;
}

typedef struct {
    const Cohort *cohort;
    const Folds *folds;
} Subjects;

static HrirSet *ears_at(const HrirSet *plane, const GArray *directions) {
    HrirSet *set = hrir_set_new((const Direction *)directions->data, directions->len, plane->taps,
                                plane->rate_hz);
    for (size_t i = 0; i < set->count; i++)
        memcpy(hrir_set_response(set, i, EAR_LEFT),
               hrir_set_response(plane, hrir_set_find(plane, set->directions[i]), EAR_LEFT),
               EAR_COUNT * set->taps * sizeof(float));
    return set;
}

static bool visit_subject(Study *study, size_t index, const void *listeners, size_t *trials,
                          GError **error) {
    const Subjects *subjects = listeners;
    const Subject *subject = subjects->cohort->subjects->pdata[index];
    g_autoptr(GPtrArray) models =
        g_ptr_array_new_null_terminated(1, (GDestroyNotify)model_free, TRUE);
    for (const Method *const *method = subjects->cohort->request.methods; *method; method++) {
        Model *model = folds_open_model(subjects->folds, *method, subject, error);
        if (!model)
            return false;
        g_ptr_array_add(models, model);
    }
    g_autofree char *id =
        g_strdup_printf("cipic-%.*s%s", 3 - (int)strlen(subject->id), "000", subject->id);
    g_autoptr(HrirSet) measured = ears_at(subject->hrirs, subjects->cohort->directions);
    SittingOptions options = {.models = (const Model *const *)models->pdata, .measured = measured};
    return study_enrol(study, &(Enrolment){.id = id, .person = &subject->person}, error) &&
           simulate_sittings(study, id, subject->hrirs, &options, trials, error);
}

bool simulate_subjects(Study *original, const char *folder, const CrossValidation *validation,
                       SimulationSize *size, GError **error) {
    const Protocol *protocol = study_protocol(original, error);
    if (!protocol || !study_check_new_folder(folder, error))
        return false;
    const Method *methods[MOST_CONDITIONS + 1] = {0};
    for (size_t i = 0, count = 0; i < protocol->conditions->len; i++)
        if (protocol_condition(protocol, i)->kind == CONDITION_ESTIMATED)
            methods[count++] = method_find(protocol_condition(protocol, i)->name);

    TrainingRequest request = validation->request;
    request.methods = methods;
    request.directions = protocol->directions;
    g_autoptr(Cohort) cohort = cohort_read(&request, error);
    g_autoptr(Folds) folds = cohort ? folds_new(cohort, validation->folds, error) : NULL;
    if (!folds)
        return false;
    for (const Method **method = methods; *method; method++)
        if (!folds_train(folds, *method, validation->cache, &validation->trainer, error))
            return false;
    *size = (SimulationSize){.listeners = cohort->subjects->len};
    return fill_new_study(original, folder, visit_subject, &(Subjects){cohort, folds}, size, error);
}

static bool visit_enrolment(Study *study, size_t index, const void *listeners, size_t *trials,
                            GError **error) {
    const Enrolment *enrolment = (const Enrolment *)listeners + index;
    g_autoptr(HrirSet) ears = listener_ears_read(enrolment->sofa, enrolment->sofa_flip, error);
    return ears && study_enrol(study, enrolment, error) &&
           simulate_sittings(study, enrolment->id, ears, NULL, trials, error);
}

static bool check_listener(const Protocol *protocol, const Enrolment *listener, GError **error) {
    if (!listener->sofa)
        return fail(error, "%s has no ears: name a SOFA file in the column sofa", listener->id);
    if (!listener->person && needed_measurements(protocol))
        return fail(error,
                    "the protocol's methods need measurements, which %s does not hold. Give "
                    "--listeners a table with both, or use --database",
                    listener->sofa);
    return true;
}

bool simulate_enrolments(Study *original, const char *folder, const Enrolment *enrolments,
                         size_t count, SimulationSize *size, GError **error) {
    const Protocol *protocol = study_protocol(original, error);
    if (!protocol || !study_check_new_folder(folder, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_listener(protocol, &enrolments[i], error))
            return false;
    *size = (SimulationSize){.listeners = count};
    return fill_new_study(original, folder, visit_enrolment, enrolments, size, error);
}
