// A participant's trials and the stimuli that they point at. Those that follow from a fit are added
// as its answers come in.
#pragma once

#include "harness/store/store.h"
#include "protocols/schedule.h"
#include "stimuli/hrtf/hrir_set.h"

enum { STUDY_RATE_HZ = 44100 }; // at which stimuli are made, whatever the device

// HRIRs that share a gain. Levels include it, but neither roving nor the level check.
typedef struct {
    HrirSet *hrirs; // as convolved, with the directions really used; NULL while it awaits the fit
    double gain_db;
    double peak_dbfs, highest_level_dbfs; // bounds for any trial
    double mean_level_dbfs;               // in the louder ear, over the targets
    char *origin_sha256;                  // of the model or SOFA file; may be NULL
    char *notes;          // on all that was done to the HRIRs, in the passive; or NULL
    char *limited_inputs; // these quote measurements, so they are personal data; or NULL
    char *warnings;       // on the participant's own SOFA file, or NULL; not stored
} Stimuli;

void stimuli_clear(Stimuli *stimuli);

// The sound of a fit trial, for the direction of its one pair of HRIRs.
typedef struct {
    unsigned sound; // its number in the model
    Stimuli stimulus;
} FitStimulus;

typedef struct {
    uint64_t seed;
    char *equaliser_sha256; // of the participant's own headphone filter; or NULL
    size_t condition_count;
    Stimuli *conditions; // in the protocol's order, each with a pair for each of its targets
    GArray *trials;      // of ScheduledTrial, any fit first
    GArray *questions;   // of FitStimulus: one for each fit trial so far
} Plan;

// With empty conditions. Takes over the trials.
Plan *plan_new(uint64_t seed, size_t condition_count, GArray *trials);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

// Where a trial's sound is: the pair `index` of the result. NULL if that is not known yet.
const Stimuli *plan_stimulus(const Plan *plan, const ScheduledTrial *trial, size_t *index);

void store_add_plan(Store *store, const char *id, int version, const Protocol *protocol,
                    const Plan *plan);

// Gives a condition that awaited the fit its stimuli, and points its trials at them.
void store_add_condition(Store *store, const char *id, const Condition *condition,
                         const Stimuli *stimuli);

void store_add_question(Store *store, const char *id, int trial, const FitStimulus *question);

// The version of the protocol that the participant's plan follows; 0 if they have none.
int store_plan_version(Store *store, const char *id);

// `protocol` is that version. Unless the store has failed, the plan lacks only what awaits the fit.
Plan *store_load_plan(Store *store, const char *id, const Protocol *protocol);

// An array of ScheduledTrial. If `protocol` is NULL, they have no phase, condition or direction.
GArray *store_load_trials(Store *store, const char *id, const Protocol *protocol);

// Keeps a plan that has answers.
void store_delete_unanswered_plan(Store *store, const char *id);
