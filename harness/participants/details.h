// What is typed about a participant, checked, brought into one form, and set out as columns.
#pragma once

#include "analysis/table.h"
#include "harness/store/participant.h"

char *participant_id_parse(const char *typed, GError **error);

// An age becomes a plain number, and a date YYYY-MM-DD. An empty text stays empty.
char *detail_parse(Detail detail, const char *typed, GError **error);

// Free text, trimmed. `what` names it in the error.
char *remark_parse(const char *what, const char *typed, GError **error);

// Such as "the right photo goes unused, since ..."; NULL if every photo of theirs is used.
// `takes_photo` says whether any of the methods in question takes one.
const char *participant_unused_photos(const Participant *participant, bool takes_photo);

// Both give the operator and headphones and, `with_personal_data`, all other details and the
// measurements.
void participant_add_columns(Table *table, bool with_personal_data);
void participant_add_cells(Table *table, const Participant *participant, bool with_personal_data);
