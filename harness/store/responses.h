// What scores, exports and the report read from a study.
#pragma once

#include "harness/store/rows.h"
#include "harness/store/store.h"

// The participant's rows of the view `responses`, in the order in which they were given.
Rows *store_responses(Store *store, const char *id);

// These cover the answers of participants who are not excluded.

// The distinct program_version, device, sink, rate_hz, resampled, sink_rate_hz and level_db_spl.
Rows *store_setups_used(Store *store);

// The distinct method and notes, and for how many listeners the method `limited` an input.
Rows *store_condition_notes(Store *store);
