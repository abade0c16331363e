// The inside of a session, for this folder's files only.
#pragma once

#include "harness/session/session.h"

enum { LEVEL_STEP_DB = 3 };

// The sound of the present stage.
typedef struct {
    double due_s; // when to play it; infinity if it is not waiting
    bool queued;  // played, and not yet reported
    bool started;
    SoundReport report;
} Cue;

// A trial from its first sound to its answer.
typedef struct {
    const ScheduledTrial *trial;
    int playings, heard_playings; // the second leaves out one that was left too early to answer
    double onset_s;               // of the first playing since the trial last began
    Answer answer;
} Attempt;

struct Session {
    const Protocol *protocol;
    const Booth *booth;
    Random random;
    View view;
    double now_s;
    double deadline_s; // at which a timed stage ends
    double quiet_s;    // no new sound before this
    Cue cue;

    // What has to happen before the next trial, in this order.
    bool rating_due, device_due, instructions_due, break_due, level_due, sides_due, ready_due;

    bool level_begun; // a detour then comes back to the level that was set
    int level_steps;  // above the usual level
    SideCheck sides;
    double break_end_s;
    Attempt attempt, last; // the present one, and the last that was answered
    int underruns_in_a_row;

    Record unsaved;
    GError *failure;
    char *device, *loss_cause, *absence_cause; // the view's texts
};

// flow.c: the order of the stages.
void enter_stage(Session *session, Stage stage);
void proceed(Session *session);
void require_checks(Session *session);
void log_note(Session *session, const char *kind, const char *detail);

// cue.c: when sounds start and stop.
void cue_after(Session *session, double wait_s);
void cue_cancel(Session *session);
void cue_let_finish(Session *session);
void cue_play_if_due(Session *session);
bool cue_was_heard(const Session *session, double least_s);

// checks.c
void level_begin(Session *session);
void level_handle(Session *session, const Event *event);
void sides_begin(Session *session);
void sides_handle(Session *session, const Event *event);

// trial.c
void trial_begin(Session *session, const ScheduledTrial *trial);
void trial_handle(Session *session, const Event *event);
void trial_spoil(Session *session, SpoilCause cause);
void correction_begin(Session *session);
void correction_handle(Session *session, const Event *event);
void rating_handle(Session *session, const Event *event);

// saving.c: stores a record and goes on from it, or waits in STAGE_UNSAVED.
void save_record(Session *session, Record record);
