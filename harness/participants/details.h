// What is typed about a participant, checked and brought into one form.
#pragma once

#include "harness/store/participant.h"

char *participant_id_parse(const char *typed, GError **error);

// An age becomes a plain number, and a date YYYY-MM-DD. An empty text stays empty.
char *detail_parse(Detail detail, const char *typed, GError **error);

// Free text, trimmed. `what` names it in the error.
char *remark_parse(const char *what, const char *typed, GError **error);
