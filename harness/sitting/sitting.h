// One participant's visit: the trials still to do, their sounds, and the record of what happens.
// Each function that records returns once the record is on the disk. If it fails, nothing has
// changed and the call can be repeated.
#pragma once

#include "estimators/model/model.h"
#include "harness/session/booth.h"
#include "harness/study/study.h"
#include "protocols/schedule.h"
#include "stimuli/sound.h"

typedef struct Sitting Sitting;

typedef struct {
    // An edit since the last answers starts a new version of the protocol, and is not refused.
    // Whoever has begun finishes with the version that they began with.
    bool new_version;
    const Model *const *models; // ended by NULL: these replace the protocol's; may be NULL
    const HrirSet *measured;    // replaces the participant's SOFA file; may be NULL

    // Asked once the sounds are made and before anything is stored; may be NULL.
    bool (*may_begin)(void *context, GError **error);
    void *context;
} SittingOptions;

// Starts or resumes the participant's first unfinished sitting. Fails if they are being run
// elsewhere, lack an input, are excluded or have finished, or if the protocol or its files have
// changed since there were answers. `options` may be NULL. The study must outlive the sitting.
Sitting *sitting_open(Study *study, const char *id, const SittingOptions *options, GError **error);
void sitting_free(Sitting *sitting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sitting, sitting_free)

const Protocol *sitting_protocol(const Sitting *sitting);

// ---- Trials

typedef struct {
    int sitting, sittings; // this one, from 1, and how many there are
    int practice_done, practice_total;
    int done, total; // scored trials of this sitting
} SittingProgress;

SittingProgress sitting_progress(const Sitting *sitting);

// The trial to do now, valid as long as the sitting; NULL when the sitting is finished. It stays
// the same, also after a crash, until it is answered or spoiled.
const ScheduledTrial *sitting_next(const Sitting *sitting);

// That trial, with what a session needs to know around it.
Agenda sitting_agenda(const Sitting *sitting);

// True if the protocol puts a break between the answer just given and the next trial.
bool sitting_break_is_due(const Sitting *sitting);

// ---- Sound

// Records the device, prepares sounds for its rate, finds its calibration and sets the usual level.
// Call it before anything below, and again whenever the device is reopened or changes.
bool sitting_use_device(Sitting *sitting, const DeviceFacts *device, GError **error);

// In dB above the protocol's level_lufs.
Levels sitting_levels(const Sitting *sitting);

// Sets the level of all later sounds, held to highest_db, and gives the level that was set.
double sitting_set_level(Sitting *sitting, double level_db);

// Stereo at the device's rate, finite and below full scale. The same on every call.
Sound *sitting_render(Sitting *sitting, const ScheduledTrial *trial, GError **error);

// The test's source through no HRTF, in one ear or both, at the level of an average trial.
Sound *sitting_check_sound(Sitting *sitting, Side side, GError **error);

// ---- The record

// Stored with the device and the level. Fails for a second answer to a trial, and unless
// ANSWERED_BY_MODEL goes with a simulated study.
bool sitting_record(Sitting *sitting, const Record *record, GError **error);

bool sitting_record_presentation(Sitting *sitting, const Presentation *presentation,
                                 GError **error);

// Fails for a trial that has an answer, and unless ANSWERED_BY_MODEL goes with a simulated study.
bool sitting_record_answer(Sitting *sitting, const Answer *answer, GError **error);

// Sets the rating of the trial's standing answer.
bool sitting_record_rating(Sitting *sitting, int trial, int rating, GError **error);

// Supersedes the answer of that trial. Both are kept. With NO_RATING, the old rating carries over.
bool sitting_record_correction(Sitting *sitting, const Answer *answer, GError **error);

// Marks the trial, which comes again at the end of its block.
bool sitting_record_spoiled(Sitting *sitting, int trial, SpoilCause cause, GError **error);

// Anything else worth knowing later, such as "pause" or "side check". `detail` may be NULL.
bool sitting_record_event(Sitting *sitting, const char *kind, const char *detail, GError **error);
