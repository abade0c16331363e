#include "estimators/measurements/units.h"

#include <math.h>

static const Unit known_units[] = {
    {"cm", "centimetres", false, 1}, {"mm", "millimetres", false, 0.1},
    {"m", "metres", false, 100},     {"in", "inches", false, 2.54},
    {"deg", "degrees", true, 1},     {"rad", "radians", true, 180 / G_PI},
};

const Unit *unit_find(const char *spelling) {
    const char *symbol = unit_symbol(spelling);
    for (size_t i = 0; symbol && i < G_N_ELEMENTS(known_units); i++)
        if (g_str_equal(symbol, known_units[i].symbol))
            return &known_units[i];
    return NULL;
}

const Unit *unit_guess(size_t index, double value) {
    const Measurement *measurement = measurement_at(index);
    const Unit *best = NULL;
    double least_distance = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(known_units); i++) {
        const Unit *unit = &known_units[i];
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

static bool set_unit(ColumnUnits *units, const TableReader *reader, int index, const char *spelling,
                     GError **error) {
    const Unit *unit = unit_find(spelling);
    if (!unit || unit->is_angle != measurement_is_angle(index))
        return table_reader_fail(reader, index, error, "'%s' is not a unit for %s. Use %s",
                                 spelling, measurement_at(index)->plain_name,
                                 measurement_is_angle(index) ? "deg or rad" : "cm, mm, m or in");
    if (units->stated[index] && units->stated[index] != unit)
        return table_reader_fail(reader, index, error, "the column is given two units. Keep one");
    units->stated[index] = unit;
    return true;
}

// False also where the brackets hold part of the name: "d1 (left)", "x1 (head width)".
static bool states_a_unit(const Heading *heading, int index) {
    return *heading->unit && measurement_find(heading->text) != index;
}

bool column_units_read_header(ColumnUnits *units, const TableReader *reader, GError **error) {
    for (int i = 0; i < MEASUREMENT_COUNT; i++) {
        const Heading *heading = table_reader_heading(reader, i);
        if (heading && states_a_unit(heading, i) &&
            !set_unit(units, reader, i, heading->unit, error))
            return false;
    }
    return true;
}

bool column_units_are_in_row(const TableReader *reader) {
    bool any = false;
    for (int i = 0; i < MEASUREMENT_COUNT; i++) {
        const char *text = table_reader_text(reader, i);
        if (text && !unit_find(text))
            return false;
        any |= text != NULL;
    }
    return any;
}

bool column_units_read_row(ColumnUnits *units, const TableReader *reader, GError **error) {
    for (int i = 0; i < MEASUREMENT_COUNT; i++) {
        const char *text = table_reader_text(reader, i);
        if (text && !set_unit(units, reader, i, text, error))
            return false;
    }
    return true;
}

double column_units_factor(const ColumnUnits *units, int index) {
    return units->stated[index] ? units->stated[index]->factor : 1;
}
