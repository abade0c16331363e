// Pages of sounds that are rated side by side, and the choice among a folder's files by them.
#include "analysis/ratings/consistency.h"
#include "analysis/ratings/scales.h"
#include "analysis/score/census.h"
#include "analysis/statistics/tests.h"
#include "common/random.h"
#include "common/text.h"
#include "harness/language/language.h"
#include "harness/plan/planner.h"
#include "harness/store/ratings.h"
#include "harness/tasks/task.h"
#include "protocols/balance.h"

#include <math.h>

// What people take for each sound of a page, beyond hearing it twice.
static const double SLIDER_S = 3;

typedef struct {
    TaskContext context;
    const Part *part;
} Rating;

static ResponseKind response(G_GNUC_UNUSED const Protocol *protocol,
                             G_GNUC_UNUSED const Phase *phase) {
    return RESPONSE_RATINGS;
}

static void *open_part(const TaskContext *context, const Part *part, G_GNUC_UNUSED GError **error) {
    return g_memdup2(&(Rating){*context, part}, sizeof(Rating));
}

// ---- Pages

// Fills [count] with the numbers below it, in the order that the part draws for this purpose.
static void draw_order(const Rating *rating, const char *purpose, size_t index, size_t *order,
                       size_t count) {
    uint64_t seed = seed_derive(rating->context.plan->seed, "pages", rating->part->number);
    Random random = random_from_seed(seed_derive(seed, purpose, index));
    random_order(&random, order, count);
}

// A set is all conditions with one source and target on one scale. They are dealt to its pages like
// cards, afresh for each set, so that no letter or neighbour stays with a condition.
static void deal_page(const Rating *rating, size_t set, size_t page, size_t sound,
                      IssuedTrial *trial) {
    const Protocol *protocol = rating->context.plan->protocol;
    const Phase *phase = trial->phase;
    size_t order[MOST_CONDITIONS], targets = phase->directions->len;
    draw_order(rating, "letters", set, order, phase->conditions->len);
    for (size_t i = page; i < phase->conditions->len; i += rating_phase_pages(phase))
        trial->sounds[trial->sound_count++] = (TrialSound){
            protocol_condition(protocol, phase_condition(phase, order[i]))->name,
            phase->sources->pdata[sound / targets], phase_target(protocol, phase, sound % targets)};
}

// A repetition has a block for each scale, in Williams orders over participants and repetitions.
// Practice has the first page of sets of its own, on each scale in turn.
static bool next(void *state, const History *history, IssuedTrial *trial,
                 G_GNUC_UNUSED GError **error) {
    const Rating *rating = state;
    const Phase *phase = trial->phase;
    size_t index = history->trials->len, practice = (size_t)phase->practice;
    size_t pages = rating_phase_pages(phase), scales = phase->scales->len,
           sounds = (size_t)phase->sources->len * phase->directions->len;
    trial->is_practice = index < practice;
    size_t set = trial->is_practice ? index : (index - practice) / pages,
           block = trial->is_practice ? index : set / sounds;
    size_t turn = (size_t)(rating->context.plan->slot + rating->part->sitting - 1) + block / scales;
    trial->scale = phase->scales->pdata[williams_condition(scales, turn, block % scales)];
    trial->block = trial->is_practice ? 0 : (int)block + 1;
    trial->repetition = trial->is_practice ? 0 : (int)(block / scales) + 1;
    g_autofree size_t *order = g_new(size_t, sounds);
    draw_order(rating, trial->is_practice ? "practice" : "sounds", block, order, sounds);
    deal_page(rating, trial->is_practice ? set : practice + set,
              trial->is_practice ? 0 : (index - practice) % pages, order[set % sounds], trial);
    return true;
}

// ---- The choice

// The choice waits for as many sittings of ratings as come before it is needed.
static bool has_more_ratings_to_come(const Rating *rating, size_t condition) {
    g_autoptr(GArray) parts = plan_parts(rating->context.plan);
    for (size_t i = (size_t)rating->part->number; i < parts->len; i++) {
        const Phase *phase = g_array_index(parts, Part, i).phase;
        if (phase == rating->part->phase || phase_plays(phase, condition))
            return phase == rating->part->phase;
    }
    return false;
}

// A file may have been erased with its owner since it was rated. Gives -1 then.
static gssize file_of(const Rating *rating, size_t chosen, size_t candidate) {
    const GArray *files = rating->context.materials->origins[chosen].files;
    const Plan *plan = rating->context.plan;
    for (size_t i = 0; i < files->len; i++) {
        size_t file = (protocol_condition(plan->protocol, candidate)->file_index + i) % files->len;
        if (g_strcmp0(g_array_index(files, SofaSource, file).sha256,
                      plan->conditions[candidate].origin_sha256) == 0)
            return (gssize)file;
    }
    return -1;
}

