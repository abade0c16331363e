// Decibels to and from ratios.
#pragma once

#include <math.h>

static inline double db_to_gain(double level_db) {
    return pow(10, level_db / 20);
}

static inline double gain_to_db(double gain) {
    return 20 * log10(gain);
}

static inline double power_to_db(double power) {
    return 10 * log10(power);
}
