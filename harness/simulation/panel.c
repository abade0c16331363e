#include "harness/simulation/panel.h"

#include "common/parallel.h"
#include "common/text.h"
#include "estimators/datasets/sofa_folder.h"
#include "harness/participants/details.h"
#include "harness/preparation/creation.h"
#include "harness/simulation/simulated_sitting.h"
#include "harness/store/records.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

// ---- The new study

// It gets its name last, so that a run that is killed does not stand in the way of the next.
typedef struct {
    char *destination;
    char **ids; // of the panel's listeners, as the study spells them
    Study *study;
    Answerer answerer;
} DraftStudy;

static void draft_study_clear(DraftStudy *draft) {
    g_clear_pointer(&draft->answerer.command, listener_command_free);
    g_clear_pointer(&draft->study, study_discard);
    g_strfreev(draft->ids);
    g_free(draft->destination);
}

static bool draft_study_begin(DraftStudy *draft, const Panel *panel, const Simulation *simulation,
                              GError **error) {
    char **ids = draft->ids = g_new0(char *, panel->count + 1);
    for (size_t i = 0; i < panel->count; i++) {
        ids[i] = participant_id_parse(panel->listeners[i].id, error);
        if (!ids[i])
            return false;
    }
    draft->destination = g_canonicalize_filename(simulation->folder, NULL);
    g_autofree char *folder = g_strdup_printf("%s.unfinished-%d", draft->destination, getpid());
    draft->study =
        study_create_simulated(folder, simulation->original, (const char *const *)ids, error);
    draft->answerer = (Answerer){.model = simulation->model, .guessing = simulation->guessing};
    if (!draft->study)
        return false;
    store_begin(study_store(draft->study)); // all is stored in one step, with one sync
    if (simulation->command)
        draft->answerer.command =
            listener_command_start(simulation->command, simulation->timeout_s, error);
    return !simulation->command || draft->answerer.command;
}

static bool draft_study_publish(DraftStudy *draft, GError **error) {
    if ((draft->answerer.command && !listener_command_finish(draft->answerer.command, error)) ||
        !store_commit(study_store(draft->study), error))
        return false;
    // SQLite folds its log into study.db only if it is closed where it was opened.
    g_autofree char *folder = g_strdup(study_folder(draft->study));
    g_clear_pointer(&draft->study, study_free);
    return rename(folder, draft->destination) == 0 ||
           fail(error, "cannot make %s: %s. The finished study is %s", draft->destination,
                g_strerror(errno), folder);
}

// ---- Ears

typedef struct {
    HrirSet *hrirs;       // NULL if nothing needs them
    SofaOutline *outline; // NULL unless they come from a listener's own file
} Ears;

static void ears_clear(Ears *ears) {
    g_clear_pointer(&ears->hrirs, hrir_set_free);
    g_clear_pointer(&ears->outline, sofa_outline_free);
}

static bool ears_read(Ears *ears, const Enrolment *listener, const Protocol *protocol,
                      GError **error) {
    SofaRequest request = {.distance_m = protocol->distance_m,
                           .flip = listener->sofa_flip,
                           .trust = listener->sofa_trust,
                           .outline = &ears->outline};
    ears->hrirs = sofa_read_all(listener->sofa, &request, error);
    if (!ears->hrirs)
        g_prefix_error(error, "cannot give %s these ears: ", listener->id);
    return ears->hrirs;
}

// Going by the database and the subject's number that the file names, or else its own name.
static bool was_trained_on(const Model *model, const SofaOutline *outline, const char *path) {
    const ModelRecord *record = model_record(model);
    if (!outline->database || g_ascii_strcasecmp(outline->database, record->dataset) != 0)
        return false;
    g_autofree char *name = g_path_get_basename(path);
    bool names_number = outline->listener && strpbrk(outline->listener, G_CSET_DIGITS);
    g_autofree char *key = sofa_folder_key(names_number ? outline->listener : name);
    for (size_t i = 0; i < record->subject_ids->len; i++) {
        g_autofree char *subject = sofa_folder_key(record->subject_ids->pdata[i]);
        if (g_str_equal(subject, key))
            return true;
    }
    return false;
}

