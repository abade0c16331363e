#include "estimators/measurements/units.h"

#include "estimators/measurements/measurements.h"

#include <math.h>

static const struct {
    Unit unit;
    const char *spellings[6];
} units[] = {
    {{"centimetres", false, 1}, {"cm", "centimetre", "centimeter", "centimeters"}},
    {{"millimetres", false, 0.1}, {"mm", "millimetre", "millimeter", "millimeters"}},
    {{"metres", false, 100}, {"m", "metre", "meter", "meters"}},
    {{"inches", false, 2.54}, {"in", "inch", "\"", "″"}},
    {{"degrees", true, 1}, {"deg", "degree", "°", "º"}},
    {{"radians", true, 180 / G_PI}, {"rad", "radian"}},
};

const Unit *unit_find(const char *spelling) {
    g_autofree char *lower = g_strstrip(g_ascii_strdown(spelling, -1));
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(lower, units[i].unit.name) || g_strv_contains(units[i].spellings, lower))
            return &units[i].unit;
    return NULL;
}

const Unit *unit_guess(size_t index, double value) {
    const Measurement *measurement = measurement_at(index);
    const Unit *best = NULL;
    double least_distance = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const Unit *unit = &units[i].unit;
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
