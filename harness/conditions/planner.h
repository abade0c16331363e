// From the protocol's materials and a participant's inputs to their plan.
#pragma once

#include "harness/conditions/materials.h"
#include "harness/store/participant.h"
#include "harness/store/plan.h"
#include "harness/study/study.h"

// What protocol.ini names now, completed as by materials_complete. NULL if it cannot be parsed.
// The faults of its files are left for the caller to check.
Materials *study_materials(Study *study, const Model *const *replacements, GError **error);

// The materials must have no faults. `measured` is NULL, or stands in for the participant's SOFA
// file and holds the protocol's directions in their order. Stores nothing.
Plan *plan_make(const Study *study, const Materials *materials, const Participant *participant,
                const HrirSet *measured, GError **error);
