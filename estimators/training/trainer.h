// Trains models part by part, on several cores, picking up what an earlier run finished.
#pragma once

#include "estimators/training/model_plan.h"

typedef struct {
    const Method *method;
    size_t done, total;  // parts, including those of earlier runs
    double seconds_left; // NaN until a part has been timed
} Progress;

typedef struct {
    unsigned jobs; // 0 for one on each core
    // With a count above 0, only every count-th part is trained, and no model file is written.
    unsigned shard_index, shard_count;
    void (*report)(Progress progress); // may be NULL; never called on two threads at once
} Trainer;

// `plans` are of one method. The files do not depend on jobs, shards or interruptions.
bool trainer_run(const Trainer *trainer, const GPtrArray *plans, GError **error);
