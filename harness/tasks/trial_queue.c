#include "harness/tasks/trial_queue.h"

#include "harness/plan/schedule.h"

#include <math.h>

// A part, from the time that the queue reaches it.
typedef struct {
    Pool *pool; // keeps its trials, which outlive it
    Part *part;
    int first_number; // of its trials
    History history;
    void *state; // its task's, once that is needed
} OpenPart;

struct TrialQueue {
    Pool *pool;
    TaskContext context;
    GArray *parts;
    int sitting;
    size_t place; // of the present part
    OpenPart open;

    size_t first_fresh; // trials before this in the history have been answered or spoiled
    GQueue spoiled;     // of IssuedTrial, in the order in which they were last spoiled
    const IssuedTrial *due;
    bool break_due;
};

static IssuedTrial *say_task(const Protocol *protocol, IssuedTrial *trial) {
    trial->response = task_of(trial->phase)->response(protocol, trial->phase);
    trial->is_adaptive = task_of(trial->phase)->is_adaptive;
    return trial;
}

static OpenPart part_open(Pool *pool, const TaskContext *context, const GArray *parts,
                          size_t place) {
    OpenPart open = {pool, &g_array_index(parts, Part, place), .first_number = 1};
    for (const Part *earlier = open.part - place; earlier < open.part; earlier++)
        open.first_number += earlier->practice + earlier->trials;
    open.history = context->store ? store_load_history(pool, context->store,
                                                       context->participant->id, open.part)
                                  : history_new(pool);
    for (size_t i = 0; i < open.history.trials->len; i++)
        say_task(context->plan->protocol, open.history.trials->pdata[i]);
    return open;
}

static void part_close(OpenPart *open) {
    if (open->state)
        task_of(open->part->phase)->close(open->state);
    *open = (OpenPart){0};
}

static bool part_start_task(const TaskContext *context, OpenPart *open, GError **error) {
    if (!open->state)
        open->state = task_of(open->part->phase)->open(context, open->part, error);
    return open->state;
}

static size_t part_unissued(const OpenPart *open) {
    return (size_t)MAX(open->part->practice + open->part->trials - (int)open->history.trials->len,
                       0);
}

static bool part_extend(const TaskContext *context, OpenPart *open, GError **error) {
    const Plan *plan = context->plan;
    IssuedTrial trial = {open->first_number + (int)open->history.trials->len,
                         .phase = open->part->phase};
    schedule_vary(plan->protocol, plan->seed, say_task(plan->protocol, &trial));
    if (!part_start_task(context, open, error) ||
        !task_of(trial.phase)->next(open->state, &open->history, &trial, error))
        return false;
    g_ptr_array_add(open->history.trials, pool_copy(open->pool, &trial));
    return true;
}

GPtrArray *trials_foresee(Pool *pool, const TaskContext *context, const GArray *parts,
                          size_t *unknown, GError **error) {
    GPtrArray *trials = pool_list(pool);
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < parts->len; i++) {
        OpenPart open = part_open(pool, context, parts, i);
        bool is_timed = open.part->limit_s > 0;
        while (is_whole && !is_timed && part_unissued(&open) > 0 &&
               !task_of(open.part->phase)->is_adaptive)
            is_whole = part_extend(context, &open, error);
        *unknown += is_timed ? 0 : part_unissued(&open);
        g_ptr_array_extend(trials, open.history.trials, NULL, NULL);
        part_close(&open);
    }
    return is_whole ? trials : NULL;
}

// ---- The queue

TrialQueue *trial_queue_new(const TaskContext *context) {
    TrialQueue *queue = g_new(TrialQueue, 1);
    *queue = (TrialQueue){
        pool_new(), *context,
        .parts = store_load_parts(context->store, context->participant->id, context->plan->group)};
    for (size_t i = 0; i < queue->parts->len && queue->sitting == 0; i++)
        if (!part_is_done(&g_array_index(queue->parts, Part, i)))
            queue->sitting = g_array_index(queue->parts, Part, i).sitting;
    return queue;
}

void trial_queue_free(TrialQueue *queue) {
    part_close(&queue->open);
    g_queue_clear(&queue->spoiled);
    pool_free(queue->pool);
    g_array_unref(queue->parts);
    g_free(queue);
}

static void note_attempt(TrialQueue *queue, int number, bool is_spoiled) {
    size_t index = (size_t)(number - queue->open.first_number);
    IssuedTrial *trial =
        index < queue->open.history.trials->len ? queue->open.history.trials->pdata[index] : NULL;
    if (!trial || (is_spoiled && trial->is_adaptive))
        return;
    if (index < queue->first_fresh)
        g_queue_remove(&queue->spoiled, trial);
    if (is_spoiled)
        g_queue_push_tail(&queue->spoiled, trial);
    queue->first_fresh = MAX(queue->first_fresh, index + 1);
}

void trial_queue_take(TrialQueue *queue, const Record *record) {
    Part *part = queue->open.part;
    bool is_answer = record->kind == RECORD_ANSWER;
    if (is_answer)
        g_array_append_val(queue->open.history.answers, record->answer);
    else
        g_array_append_val(queue->open.history.spoiled, record->trial);
    note_attempt(queue, record->trial, !is_answer);
    part->used_s += queue->due->is_practice ? 0 : record->spent_s;
    part->answered += is_answer;
    int done = part_done(part), break_every = part->phase->break_every;
    queue->break_due =
        is_answer && done > 0 && break_every > 0 && done % break_every == 0 && !part_is_done(part);
}

