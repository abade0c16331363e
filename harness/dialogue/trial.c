#include "harness/dialogue/trial.h"

#include "harness/dialogue/tracking.h"

#include <math.h>
#include <stdlib.h>

// ---- Hearing

static void show_replays_left(Dialogue *dialogue) {
    const Attempt *attempt = &dialogue->attempt;
    int allowed = attempt->trial->phase->replays, used = MAX(attempt->playings - 1, 0);
    dialogue->view.replays_left = allowed == REPLAYS_UNLIMITED ? allowed : MAX(allowed - used, 0);
}

// A trial whose sound has begun, however briefly, is played again only for one of its replays. With
// none left it is answered from memory, or put back if that was before the checks or this run.
Step trial_begin(Dialogue *dialogue, const Agenda *agenda) {
    enter_stage(dialogue, STAGE_TRIAL);
    View *view = &dialogue->view;
    Attempt *attempt = &dialogue->attempt;
    const IssuedTrial *trial = agenda->trial;
    view->pointer = pointer_at_random(&dialogue->random, view->response == RESPONSE_DIRECTION);
    view->begun = false;

    bool used_up = agenda->hearings_since_put_back > trial->phase->replays;
    if (used_up && attempt->trial == trial && !isnan(attempt->onset_s)) {
        attempt->onset_s += MAX(dialogue->now_s - MAX(attempt->shown_s, attempt->onset_s), 0);
        attempt->shown_s = dialogue->now_s;
        view->begun = view->answerable = true;
        view->notice = NOTICE_FROM_MEMORY;
        return STEP_STAY;
    }
    *attempt = (Attempt){
        .trial = trial,
        .hearings = agenda->hearings,
        .playings = agenda->hearings_since_put_back,
        .onset_s = NAN,
        .answer = {.trial = trial->number, .first_key_ms = NAN},
    };
    if (used_up)
        return trial_spoil(dialogue, SPOILED_BY_INTERRUPTION);
    show_replays_left(dialogue);
    cue_after(dialogue, trial->phase->pause_ms / 1000);
    return STEP_STAY;
}

Step trial_spoil(Dialogue *dialogue, SpoilCause cause) {
    cue_cancel(dialogue);
    return stage_save(dialogue,
                      (Record){RECORD_SPOILED, dialogue->attempt.trial->number, .cause = cause});
}

static Step count_playing(Dialogue *dialogue, double onset_s) {
    Attempt *attempt = &dialogue->attempt;
    attempt->playings++;
    if (isnan(attempt->onset_s))
        attempt->onset_s = onset_s;
    show_replays_left(dialogue);
    return stage_save_playing(dialogue, onset_s);
}

static Step follow_sound(Dialogue *dialogue, const SoundReport *sound) {
    if (dialogue->cue.queued)
        return count_playing(dialogue, sound->onset_s);
    if (sound->underrun)
        return trial_spoil(dialogue, SPOILED_BY_UNDERRUN);
    View *view = &dialogue->view;
    view->begun |= cue_was_heard(dialogue, 0);
    // A head that must keep still is not asked to turn before the sound has ended.
    bool waits = view->tracker.head == HEAD_STILL && view->tracker.answer_with == ANSWER_WITH_HEAD;
    view->answerable |=
        cue_was_heard(dialogue, waits ? INFINITY : dialogue->phase->min_listening_ms / 1000);
    if (view->answerable && view->notice == NOTICE_LISTEN_FIRST)
        view->notice = NOTICE_NONE;
    return STEP_STAY;
}

static void replay(Dialogue *dialogue) {
    View *view = &dialogue->view;
    if (view->replays_left == 0) {
        view->notice = NOTICE_NO_REPLAYS;
    } else if (view->answerable && dialogue->cue.started) {
        cue_let_finish(dialogue);
        cue_after(dialogue, 0);
    }
}

// ---- Answering

static double elapsed_ms(const Dialogue *dialogue, const Attempt *attempt) {
    return MAX(1000 * (dialogue->now_s - attempt->onset_s), 0);
}

static bool move_pointer(Dialogue *dialogue, const Event *event) {
    View *view = &dialogue->view;
    if (!pointer_move(&view->pointer, event, dialogue->held.repeats))
        return false;
    view->notice = NOTICE_NONE;
    return true;
}

static Notice objection(const View *view) {
    const Pointer *pointer = &view->pointer;
    if (!pointer_is_valid(pointer))
        return pointer->has_elevation ? NOTICE_NO_DIRECTION : NOTICE_NO_AZIMUTH;
    if (!view->answerable)
        return NOTICE_LISTEN_FIRST;
    if (view_aims(view))
        return NOTICE_NONE;
    if (!pointer->azimuth.set && !pointer->elevation.set)
        return NOTICE_MOVE_FIRST;
    if (view->stage == STAGE_CORRECTION) // the rest is the participant's own already
        return NOTICE_NONE;
    if (pointer->has_elevation && !pointer->elevation.set)
        return NOTICE_RAISE_FIRST;
    bool at_pole = abs(pointer->elevation.angle_deg) == 90;
    return pointer->azimuth.set || at_pole ? NOTICE_NONE : NOTICE_TURN_FIRST;
}

