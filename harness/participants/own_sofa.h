// Participants' own SOFA files. A study keeps a copy of each, named by its hash.
#pragma once

#include "harness/study/study.h"

// Call this within the transaction that gives the hash to a participant.
bool own_sofa_keep(Study *study, const char *path, const char *sha256, GError **error);

// Erases the copies that belong to nobody, and their folder with the last one.
bool own_sofa_sweep(Study *study, GError **error);
