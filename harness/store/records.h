// What a running test puts on record.
#pragma once

#include "common/answer.h"
#include "harness/store/store.h"

// Who hears a sound, through which device, and how loud.
typedef struct {
    const char *participant;
    int64_t setup;
    double level_db;
} Listening;

void store_add_presentation(Store *store, Listening listening, const Presentation *presentation);
void store_add_answer(Store *store, Listening listening, const Answer *answer);

// Takes the device and the level from the answer that it supersedes, as nothing was played since.
void store_add_correction(Store *store, const char *id, const Answer *answer);

void store_set_rating(Store *store, const char *id, int trial, int rating);
void store_add_spoiled(Store *store, Listening listening, int trial, SpoilCause cause);
void store_add_event(Store *store, const char *id, const char *kind, const char *detail);
