#include "harness/session/checks.h"

#include <math.h>

enum { LEVEL_STEP_DB = 3, QUIET_START_STEPS = -6, LOWEST_STEPS = -12 };

// A level must be heard before it can be raised, so that a held key gives no sudden loud sound.
static const double LEAST_HEARD_S = 0.15;

void require_checks(Session *session) {
    session->level_due = session->sides_due = session->protocol->checks;
    session->ready_due |= session->protocol->checks;
    session->level_begun = false;
}

static void play_level(Session *session) {
    const Booth *booth = session->booth;
    Levels levels = booth->levels(booth->context);
    double level_db =
        MIN(levels.usual_db + session->level_steps * LEVEL_STEP_DB, levels.highest_db);
    booth->set_level(booth->context, level_db);
    session->view.level_db = level_db - levels.usual_db;
    session->view.level_db_spl = level_db + levels.db_spl_at_0_db;
    session->view.notice = level_db == levels.highest_db ? NOTICE_HIGHEST_LEVEL : NOTICE_NONE;
    cue_after(session, 0);
}

// Someone who already listens below the protocol's level need not start as far below their own.
// Otherwise each resumption that they only confirmed would be quieter than the last.
static int quiet_start_steps(Levels levels) {
    double steps_under_protocol = floor(
        (MIN(levels.protocol_db, levels.highest_db) - levels.usual_db) / LEVEL_STEP_DB + 1e-6);
    return QUIET_START_STEPS + (int)CLAMP(steps_under_protocol, 0, -QUIET_START_STEPS);
}

void level_begin(Session *session) {
    if (!session->level_begun)
        session->level_steps = quiet_start_steps(session->booth->levels(session->booth->context));
    session->level_begun = true;
    enter_stage(session, STAGE_LEVEL);
    play_level(session);
}

static void step_level(Session *session, int steps) {
    if (steps > 0 && (!session->view.answerable || session->view.notice == NOTICE_HIGHEST_LEVEL))
        return;
    session->level_steps = MAX(session->level_steps + steps, LOWEST_STEPS);
    play_level(session);
}

Step level_handle(Session *session, const Event *event) {
    if (event->kind == EVENT_STEP) {
        step_level(session, event->value);
    } else if (event->kind == EVENT_REPLAY) {
        cue_after(session, 0);
    } else if (event->kind == EVENT_CONFIRM && session->view.answerable) {
        g_autofree char *detail = g_strdup_printf("%+.1f dB", session->view.level_db);
        log_note(session, "level check", detail);
        session->level_due = false;
        return STEP_LEAVE;
    }
    session->view.answerable = cue_was_heard(session, LEAST_HEARD_S);
    return STEP_STAY;
}

// Three sounds all on the wrong side need no more proof.
enum { REVERSED_PROOF = 3 };

SideCheck side_check_new(Random *random) {
    SideCheck check = {.sides = {SIDE_LEFT, SIDE_RIGHT}};
    for (int i = 2; i < SIDE_CHECK_SOUNDS; i++)
        check.sides[i] = random_below(random, 2) ? SIDE_LEFT : SIDE_RIGHT;
    random_shuffle(random, check.sides, SIDE_CHECK_SOUNDS, sizeof(Side));
    return check;
}

SideVerdict side_check_answer(SideCheck *check, Side heard) {
    Side played = check->sides[check->answered++];
    check->right += heard == played;
    check->reversed += heard != played && heard != SIDE_BOTH;
    if (check->right == check->answered)
        return check->answered == SIDE_CHECK_SOUNDS ? SIDES_PASSED : SIDES_UNDECIDED;
    if (check->reversed == check->answered)
        return check->answered == REVERSED_PROOF ? SIDES_REVERSED : SIDES_UNDECIDED;
    return SIDES_MIXED;
}

static void play_side(Session *session) {
    enter_stage(session, STAGE_SIDES);
    session->view.sides_done = session->sides.answered;
    cue_after(session, session->protocol->pause_ms / 1000);
}

void sides_begin(Session *session) {
    session->sides = side_check_new(&session->random);
    play_side(session);
}

static Step take_side(Session *session, Side heard) {
    SideVerdict verdict = side_check_answer(&session->sides, heard);
    if (verdict == SIDES_UNDECIDED) {
        play_side(session);
    } else if (verdict == SIDES_PASSED) {
        log_note(session, "side check", "passed");
        session->sides_due = false;
    } else {
        bool reversed = verdict == SIDES_REVERSED;
        log_note(session, "side check", reversed ? "failed: reversed" : "failed: not told apart");
        enter_stage(session, STAGE_SIDES_FAILED);
        session->view.notice = reversed ? NOTICE_REVERSED : NOTICE_MIXED;
    }
    return session->sides_due ? STEP_STAY : STEP_LEAVE;
}

Step sides_handle(Session *session, const Event *event) {
    session->view.answerable |= cue_was_heard(session, LEAST_HEARD_S);
    if (event->kind == EVENT_CHOOSE && session->view.answerable)
        return take_side(session, event->value);
    if (event->kind == EVENT_REPLAY)
        cue_after(session, 0);
    return STEP_STAY;
}