// ---- The turns

typedef struct {
    const Panel *panel;
    Simulation *simulation;
    const Protocol *protocol;
    DraftStudy draft;
    size_t present, next; // indices of listeners; the panel's count for nobody
    Ears ears, next_ears;
    Pool *fold; // keeps the present fold's models and materials
    Materials *materials;
    GPtrArray *seen_ids, *seeing_methods; // where a model was trained on a listener's ears
} Turns;

static void turns_clear(Turns *turns) {
    g_clear_pointer(&turns->fold, pool_free);
    ears_clear(&turns->ears);
    ears_clear(&turns->next_ears);
    g_ptr_array_unref(turns->seen_ids);
    g_ptr_array_unref(turns->seeing_methods);
    draft_study_clear(&turns->draft);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Turns, turns_clear)

// Listeners were dealt to the folds in turn. They come fold by fold, so that few models are open.
static size_t listener_after(const Panel *panel, size_t index) {
    if (index + panel->fold_count < panel->count)
        return index + panel->fold_count;
    size_t next_fold = index % panel->fold_count + 1;
    return next_fold < panel->fold_count ? next_fold : panel->count;
}

// The record has no one file to cite for the folds, so it tells how they were made.
static void describe_folds(const Turns *turns, const Model *model) {
    g_autofree char *summary = model_summary(model), *credit = model_credit(model);
    const GPtrArray *files = turns->materials->version->files;
    for (size_t i = 0; i < files->len; i++) {
        UsedFile *file = files->pdata[i];
        if (!g_str_equal(file->role, "model") ||
            method_trained(method_find(file->method)) != model_record(model)->method)
            continue;
        file->description =
            pool_printf(turns->materials->version->pool,
                        "trained without the listener in %zu folds, the first on %s\n%s",
                        turns->panel->fold_count, summary, credit);
    }
}

static bool begin_fold(Turns *turns, GError **error) {
    const Cohort *cohort = turns->panel->cohort;
    g_clear_pointer(&turns->fold, pool_free);
    turns->fold = pool_new();
    GPtrArray *models = pool_list(turns->fold);
    for (size_t i = 0; cohort && cohort->request.methods[i]; i++) {
        Model *model = folds_open_model(turns->panel->folds, cohort->request.methods[i],
                                        cohort->subjects->pdata[turns->present], error);
        if (!model)
            return false;
        g_ptr_array_add(models, pool_keep(turns->fold, model, model_free));
    }
    g_ptr_array_add(models, NULL);
    turns->materials = materials_of_copy(turns->draft.study, turns->simulation->original,
                                         (const Model *const *)models->pdata, error);
    pool_keep(turns->fold, turns->materials, materials_free);
    for (Model **model = (Model **)models->pdata; turns->materials && *model; model++)
        describe_folds(turns, *model);
    return turns->materials;
}

static void add_once(GPtrArray *texts, const char *text) {
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        texts_add(texts, "%s", text);
}

static void note_models_that_saw(Turns *turns, const Enrolment *listener) {
    for (size_t i = 0; turns->ears.outline && i < turns->materials->models->len; i++) {
        const Model *model = turns->materials->models->pdata[i];
        if (was_trained_on(model, turns->ears.outline, listener->sofa)) {
            add_once(turns->seen_ids, turns->draft.ids[turns->present]);
            add_once(turns->seeing_methods, model_record(model)->method->name);
        }
    }
}

static bool take_test(Turns *turns, GError **error) {
    const Enrolment *listener = &turns->panel->listeners[turns->present];
    if (turns->present < turns->panel->fold_count && !begin_fold(turns, error))
        return false;
    note_models_that_saw(turns, listener);
    SittingOptions options = {.materials = turns->materials, .measured = turns->ears.hrirs};
    return simulate_sittings(turns->draft.study, turns->draft.ids[turns->present],
                             &turns->draft.answerer, turns->ears.hrirs, &options,
                             &turns->simulation->scored, error);
}

