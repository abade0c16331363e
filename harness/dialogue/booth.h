// The world as a dialogue acts on it: the trials to do, the headphones and the record.
#pragma once

#include "common/answer.h"
#include "harness/tracker/front.h"
#include "protocols/issued_trial.h"

typedef enum { SIDE_LEFT, SIDE_RIGHT, SIDE_BOTH } Side;

// Where the participant is. Parts are the phases of this sitting, and all count from 1.
typedef struct {
    int sitting, sittings, part, parts;
    const Phase *next;      // in this sitting, or NULL
    double limit_s, left_s; // of a timed phase, as of the last answer; else NaN
} Place;

typedef struct {
    const IssuedTrial *trial; // the one to do now; NULL when the sitting is finished
    int done, total;          // of the practice trials if this is one, else of the scored ones
    bool break_due;
    int hearings;                // playings of the trial on record, in any run, feedback apart
    int hearings_since_put_back; // those since it was last spoiled, which use up its replays
    Slider sliders[MOST_TRIAL_SOUNDS]; // of a page of ratings, as the record has them
    Place place;
} Agenda;

// Levels are in dB, from any reference.
typedef struct {
    double protocol_db;    // the level that the protocol asks for
    double chosen_db;      // gives the ear no more than the participant last chose on this output,
                           // whatever its volume; NaN if they have not chosen there
    double usual_db;       // that, or else at most the protocol's: what is played without a check
    double highest_db;     // no trial clips, or passes a calibrated protocol's level; >= usual_db
    double db_spl_at_0_db; // in the louder ear, as the mean over trials; NaN unless calibrated
} Levels;

// What an output does to a sound can never all be seen, so its first one starts this far down.
enum { RISE_DB = 36 };
#define RISE_S 4.5

typedef struct {
    void *context; // the first argument of each call
    Agenda (*agenda)(void *context);
    Levels (*levels)(void *context);
    void (*set_level)(void *context, double level_db);

    // Each sound takes the place of the one before, and is then told of by EVENT_SOUND.
    bool (*play_trial)(void *context, const IssuedTrial *trial, GError **error);
    bool (*play_check)(void *context, Side side, GError **error);
    bool (*play_rise)(void *context, GError **error); // the check sound, rising to the level
    void (*silence)(void *context);

    // Returns once the record is safe. After a failure the same one may be offered again.
    bool (*record)(void *context, const Record *record, GError **error);
    // For the log. `detail` may be NULL.
    void (*note)(void *context, const char *kind, const char *detail);

    // To another sound of the trial that was played last, which goes on without a break.
    void (*switch_sound)(void *context, size_t place);

    // NULL where the protocol uses none, and the rest is then unused too.
    Tracker *trackers[LIMB_COUNT];
    // The trial's sound, which stays in the room and goes on until it is silenced.
    bool (*play_beacon)(void *context, const IssuedTrial *trial, GError **error);
    double (*head_delay_s)(void *context); // from a packet to the output; NaN while it is unknown
    void (*note_front)(void *context, const Front *front);
} Booth;

// A phase uses the trackers of the limbs before this one.
static inline Limb limbs_used(const Phase *phase) {
    return phase->answer_with == ANSWER_WITH_POINTER ? LIMB_COUNT
           : phase_uses_tracker(phase)               ? LIMB_HAND
                                                     : LIMB_HEAD;
}

static inline Limb limbs_used_by(const Protocol *protocol) {
    Limb used = LIMB_HEAD;
    for (size_t i = 0; i < protocol->phases->len; i++)
        used = MAX(used, limbs_used(protocol_phase(protocol, i)));
    return used;
}
