// All that the participant may see. It never holds a method, and a target only as feedback.
#pragma once

#include "harness/session/pointer.h"

// Guessing, as with mono output, passes once in about 250 tries.
enum { SIDE_CHECK_SOUNDS = 8 };

typedef enum {
    STAGE_INSTRUCTIONS,
    STAGE_LEVEL,
    STAGE_SIDES,
    STAGE_SIDES_FAILED,
    STAGE_READY,
    STAGE_TRIAL,
    STAGE_CORRECTION,
    STAGE_RATING,
    STAGE_FEEDBACK,
    STAGE_BREAK,
    STAGE_PAUSED,
    STAGE_HELP,
    STAGE_QUITTING,
    STAGE_DEVICE,
    STAGE_UNSAVED,
    STAGE_FINISHED,
    STAGE_ENDED,
} Stage;

typedef enum {
    NOTICE_NONE,
    NOTICE_LISTEN_FIRST,
    NOTICE_MOVE_FIRST,
    NOTICE_NO_AZIMUTH,
    NOTICE_NO_REPLAYS,
    NOTICE_FROM_MEMORY,
    NOTICE_MISSED,
    NOTICE_UNDERRUN,
    NOTICE_MANY_UNDERRUNS,
    NOTICE_CORRECTED,
    NOTICE_HIGHEST_LEVEL,
    NOTICE_REVERSED,
    NOTICE_MIXED,
} Notice;

typedef struct {
    Stage stage;
    Notice notice;
    const char *instructions; // NULL for the built-in ones
    bool practice;
    int done, total;
    bool can_correct;

    bool sounding;
    bool answerable; // enough has been heard
    bool has_pointer;
    Pointer pointer;
    int replays_left;  // or REPLAYS_UNLIMITED
    double target_deg; // in STAGE_FEEDBACK; else NaN

    double level_db;     // above the usual one
    double level_db_spl; // NaN unless calibrated
    int sides_done;
    int break_left_s;

    bool device_ready;
    const char *device, *device_problem; // what it is, and why it was last lost; or NULL
    const char *problem;                 // in STAGE_UNSAVED
} View;