static bool next_has_same_ears(const Turns *turns) {
    const Panel *panel = turns->panel;
    return !panel->cohort && MAX(turns->present, turns->next) < panel->count &&
           g_strcmp0(panel->listeners[turns->present].sofa, panel->listeners[turns->next].sofa) ==
               0;
}

static bool read_next_ears(Turns *turns, GError **error) {
    const Panel *panel = turns->panel;
    if (panel->cohort) {
        turns->next_ears.hrirs = dataset_read_subject(
            panel->cohort->dataset, panel->cohort->subjects->pdata[turns->next], error);
        return turns->next_ears.hrirs;
    }
    return turns->simulation->command || next_has_same_ears(turns) ||
           ears_read(&turns->next_ears, &panel->listeners[turns->next], turns->protocol, error);
}

// One core reads the next listener's ears while the present listener takes the test.
static bool turn_task(size_t index, void *context, GError **error) {
    Turns *turns = context;
    if (index == 0)
        return turns->present == turns->panel->count || take_test(turns, error);
    return turns->next == turns->panel->count || read_next_ears(turns, error);
}

// A file that gives a model its ears, and is never played, is not copied into the study.
static bool enrol(const Turns *turns, GError **error) {
    const Panel *panel = turns->panel;
    g_autofree Enrolment *listeners = g_memdup2(panel->listeners, panel->count * sizeof *listeners);
    bool is_played = protocol_find_condition(turns->protocol, MEASURED_METHOD) >= 0;
    for (size_t i = 0; i < panel->count; i++) {
        if (is_played && listeners[i].sofa)
            continue;
        listeners[i].sofa = NULL;
        listeners[i].sofa_flip = FLIP_OFF;
        listeners[i].sofa_trust = false;
    }
    return study_enrol_all(turns->draft.study, listeners, panel->count, error);
}

static void report_seen_ears(const Turns *turns) {
    g_autofree char *methods = texts_join(turns->seeing_methods, ", ");
    if (!methods)
        return;
    size_t count = turns->seen_ids->len;
    const char *first = turns->seen_ids->pdata[0];
    g_autofree char *fact = g_strdup_printf(
        "%zu listener%s whose ears are in the training data of %s, which flatters those scores",
        count, plural(count), methods);
    store_add_event(study_store(turns->draft.study), first, "listener", fact);
    texts_add(turns->simulation->notes,
              "the study has %s (%s%s). With --database each gets models trained without them.",
              fact, first, count > 1 ? " and others" : "");
}

static void report_trust(const Turns *turns) {
    const Panel *panel = turns->panel;
    if (panel->cohort ? panel->cohort->dataset->trust : panel->listeners->sofa_trust)
        store_add_event(study_store(turns->draft.study), turns->draft.ids[0], "listener",
                        "listeners whose ears were taken on trust, with no check of their cues");
}

bool panel_take_test(const Panel *panel, Simulation *simulation, GError **error) {
    g_auto(Turns) turns = {.panel = panel,
                           .simulation = simulation,
                           .protocol = study_protocol(simulation->original, error),
                           .present = panel->count,
                           .seen_ids = texts_new(),
                           .seeing_methods = texts_new()};
    if (!draft_study_begin(&turns.draft, panel, simulation, error) || !enrol(&turns, error))
        return false;
    for (size_t turn = 0; turn <= panel->count; turn++) {
        if (!parallel_for(2, 0, turn_task, &turns, error))
            return false;
        if (!next_has_same_ears(&turns)) {
            ears_clear(&turns.ears);
            turns.ears = turns.next_ears;
            turns.next_ears = (Ears){0};
        }
        turns.present = turns.next;
        turns.next = listener_after(panel, turns.present);
    }
    simulation->listeners = panel->count;
    report_seen_ears(&turns);
    report_trust(&turns);
    g_clear_pointer(&turns.fold, pool_free); // it points into the study
    return draft_study_publish(&turns.draft, error);
}
