// The units that measurements arrive in.
#pragma once

#include "common/table_reader.h"
#include "estimators/measurements/measurements.h"

typedef struct {
    const char *symbol, *name; // "mm", "millimetres"
    bool is_angle;
    double factor; // to centimetres or degrees
} Unit;

// For any usual spelling, such as "mm", "Inches" or "°". NULL if it is no unit of ours.
const Unit *unit_find(const char *spelling);

// The unit other than cm or degrees in which `value` is possible and nearest to what is typical
// for the measurement at `index`. NULL if there is none.
const Unit *unit_guess(size_t index, double value);

// The units of a table's columns, stated in the header or in a row below it. The reader's first
// fields must be the measurements.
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
