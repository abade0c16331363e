// Tables of who is enrolled and what they have done.
#pragma once

#include "analysis/table.h"
#include "harness/participants/enrolment.h"

// Which inputs each participant has, without their values.
Table *participants_table(Study *study, GError **error);

// Everything that is known of one, a row for each item.
Table *participant_table(const Participant *participant);

Table *status_table(Study *study, GError **error);
