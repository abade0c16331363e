// The columns that an export of a study has beyond those of any trial.
#pragma once

#include "analysis/table.h"
#include "harness/store/participant.h"
#include "harness/store/rows.h"

Table *trial_details_new(bool with_personal_data);

// `response` is a row of store_responses.
void trial_details_add(Table *table, const Rows *response, const Participant *participant,
                       bool with_personal_data);
