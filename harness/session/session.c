// Takes each event: first as one that any stage may get, then to the present stage.
#include "harness/session/session.h"

#include "harness/session/checks.h"
#include "harness/session/flow.h"
#include "harness/session/trial.h"

#include <math.h>

// A held key repeats within these gaps. No finger taps as fast, and keys that come closer together
// were only held up on their way.
static const double SHORTEST_REPEAT_S = 0.012, LONGEST_REPEAT_S = 0.1;

Session *session_new(const Protocol *protocol, const Booth *booth, uint64_t seed) {
    Session *session = g_new(Session, 1);
    *session = (Session){
        .protocol = protocol,
        .booth = booth,
        .random = random_from_seed(seed),
        .view = {.device_ready = true},
        .cue = {.due_s = INFINITY},
        .instructions_due = true,
    };
    require_checks(session);
    flow_take(session, STEP_LEAVE);
    return session;
}

void session_free(Session *session) {
    g_clear_error(&session->failure);
    g_free(session->device);
    g_free(session->loss_cause);
    g_free(session->absence_cause);
    g_free(session);
}

const View *session_view(const Session *session) {
    return &session->view;
}

bool session_check_ending(const Session *session, GError **error) {
    return !session->failure || fail(error, "%s", session->failure->message);
}

static const char *keep_text(char **place, const char *text) {
    g_free(*place);
    return *place = g_strdup(text);
}

static void gain_device(Session *session, const Event *event) {
    session->view.device = keep_text(&session->device, event->text);
    session->view.device_problem = session->loss_cause;
    session->view.device_ready = true;
}

// The other stages are left alone, and meet the loss when they end.
static bool leads_to_sound(Stage stage) {
    return stage == STAGE_INSTRUCTIONS || stage == STAGE_LEVEL || stage == STAGE_SIDES ||
           stage == STAGE_READY || stage == STAGE_TRIAL;
}

static void lose_device(Session *session, const Event *event) {
    if (!session->view.device_ready) {
        session->view.device_problem = keep_text(&session->absence_cause, event->text);
        return;
    }
    session->view.device_problem = keep_text(&session->loss_cause, event->text);
    session->view.device_ready = false;
    log_note(session, "device lost", event->text);
    session->device_due = true;
    require_checks(session);
    Stage stage = session->view.stage;
    if (stage == STAGE_TRIAL && session->attempt.playings > 0) {
        flow_take(session, trial_spoil(session, SPOILED_BY_DEVICE));
        return;
    }
    session->attempt.onset_s = NAN; // nobody could recall a paused trial after the checks
    if (stage == STAGE_FEEDBACK)
        cue_cancel(session);
    else if (leads_to_sound(stage))
        flow_take(session, STEP_LEAVE);
}

static bool take_sound_report(Session *session, const SoundReport *report) {
    Cue *cue = &session->cue;
    if (!cue->queued && !cue->started)
        return false;
    cue->started = true;
    cue->report = *report;
    session->view.sounding = report->heard_s >= 0 && report->heard_s < report->duration_s;
    return true;
}

// Leaves the stage for a while. trial_begin takes up a trial that was left.
static bool take_detour(Session *session, EventKind kind) {
    if (kind == EVENT_PAUSE) {
        log_note(session, "pause", NULL);
        enter_stage(session, STAGE_PAUSED);
    } else if (kind == EVENT_HELP) {
        enter_stage(session, STAGE_HELP);
    } else if (kind == EVENT_QUIT) {
        enter_stage(session, STAGE_QUITTING);
    } else if (kind == EVENT_CORRECT && session->view.can_correct) {
        correction_begin(session);
    } else {
        return false;
    }
    return true;
}

// The stages that only wait for Enter.
static Step leave_waiting_stage(Session *session) {
    Stage stage = session->view.stage;
    if (stage == STAGE_INSTRUCTIONS) {
        session->instructions_due = false;
    } else if (stage == STAGE_READY) {
        session->ready_due = false;
        session->phase_instructions = NULL;
    } else if (stage == STAGE_DEVICE) {
        session->device_due = !session->view.device_ready;
    } else if (stage == STAGE_BREAK && session->now_s >= session->break_end_s) {
        session->break_due = false;
        log_note(session, "break ended", NULL);
    }
    return STEP_LEAVE;
}

static Step handle_in_stage(Session *session, const Event *event) {
    bool goes_on = event->kind == EVENT_CONFIRM || session->now_s >= session->deadline_s;
    switch (session->view.stage) {
    case STAGE_LEVEL:
        return level_handle(session, event);
    case STAGE_SIDES:
        return sides_handle(session, event);
    case STAGE_TRIAL:
        return trial_handle(session, event);
    case STAGE_CORRECTION:
        return correction_handle(session, event);
    case STAGE_RATING:
        return rating_handle(session, event);
    case STAGE_FEEDBACK:
        return feedback_handle(session, event);
    case STAGE_UNSAVED:
        return goes_on ? STEP_SAVE : STEP_STAY;
    case STAGE_QUITTING:
    case STAGE_FINISHED:
        if (goes_on)
            enter_stage(session, STAGE_ENDED);
        return !goes_on && event->kind == EVENT_CANCEL ? STEP_LEAVE : STEP_STAY;
    default:
        return goes_on ? leave_waiting_stage(session) : STEP_STAY;
    }
}

// While a record is unsaved nothing else may happen, and leaving tries it once more.
static void end_now(Session *session) {
    if (session->view.stage == STAGE_UNSAVED)
        flow_take(session, STEP_SAVE);
    g_prefix_error(&session->failure, "the last step was not saved, though all before it were: ");
    if (!session->failure && session->view.stage != STAGE_FINISHED)
        fail(&session->failure, "interrupted. Every answer so far is saved.");
    enter_stage(session, STAGE_ENDED);
}

static void follow_key(HeldKey *held, const Event *event) {
    double gap_s = event->time_s - held->event.time_s;
    if (event->kind != held->event.kind || event->value != held->event.value ||
        gap_s > LONGEST_REPEAT_S)
        *held = (HeldKey){.since_s = event->time_s};
    else if (gap_s >= SHORTEST_REPEAT_S)
        held->repeats++;
    held->event = *event;
}

void session_handle(Session *session, const Event *event) {
    Stage stage = session->view.stage;
    if (stage == STAGE_ENDED)
        return;
    session->now_s = event->time_s;
    if (event->kind >= EVENT_CONFIRM)
        follow_key(&session->held, event);
    if (event->kind == EVENT_INTERRUPT)
        end_now(session);
    else if (event->kind == EVENT_DEVICE_LOST)
        lose_device(session, event);
    else if (event->kind == EVENT_DEVICE_READY)
        gain_device(session, event);
    else if (event->kind == EVENT_SOUND && !take_sound_report(session, &event->sound))
        return;
    else if (stage == STAGE_UNSAVED || !take_detour(session, event->kind))
        flow_take(session, handle_in_stage(session, event));

    session->view.break_left_s = (int)ceil(MAX(session->break_end_s - session->now_s, 0));
    // Only on a tick, so that a key is answered on the screen before any sound is rendered.
    if (event->kind == EVENT_TICK)
        cue_play_if_due(session);
}
