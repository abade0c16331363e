// A dialogue in a make-believe booth, with a clock that the test turns.
#pragma once

#include "harness/dialogue/dialogue.h"
#include "tests/support/testing.h"

enum { TARGET_DEG = 135 };
#define LATENCY_S 0.1

typedef struct {
    Protocol protocol;
    Phase phase;
    Phase first_phase; // runs before it, for `first_trials`
    int first_trials;
    size_t page_sounds; // makes every trial a page of ratings
    Levels levels;
    double duration_s; // of every sound
    bool disk_full, underrun;

    Dialogue *dialogue;
    const View *view;
    double now_s;
    GQueue *trials; // still to do
    GArray *records;
    double onset_s; // of the latest sound; 0 if there is none
    bool is_rising;
    int rises, sounds, silenced; // a rise is not among the sounds
    size_t place;                // of the sound that plays on a page
    Side side;
    double level_db;

    Booth booth;
    GArray *schedule;
} Rehearsal;

// No checks, practice, feedback or breaks; sounds of 1 s, of which 0.5 s must be heard.
// Change any of it before starting.
Rehearsal *rehearsal_new(int trials);
void rehearsal_free(Rehearsal *rehearsal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rehearsal, rehearsal_free)

// Starts the dialogue and leaves the instructions.
void rehearsal_start(Rehearsal *rehearsal);

// Ends the dialogue as a kill would, and starts another on the same record.
void rehearsal_restart(Rehearsal *rehearsal);

// Gives the phase a target above the horizontal plane.
void rehearsal_raise(Phase *phase);

void press(Rehearsal *rehearsal, EventKind kind, int value);
void type_text(Rehearsal *rehearsal, const char *text);
void pass_time(Rehearsal *rehearsal, double duration_s);
void hear_rise(Rehearsal *rehearsal);
void wait_until_answerable(Rehearsal *rehearsal);

// Waits, points and confirms.
void answer(Rehearsal *rehearsal, int azimuth_deg);

int count_records(const Rehearsal *rehearsal, RecordKind kind);
const Record *last_record(const Rehearsal *rehearsal, RecordKind kind);
