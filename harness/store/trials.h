// The parts of a participant's test, and the trials that have been issued in them.
#pragma once

#include "common/pool.h"
#include "harness/store/plan.h"

// One phase in one sitting. Its practice comes first.
typedef struct {
    int number, sitting; // from 1
    const Phase *phase;  // NULL if it was loaded without a group
    bool is_implied;
    int practice, trials;
    int answered;           // of both
    double limit_s, used_s; // the first is 0 unless it is timed
} Part;

static inline bool part_is_done(const Part *part) {
    return part->answered >= part->practice + part->trials ||
           (part->limit_s > 0 && part->used_s >= part->limit_s);
}

// These leave out the practice. Of a timed part, only the trials that were answered are known.
static inline int part_done(const Part *part) {
    return MAX(part->answered - part->practice, 0);
}

static inline int part_total(const Part *part) {
    return part->limit_s > 0 ? part_done(part) : part->trials;
}

// `parts` is an array of Part, in order.
void store_add_parts(Store *store, const char *id, const GArray *parts);
GArray *store_load_parts(Store *store, const char *id, const StudyGroup *group);

// What has happened in one part.
typedef struct {
    GPtrArray *trials; // of IssuedTrial, by number
    GArray *answers;   // of Answer, in the order in which they were given; no corrections
    GArray *spoiled;   // of int: the trials of the spoiled attempts, likewise
} History;

History history_new(Pool *pool);

// Of an answer it knows only the trial and the response. The trials lack what their task says.
History store_load_history(Pool *pool, Store *store, const char *id, const Part *part);

// Its stimuli must be known. Storing a trial again changes nothing.
void store_add_trial(Store *store, const char *id, const Plan *plan, const Part *part,
                     const IssuedTrial *trial);
