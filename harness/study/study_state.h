// GOING: use the accessors of study.h.
#pragma once

#include "harness/study/study.h"

struct Study {
    char *folder;
    Store *store;
    char *protocol_text; // NULL until study_protocol has read it
    Protocol *protocol;
    GPtrArray *made_folders; // by study_new, the innermost first
};
