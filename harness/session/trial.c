#include "harness/session/trial.h"

#include <math.h>

static void show_replays_left(Session *session) {
    int allowed = session->protocol->replays, used = MAX(session->attempt.playings - 1, 0);
    session->view.replays_left = allowed == REPLAYS_UNLIMITED ? allowed : MAX(allowed - used, 0);
}

// A trial that was heard and then left is played again only if the protocol allows one more replay.
void trial_begin(Session *session, const ScheduledTrial *trial) {
    enter_stage(session, STAGE_TRIAL);
    View *view = &session->view;
    size_t start = random_below(&session->random, 360 / POINTER_STEP_DEG);
    view->pointer = pointer_at((int)azimuth_wrap((double)start * POINTER_STEP_DEG));

    int heard = session->attempt.trial == trial ? session->attempt.heard_playings : 0;
    bool from_memory = heard > session->protocol->replays;
    view->has_pointer = view->answerable = from_memory;
    if (from_memory) {
        view->notice = NOTICE_FROM_MEMORY;
        return;
    }
    session->attempt = (Attempt){
        .trial = trial,
        .playings = heard,
        .heard_playings = heard,
        .onset_s = NAN,
        .answer = {.trial = trial->number, .first_key_ms = NAN},
    };
    show_replays_left(session);
    cue_after(session, session->protocol->pause_ms / 1000);
}

Step trial_spoil(Session *session, SpoilCause cause) {
    cue_cancel(session);
    session->attempt.heard_playings = 0;
    return stage_save(session,
                      (Record){RECORD_SPOILED, session->attempt.trial->number, .cause = cause});
}

static Step count_playing(Session *session, double onset_s) {
    Attempt *attempt = &session->attempt;
    int replay = attempt->playings++;
    attempt->answer.replays = replay;
    if (isnan(attempt->onset_s))
        attempt->onset_s = onset_s;
    show_replays_left(session);
    return stage_save(
        session, (Record){RECORD_PRESENTATION, attempt->trial->number, replay, .onset_s = onset_s});
}

static Step follow_sound(Session *session, const SoundReport *sound) {
    if (session->cue.queued) {
        session->cue.queued = false;
        return count_playing(session, sound->onset_s);
    }
    if (sound->underrun)
        return trial_spoil(session, SPOILED_BY_UNDERRUN);
    View *view = &session->view;
    view->has_pointer |= cue_was_heard(session, 0);
    view->answerable |= cue_was_heard(session, session->protocol->min_listening_ms / 1000);
    if (view->answerable)
        session->attempt.heard_playings = session->attempt.playings;
    if (view->answerable && view->notice == NOTICE_LISTEN_FIRST)
        view->notice = NOTICE_NONE;
    return STEP_STAY;
}

static double elapsed_ms(const Session *session, const Attempt *attempt) {
    return 1000 * (session->now_s - attempt->onset_s);
}

static Notice objection(const View *view) {
    if (!pointer_is_valid(&view->pointer))
        return NOTICE_NO_AZIMUTH;
    if (!view->answerable)
        return NOTICE_LISTEN_FIRST;
    return view->pointer.touched ? NOTICE_NONE : NOTICE_MOVE_FIRST;
}

static Step confirm(Session *session, const Attempt *attempt, RecordKind kind) {
    View *view = &session->view;
    view->notice = objection(view);
    pointer_end_typing(&view->pointer);
    if (view->notice != NOTICE_NONE)
        return STEP_STAY;

    session->last = *attempt;
    Answer *answer = &session->last.answer;
    answer->response.azimuth_deg = view->pointer.azimuth_deg;
    answer->pointer_start.azimuth_deg = view->pointer.start_deg;
    answer->way = view->pointer.way;
    answer->response_ms = elapsed_ms(session, attempt);
    cue_let_finish(session);
    return stage_save(session, (Record){kind, answer->trial, .answer = *answer});
}

static void replay(Session *session) {
    View *view = &session->view;
    if (view->replays_left == 0) {
        view->notice = NOTICE_NO_REPLAYS;
    } else if (view->answerable && session->cue.started) {
        cue_let_finish(session);
        cue_after(session, 0);
    }
}

Step trial_handle(Session *session, const Event *event) {
    View *view = &session->view;
    Attempt *attempt = &session->attempt;
    if (event->kind == EVENT_SOUND) {
        return follow_sound(session, &event->sound);
    } else if (!view->has_pointer) {
        return STEP_STAY; // keys typed ahead of the sound are dropped
    } else if (pointer_move(&view->pointer, event)) {
        view->notice = NOTICE_NONE;
        if (isnan(attempt->answer.first_key_ms))
            attempt->answer.first_key_ms = elapsed_ms(session, attempt);
    } else if (event->kind == EVENT_CONFIRM) {
        return confirm(session, attempt, RECORD_ANSWER);
    } else if (event->kind == EVENT_REPLAY) {
        replay(session);
    } else if (event->kind == EVENT_MISSED) {
        return trial_spoil(session, SPOILED_BY_MISS);
    }
    return STEP_STAY;
}

void correction_begin(Session *session) {
    enter_stage(session, STAGE_CORRECTION);
    View *view = &session->view;
    view->pointer = pointer_at((int)session->last.answer.response.azimuth_deg);
    view->pointer.way = session->last.answer.way;
    view->pointer.touched = session->protocol->rating; // only the rating may have been wrong
    view->has_pointer = view->answerable = true;
}

Step correction_handle(Session *session, const Event *event) {
    if (pointer_move(&session->view.pointer, event))
        session->view.notice = NOTICE_NONE;
    else if (event->kind == EVENT_CONFIRM)
        return confirm(session, &session->last, RECORD_CORRECTION);
    return event->kind == EVENT_CANCEL ? STEP_LEAVE : STEP_STAY;
}

Step rating_handle(Session *session, const Event *event) {
    if (event->kind != EVENT_CHOOSE)
        return STEP_STAY;
    Answer *answer = &session->last.answer;
    answer->rating = event->value;
    return stage_save(session, (Record){RECORD_RATING, answer->trial, .answer = *answer});
}
