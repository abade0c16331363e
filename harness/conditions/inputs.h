// Whether a participant has what the methods need.
#pragma once

#include "estimators/method.h"
#include "harness/store/participant.h"

// Such as "dnn37 needs x14, x15; measured needs a SOFA file"; NULL if nothing is missing.
char *missing_inputs(const Protocol *protocol, const Participant *participant);

// All of the program's methods that could serve them, such as "average, dnn17".
char *usable_methods(const Participant *participant);

// Fails with both of the above. With `hrtfs_supplied`, they need no SOFA file.
bool check_inputs(const Protocol *protocol, const Participant *participant, bool hrtfs_supplied,
                  GError **error);

// The measurements without which one of the protocol's methods cannot work.
MeasurementSet needed_measurements(const Protocol *protocol);

// Those, and any that a method takes if they are known.
MeasurementSet used_measurements(const Protocol *protocol);
MeasurementSet measurements_used_by(const Method *method);
