// The order of one participant's trials, as planned. trial_queue.h follows it as answers come in.
#pragma once

#include "protocols/protocol.h"

#include <stdint.h>

typedef enum { ROLE_SCORED, ROLE_PRACTICE, ROLE_FIT } TrialRole;

// A fit trial has no condition or direction: its sound follows from the answers before it.
typedef struct {
    int number;  // from 1, through all sittings, phases and roles
    int sitting; // from 1
    const Phase *phase;
    TrialRole role;
    int block;      // from 1 in each phase and sitting, where interleaved methods make one block
    int repetition; // likewise; both are 0 unless the trial is scored
    size_t condition, direction; // indices into the protocol's lists
    size_t target;               // the direction's index among the condition's targets
    double roving_db;
    uint64_t noise_seed;
} ScheduledTrial;

// An array of ScheduledTrial, by number. `slot` counts participants from 0. It picks the Williams
// order of blocks, and the methods that get the practice trials left over from an even share.
// The trials point into the protocol, which must outlive them.
GArray *schedule_make(const Protocol *protocol, uint64_t seed, size_t slot);

// After how many slots the orders of all phases' blocks repeat; 1 if there are none to balance.
size_t schedule_period(const Protocol *protocol);

// How many participants it takes to balance the blocks: each method then stands in each place, and
// follows each other method, equally often.
size_t williams_order_count(size_t conditions);

// The condition at `place` in an order. Orders repeat after williams_order_count.
size_t williams_condition(size_t conditions, size_t order, size_t place);
