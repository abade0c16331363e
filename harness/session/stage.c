#include "harness/session/stage.h"

#include <math.h>

// After an answer, a sound with no more than this left plays to its end. A longer one fades out.
static const double LONGEST_TAIL_S = 2;

void cue_after(Session *session, double wait_s) {
    session->cue = (Cue){.due_s = MAX(session->now_s, session->quiet_s) + wait_s};
}

static void forget(Session *session) {
    session->cue = (Cue){.due_s = INFINITY};
    session->view.sounding = false;
}

void cue_cancel(Session *session) {
    session->booth->silence(session->booth->context);
    forget(session);
}

void cue_let_finish(Session *session) {
    const Cue *cue = &session->cue;
    double left_s = cue->report.duration_s - cue->report.heard_s;
    if (cue->queued || left_s > LONGEST_TAIL_S) {
        cue_cancel(session);
        return;
    }
    session->quiet_s = MAX(session->quiet_s, session->now_s + left_s);
    forget(session);
}

Step stage_save(Session *session, Record record) {
    session->unsaved = record;
    return STEP_SAVE;
}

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
    view->instructions = NULL;
    view->target = (Direction){NAN, NAN};
    session->deadline_s = INFINITY;
}

static bool play(Session *session, GError **error) {
    const Booth *booth = session->booth;
    if (session->view.stage == STAGE_TRIAL)
        return booth->play_trial(booth->context, session->attempt.trial, error);
    if (session->view.stage == STAGE_FEEDBACK)
        return booth->play_trial(booth->context, session->last.trial, error);
    if (session->view.stage == STAGE_SIDES)
        return booth->play_check(booth->context, session->sides.sides[session->sides.answered],
                                 error);
    return booth->play_check(booth->context, SIDE_BOTH, error);
}

void cue_play_if_due(Session *session) {
    if (session->now_s < session->cue.due_s)
        return;
    session->cue = (Cue){.due_s = INFINITY, .queued = true};
    if (!play(session, &session->failure))
        enter_stage(session, STAGE_ENDED);
}

bool cue_was_heard(const Session *session, double least_s) {
    const Cue *cue = &session->cue;
    return cue->started && cue->report.heard_s >= MIN(least_s, cue->report.duration_s);
}
