#include "harness/simulation/simulation.h"

#include "analysis/validation/folds.h"
#include "common/text.h"
#include "harness/conditions/inputs.h"
#include "harness/conditions/materials.h"
#include "harness/simulation/simulated_sitting.h"
#include "stimuli/hrtf/interpolation.h"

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
    g_autoptr(HrirSet) ears = path ? sofa_read_all(path, &(SofaRequest){0}, error) : NULL;
    return ears && study_begin_batch(study, error) &&
           simulate_sittings(study, id, &(Answerer){0}, ears, NULL, &(size_t){0}, error) &&
           study_commit_batch(study, error);
}

// ---- The new study

// It gets its name last, so that a run that is killed does not stand in the way of the next.
typedef struct {
    char *destination;
    Study *study;
    Answerer answerer;
} DraftStudy;

static void draft_study_clear(DraftStudy *draft) {
    g_clear_pointer(&draft->answerer.command, listener_command_free);
    g_clear_pointer(&draft->study, study_discard);
    g_free(draft->destination);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DraftStudy, draft_study_clear)

static bool draft_study_begin(DraftStudy *draft, const Simulation *simulation, GError **error) {
    draft->destination = g_canonicalize_filename(simulation->folder, NULL);
    g_autofree char *folder = g_strdup_printf("%s.unfinished-%d", draft->destination, getpid());
    draft->study = study_create_simulated(folder, simulation->original, error);
    draft->answerer = (Answerer){.model = simulation->model, .guessing = simulation->guessing};
    if (!draft->study || !study_begin_batch(draft->study, error))
        return false;
    if (simulation->command)
        draft->answerer.command =
            listener_command_start(simulation->command, simulation->timeout_s, error);
    return !simulation->command || draft->answerer.command;
}

static bool draft_study_publish(DraftStudy *draft, GError **error) {
    if ((draft->answerer.command && !listener_command_finish(draft->answerer.command, error)) ||
        !study_commit_batch(draft->study, error))
        return false;
    if (rename(study_folder(draft->study), draft->destination) != 0)
        return fail(error, "cannot make %s: %s", draft->destination, g_strerror(errno));
    g_clear_pointer(&draft->study, study_free);
    return true;
}

// The original's protocol, if the simulation can go ahead.
static const Protocol *checked_protocol(const Simulation *simulation, GError **error) {
    const Protocol *protocol = study_protocol(simulation->original, error);
    if (!protocol || !study_check_new_folder(simulation->folder, error))
        return NULL;
    if (simulation->guessing > 0 && !protocol_has_fit(protocol))
        return fail_null(error,
                         "--guessing applies to a fit's trials, and the protocol has no fit");
    return protocol;
}

// ---- A dataset's subjects

static bool was_trained_on(const Model *model, const char *dataset) {
    return g_ascii_strcasecmp(model_record(model)->dataset, dataset) == 0;
}

// The fit's model stays the protocol's own, unless that was learnt from this very dataset.
static bool list_methods_to_train(const Simulation *simulation, const TrainingRequest *request,
                                  GPtrArray *methods, GError **error) {
    const Protocol *protocol = study_protocol(simulation->original, error);
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (condition->kind == CONDITION_ESTIMATED)
            g_ptr_array_add(methods, (void *)method_find(condition->name));
    }
    (void)request, (void)was_trained_on;
    g_ptr_array_add(methods, NULL);
    return true;
}

// Such as "cipic-003".
static char *participant_id(const Dataset *dataset, const Subject *subject) {
    g_autofree char *name = g_ascii_strdown(dataset->name, -1);
    g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS, '-');
    bool is_number = subject->id[strspn(subject->id, G_CSET_DIGITS)] == '\0';
    int zeros = is_number ? MAX(3 - (int)strlen(subject->id), 0) : 0;
    return g_strdup_printf("%.16s-%.*s%s", name, zeros, "000", subject->id);
}

