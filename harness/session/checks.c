#include "harness/session/checks.h"

#include <math.h>

enum { LEVEL_STEP_DB = 3, QUIET_START_STEPS = -6, LOWEST_STEPS = -12 };

// A level must be heard before it can be raised, so that a held key gives no sudden loud sound.
static const double LEAST_HEARD_S = 0.15;
// An Enter sooner than this after the one that was queried is a bounce, not a choice.
static const double LEAST_READ_S = 0.3;

void require_checks(Session *session) {
    session->level_due = session->sides_due = session->protocol->checks;
    session->ready_due |= session->protocol->checks;
    session->level_begun = session->level_moved = false;
    session->level_queried_s = INFINITY;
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

// A calibrated level is known to be safe, so only an unknown one starts quiet.
// Someone who already listens below the protocol's level need not start as far below their own.
// Otherwise each resumption that they only confirmed would be quieter than the last.
static int start_steps(Levels levels) {
    if (isfinite(levels.db_spl_at_0_db))
        return 0;
    double steps_under_protocol = floor(
        (MIN(levels.protocol_db, levels.highest_db) - levels.usual_db) / LEVEL_STEP_DB + 1e-6);
    return QUIET_START_STEPS + (int)CLAMP(steps_under_protocol, 0, -QUIET_START_STEPS);
}

void level_begin(Session *session) {
    if (!session->level_begun)
        session->level_steps = start_steps(session->booth->levels(session->booth->context));
    session->level_begun = true;
    enter_stage(session, STAGE_LEVEL);
    play_level(session);
}

// A step down is put on record at once, so that no later check starts above it.
static Step step_level(Session *session, int steps) {
    if (steps > 0 && (!session->view.answerable || session->view.notice == NOTICE_HIGHEST_LEVEL))
        return STEP_STAY;
    session->level_steps = MAX(session->level_steps + steps, LOWEST_STEPS);
    session->level_moved = true;
    play_level(session);
    return steps < 0 ? stage_save(session, (Record){.kind = RECORD_LEVEL}) : STEP_STAY;
}

// The quiet start is nobody's choice, so it takes a second Enter to keep it.
static Step confirm_level(Session *session) {
    if (!session->level_moved && session->level_steps < 0) {
        session->level_queried_s = MIN(session->level_queried_s, session->now_s);
        session->view.notice = NOTICE_STILL_QUIET;
        if (session->now_s < session->level_queried_s + LEAST_READ_S || session->held.repeats > 0)
            return STEP_STAY;
    }
    g_autofree char *detail = g_strdup_printf("%+.1f dB", session->view.level_db);
    log_note(session, "level check", detail);
    session->level_due = false;
    return stage_save(session, (Record){.kind = RECORD_LEVEL});
}

Step level_handle(Session *session, const Event *event) {
    Step step = STEP_STAY;
    if (event->kind == EVENT_STEP)
        step = step_level(session, event->value);
    else if (event->kind == EVENT_REPLAY)
        cue_after(session, 0);
    else if (event->kind == EVENT_CONFIRM && session->view.answerable)
        step = confirm_level(session);
    session->view.answerable = cue_was_heard(session, LEAST_HEARD_S);
    return step;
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
    cue_after(session, session->phase->pause_ms / 1000);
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
