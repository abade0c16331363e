#include "harness/session/flow.h"

#include "harness/session/checks.h"
#include "harness/session/trial.h"

enum { MANY_UNDERRUNS = 5 };

// The last screen stays long enough to correct the last answer.
static const double FAREWELL_S = 6;
// Time to read why the trial was dropped, so that its answer is not given to the next.
static const double UNDERRUN_NOTICE_S = 1;

static void show_progress(Session *session, const Agenda *agenda) {
    View *view = &session->view;
    bool practice = agenda->trial && agenda->trial->practice;
    session->ready_due |= view->practice && !practice;
    view->practice = practice;
    view->done = agenda->done;
    view->total = agenda->total;
}

// Goes to the first thing that is due. Every detour ends here, so none has to know where it began.
static void go_to_due(Session *session) {
    Agenda agenda = session->booth->agenda(session->booth->context);
    show_progress(session, &agenda);
    if (session->rating_due) {
        enter_stage(session, STAGE_RATING);
    } else if (!agenda.trial) {
        enter_stage(session, STAGE_FINISHED);
        session->deadline_s = session->now_s + FAREWELL_S;
    } else if (session->device_due) {
        enter_stage(session, STAGE_DEVICE);
    } else if (session->instructions_due) {
        enter_stage(session, STAGE_INSTRUCTIONS);
    } else if (session->break_due) {
        enter_stage(session, STAGE_BREAK);
    } else if (session->level_due) {
        level_begin(session);
    } else if (session->sides_due) {
        sides_begin(session);
    } else if (session->ready_due) {
        enter_stage(session, STAGE_READY);
    } else {
        trial_begin(session, agenda.trial);
    }
}

static void finish_trial(Session *session) {
    const Protocol *protocol = session->protocol;
    const ScheduledTrial *trial = session->last.trial;
    bool feedback = protocol->feedback == FEEDBACK_ON ||
                    (protocol->feedback == FEEDBACK_PRACTICE && trial->practice);
    if (!feedback) {
        go_to_due(session);
        return;
    }
    enter_stage(session, STAGE_FEEDBACK);
    session->view.can_correct = false;
    session->view.target_deg = protocol_direction(protocol, trial->direction).azimuth_deg;
    session->deadline_s = session->now_s + protocol->feedback_ms / 1000;
}

static void after_answer(Session *session, RecordKind kind) {
    session->underruns_in_a_row = 0;
    if (kind == RECORD_ANSWER && session->booth->agenda(session->booth->context).break_due) {
        session->break_due = true;
        session->break_end_s = session->now_s + session->protocol->break_s;
    }
    session->view.can_correct = true;
    session->rating_due = session->protocol->rating;
    if (session->rating_due) {
        go_to_due(session);
        return;
    }
    finish_trial(session);
    if (kind == RECORD_CORRECTION && session->view.notice == NOTICE_NONE)
        session->view.notice = NOTICE_CORRECTED;
}

static void after_spoiling(Session *session, SpoilCause cause) {
    if (cause != SPOILED_BY_UNDERRUN) {
        go_to_due(session);
        session->view.notice = cause == SPOILED_BY_MISS ? NOTICE_MISSED : NOTICE_NONE;
    } else if (++session->underruns_in_a_row % MANY_UNDERRUNS == 0) {
        enter_stage(session, STAGE_PAUSED);
        session->view.notice = NOTICE_MANY_UNDERRUNS;
    } else {
        session->quiet_s = session->now_s + UNDERRUN_NOTICE_S;
        go_to_due(session);
        session->view.notice = NOTICE_UNDERRUN;
    }
}

static void save(Session *session, Record record) {
    g_clear_error(&session->failure);
    if (!session->booth->record(session->booth->context, &record, &session->failure)) {
        enter_stage(session, STAGE_UNSAVED);
        session->view.problem = session->failure->message;
        return;
    }
    switch (record.kind) {
    case RECORD_PRESENTATION:
        if (session->view.stage == STAGE_UNSAVED)
            go_to_due(session);
        break;
    case RECORD_ANSWER:
    case RECORD_CORRECTION:
        after_answer(session, record.kind);
        break;
    case RECORD_RATING:
        session->rating_due = false;
        finish_trial(session);
        break;
    case RECORD_SPOILED:
        after_spoiling(session, record.cause);
        break;
    default:
        break;
    }
}

void flow_take(Session *session, Step step) {
    if (step == STEP_SAVE)
        save(session, session->unsaved);
    else if (step == STEP_LEAVE)
        go_to_due(session);
}
