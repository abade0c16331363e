// The inside of a dialogue, and what all its stages share. Only this folder includes it.
#pragma once

#include "common/random.h"
#include "harness/dialogue/booth.h"
#include "harness/dialogue/view.h"

typedef struct {
    Side sides[SIDE_CHECK_SOUNDS];
    int answered, right, reversed;
} SideCheck;

// The sound of the present stage.
typedef struct {
    double due_s; // when to play it; infinity if it is not waiting
    bool queued;  // played, and not yet reported
    bool started;
    SoundReport report;
} Cue;

// A trial from its first sound to its answer.
typedef struct {
    const IssuedTrial *trial;
    int hearings;   // all its playings, in any run
    int playings;   // those since it was last put back, which use up its replays
    double onset_s; // from which its times count; NaN until it is heard
    double shown_s; // when it was last on the screen
    Answer answer;
} Attempt;

// What a page of ratings needs beside its attempt.
typedef struct {
    double counted_s; // as much of the sound has been added to the listening times
    double saved_s;   // when the sliders were last stored
    int typed;        // the number that the next digit would lengthen
} Page;

typedef struct {
    TrackerState states[LIMB_COUNT]; // as of the present event
    bool front_due[LIMB_COUNT];
    Reading readings[POSTURE_COUNT]; // of the postures that have been taken
    double astray_s;                 // when the head last did not face the feedback's sound
} Tracking;

// The latest key, and how long it has been held down.
typedef struct {
    Event event;
    double since_s;
    int repeats;
} HeldKey;

typedef struct Dialogue {
    const Protocol *protocol;
    const Booth *booth;
    Random random;
    View view;
    double now_s;
    double spent_s;    // in this phase's trials, since the last attempt ended
    double deadline_s; // at which a timed stage ends
    double quiet_s;    // no new sound before this
    Cue cue;
    HeldKey held;

    // What has to happen before the next trial, in this order.
    bool rating_due, feedback_due, device_due, instructions_due, break_due, level_due, sides_due;
    bool ready_due;
    const Phase *phase;             // of the trial that is due
    ResponseKind response;          // of that phase
    const char *phase_instructions; // until they have been read
    Notice news;                    // of the last record, for the stage that follows it

    bool rise_due;
    bool level_begun; // a detour then comes back to the level that was set
    int level_steps;  // above the usual level
    bool level_moved;
    double level_queried_s; // when Enter was first pressed on the quiet start
    SideCheck sides;
    double break_end_s;
    Attempt attempt, last; // the present one, and the last that was answered
    Page page;
    Tracking tracking;
    int underruns_in_a_row;

    Record unsaved;
    GError *failure;
    char *device, *loss_cause, *absence_cause; // the view's texts
} Dialogue;

// What a stage asks for once it has taken an event.
typedef enum { STEP_STAY, STEP_SAVE, STEP_LEAVE } Step;

void enter_stage(Dialogue *dialogue, Stage stage);
Step stage_save(Dialogue *dialogue, Record record);
Step stage_save_playing(Dialogue *dialogue, double onset_s); // of the attempt's queued sound
void log_note(Dialogue *dialogue, const char *kind, const char *detail);

void cue_after(Dialogue *dialogue, double wait_s);
void cue_cancel(Dialogue *dialogue);
void cue_let_finish(Dialogue *dialogue);
void cue_play_if_due(Dialogue *dialogue);
bool cue_was_heard(const Dialogue *dialogue, double least_s);