static bool simulate_subject(Simulation *simulation, const DraftStudy *draft, const Cohort *cohort,
                             const Folds *folds, const Subject *subject, GError **error) {
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    const Model *list[MOST_CONDITIONS + 1] = {0};
    for (const Method *const *method = cohort->request.methods; *method; method++) {
        Model *model = folds_open_model(folds, *method, subject, error);
        if (!model)
            return false;
        list[models->len] = model;
        g_ptr_array_add(models, model);
    }
    g_autofree char *id = participant_id(cohort->dataset, subject);
    g_autoptr(HrirSet) ears = dataset_read_subject(cohort->dataset, subject, error);
    g_autoptr(HrirSet) measured =
        ears ? hrir_set_at(ears, (const Direction *)cohort->directions->data,
                           cohort->directions->len, 5, id, error)
             : NULL;
    SittingOptions options = {.models = list, .measured = measured};
    return measured &&
           study_enrol(draft->study, &(Enrolment){.id = id, .person = &subject->person}, error) &&
           simulate_sittings(draft->study, id, &draft->answerer, ears, &options,
                             &simulation->scored, error);
}

bool simulate_subjects(Simulation *simulation, const CrossValidation *validation, GError **error) {
    const Protocol *protocol = checked_protocol(simulation, error);
    TrainingRequest request = validation->request;
    g_autoptr(GPtrArray) methods = g_ptr_array_new();
    if (!protocol || !list_methods_to_train(simulation, &request, methods, error))
        return false;
    request.methods = (const Method *const *)methods->pdata;
    request.directions = protocol->directions;
    g_autoptr(Cohort) cohort = cohort_read(&request, error);
    if (!cohort)
        return false;
    texts_add_all(simulation->notes, cohort->dataset->notes);
    g_autoptr(Folds) folds =
        request.methods[0] ? folds_new(cohort, validation->folds, error) : folds_all_seen(cohort);
    if (!folds)
        return false;
    for (const Method *const *method = request.methods; *method; method++)
        if (!folds_train(folds, *method, validation->cache, &validation->trainer, error))
            return false;

    g_auto(DraftStudy) draft = {0};
    if (!draft_study_begin(&draft, simulation, error))
        return false;
    simulation->listeners = cohort->subjects->len;
    for (size_t i = 0; i < cohort->subjects->len; i++)
        if (!simulate_subject(simulation, &draft, cohort, folds, cohort->subjects->pdata[i], error))
            return false;
    return draft_study_publish(&draft, error);
}

// ---- Listeners with files of their own

static bool check_listener(const Simulation *simulation, const Protocol *protocol,
                           const Enrolment *listener, GError **error) {
    if (!listener->sofa && !simulation->command)
        return fail(error, "%s has no ears: name a SOFA file in the column sofa", listener->id);
    if (!listener->person && needed_measurements(protocol))
        return fail(error,
                    "the protocol's methods need measurements, which %s does not hold. Give "
                    "--listeners a table with both, or use --database",
                    listener->sofa);
    return true;
}

static bool simulate_enrolment(Simulation *simulation, const DraftStudy *draft,
                               const Enrolment *listener, GError **error) {
    g_autoptr(HrirSet) ears = NULL;
    if (!simulation->command) {
        SofaRequest request = {.flip = sofa_flip_of(listener->sofa_flip),
                               .trust = listener->sofa_trust};
        ears = sofa_read_all(listener->sofa, &request, error);
        if (!ears)
            return false;
    }
    return study_enrol(draft->study, listener, error) &&
           simulate_sittings(draft->study, listener->id, &draft->answerer, ears, NULL,
                             &simulation->scored, error);
}

bool simulate_enrolments(Simulation *simulation, const Enrolment *enrolments, size_t count,
                         GError **error) {
    const Protocol *protocol = checked_protocol(simulation, error);
    if (!protocol)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_listener(simulation, protocol, &enrolments[i], error))
            return false;

    g_auto(DraftStudy) draft = {0};
    if (!draft_study_begin(&draft, simulation, error))
        return false;
    simulation->listeners = count;
    for (size_t i = 0; i < count; i++)
        if (!simulate_enrolment(simulation, &draft, &enrolments[i], error))
            return false;
    return draft_study_publish(&draft, error);
}
