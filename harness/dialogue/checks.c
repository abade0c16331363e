#include "harness/dialogue/checks.h"

#include <math.h>

enum { LEVEL_STEP_DB = 3, QUIET_START_STEPS = -6, LOWEST_STEPS = -12 };

// A rise is stopped a moment after it has become too loud.
enum { REACTION_STEPS = 2 };
// Where no check follows, this silence leaves time for that, and sets the first trial apart.
static const double AFTER_RISE_S = 1;

// A level must be heard before it can be raised, so that a held key gives no sudden loud sound.
static const double LEAST_HEARD_S = 0.15;
// An Enter sooner than this after the one that was queried is a bounce, not a choice.
static const double LEAST_READ_S = 0.3;

void require_checks(Dialogue *dialogue) {
    dialogue->level_due |= dialogue->protocol->checks;
    dialogue->sides_due = dialogue->protocol->checks;
    dialogue->ready_due |= dialogue->protocol->checks;
    dialogue->rise_due = dialogue->protocol->checks || dialogue->device_due;
    dialogue->level_begun = dialogue->level_moved = false;
    dialogue->level_queried_s = INFINITY;
}

static void set_level(Dialogue *dialogue) {
    const Booth *booth = dialogue->booth;
    Levels levels = booth->levels(booth->context);
    double level_db =
        MIN(levels.usual_db + dialogue->level_steps * LEVEL_STEP_DB, levels.highest_db);
    booth->set_level(booth->context, level_db);
    dialogue->view.level_db = level_db - levels.usual_db;
    dialogue->view.level_db_spl = level_db + levels.db_spl_at_0_db;
    dialogue->view.notice = level_db == levels.highest_db ? NOTICE_HIGHEST_LEVEL : NOTICE_NONE;
}

static void play_level(Dialogue *dialogue) {
    set_level(dialogue);
    cue_after(dialogue, 0);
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

void level_begin(Dialogue *dialogue) {
    const Booth *booth = dialogue->booth;
    if (!dialogue->level_begun)
        dialogue->level_steps =
            dialogue->level_due ? start_steps(booth->levels(booth->context)) : 0;
    dialogue->level_begun = true;
    enter_stage(dialogue, dialogue->rise_due ? STAGE_RISE : STAGE_LEVEL);
    play_level(dialogue);
    if (dialogue->rise_due)
        dialogue->view.notice = NOTICE_NONE;
}

// The check goes on in silence, from under the level that the sound had reached. Someone who found
// it too loud chooses a level even if the protocol has no checks.
static void stop_rise(Dialogue *dialogue) {
    double risen = dialogue->cue.started ? CLAMP(dialogue->cue.report.heard_s / RISE_S, 0, 1) : 0;
    dialogue->level_steps -= (int)ceil((1 - risen) * RISE_DB / LEVEL_STEP_DB) + REACTION_STEPS;
    dialogue->rise_due = false;
    dialogue->level_due = true;
    log_note(dialogue, "level check", "rise stopped");
    enter_stage(dialogue, STAGE_LEVEL);
    set_level(dialogue);
    dialogue->view.notice = NOTICE_RISE_STOPPED;
}

Step rise_handle(Dialogue *dialogue, const Event *event) {
    if (event->kind == EVENT_CANCEL) {
        stop_rise(dialogue);
        return STEP_STAY;
    }
    double end_s = RISE_S + (dialogue->level_due ? 0 : AFTER_RISE_S);
    dialogue->rise_due = !dialogue->cue.started || dialogue->cue.report.heard_s < end_s;
    return dialogue->rise_due ? STEP_STAY : STEP_LEAVE;
}

// A step down is put on record at once, so that no later check starts above it.
static Step step_level(Dialogue *dialogue, int steps) {
    if (steps > 0 && (!dialogue->view.answerable || dialogue->view.notice == NOTICE_HIGHEST_LEVEL))
        return STEP_STAY;
    if (steps > 0 || dialogue->level_steps > LOWEST_STEPS)
        dialogue->level_steps += steps;
    dialogue->level_moved = true;
    play_level(dialogue);
    return steps < 0 ? stage_save(dialogue, (Record){.kind = RECORD_LEVEL}) : STEP_STAY;
}

// The quiet start is nobody's choice, so it takes a second Enter to keep it.
static Step confirm_level(Dialogue *dialogue) {
    if (!dialogue->level_moved && dialogue->level_steps < 0) {
        dialogue->level_queried_s = MIN(dialogue->level_queried_s, dialogue->now_s);
        dialogue->view.notice = NOTICE_STILL_QUIET;
        if (dialogue->now_s < dialogue->level_queried_s + LEAST_READ_S ||
            dialogue->held.repeats > 0)
            return STEP_STAY;
    }
    g_autofree char *detail = g_strdup_printf("%+.1f dB", dialogue->view.level_db);
    log_note(dialogue, "level check", detail);
    dialogue->level_due = false;
    return stage_save(dialogue, (Record){.kind = RECORD_LEVEL});
}

Step level_handle(Dialogue *dialogue, const Event *event) {
    Step step = STEP_STAY;
    if (event->kind == EVENT_STEP)
        step = step_level(dialogue, event->value);
    else if (event->kind == EVENT_REPLAY)
        play_level(dialogue);
    else if (event->kind == EVENT_CONFIRM && dialogue->view.answerable)
        step = confirm_level(dialogue);
    dialogue->view.answerable = cue_was_heard(dialogue, LEAST_HEARD_S);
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

static void play_side(Dialogue *dialogue) {
    enter_stage(dialogue, STAGE_SIDES);
    dialogue->view.sides_done = dialogue->sides.answered;
    cue_after(dialogue, dialogue->phase->pause_ms / 1000);
}

void sides_begin(Dialogue *dialogue) {
    dialogue->sides = side_check_new(&dialogue->random);
    play_side(dialogue);
}

static Step take_side(Dialogue *dialogue, Side heard) {
    SideVerdict verdict = side_check_answer(&dialogue->sides, heard);
    if (verdict == SIDES_UNDECIDED) {
        play_side(dialogue);
    } else if (verdict == SIDES_PASSED) {
        log_note(dialogue, "side check", "passed");
        dialogue->sides_due = false;
    } else {
        bool reversed = verdict == SIDES_REVERSED;
        log_note(dialogue, "side check", reversed ? "failed: reversed" : "failed: not told apart");
        enter_stage(dialogue, STAGE_SIDES_FAILED);
        dialogue->view.notice = reversed ? NOTICE_REVERSED : NOTICE_MIXED;
    }
    return dialogue->sides_due ? STEP_STAY : STEP_LEAVE;
}

Step sides_handle(Dialogue *dialogue, const Event *event) {
    dialogue->view.answerable |= cue_was_heard(dialogue, LEAST_HEARD_S);
    if (event->kind == EVENT_CHOOSE && dialogue->view.answerable)
        return take_side(dialogue, event->value);
    if (event->kind == EVENT_REPLAY)
        cue_after(dialogue, 0);
    return STEP_STAY;
}
