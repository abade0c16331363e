#include "harness/session/state.h"

#include <math.h>

// The last screen stays long enough to correct the last answer.
static const double FAREWELL_S = 6;

void log_note(Session *session, const char *kind, const char *detail) {
    session->booth->note(session->booth->context, kind, detail);
}

void enter_stage(Session *session, Stage stage) {
    if (session->cue.queued || session->cue.started || isfinite(session->cue.due_s))
        cue_cancel(session);
    View *view = &session->view;
    view->stage = stage;
    view->notice = NOTICE_NONE;
    view->answerable = false;
    view->target_deg = NAN;
    session->deadline_s = INFINITY;
}

void require_checks(Session *session) {
    session->level_due = session->sides_due = session->protocol->checks;
    session->ready_due |= session->protocol->checks;
    session->level_begun = false;
}

static void show_progress(Session *session, const Agenda *agenda) {
    View *view = &session->view;
    bool practice = agenda->trial && agenda->trial->practice;
    session->ready_due |= view->practice && !practice;
    view->practice = practice;
    view->done = agenda->done;
    view->total = agenda->total;
}

// Goes to the first thing that is due. Every detour ends here, so none has to know where it began.
void proceed(Session *session) {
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
