#include "estimators/measurements/units.h"

#include "common/table_reader.h"
#include "estimators/measurements/measurements.h"

#include <math.h>

static const Unit units[] = {
    {"cm", "centimetres", false, 1}, {"mm", "millimetres", false, 0.1},
    {"m", "metres", false, 100},     {"in", "inches", false, 2.54},
    {"deg", "degrees", true, 1},     {"rad", "radians", true, 180 / G_PI},
};

const Unit *unit_find(const char *spelling) {
    const char *symbol = unit_symbol(spelling);
    for (size_t i = 0; symbol && i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(symbol, units[i].symbol))
            return &units[i];
    return NULL;
}

const Unit *unit_guess(size_t index, double value) {
    const Measurement *measurement = measurement_at(index);
    const Unit *best = NULL;
    double least_distance = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const Unit *unit = &units[i];
        double converted = value * unit->factor;
        double distance = fabs(converted - measurement->typical);
        if (unit->is_angle == measurement_is_angle(index) && unit->factor != 1 &&
            converted >= measurement->lowest && converted <= measurement->highest &&
            distance < least_distance) {
            best = unit;
            least_distance = distance;
        }
    }
    return best;
}
