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

// No ear both stands upright and lies flat, and nobody reads a protractor to a part of a degree.
static bool check_not_radians(const double values[MEASUREMENT_COUNT], GError **error) {
    const double most_rad = 1.4;
    MeasurementSet angles = 0;
    bool any_turned = false;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        if (!measurement_is_angle(i) || isnan(values[i]))
            continue;
        if (fabs(values[i]) > most_rad)
            return true;
        angles |= ONE_MEASUREMENT(i);
        any_turned |= values[i] != round(values[i]);
    }
    if (!any_turned)
        return true;
    g_autofree char *names = measurement_set_text(angles);
    return fail(error,
                "the angles (%s) are all under %g, so they seem to be in radians. Multiply "
                "them by 57.3 to give degrees",
                names, most_rad);
}

// Small parts of the ear vary so much that each could pass in inches. All together they cannot.
static bool check_not_inches(const double values[MEASUREMENT_COUNT], GError **error) {
    const double least_mean_ratio = 0.55;
    MeasurementSet lengths = 0;
    double ratio_sum = 0;
    int count = 0;
    for (size_t i = BODY_MEASUREMENTS; i < MEASUREMENT_COUNT; i++) {
        if (measurement_is_angle(i) || isnan(values[i]))
            continue;
        lengths |= ONE_MEASUREMENT(i);
        ratio_sum += values[i] / measurement_at(i)->typical;
        count++;
    }
    if (count < 2 || ratio_sum / count >= least_mean_ratio)
        return true;
    g_autofree char *names = measurement_set_text(lengths);
    return fail(error,
                "the ear's lengths (%s) are about half the usual size, so they seem to be "
                "in inches. Multiply them by 2.54 to give cm",
                names);
}

bool measurements_check(const double values[MEASUREMENT_COUNT], GError **error) {
    g_autoptr(GError) first = NULL;
    MeasurementSet others = 0;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++) {
        if (!first)
            measurement_check(i, values[i], &first);
        else if (!measurement_check(i, values[i], NULL))
            others |= ONE_MEASUREMENT(i);
    }
    if (!first)
        return check_not_radians(values, error) && check_not_inches(values, error);
    g_autofree char *names = measurement_set_text(others);
    return others ? fail(error, "%s (also impossible: %s)", first->message, names)
                  : fail(error, "%s", first->message);
}
