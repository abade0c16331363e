// The units of a measurement table's columns, stated in the header or in a row below it.
// The reader's first fields must be the measurements.
#pragma once

#include "common/table_reader.h"
#include "estimators/measurements/measurements.h"
#include "estimators/measurements/units.h"

typedef struct {
    const Unit *stated[MEASUREMENT_COUNT]; // NULL where the table states none
} ColumnUnits;

// True if the current row names units where others have numbers.
bool column_units_are_in_row(const TableReader *reader);

// Both fail for a unit that does not suit its measurement, or differs from one stated before.
bool column_units_read_header(ColumnUnits *units, const TableReader *reader, GError **error);
bool column_units_read_row(ColumnUnits *units, const TableReader *reader, GError **error);

// From the column's unit to centimetres or degrees.
double column_units_factor(const ColumnUnits *units, int index);
