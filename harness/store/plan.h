// All that is settled before a participant's first trial: their filters, gains and trials.
#pragma once

#include "harness/store/store.h"
#include "protocols/schedule.h"
#include "stimuli/hrtf/hrir_set.h"

// Levels include the gain, but neither roving nor the level check.
typedef struct {
    HrirSet *hrirs; // as convolved, one for each target, with the directions really used
    double gain_db;
    double peak_dbfs, highest_level_dbfs; // bounds for any trial
    double mean_level_dbfs;               // in the louder ear, over the targets
    char *origin_sha256;                  // of the model or SOFA file; may be NULL
    char *notes;                          // on what was resampled or moved; or NULL
    char *limited_inputs; // these quote measurements, so they are personal data; or NULL
} PlannedCondition;

typedef struct {
    uint64_t seed;
    size_t condition_count;
    PlannedCondition *conditions; // in the protocol's order
    GArray *trials;               // of ScheduledTrial
} Plan;

// With empty conditions. Takes over the trials.
Plan *plan_new(uint64_t seed, size_t condition_count, GArray *trials);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

void store_add_plan(Store *store, const char *id, int version, const Protocol *protocol,
                    const Plan *plan);

// The version of the protocol that the participant's plan follows; 0 if they have none.
int store_plan_version(Store *store, const char *id);

// `protocol` is that version. Unless the store has failed, the plan is complete.
Plan *store_load_plan(Store *store, const char *id, const Protocol *protocol);

// Keeps a plan that has answers.
void store_delete_unanswered_plan(Store *store, const char *id);
