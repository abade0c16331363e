// The form that asks for a participant's measurements and explains how to take each one.
#pragma once

#include "common/error.h"
#include "estimators/person.h"

// Takes over the terminal until the form is saved or left. `measurements` holds what is known so
// far, NaN for the rest, and changes only on saving, to values that pass measurements_check.
// Those in `needed` are marked. Fails without a terminal, or if the user leaves without saving.
bool measurement_form_run(const char *participant, MeasurementSet needed,
                          double measurements[MEASUREMENT_COUNT], GError **error);