static Step give_answer(Dialogue *dialogue, const Attempt *attempt, RecordKind kind) {
    const Pointer *pointer = &dialogue->view.pointer;
    dialogue->last = *attempt;
    Answer *answer = &dialogue->last.answer;
    answer->response = pointer_direction(pointer);
    answer->pointer_start = pointer->start;
    answer->way = pointer->way;
    if (view_aims(&dialogue->view))
        tracking_aim(dialogue, attempt->trial, answer);
    answer->response_ms = elapsed_ms(dialogue, attempt);
    cue_let_finish(dialogue);
    return stage_save(dialogue, (Record){kind, answer->trial, .answer = *answer});
}

static Step confirm(Dialogue *dialogue, const Attempt *attempt, RecordKind kind) {
    View *view = &dialogue->view;
    if (view_aims(view) && dialogue->held.repeats > 0) // it is still down from before
        return STEP_STAY;
    view->notice = objection(view);
    pointer_end_typing(&view->pointer);
    return view->notice == NOTICE_NONE ? give_answer(dialogue, attempt, kind) : STEP_STAY;
}

static void note_first_key(Dialogue *dialogue) {
    Attempt *attempt = &dialogue->attempt;
    if (isnan(attempt->answer.first_key_ms))
        attempt->answer.first_key_ms = elapsed_ms(dialogue, attempt);
}

// One key is the whole answer, so one that is still down from the sound before must not count.
static Step choose(Dialogue *dialogue, Choice choice) {
    View *view = &dialogue->view;
    if (dialogue->held.repeats > 0 && dialogue->held.since_s < dialogue->attempt.onset_s)
        return STEP_STAY;
    note_first_key(dialogue);
    if (!view->answerable) {
        view->notice = NOTICE_LISTEN_FIRST;
        return STEP_STAY;
    }
    view->pointer = (Pointer){.start = {NAN, NAN}};
    dialogue->attempt.answer.choice = choice;
    return give_answer(dialogue, &dialogue->attempt, RECORD_ANSWER);
}

Step trial_handle(Dialogue *dialogue, const Event *event) {
    const View *view = &dialogue->view;
    dialogue->attempt.shown_s = dialogue->now_s;
    if (event->kind == EVENT_SOUND)
        return follow_sound(dialogue, &event->sound);
    if (!view->begun) // keys typed ahead of the sound are dropped
        return STEP_STAY;
    if (event->kind == EVENT_MISSED)
        return trial_spoil(dialogue, SPOILED_BY_MISS);
    if (event->kind == EVENT_REPLAY)
        replay(dialogue);
    if (view->response == RESPONSE_CHOICE)
        return event->kind == EVENT_CHOOSE ? choose(dialogue, event->value) : STEP_STAY;
    if (move_pointer(dialogue, event))
        note_first_key(dialogue);
    return event->kind == EVENT_CONFIRM ? confirm(dialogue, &dialogue->attempt, RECORD_ANSWER)
                                        : STEP_STAY;
}

// ---- After the answer

static void show_last_answer(Dialogue *dialogue, Stage stage) {
    enter_stage(dialogue, stage);
    View *view = &dialogue->view;
    view->response = dialogue->last.trial->response;
    view->pointer =
        pointer_at(dialogue->last.answer.response, view->response == RESPONSE_DIRECTION);
    view->pointer.way = dialogue->last.answer.way;
    view->begun = view->answerable = true;
}

// Its time is that of the first answer and of the correcting, without what lay between.
void correction_begin(Dialogue *dialogue) {
    show_last_answer(dialogue, STAGE_CORRECTION);
    Attempt *last = &dialogue->last;
    last->onset_s = dialogue->now_s - last->answer.response_ms / 1000;
    dialogue->view.pointer.azimuth.set =
        last->trial->phase->rating; // that alone may have been wrong
}

Step correction_handle(Dialogue *dialogue, const Event *event) {
    move_pointer(dialogue, event);
    if (event->kind == EVENT_CONFIRM)
        return confirm(dialogue, &dialogue->last, RECORD_CORRECTION);
    return event->kind == EVENT_CANCEL ? STEP_LEAVE : STEP_STAY;
}

Step rating_handle(Dialogue *dialogue, const Event *event) {
    if (event->kind != EVENT_CHOOSE)
        return STEP_STAY;
    Answer *answer = &dialogue->last.answer;
    answer->rating = event->value;
    return stage_save(dialogue, (Record){RECORD_RATING, answer->trial, .answer = *answer});
}

// An output that has changed stays silent until the checks have been repeated.
void feedback_begin(Dialogue *dialogue) {
    show_last_answer(dialogue, STAGE_FEEDBACK);
    const IssuedTrial *trial = dialogue->last.trial;
    dialogue->view.can_correct = false;
    dialogue->view.target = trial->sounds[0].target;
    dialogue->deadline_s = dialogue->now_s + trial->phase->feedback_ms / 1000;
    if (!dialogue->device_due)
        cue_after(dialogue, trial->phase->pause_ms / 1000);
}

// It lasts until its time is up and its sound has ended or been found by ear, or until Enter.
Step feedback_handle(Dialogue *dialogue, const Event *event) {
    Cue *cue = &dialogue->cue;
    if (event->kind == EVENT_SOUND && cue->queued) {
        cue->queued = false;
        return stage_save(dialogue, (Record){RECORD_FEEDBACK, dialogue->last.trial->number,
                                             .onset_s = event->sound.onset_s});
    }
    bool served =
        dialogue->device_due || (view_aims(&dialogue->view) ? tracking_has_found(dialogue)
                                                            : cue_was_heard(dialogue, INFINITY));
    bool over = served && dialogue->now_s >= dialogue->deadline_s;
    return over || event->kind == EVENT_CONFIRM ? STEP_LEAVE : STEP_STAY;
}
