// The fit: from answers of front or back to the next sound, and at last to the stimuli of the
// conditions that await it.
#include "common/random.h"
#include "common/text.h"
#include "estimators/fit/fit.h"
#include "harness/plan/planner.h"
#include "harness/store/fits.h"
#include "harness/store/responses.h"
#include "harness/tasks/task.h"

#include <stdlib.h>

// What people take, in seconds, with the sound.
static const double TRIAL_S = 1.7;

typedef struct {
    Store *store;
    const Materials *materials;
    const Participant *participant;
    Plan *plan;
    const Phase *phase;
    Fit *fit;
    HrirSet *equaliser;
    Leveller *leveller; // of the fit's own short sounds
    GPtrArray *limited_inputs;
} Fitting;

static void fitting_free(void *state) {
    Fitting *fitting = state;
    g_clear_pointer(&fitting->fit, fit_free);
    g_clear_pointer(&fitting->equaliser, hrir_set_free);
    leveller_free(fitting->leveller);
    g_ptr_array_unref(fitting->limited_inputs);
    g_free(fitting);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fitting, fitting_free)

static void *fitting_new(const TaskContext *context, const Part *part, GError **error) {
    const Materials *materials = context->materials;
    const Participant *participant = context->participant;
    Plan *plan = context->plan;
    g_autoptr(Fitting) fitting = g_new(Fitting, 1);
    *fitting = (Fitting){
        context->store,
        materials,
        participant,
        plan,
        part->phase,
        .leveller = leveller_new(plan->protocol->level_lufs, part->phase->sources->pdata[0], NULL),
        .limited_inputs = texts_new()};
    if (!task_load_materials(context, &fitting->equaliser, error))
        return NULL;
    fitting->fit =
        fit_new(materials->fit_model, &participant->person, seed_derive(plan->seed, "fit", 0),
                part->trials, fitting->limited_inputs, error);
    return fitting->fit ? g_steal_pointer(&fitting) : NULL;
}

static bool take_answers(Fitting *fitting, const History *history, GError **error) {
    for (size_t i = fit_answer_count(fitting->fit), index; i < history->answers->len; i++) {
        const IssuedTrial *trial = history->trials->pdata[i];
        FitQuestion asked = {trial->sounds[0].target,
                             plan_stimulus(fitting->plan, trial, 0, &index)->variant};
        if (!fit_answer(fitting->fit, asked,
                        g_array_index(history->answers, Answer, i).choice == CHOICE_FRONT, error))
            return false;
    }
    return true;
}

// Each question is matched in loudness by itself, so that loudness does not tell front from back.
static bool next(void *state, const History *history, IssuedTrial *trial, GError **error) {
    Fitting *fitting = state;
    if (!take_answers(fitting, history, error))
        return false;
    FitQuestion question = fit_question(fitting->fit);
    g_autoptr(HrirSet) pair = fit_sound(fitting->fit, question);
    Stimuli own = {
        hrirs_as_convolved(fitting->plan->protocol, pair, &question.direction, fitting->equaliser),
        .variant = question.sound};
    bool is_matched = leveller_match(fitting->leveller, &own, error);
    plan_add_own(fitting->plan, trial->number, 0, own);
    trial->sounds[trial->sound_count++] =
        (TrialSound){FITTED_METHOD, trial->phase->sources->pdata[0], question.direction};
    return is_matched;
}

typedef struct {
    size_t condition, file;
    double confusions;
    bool seeks_worst;
} Rank;

static int compare_ranks(const void *first, const void *second) {
    const Rank *a = first, *b = second;
    if (a->confusions != b->confusions)
        return (a->confusions < b->confusions) != a->seeks_worst ? -1 : 1;
    return a->file < b->file ? -1 : 1;
}

