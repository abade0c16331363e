// What is known of a participant, as columns of a table.
#pragma once

#include "analysis/table.h"
#include "harness/store/participant.h"

// Both give the operator and headphones and, `with_personal_data`, all other details and the
// measurements. `columns` is an array of Column.
void participant_add_columns(GArray *columns, bool with_personal_data);
void participant_add_cells(Table *table, const Participant *participant, bool with_personal_data);
