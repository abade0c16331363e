// All that the participant may see. It never holds a method, and a target only as feedback.
#pragma once

#include "harness/dialogue/booth.h"
#include "harness/dialogue/pointer.h"
#include "harness/tracker/front.h"
#include "protocols/issued_trial.h"

// Guessing, as with mono output, passes once in about 250 tries.
enum { SIDE_CHECK_SOUNDS = 8 };

typedef enum {
    STAGE_INSTRUCTIONS,
    STAGE_RISE,
    STAGE_LEVEL,
    STAGE_SIDES,
    STAGE_SIDES_FAILED,
    STAGE_POSTURE,
    STAGE_TRACKER_LOST,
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
    NOTICE_TURN_FIRST,
    NOTICE_RAISE_FIRST,
    NOTICE_NO_AZIMUTH,
    NOTICE_NO_DIRECTION,
    NOTICE_NO_REPLAYS,
    NOTICE_FROM_MEMORY,
    NOTICE_MISSED,
    NOTICE_UNDERRUN,
    NOTICE_SAME_AGAIN,
    NOTICE_MANY_UNDERRUNS,
    NOTICE_CORRECTED,
    NOTICE_HIGHEST_LEVEL,
    NOTICE_STILL_QUIET,
    NOTICE_RISE_STOPPED,
    NOTICE_REVERSED,
    NOTICE_MIXED,
    NOTICE_HEAR_ALL,
    NOTICE_RATE_ALL,
    NOTICE_MOVED,
    NOTICE_POSTURES_FAILED,
} Notice;

// What the head has to do before a sound can begin.
typedef enum {
    GUIDE_NONE,
    GUIDE_LEFT,
    GUIDE_RIGHT,
    GUIDE_UP,
    GUIDE_DOWN,
    GUIDE_UPRIGHT,
    GUIDE_STILL
} Guidance;

typedef enum { LOSS_NONE, LOSS_STALL, LOSS_JUMP } TrackerLoss;

// All zeros in a phase without a tracker.
typedef struct {
    bool in_use;
    HeadUse head;
    AnswerWith answer_with;
    Guidance guidance;

    // Of the one that is being set up, or was lost.
    Limb limb;
    bool is_live, only_front;
    Posture posture;
    TrackerLoss loss;
} TrackerView;

// A page of ratings.
typedef struct {
    const RatingScale *scale;
    size_t count, playing;          // of its sounds
    int ratings[MOST_TRIAL_SOUNDS]; // or UNRATED
    bool heard[MOST_TRIAL_SOUNDS];  // for long enough
} PageView;

typedef struct {
    Stage stage;
    Notice notice;
    ResponseKind response;
    const char *instructions; // the lab's own, in STAGE_INSTRUCTIONS and STAGE_READY; or NULL
    bool is_only_page;        // in STAGE_INSTRUCTIONS: no STAGE_READY will follow
    bool is_practice;
    bool gives_feedback;
    int done, total;
    Place place;       // its time runs down
    double rest_hours; // before the next sitting
    bool can_correct;

    bool sounding;
    bool begun;      // the trial's sound has, so keys count
    bool answerable; // enough has been heard
    Pointer pointer;
    PageView page;
    TrackerView tracker;
    int replays_left; // or REPLAYS_UNLIMITED
    Direction target; // in STAGE_FEEDBACK; else NaN

    double level_db;     // above the usual one
    double level_db_spl; // NaN unless calibrated
    int sides_done;
    int break_left_s;

    bool device_ready;
    const char *device, *device_problem; // what it is, and why it was last lost; or NULL
    const char *problem;                 // in STAGE_UNSAVED
} View;

// Whether answers are given by facing or pointing, and not on the screen.
static inline bool view_aims(const View *view) {
    return view->tracker.answer_with != ANSWER_WITH_KEYS;
}