// Appends the condition's files, if it has any, with the one to be played first.
static bool rank_files(const Fitting *fitting, size_t condition, GArray *ranks, GError **error) {
    const GArray *files = fitting->materials->origins[condition].files;
    for (size_t i = 0; i < files->len; i++) {
        const SofaSource *file = &g_array_index(files, SofaSource, i);
        Rank rank = {condition, i, 0,
                     fitting->materials->origins[condition].condition->choose == CHOOSE_WORST};
        if (!fit_expected_confusions(fitting->fit, file->hrirs, &rank.confusions, error))
            return false;
        g_array_append_val(ranks, rank);
    }
    if (files->len > 0)
        qsort(&g_array_index(ranks, Rank, ranks->len - files->len), files->len, sizeof(Rank),
              compare_ranks);
    return true;
}

// Fills those of `decided`'s conditions that the plan awaits.
static bool decide_conditions(const Fitting *fitting, const HrirSet *fitted, Plan *decided,
                              GArray *ranks, GError **error) {
    for (size_t place = 0; place < fitting->phase->conditions->len; place++) {
        size_t i = phase_condition(fitting->phase, place), first = ranks->len;
        if (!rank_files(fitting, i, ranks, error))
            return false;
        bool is_chosen = ranks->len > first;
        HrtfRequest request = {fitting->participant, .fitted = fitted,
                               .chosen_file =
                                   is_chosen ? g_array_index(ranks, Rank, first).file : 0};
        if (!stimuli_make(fitting->materials, i, &request, fitting->equaliser,
                          &decided->conditions[i], error))
            return false;
        if (!is_chosen)
            decided->conditions[i].limited_inputs = texts_join(fitting->limited_inputs, "; ");
    }
    return true;
}

static void store_ranks(const Fitting *fitting, const GArray *ranks) {
    for (size_t i = 0, place = 1; i < ranks->len; i++, place++) {
        const Rank *rank = &g_array_index(ranks, Rank, i);
        const Origin *origin = &fitting->materials->origins[rank->condition];
        place = i > 0 && rank[-1].condition == rank->condition ? place : 1;
        store_add_rank(fitting->store, fitting->participant->id, origin->condition->name, place,
                       g_array_index(origin->files, SofaSource, rank->file).name, rank->confusions);
    }
}

static bool conclude(void *state, const History *history, GError **error) {
    Fitting *fitting = state;
    if (!take_answers(fitting, history, error))
        return false;
    const Materials *materials = fitting->materials;
    const char *id = fitting->participant->id;
    Plan *plan = fitting->plan;
    g_auto(FitResult) result = {g_strdup(fit_verdict_name(fit_verdict(fitting->fit))),
                                g_strdup(model_sha256(materials->fit_model)),
                                fit_result(fitting->fit)};
    g_autoptr(Plan) decided = plan_new(plan->protocol, plan->group, plan->seed, plan->slot);
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(Rank));
    if (!decide_conditions(fitting, result.hrirs, decided, ranks, error))
        return false;

    store_begin(fitting->store);
    store_add_fit(fitting->store, id, &result);
    store_ranks(fitting, ranks);
    for (size_t i = 0; i < plan->protocol->conditions->len; i++)
        if (decided->conditions[i].hrirs)
            store_add_condition(fitting->store, id, protocol_condition(materials->protocol, i),
                                &decided->conditions[i]);
    if (!store_commit(fitting->store, error))
        return false;
    for (size_t i = 0; i < plan->protocol->conditions->len; i++) {
        if (decided->conditions[i].hrirs) {
            plan->conditions[i] = decided->conditions[i];
            decided->conditions[i] = (Stimuli){0};
        }
    }
    return true;
}

// ---- In words

static ResponseKind response(G_GNUC_UNUSED const Protocol *protocol,
                             G_GNUC_UNUSED const Phase *phase) {
    return RESPONSE_CHOICE;
}

static double duration_s(const Protocol *protocol, const Phase *phase,
                         G_GNUC_UNUSED double sound_s) {
    return protocol->fit_trials * (phase->pause_ms / 1000 + TRIAL_S);
}

static char *describe(const Protocol *protocol, const Phase *fit) {
    g_autoptr(GString) methods = g_string_new(NULL);
    for (size_t i = 0; i < fit->conditions->len; i++)
        g_string_append_printf(methods, "%s%s", joint(i, fit->conditions->len),
                               protocol_condition(protocol, phase_condition(fit, i))->name);
    return g_strdup_printf("%s begins with the fit: %d answers of front or back, for %s",
                           protocol->sittings > 1 ? "The first sitting" : "The sitting",
                           protocol->fit_trials, methods->str);
}

