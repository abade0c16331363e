// The inside of a study, for the files of this folder.
#pragma once

#include "harness/store/store.h"
#include "harness/study/study.h"

#define PROTOCOL_FILE "protocol.ini"
#define DATABASE_FILE "study.db"
#define LOCK_FILE ".lock"
#define MEASURED_FOLDER "measured"

struct Study {
    char *folder;
    Store *store;
    char *protocol_text; // NULL until study_protocol has read it
    Protocol *protocol;
    GPtrArray *warnings;
    GPtrArray *made; // the paths made since study_create, in order; NULL after study_open
};

// As protocol_parse, with the methods and scores that this program has.
Protocol *parse_known_protocol(const char *text, const char *name, GError **error);

// Keeps others from running, editing or removing the participant until it is freed or the program
// ends, however that happens.
typedef struct ParticipantLock ParticipantLock;

ParticipantLock *participant_lock(const Study *study, const char *id, GError **error);
void participant_unlock(ParticipantLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ParticipantLock, participant_unlock)
