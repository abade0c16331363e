// The inside of a study, for the files of this folder.
#pragma once

#include "harness/store/store.h"
#include "harness/study/study.h"

struct Study {
    char *folder;
    Store *store;
    char *protocol_text; // NULL until study_protocol has read it
    Protocol *protocol;
    GPtrArray *warnings;
    GPtrArray *made; // the paths made since study_create, in order; NULL after study_open
};
