// A study: a folder that holds protocol.ini, study.db and the files that the protocol names.
#pragma once

#include "harness/store/version.h"
#include "protocols/protocol.h"

#define PROTOCOL_FILE "protocol.ini"
#define DATABASE_FILE "study.db"
#define LOCK_FILE ".lock"
#define MEASURED_FOLDER "measured"
#define MODELS_FOLDER "models"

typedef struct Study Study;

// Makes a study with only a database, in a new or empty folder. A simulated one takes only models'
// answers, where others take only people's. A failure leaves nothing behind.
Study *study_new(const char *folder, uint64_t seed, bool simulated, GError **error);

// Fails, as study_new would, unless the folder is new or empty.
bool study_check_new_folder(const char *folder, GError **error);

// Frees a study that this program has just made, and removes it with all that is in it.
void study_discard(Study *study);

// For one that will be discarded whatever happens: it waits for no disk, and keeps no models.
void study_mark_scratch(Study *study);
bool study_is_scratch(const Study *study);

typedef enum { STUDY_READ, STUDY_WRITE } StudyAccess;

// Fails, changing nothing, for a study that is damaged or of a newer format, and with STUDY_WRITE
// for one that is read-only. A Study and its sittings serve one thread at a time.
Study *study_open(const char *folder, StudyAccess access, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)

const char *study_folder(const Study *study);
Store *study_store(const Study *study);
bool study_is_simulated(const Study *study);

// What protocol.ini says now, read at the first call. The study owns it.
const Protocol *study_protocol(Study *study, GError **error);

// As typed, once study_protocol has succeeded.
const char *study_protocol_text(const Study *study);

// As protocol_parse, with the methods and scores that this program has.
// Candidates are counted in `folder`, or on the version's record.
Protocol *parse_known_protocol(const char *text, const char *name, const char *folder,
                               GError **error);
Protocol *parse_stored_protocol(const Version *version, const char *name, GError **error);

// Keeps others from running, editing or removing the participant until it is freed or the program
// ends, however that happens.
typedef struct ParticipantLock ParticipantLock;

ParticipantLock *participant_lock(const Study *study, const char *id, GError **error);
void participant_unlock(ParticipantLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ParticipantLock, participant_unlock)
