// Mistakes that show only in a whole file of trials, since each row alone could be right.
#pragma once

#include "analysis/trial_file/row.h"

// Fails for radians or milliseconds that the file does not state, for two spellings of one
// name, and for more methods or participants than the limits.
bool check_for_slips(const TrialReading *reading, const TrialSet *trials, const char *path,
                     GError **error);
