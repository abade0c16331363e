// GOING: use materials_missing, materials_needed and materials_used.
// Whether a participant has what the methods need.
#pragma once

#include "estimators/method.h"
#include "harness/conditions/planner.h"

// Such as "dnn37 needs x14, x15; measured needs a SOFA file"; NULL if nothing is missing.
char *missing_inputs(const Protocol *protocol, const Participant *participant);

// The measurements without which one of the protocol's methods cannot work.
MeasurementSet needed_measurements(const Protocol *protocol);

// Those, and any that a method takes if they are known.
MeasurementSet used_measurements(const Protocol *protocol);
MeasurementSet measurements_used_by(const Method *method);
