// Erasing a participant: what the database has of them, and their files in the study's folder.
#pragma once

#include "common/pool.h"
#include "harness/participants/enrolment.h"

// Whether the ID stands in the name, in any case, with no letter or digit touching it.
bool name_holds_id(const char *name, const char *id);

// Lists of names within the study's folder. Their own SOFA file in measured/ goes without saying.
typedef struct {
    GPtrArray *erased;
    GPtrArray *candidates; // those of them that a choose_from has to do without
    GPtrArray *left;       // may be theirs, but everyone hears it, or only its name suggests so
    GPtrArray *hearers;    // IDs of the others who were given HRTFs from one of the candidates
} PersonalFiles;

// Theirs is what any version of the protocol names with {id}, HRTFs and filters that are named
// after them, and every copy of these or of their own SOFA file.
PersonalFiles *personal_files_find(Pool *pool, Study *study, const Participant *participant,
                                   GError **error);

bool study_remove(Study *study, const char *id, GError **error);
