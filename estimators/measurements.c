#include "estimators/measurements.h"

#include <math.h>
#include <string.h>

bool measurement_is_angle(size_t index) {
    return index >= BODY_MEASUREMENTS &&
           (index - BODY_MEASUREMENTS) % PINNA_MEASUREMENTS >= PINNA_LENGTHS;
}

// A name without case and punctuation, and with the ear first: "d1_left" and "L_d1" give "Ld1".
static char *name_key(const char *name) {
    g_autofree char *folded = g_utf8_casefold(name, -1);
    g_autofree char *plain = g_utf8_normalize(folded, -1, G_NORMALIZE_ALL);
    g_auto(GStrv) words = g_strsplit_set(plain, " _-.,()", -1);
    GString *key = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "l") || g_str_equal(*word, "left"))
            g_string_prepend_c(key, 'L');
        else if (g_str_equal(*word, "r") || g_str_equal(*word, "right"))
            g_string_prepend_c(key, 'R');
        else
            g_string_append(key, *word);
    }
    g_string_replace(key, "θ", "theta", 0);
    return g_string_free(key, false);
}

static bool has_key(const char *name, const char *key) {
    g_autofree char *own = name_key(name);
    return g_str_equal(own, key);
}

int measurement_find(const char *name) {
    if (!g_utf8_validate(name, -1, NULL))
        return -1;
    g_autofree char *key = name_key(name);
    for (int i = 0; i < MEASUREMENT_COUNT; i++)
        if (has_key(measurement_at(i)->column, key) || has_key(measurement_at(i)->plain_name, key))
            return i;
    return -1;
}

MeasurementSet measurements_known(const double values[MEASUREMENT_COUNT]) {
    MeasurementSet known = 0;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        if (!isnan(values[i]))
            known |= ONE_MEASUREMENT(i);
    return known;
}

char *measurement_set_text(MeasurementSet set) {
    enum { SHORTEST_RANGE = 4 };
    GString *text = g_string_new(NULL);
    for (size_t first = 0; first < MEASUREMENT_COUNT; first++) {
        size_t run = 0;
        while (set & ONE_MEASUREMENT(first + run))
            run++;
        if (run == 0)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "", measurement_at(first)->column);
        // A range stays within the body or the pinnae, where the order of the names is plain.
        if (first < BODY_MEASUREMENTS)
            run = MIN(run, BODY_MEASUREMENTS - first);
        if (run >= SHORTEST_RANGE) {
            first += run - 1;
            g_string_append_printf(text, "..%s", measurement_at(first)->column);
        }
    }
    return g_string_free(text, false);
}

Person person_unknown(void) {
    Person person = {0};
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        person.measurements[i] = NAN;
    return person;
}
