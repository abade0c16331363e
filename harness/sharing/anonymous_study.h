// A study with new IDs and nothing personal. It exists only in memory, and the ordinary exports
// read it as they read any study.
#pragma once

#include "harness/study/study.h"

typedef struct {
    Study *study;
    GStrv old_ids;
    GHashTable *personal_hashes; // of the SOFA files that are, or may be, a participant's
    GHashTable *shared_paths;    // of the other SOFA files, by their hashes
    bool had_measurements;       // of anyone, or a photo
} AnonymousStudy;

// The new IDs are in a random order that is kept nowhere.
AnonymousStudy *anonymous_study_open(Pool *pool, const char *folder, GError **error);