// What the phase's pages gave the files of the condition's folder, on all scales.
static TrialSet *load_ratings(const Rating *rating, size_t chosen) {
    const Protocol *protocol = rating->context.plan->protocol;
    TrialSet *set = trial_set_new();
    g_autoptr(Rows) rows = store_ratings(rating->context.store, rating->context.participant->id);
    while (rows_next(rows)) {
        gssize index = protocol_find_condition(protocol, rows_text(rows, "condition"));
        const Condition *rated = index >= 0 ? protocol_condition(protocol, (size_t)index) : NULL;
        if (rated && rated->kind == CONDITION_CANDIDATE && rows_integer(rows, "repetition") > 0 &&
            rated->folder_of == protocol_condition(protocol, chosen)->folder_of &&
            file_of(rating, chosen, (size_t)index) >= 0)
            trial_set_add(set, &(Trial){.participant = rating->context.participant->id,
                                        .method = rated->name,
                                        .rating = rows_number(rows, "rating"),
                                        .sitting = (int)rows_integer(rows, "sitting"),
                                        .repetition = (int)rows_integer(rows, "repetition")});
    }
    return set;
}

// Ties go by one drawn order, from its two ends, so that the best is never also the worst.
static StoredChoice pick_candidate(const Rating *rating, const Condition *chosen,
                                   const Repetitions *rated) {
    const Protocol *protocol = rating->context.plan->protocol;
    const double *means = (const double *)rated->means->data,
                 sign = chosen->choose == CHOOSE_BEST ? 1 : -1;
    size_t count = rated->methods->len, order[MOST_CONDITIONS], pick = 0;
    Random random = random_from_seed(seed_derive(rating->context.plan->seed, "ties", 0));
    random_order(&random, order, count);
    int tied = 0;
    for (size_t i = 0; i < count; i++) {
        size_t one = order[sign > 0 ? i : count - 1 - i];
        double lead = i == 0 ? INFINITY : sign * (means[one] - means[pick]);
        pick = lead > TIE_TOLERANCE ? one : pick;
        tied = lead > TIE_TOLERANCE ? 1 : tied + (lead >= -TIE_TOLERANCE);
    }
    Agreement agreement = repetitions_agreement(rated);
    const Condition *candidate = condition_named(protocol, rated->methods->pdata[pick]);
    return (StoredChoice){chosen->name, candidate->name, means[pick],
                          tied,         agreement.rho,   agreement.p};
}

static bool choose(const Rating *rating, size_t index, const HrirSet *equaliser, GError **error) {
    const TaskContext *context = &rating->context;
    const Condition *chosen = protocol_condition(context->plan->protocol, index);
    g_autoptr(TrialSet) set = load_ratings(rating, index);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < set->count; i++)
        g_ptr_array_add(all, &set->items[i]);
    if (!store_check(context->store, error))
        return false;
    if (all->len == 0)
        return fail(error, "%s no longer holds any of the files that %s rated. Put them back",
                    chosen->choose_from, context->participant->id);
    g_autoptr(Pool) pool = pool_new();
    Repetitions rated = repetitions_of(pool, all);
    StoredChoice choice = pick_candidate(rating, chosen, &rated);
    size_t candidate = (size_t)protocol_find_condition(context->plan->protocol, choice.candidate);
    HrtfRequest request = {context->participant,
                           .chosen_file = (size_t)file_of(rating, index, candidate)};
    Stimuli stimuli = {0};
    bool is_stored = stimuli_make(context->materials, index, &request, equaliser, &stimuli, error);
    if (is_stored) {
        store_begin(context->store);
        store_add_condition(context->store, context->participant->id, chosen, &stimuli);
        store_add_choice(context->store, context->participant->id, &choice);
        is_stored = store_commit(context->store, error);
    }
    if (is_stored)
        context->plan->conditions[index] = stimuli;
    else
        stimuli_clear(&stimuli);
    return is_stored;
}

static bool conclude(void *state, G_GNUC_UNUSED const History *history, GError **error) {
    const Rating *rating = state;
    const TaskContext *context = &rating->context;
    const Plan *plan = context->plan;
    g_autoptr(HrirSet) equaliser = NULL;
    if (!task_load_materials(context, &equaliser, error))
        return false;
    for (size_t i = 0; i < plan->protocol->conditions->len; i++)
        if (plan->group->hears[i] && !plan->conditions[i].hrirs &&
            protocol_condition(plan->protocol, i)->decided_by == rating->part->phase->original &&
            !has_more_ratings_to_come(rating, i) && !choose(rating, i, equaliser, error))
            return false;
    return true;
}

// ---- In words

static double duration_s(G_GNUC_UNUSED const Protocol *protocol, const Phase *phase,
                         double sound_s) {
    double page_sounds = (double)phase->conditions->len / (double)rating_phase_pages(phase);
    return (double)(phase->trial_count + (size_t)phase->practice) * page_sounds *
           (2 * sound_s + SLIDER_S);
}

static void append_choices(GString *text, const Protocol *protocol, const Phase *phase,
                           const char *verb) {
    for (size_t i = 0; i < protocol->conditions->len; i++) {
        const Condition *condition = protocol_condition(protocol, i);
        if (condition->decided_by == phase->original)
            g_string_append_printf(text, "; %s %s the candidate with the %s mean rating",
                                   condition->name, verb,
                                   condition->choose == CHOOSE_BEST ? "highest" : "lowest");
    }
}

