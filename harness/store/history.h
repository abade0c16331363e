// What has happened in a study so far.
#pragma once

#include "harness/store/store.h"

// Spoiled attempts count too. `id` is NULL for anyone's.
bool store_has_answers(Store *store, const char *id);

typedef struct {
    bool answered;
    int64_t last_spoiled;     // higher for a later attempt; 0 if never spoiled
    double rate_hz, level_db; // of its last playing; NaN if never played
} TrialHistory;

// One for each of the first `count` trials. Free with g_free.
TrialHistory *store_trial_histories(Store *store, const char *id, size_t count);

// How far a participant has come.
typedef struct {
    int version;     // 0 without a plan
    int done, total; // scored trials of all sittings
    int sitting;     // the first unfinished one; 0 if there is none
    int spoiled;
    char last_utc[sizeof "2000-01-01T00:00:00"]; // of an answer; "" if there is none
} Standing;

Standing store_standing(Store *store, const char *id);
