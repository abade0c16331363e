// The units that measurements arrive in.
#pragma once

#include <stdbool.h>
#include <stddef.h>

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
