// Which values a person can have, alone and together.
#include "estimators/measurements/measurements.h"
#include "estimators/measurements/units.h"

#include <math.h>

// For a value that no unit explains.
static const char *other_cause(const Measurement *measurement, double value) {
    bool is_span = g_str_has_suffix(measurement->plain_name, "_width") ||
                   g_str_has_suffix(measurement->plain_name, "_depth");
    double girths = value / measurement->typical;
    return is_span && girths > 2.5 && girths < 4.5
               ? "Was it taken around the body, not straight across?"
               : "Check it for a typing error";
}

bool measurement_check(size_t index, double value, GError **error) {
    const Measurement *measurement = measurement_at(index);
    if (isnan(value) || (value >= measurement->lowest && value <= measurement->highest))
        return true;
    const Unit *unit = unit_guess(index, value);
    g_autofree char *advice =
        unit ? g_strdup_printf("If it is in %s, write %.4g", unit->name, value * unit->factor)
             : g_strdup(other_cause(measurement, value));
    return fail(error, "%s (%s) is %g, but must be %g to %g %s. %s", measurement->column,
                measurement->plain_name, value, measurement->lowest, measurement->highest,
                measurement->unit, advice);
}

// The pinnae's known angles, or else their lengths; none unless all are possible times `factor`.
static MeasurementSet possible_if_scaled(const double values[MEASUREMENT_COUNT], bool angles,
                                         double factor) {
    MeasurementSet known = 0;
    for (size_t i = BODY_MEASUREMENTS; i < MEASUREMENT_COUNT; i++) {
        if (measurement_is_angle(i) != angles || isnan(values[i]))
            continue;
        if (!measurement_check(i, values[i] * factor, NULL))
            return 0;
        known |= ONE_MEASUREMENT(i);
    }
    return known;
}

static bool fail_in_unit(const double values[MEASUREMENT_COUNT], MeasurementSet set,
                         const char *finding, const Unit *unit, GError **error) {
    g_autoptr(GString) converted = g_string_new(NULL);
    MeasurementList list = measurement_list(set);
    for (size_t i = 0; i < list.count; i++)
        g_string_append_printf(converted, "%s%s = %.3g", i ? ", " : "",
                               measurement_at(list.indices[i])->column,
                               values[list.indices[i]] * unit->factor);
    return fail(error,
                "%s, so they seem to be in %s. Write %s, or put (%s) after each of their headings",
                finding, unit->name, converted->str, unit->symbol);
}

// No ear both stands upright and lies flat, and nobody reads a protractor to a part of a degree.
static bool check_not_radians(const double values[MEASUREMENT_COUNT], GError **error) {
    const Unit *unit = unit_find("rad");
    MeasurementSet set = possible_if_scaled(values, true, unit->factor);
    MeasurementList angles = measurement_list(set);
    for (size_t i = 0; i < angles.count; i++)
        if (values[angles.indices[i]] != round(values[angles.indices[i]]))
            return fail_in_unit(values, set, "the ear's angles are all under 1.4", unit, error);
    return true;
}

// Small parts of the ear vary so much that each could pass in inches. All together they cannot.
static bool check_not_inches(const double values[MEASUREMENT_COUNT], GError **error) {
    const double least_mean_ratio = 0.55;
    const Unit *unit = unit_find("in");
    MeasurementSet set = possible_if_scaled(values, false, unit->factor);
    MeasurementList lengths = measurement_list(set);
    double ratio_sum = 0;
    for (size_t i = 0; i < lengths.count; i++)
        ratio_sum += values[lengths.indices[i]] / measurement_at(lengths.indices[i])->typical;
    return lengths.count < 2 || ratio_sum / (double)lengths.count >= least_mean_ratio ||
           fail_in_unit(values, set, "the ear's lengths are about half the usual size", unit,
                        error);
}

// A wrong unit comes first: once the values that it makes impossible were mended, the rest would
// pass.
bool measurements_check(const double values[MEASUREMENT_COUNT], GError **error) {
    if (!check_not_radians(values, error) || !check_not_inches(values, error))
        return false;
    g_autoptr(GError) first = NULL;
    MeasurementSet others = 0;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        if (!first)
            measurement_check(i, values[i], &first);
        else if (!measurement_check(i, values[i], NULL))
            others |= ONE_MEASUREMENT(i);
    }
    if (!first)
        return true;
    g_autofree char *names = measurement_set_text(others);
    return others ? fail(error, "%s (also impossible: %s)", first->message, names)
                  : fail(error, "%s", first->message);
}
