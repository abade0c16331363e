#include "harness/dialogue/stage.h"

#include <math.h>

// After an answer, a sound with no more than this left plays to its end. A longer one fades out.
static const double LONGEST_TAIL_S = 2;

void cue_after(Dialogue *dialogue, double wait_s) {
    dialogue->cue = (Cue){.due_s = MAX(dialogue->now_s, dialogue->quiet_s) + wait_s};
}

static void forget(Dialogue *dialogue) {
    dialogue->cue = (Cue){.due_s = INFINITY};
    dialogue->view.sounding = false;
}

void cue_cancel(Dialogue *dialogue) {
    dialogue->booth->silence(dialogue->booth->context);
    forget(dialogue);
}

void cue_let_finish(Dialogue *dialogue) {
    const Cue *cue = &dialogue->cue;
    double left_s = cue->report.duration_s - cue->report.heard_s;
    if (cue->queued || left_s > LONGEST_TAIL_S) {
        cue_cancel(dialogue);
        return;
    }
    dialogue->quiet_s = MAX(dialogue->quiet_s, dialogue->now_s + left_s);
    forget(dialogue);
}

Step stage_save(Dialogue *dialogue, Record record) {
    dialogue->unsaved = record;
    return STEP_SAVE;
}

Step stage_save_playing(Dialogue *dialogue, double onset_s) {
    Attempt *attempt = &dialogue->attempt;
    dialogue->cue.queued = false;
    attempt->answer.replays = attempt->hearings++;
    return stage_save(dialogue, (Record){RECORD_PRESENTATION, attempt->trial->number,
                                         attempt->answer.replays, .onset_s = onset_s});
}

void log_note(Dialogue *dialogue, const char *kind, const char *detail) {
    dialogue->booth->note(dialogue->booth->context, kind, detail);
}

void enter_stage(Dialogue *dialogue, Stage stage) {
    if (dialogue->cue.queued || dialogue->cue.started || isfinite(dialogue->cue.due_s))
        cue_cancel(dialogue);
    View *view = &dialogue->view;
    view->stage = stage;
    view->notice = NOTICE_NONE;
    view->answerable = false;
    view->instructions = NULL;
    view->target = (Direction){NAN, NAN};
    dialogue->deadline_s = INFINITY;
}

static bool play(Dialogue *dialogue, GError **error) {
    const Booth *booth = dialogue->booth;
    if (dialogue->view.stage == STAGE_TRIAL)
        return booth->play_trial(booth->context, dialogue->attempt.trial, error);
    if (dialogue->view.stage == STAGE_FEEDBACK)
        return (view_aims(&dialogue->view) ? booth->play_beacon : booth->play_trial)(
            booth->context, dialogue->last.trial, error);
    if (dialogue->view.stage == STAGE_RISE)
        return booth->play_rise(booth->context, error);
    if (dialogue->view.stage == STAGE_SIDES)
        return booth->play_check(booth->context, dialogue->sides.sides[dialogue->sides.answered],
                                 error);
    return booth->play_check(booth->context, SIDE_BOTH, error);
}

void cue_play_if_due(Dialogue *dialogue) {
    if (dialogue->now_s < dialogue->cue.due_s)
        return;
    dialogue->cue = (Cue){.due_s = INFINITY, .queued = true};
    if (!play(dialogue, &dialogue->failure))
        enter_stage(dialogue, STAGE_ENDED);
    else if (dialogue->view.stage == STAGE_TRIAL && dialogue->view.response == RESPONSE_RATINGS)
        dialogue->booth->switch_sound(dialogue->booth->context, dialogue->view.page.playing);
}

bool cue_was_heard(const Dialogue *dialogue, double least_s) {
    const Cue *cue = &dialogue->cue;
    return cue->started && cue->report.heard_s >= MIN(least_s, cue->report.duration_s);
}
