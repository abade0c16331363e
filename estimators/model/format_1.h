// Model files of format 1, brought up to date in memory as they are read.
#pragma once

#include "estimators/model/record.h"

// Adds what format 1 took for granted: CIPIC, with its rate, its length and all measurements.
void format_1_upgrade_record(GKeyFile *record, const Method *method);

// Adds the named arrays that format 1 kept run together.
bool format_1_upgrade_weights(Weights *weights, const ModelRecord *record, GError **error);