static char *account(const Protocol *protocol, const Phase *phase) {
    return g_strdup_printf(
        "%s began with a fit: %zu unscored sounds, each answered with “front” or “back” without "
        "feedback, and each chosen from the answers before it.",
        protocol->sittings > 1 ? "The first" : "It", phase->trial_count);
}

// Such as "fitted; best: ears/a.sofa", or NULL.
static char *describe_outcome(Store *store, const char *id) {
    g_autoptr(GPtrArray) parts = texts_new();
    g_autoptr(Rows) rows = store_fit_outcome(store, id);
    while (rows_next(rows)) {
        if (parts->len == 0)
            texts_add(parts, "%s", rows_text(rows, "verdict"));
        if (rows_text(rows, "method"))
            texts_add(parts, "%s: %s", rows_text(rows, "method"), rows_text(rows, "file"));
    }
    return texts_join(parts, "; ");
}

static void add_facts(Results *results, Store *store) {
    g_autoptr(Rows) failures = store_failed_fits(store);
    while (rows_next(failures))
        results_add_fact(
            results, FACT_FAULT,
            "The fit could not use the answers of %s (%s), who heard HRTFs chosen without them.",
            rows_text(failures, "participants"), rows_text(failures, "verdict"));
    g_autoptr(Rows) picks = store_picks(store);
    for (bool more = rows_next(picks); more;) {
        g_autofree char *method = g_strdup(rows_text(picks, "method"));
        int candidates = (int)rows_integer(picks, "candidates");
        g_autoptr(GPtrArray) files = texts_new();
        for (; more && g_strcmp0(method, rows_text(picks, "method")) == 0;
             more = rows_next(picks)) {
            int listeners = (int)rows_integer(picks, "listeners");
            texts_add(files, "%s for %d listener%s", rows_text(picks, "file"), listeners,
                      plural(listeners));
        }
        g_autofree char *list = texts_join(files, ", ");
        results_add_fact(
            results, FACT_HRTF,
            "For %s, each listener's answers in the fit picked one of %d SOFA files: %s.",
            results_label(results, method), candidates, list);
    }
}

static bool has_failed(Store *store, const char *id) {
    g_autoptr(Rows) rows = store_fit_outcome(store, id);
    return rows_next(rows) && !g_str_equal(rows_text(rows, "verdict"), "fitted");
}

static void mark_failures(Results *results, Store *store) {
    const TrialSet *trials = results->trials;
    bool failed = false;
    for (Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        if (trial == trials->items || trial->participant != trial[-1].participant)
            failed = has_failed(store, trial->participant);
        const Protocol *protocol =
            failed ? results_protocol(results, trial->protocol_version) : NULL;
        gssize index = protocol ? protocol_find_condition(protocol, trial->method) : -1;
        trial->fit_failed =
            index >= 0 && protocol_condition(protocol, (size_t)index)->needs_fit_model;
    }
}

static void score(Results *results, Store *store) {
    add_facts(results, store);
    mark_failures(results, store);
    for (size_t i = 0; i < results->listeners->len; i++) {
        ListenerFacts *listener = &g_array_index(results->listeners, ListenerFacts, i);
        g_autofree char *outcome = describe_outcome(store, listener->id);
        listener->fit = results_keep(results, outcome);
        g_autoptr(GArray) parts = store_load_parts(store, listener->id, NULL);
        const Part *first = &g_array_index(parts, Part, 0);
        listener->fit_answers = parts->len > 0 && first->is_implied ? first->answered : 0;
        if (outcome)
            results_add_fact(results, FACT_HRTF, UNTESTED_FIT);
    }
}

const Task fit_task = {
    .is_adaptive = true,
    .response = response,
    .open = fitting_new,
    .close = fitting_free,
    .next = next,
    .conclude = conclude,
    .duration_s = duration_s,
    .describe = describe,
    .account = account,
    .score = score,
};
