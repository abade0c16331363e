// An enrolment with its texts checked and its files read. This slow part comes before the store is
// held, so that a test running in another booth never waits for it.
#pragma once

#include "common/pool.h"
#include "harness/participants/enrolment.h"

typedef struct {
    const Enrolment *enrolment;
    Participant *given;        // holds only what the enrolment gives
    GBytes *photos[EAR_COUNT]; // as stored; NULL if not given
} Intake;

Intake *intake_new(Pool *pool, Study *study, const Enrolment *enrolment, GError **error);
