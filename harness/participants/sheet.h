// A table of participants: their measurements, details and the paths of their files.
#pragma once

#include "analysis/table.h"
#include "common/pool.h"
#include "estimators/measurements/table.h"
#include "harness/participants/enrolment.h"

typedef struct {
    Pool *pool; // owns it, and what its enrolments point to
    MeasurementTable *table;
    bool has_groups;
} Sheet;

// The column `group` is read only if the protocol, which may be NULL, has groups.
Sheet *sheet_read(Pool *pool, const char *path, const Protocol *protocol, GError **error);

// Valid as long as the sheet. Paths are taken from the sheet's folder. Fails for a faulty row.
// `id` is NULL for the row's own.
bool sheet_enrolment(Sheet *sheet, const MeasurementRow *row, const char *id, Enrolment *enrolment,
                     GError **error);

// An Enrolment for each sound row, and a string in `faults` for each other one.
GArray *sheet_enrolments(Sheet *sheet, bool overwrite, GPtrArray *faults);

// Every column that a sheet can have, with a row for each of the participants, if there are any.
Table *sheet_template(const GPtrArray *participants, bool with_groups);