static void enter_part(TrialQueue *queue) {
    queue->open = part_open(queue->pool, &queue->context, queue->parts, queue->place);
    const History *history = &queue->open.history;
    queue->first_fresh = 0;
    g_queue_clear(&queue->spoiled);
    for (size_t i = 0; i < history->spoiled->len; i++)
        note_attempt(queue, g_array_index(history->spoiled, int, i), true);
    for (size_t i = 0; i < history->answers->len; i++)
        note_attempt(queue, g_array_index(history->answers, Answer, i).trial, false);
}

// The same trial would follow from the record again, so its sound waits for no disk.
static bool issue(TrialQueue *queue, const IssuedTrial *trial, GError **error) {
    const TaskContext *context = &queue->context;
    store_set_durable(context->store, false);
    store_begin(context->store);
    store_add_trial(context->store, context->participant->id, context->plan, queue->open.part,
                    trial);
    bool is_stored = store_commit(context->store, error);
    store_set_durable(context->store, true);
    queue->due = is_stored ? trial : queue->due;
    return is_stored;
}

// A spoiled trial waits until its block has no fresh ones. The block of a timed part never runs
// out, so there it waits only for its repetition.
static bool waits_for(const Part *part, const IssuedTrial *spoiled, const IssuedTrial *fresh) {
    return fresh && fresh->block == spoiled->block &&
           (part->limit_s == 0 || fresh->repetition == spoiled->repetition);
}

static bool issue_next(TrialQueue *queue, GError **error) {
    const GPtrArray *trials = queue->open.history.trials;
    if (queue->first_fresh == trials->len && part_unissued(&queue->open) > 0 &&
        !part_extend(&queue->context, &queue->open, error))
        return false;
    const IssuedTrial *fresh = queue->first_fresh < trials->len ? trials->pdata[queue->first_fresh]
                                                                : NULL,
                      *spoiled = g_queue_peek_head(&queue->spoiled);
    if (!fresh && !spoiled)
        return fail(error, "the study is damaged: a participant's answers do not fit their trials");
    return issue(queue, !spoiled || waits_for(queue->open.part, spoiled, fresh) ? fresh : spoiled,
                 error);
}

static bool is_awaited(const Plan *plan, const Phase *phase) {
    for (size_t i = 0; i < plan->protocol->conditions->len; i++)
        if (plan->group->hears[i] &&
            protocol_condition(plan->protocol, i)->decided_by == phase->original &&
            !plan->conditions[i].hrirs)
            return true;
    return false;
}

bool trial_queue_advance(TrialQueue *queue, GError **error) {
    for (OpenPart *open = &queue->open; queue->place < queue->parts->len;
         queue->place++, part_close(open)) {
        const Part *part = &g_array_index(queue->parts, Part, queue->place);
        if (part->sitting > queue->sitting)
            break;
        if (part_is_done(part) && !is_awaited(queue->context.plan, part->phase))
            continue;
        if (!open->part)
            enter_part(queue);
        if (!store_check(queue->context.store, error))
            return false;
        if (!part_is_done(part))
            return issue_next(queue, error);
        if (!part_start_task(&queue->context, open, error) ||
            !task_of(part->phase)->conclude(open->state, &open->history, error))
            return false;
    }
    queue->due = NULL;
    return true;
}

SittingProgress trial_queue_progress(const TrialQueue *queue) {
    SittingProgress progress = {.is_done = !queue->due};
    const Part *present = queue->open.part;
    if (present && present->is_implied) {
        progress.lead_in = task_names[present->phase->task];
        progress.lead_in_done = present->answered;
        progress.lead_in_total = present->trials;
    }
    for (size_t i = 0; i < queue->parts->len; i++) {
        const Part *part = &g_array_index(queue->parts, Part, i);
        bool is_first = i == 0 || part[-1].sitting != part->sitting;
        progress.sittings += is_first;
        progress.sitting += is_first && part->sitting <= queue->sitting;
        if (part->sitting == queue->sitting && !part->is_implied) {
            progress.done += part_done(part);
            progress.total += part_total(part);
            progress.has_time_left |= part->limit_s > 0 && !part_is_done(part);
        }
    }
    return progress;
}

static Place place_of(const TrialQueue *queue, SittingProgress progress) {
    Place place = {progress.sitting, progress.sittings, .left_s = NAN};
    const Part *present = queue->open.part;
    for (size_t i = 0; i < queue->parts->len; i++) {
        const Part *part = &g_array_index(queue->parts, Part, i);
        bool counts = part->sitting == queue->sitting && part->trials > 0;
        place.parts += counts;
        place.part += counts && i <= queue->place;
        if (counts && i > queue->place && !place.next)
            place.next = part->phase;
    }
    if (present && present->limit_s > 0 && !queue->due->is_practice) {
        place.limit_s = present->limit_s;
        place.left_s = present->limit_s - present->used_s;
    }
    return place;
}

Agenda trial_queue_agenda(const TrialQueue *queue) {
    const Part *part = queue->open.part;
    SittingProgress progress = trial_queue_progress(queue);
    Agenda agenda = {queue->due, progress.done, progress.total, .place = place_of(queue, progress)};
    if (queue->due) {
        agenda.done = queue->due->is_practice ? part->answered : part_done(part);
        agenda.total = queue->due->is_practice ? part->practice : part->trials;
        agenda.break_due = queue->break_due;
    }
    return agenda;
}

const IssuedTrial *trial_queue_due(const TrialQueue *queue) {
    return queue->due;
}
