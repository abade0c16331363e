// Finding out beforehand whether everyone can be run.
#pragma once

#include "analysis/table.h"
#include "harness/participants/enrolment.h"

typedef struct {
    Table *table;        // a row for each participant, and notes on the design
    GPtrArray *problems; // of strings: each keeps someone from being run
    GPtrArray *warnings; // the weightiest first
    bool is_abridged;    // grouping left something unsaid
} Findings;

// Makes the plan of everyone who has yet to begin, and stores nothing. Fails only if the protocol
// or the store cannot be read. With `grouped`, what holds for several people is said once.
Findings *study_check(Study *study, bool grouped, GError **error);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

// Strings on the inputs of those just enrolled: what is missing, and what is unusual.
GPtrArray *study_enrolment_remarks(Study *study, const Enrolment *enrolments, size_t count);
