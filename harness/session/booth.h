// The world as a session acts on it: the trials to do, the headphones and the record.
#pragma once

#include "common/answer.h"
#include "harness/session/side_check.h"
#include "protocols/schedule.h"

typedef struct {
    const ScheduledTrial *trial; // the one to do now; NULL when the sitting is finished
    int done, total;             // of the practice trials if this is one, else of the scored ones
    bool break_due;
} Agenda;

// Levels are in dB, from any reference.
typedef struct {
    double protocol_db;    // the level that the protocol asks for
    double usual_db;       // this participant's last level on this device, else the protocol's
    double highest_db;     // at which no trial clips or passes a calibrated ceiling; >= usual_db
    double db_spl_at_0_db; // in the louder ear, as the mean over trials; NaN unless calibrated
} Levels;

typedef enum {
    RECORD_PRESENTATION,
    RECORD_ANSWER,
    RECORD_CORRECTION,
    RECORD_RATING,
    RECORD_SPOILED,
} RecordKind;

typedef struct {
    RecordKind kind;
    int trial;
    int replay; // of a presentation, with its onset
    double onset_s;
    Answer answer; // of an answer, a correction or a rating
    SpoilCause cause;
} Record;

typedef struct {
    void *context; // the first argument of each call
    Agenda (*agenda)(void *context);
    Levels (*levels)(void *context);
    void (*set_level)(void *context, double level_db);

    // Each sound takes the place of the one before, and is then told of by EVENT_SOUND.
    bool (*play_trial)(void *context, const ScheduledTrial *trial, GError **error);
    bool (*play_check)(void *context, Side side, GError **error);
    void (*silence)(void *context);

    // Returns once the record is safe. After a failure the same one may be offered again.
    bool (*record)(void *context, const Record *record, GError **error);
    // For the log. `detail` may be NULL.
    void (*note)(void *context, const char *kind, const char *detail);
} Booth;
