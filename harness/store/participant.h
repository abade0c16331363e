// A person enrolled in a study.
#pragma once

#include "common/direction.h"
#include "estimators/person.h"

// What a methods section reports of its listeners.
typedef enum {
    DETAIL_AGE,
    DETAIL_SEX,
    DETAIL_HEARING,
    DETAIL_EXPERIENCE,
    DETAIL_CONSENT_DATE,
    DETAIL_OPERATOR,
    DETAIL_HEADPHONES,
    DETAIL_NOTES,
    DETAIL_COUNT,
} Detail;

// As columns are named, in the store and in tables.
extern const char *const detail_names[DETAIL_COUNT];

typedef struct {
    char *id;
    int64_t key; // in the store; 0 until saved
    int slot;    // from 0: picks the order of blocks
    Person person;
    bool has_photo[EAR_COUNT];
    char *sofa_sha256;           // NULL without measured HRTFs
    char *details[DETAIL_COUNT]; // NULL where unknown
    char *exclusion;             // the reason, or NULL
} Participant;

// Nothing but the ID is known yet.
Participant *participant_new(const char *id);
void participant_free(Participant *participant);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Participant, participant_free)
