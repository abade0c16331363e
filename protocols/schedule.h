// The order of one participant's trials.
#pragma once

#include "protocols/protocol.h"

#include <stdint.h>

typedef struct {
    int number;     // from 1, through all sittings, practice included
    int sitting;    // from 1
    int block;      // 0 for practice, then from 1; interleaved methods make one block
    int repetition; // from 1 in each sitting; 0 for practice
    bool practice;
    size_t condition, direction; // indices into the protocol's lists
    double roving_db;
    uint64_t noise_seed;
} ScheduledTrial;

// An array of ScheduledTrial, by number. `slot` counts participants from 0. It picks the Williams
// order of blocks, and the methods that get the practice trials left over from an even share.
GArray *schedule_make(const Protocol *protocol, uint64_t seed, size_t slot);

// How many participants it takes to balance the blocks: each method then stands in each place, and
// follows each other method, equally often.
size_t williams_order_count(size_t conditions);

// The condition at `place` in an order. Orders repeat after williams_order_count.
size_t williams_condition(size_t conditions, size_t order, size_t place);