static char *describe(const Protocol *protocol, const Phase *phase) {
    size_t sounds = (size_t)phase->sources->len * phase->directions->len;
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "Phase %s has %zu page%s of ratings (%u method%s on %u scale%s x %zu "
                    "sound%s x %d repetition%s)",
                    phase->name, phase->trial_count, plural(phase->trial_count),
                    phase->conditions->len, plural(phase->conditions->len), phase->scales->len,
                    plural(phase->scales->len), sounds, plural(sounds), phase->repetitions,
                    plural(phase->repetitions));
    if (phase->practice > 0)
        g_string_append_printf(text, " after %d for practice", phase->practice);
    append_choices(text, protocol, phase, "is");
    return g_string_free(text, FALSE);
}

static char *account(const Protocol *protocol, const Phase *phase) {
    g_autoptr(Language) english = language_parse(NULL, NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "In the phase “%s”, %u condition%s were rated side by side from 0 to %d, in %d "
                    "repetition%s at %u target%s. They were shuffled under blind letters, up to %d "
                    "on a page, and could be switched at will while the sound looped",
                    phase->name, phase->conditions->len, plural(phase->conditions->len), SLIDER_TOP,
                    phase->repetitions, plural(phase->repetitions), phase->directions->len,
                    plural(phase->directions->len), MOST_TRIAL_SOUNDS);
    static const char *const paths[] = {
        [MOTION_NONE] = "",
        [MOTION_CIRCLE] = " and circled the head to the right, once for each playing",
        [MOTION_ARCH] = " and passed over the head, there and back in two playings"};
    g_string_append_printf(text, "%s%s", paths[phase->motion],
                           phase->head == HEAD_TRACKED ? ", with head tracking" : "");
    append_choices(text, protocol, phase, "was then");
    g_string_append(text, ". The questions were");
    for (size_t i = 0; i < phase->scales->len; i++) {
        const RatingScale *scale = phase->scales->pdata[i];
        g_auto(GStrv) labels = language_scale_labels(english, scale);
        g_autofree char *list = g_strjoinv(", ", labels);
        g_string_append_printf(text, "%s“%s” (%s: %s)", i == 0 ? " " : joint(i, phase->scales->len),
                               language_scale_question(english, scale), scale->name, list);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

// Its texts last until the next row.
static Pick pick_in(const Rows *row) {
    return (Pick){rows_text(row, "participant"),
                  rows_text(row, "method"),
                  rows_text(row, "candidate"),
                  rows_text(row, "file"),
                  rows_integer(row, "tied") > 1,
                  {rows_number(row, "agreement"), rows_number(row, "agreement_p")}};
}

static void remark(GPtrArray *remarks, Store *store, const char *id) {
    g_autoptr(Rows) rows = store_choices(store, id);
    while (rows_next(rows)) {
        Pick pick = pick_in(rows);
        const char *doubt = pick_remark(&pick);
        texts_add(remarks, "%s is %s%s%s%s", pick.method, pick.file, doubt ? " (" : "",
                  doubt ? doubt : "", doubt ? ")" : "");
    }
    int gaps = store_page_gaps(store, id);
    if (gaps > 0)
        texts_add(remarks, "%d gap%s in the sound of pages", gaps, plural(gaps));
}

static void score(Results *results, Store *store) {
    g_autoptr(GHashTable) noisy = g_hash_table_new(NULL, NULL);
    g_autoptr(Rows) rows = store_choices(store, NULL);
    while (rows_next(rows)) {
        Pick pick = pick_in(rows);
        for (const char **const *text = (const char **const[]){&pick.participant, &pick.method,
                                                               &pick.candidate, &pick.file, NULL};
             *text; text++)
            **text = results_keep(results, **text);
        g_array_append_val(results->picks, pick);
        if (!agreement_beats_chance(pick.agreement) && !rows_integer(rows, "excluded"))
            g_hash_table_add(noisy, (char *)pick.participant);
    }
    g_autofree char *names = census_names(noisy, results);
    if (names)
        results_add_fact(
            results, FACT_FAULT,
            "The HRTFs that ratings chose for %s may rest on noise: their repetitions, "
            "if any, agree no better than chance.",
            names);
    int gaps = store_page_gaps(store, NULL);
    if (gaps > 0)
        results_add_fact(results, FACT_FAULT,
                         "The sound of pages of ratings had %d gap%s, after which it began again.",
                         gaps, plural(gaps));
    if (store_is_simulated(store) && results_have_ratings(results))
        results_add_fact(results, FACT_HRTF,
                         "A simulated listener rates a condition by how well it localizes it, "
                         "whatever the scale.");
}

const Task rating_task = {
    .response = response,
    .open = open_part,
    .close = g_free,
    .next = next,
    .conclude = conclude,
    .duration_s = duration_s,
    .describe = describe,
    .remark = remark,
    .account = account,
    .score = score,
};
