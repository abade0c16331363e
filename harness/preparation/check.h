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

typedef struct {
    bool all_remarks; // or else what holds for several people is said once
    bool all_methods; // or else the usable ones are listed only for those who lack inputs
} CheckDetail;

// Makes the plan of everyone who has yet to begin, and stores nothing. Fails only if the protocol
// or the store cannot be read.
Findings *study_check(Study *study, CheckDetail detail, GError **error);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

// Strings on the inputs of those just enrolled: what is missing, and what is unusual.
GPtrArray *study_enrolment_remarks(Study *study, const Enrolment *enrolments, size_t count);
