#include "harness/dialogue/flow.h"

#include "harness/dialogue/checks.h"
#include "harness/dialogue/page.h"
#include "harness/dialogue/postures.h"
#include "harness/dialogue/trial.h"

enum { MANY_UNDERRUNS = 5 };

// The last screen stays long enough to correct the last answer.
static const double FAREWELL_S = 6;
// Time to read why the trial was dropped, so that its answer is not given to the next.
static const double SPOILED_NOTICE_S = 1;

// A phase is announced, and explained if it is answered in a new way. So is the end of practice.
static void follow_agenda(Dialogue *dialogue, const Agenda *agenda) {
    View *view = &dialogue->view;
    const IssuedTrial *trial = agenda->trial;
    view->done = agenda->done;
    view->total = agenda->total;
    view->place = agenda->place;
    view->rest_hours = dialogue->protocol->rest_hours;
    if (!trial)
        return;
    if (trial->phase != dialogue->phase || trial->is_practice != view->is_practice)
        dialogue->spent_s = 0;
    view->place.left_s -= dialogue->spent_s;
    if (trial->phase != dialogue->phase) {
        dialogue->instructions_due |=
            trial->response != dialogue->response ||
            (dialogue->phase && trial->phase->answer_with != dialogue->phase->answer_with);
        dialogue->phase_instructions = trial->phase->is_implied ? NULL : trial->phase->instructions;
        dialogue->ready_due |= dialogue->phase || dialogue->phase_instructions;
        dialogue->phase = trial->phase;
        dialogue->response = trial->response;
    }
    dialogue->ready_due |= view->is_practice && !trial->is_practice;
    view->is_practice = trial->is_practice;
    view->response = dialogue->response;
    view->gives_feedback = phase_gives_feedback(trial->phase, trial->is_practice);
}

static Step go_to_agenda(Dialogue *dialogue) {
    View *view = &dialogue->view;
    Agenda agenda = dialogue->booth->agenda(dialogue->booth->context);
    follow_agenda(dialogue, &agenda);
    if (!agenda.trial) {
        enter_stage(dialogue, STAGE_FINISHED);
        dialogue->deadline_s = dialogue->now_s + FAREWELL_S;
    } else if (dialogue->device_due) {
        enter_stage(dialogue, STAGE_DEVICE);
    } else if (dialogue->instructions_due) {
        enter_stage(dialogue, STAGE_INSTRUCTIONS);
        view->instructions = dialogue->phase->is_implied ? dialogue->phase->instructions
                                                         : dialogue->protocol->instructions;
        view->is_only_page = !dialogue->ready_due;
    } else if (dialogue->break_due) {
        enter_stage(dialogue, STAGE_BREAK);
    } else if (dialogue->rise_due || dialogue->level_due) {
        level_begin(dialogue);
    } else if (dialogue->sides_due) {
        sides_begin(dialogue);
    } else if (postures_are_due(dialogue)) {
        postures_begin(dialogue);
    } else if (dialogue->ready_due) {
        enter_stage(dialogue, STAGE_READY);
        view->instructions = dialogue->phase_instructions;
    } else {
        return (view->response == RESPONSE_RATINGS ? page_begin : trial_begin)(dialogue, &agenda);
    }
    return STEP_STAY;
}

// Goes to the first thing that is due. Every detour ends here, so none has to know where it began.
static Step go_to_due(Dialogue *dialogue) {
    if (dialogue->rating_due) {
        enter_stage(dialogue, STAGE_RATING);
    } else if (dialogue->feedback_due) {
        dialogue->feedback_due = false;
        feedback_begin(dialogue);
    } else {
        return go_to_agenda(dialogue);
    }
    return STEP_STAY;
}

static void after_answer(Dialogue *dialogue, RecordKind kind) {
    const IssuedTrial *trial = dialogue->last.trial;
    dialogue->underruns_in_a_row = 0;
    dialogue->view.can_correct = !trial->is_adaptive && trial->response != RESPONSE_RATINGS;
    dialogue->rating_due = trial->phase->rating;
    dialogue->feedback_due = phase_gives_feedback(trial->phase, trial->is_practice);
    if (kind == RECORD_CORRECTION) {
        dialogue->news = dialogue->rating_due ? NOTICE_NONE : NOTICE_CORRECTED;
        return;
    }
    dialogue->view.done++;
    if (dialogue->booth->agenda(dialogue->booth->context).break_due) {
        dialogue->break_due = true;
        dialogue->break_end_s = dialogue->now_s + trial->phase->break_s;
    }
}

static Step after_spoiling(Dialogue *dialogue, SpoilCause cause) {
    bool at_once = dialogue->attempt.trial->is_adaptive;
    if (cause == SPOILED_BY_MISS) {
        dialogue->news = at_once ? NOTICE_SAME_AGAIN : NOTICE_MISSED;
    } else if (cause == SPOILED_BY_MOVING) {
        dialogue->quiet_s = dialogue->now_s + SPOILED_NOTICE_S;
        dialogue->news = NOTICE_MOVED;
    } else if (cause == SPOILED_BY_UNDERRUN) {
        if (++dialogue->underruns_in_a_row % MANY_UNDERRUNS == 0) {
            enter_stage(dialogue, STAGE_PAUSED);
            dialogue->news = NOTICE_MANY_UNDERRUNS;
            return STEP_STAY;
        }
        dialogue->quiet_s = dialogue->now_s + SPOILED_NOTICE_S;
        dialogue->news = at_once ? NOTICE_SAME_AGAIN : NOTICE_UNDERRUN;
    }
    return STEP_LEAVE;
}

static Step save(Dialogue *dialogue, Record *record) {
    Stage stage = dialogue->view.stage;
    bool ends_attempt = record->kind == RECORD_ANSWER || record->kind == RECORD_SPOILED;
    record->spent_s = ends_attempt ? dialogue->spent_s : 0;
    g_clear_error(&dialogue->failure);
    if (!dialogue->booth->record(dialogue->booth->context, record, &dialogue->failure)) {
        enter_stage(dialogue, STAGE_UNSAVED);
        dialogue->view.problem = dialogue->failure->message;
        return STEP_STAY;
    }
    dialogue->spent_s -= record->spent_s;
    switch (record->kind) {
    case RECORD_PRESENTATION:
    case RECORD_FEEDBACK:
    case RECORD_SLIDERS:
        return stage == STAGE_UNSAVED ? STEP_LEAVE : STEP_STAY;
    case RECORD_LEVEL:
        return stage == STAGE_LEVEL && dialogue->level_due ? STEP_STAY : STEP_LEAVE;
    case RECORD_SPOILED:
        return after_spoiling(dialogue, record->cause);
    case RECORD_RATING:
        dialogue->rating_due = false;
        break;
    case RECORD_ANSWER:
    case RECORD_CORRECTION:
        after_answer(dialogue, record->kind);
        break;
    }
    return STEP_LEAVE;
}

void flow_take(Dialogue *dialogue, Step step) {
    while (step != STEP_STAY)
        step = step == STEP_SAVE ? save(dialogue, &dialogue->unsaved) : go_to_due(dialogue);
    if (dialogue->view.notice == NOTICE_NONE)
        dialogue->view.notice = dialogue->news;
    dialogue->news = NOTICE_NONE;
}
