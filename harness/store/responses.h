// What scores, exports and the report read from a study.
#pragma once

#include "harness/store/rows.h"
#include "harness/store/store.h"

// The participant's rows of the view `responses`, in the order in which they were given.
Rows *store_responses(Store *store, const char *id);

// What the participant's test had that the protocol did not ask for, such as "level 18 dB
// below the protocol's; 25 failed side checks"; NULL if nothing. `level_db_spl` is their
// protocol's.
char *store_deviations(Store *store, const char *id, double level_db_spl);

// Whether anyone answered a trial of the method with HRTFs from the model or file that has this
// hash.
bool store_was_played(Store *store, const char *method, const char *sha256);

// The distinct `detail`s of what gave simulated answers.
Rows *store_listener_models(Store *store);

// These cover the answers of participants who are not excluded.

// The distinct program_version, device, sink, rate_hz, resampled, sink_rate_hz and level_db_spl.
Rows *store_setups_used(Store *store);

// The distinct method and notes, and for how many listeners the method `limited` an input.
Rows *store_condition_notes(Store *store);
