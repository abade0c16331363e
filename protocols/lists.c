// Keys that hold a list.
#include "common/number.h"
#include "common/text.h"
#include "protocols/keys.h"

#include <math.h>
#include <string.h>

#define RANDOM "random"
#define LEAST_SEPARATION_DEG 0.01

GPtrArray *value_split(const char *text, const char *separators) {
    GPtrArray *items = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\u00A0", " ", 0);
    g_auto(GStrv) parts = g_strsplit_set(plain->str, separators, -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            g_ptr_array_add(items, g_strdup(*part));
    return items;
}

static char *list_text(const GPtrArray *items, const char *if_empty) {
    return items->len > 0 ? texts_join(items, ", ") : g_strdup(if_empty);
}

bool names_have(const GPtrArray *names, const char *name) {
    for (size_t i = 0; i < names->len; i++)
        if (name && g_ascii_strcasecmp(names->pdata[i], name) == 0)
            return true;
    return false;
}

static bool read_methods(const ValueContext *reading, GError **error) {
    GPtrArray *methods = KEY_MEMBER(GPtrArray *, reading->key, reading->holder);
    const char *const *known = reading->vocabulary->methods;
    g_autoptr(GPtrArray) names = value_split(reading->text, ",; \t");
    for (size_t i = 0; i < names->len; i++) {
        int index = value_read_choice(names->pdata[i], known, error);
        if (index < 0)
            return false;
        if (g_ptr_array_find_with_equal_func(methods, known[index], g_str_equal, NULL))
            return fail(error, "%s is listed twice", known[index]);
        g_ptr_array_add(methods, pool_text(reading->pool, known[index]));
    }
    return true;
}

// Of sections. An empty list stands for the usual value.
static bool read_names(const ValueContext *reading, GError **error) {
    GPtrArray *kept = KEY_MEMBER(GPtrArray *, reading->key, reading->holder);
    if (g_ascii_strcasecmp(reading->text, reading->key->usual) == 0)
        return true;
    g_autoptr(GPtrArray) names = value_split(reading->text, ",; \t");
    for (size_t i = 0; i < names->len; i++) {
        if (names_have(kept, names->pdata[i]))
            return fail(error, "%s is listed twice", (char *)names->pdata[i]);
        g_ptr_array_add(kept, pool_text(reading->pool, names->pdata[i]));
    }
    return names->len > 0 || fail(error, "list some names, or write %s", reading->key->usual);
}

static bool read_labels(const ValueContext *reading, GError **error G_GNUC_UNUSED) {
    KEY_MEMBER(GPtrArray *, reading->key, reading->holder) =
        pool_keep(reading->pool, value_split(reading->text, ","), g_ptr_array_unref);
    return true;
}

static char *write_names(const Key *key, const void *holder) {
    return list_text(KEY_MEMBER(GPtrArray *, key, holder),
                     key->kind == &names_kind ? key->usual : "");
}

// The items of a list of angles, without degree signs, and with no spaces around a slash.
static GPtrArray *split_angles(const char *text, const char *noun, unsigned most, GError **error) {
    // In "22,5, 45" or "22,5; 45" the first comma could be a decimal one.
    if (g_regex_match_simple("\\d,\\d", text, 0, 0) && strpbrk(text, "; \t"))
        return fail_null(error, "a comma between digits is ambiguous here. Write decimals with a "
                                "point, and put a space after every comma");
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GPtrArray) words = value_split(text, " \t");
    for (size_t i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        bool joins = *word == '/' || (i > 0 && plain->str[plain->len - 1] == '/');
        g_string_append_printf(plain, "%s%s", joins ? "" : " ", word);
    }
    g_string_replace(plain, "\u00B0", "", 0);
    g_autoptr(GPtrArray) items = value_split(plain->str, ",; ");
    if (items->len == 0 || items->len > most)
        return fail_null(error, "list from 1 to %u %s, not %u", most, noun, items->len);
    return g_steal_pointer(&items);
}

Direction target_at(double azimuth_deg, double elevation_deg) {
    double elevation = round(elevation_deg * 1000) / 1000 + 0.0;
    double azimuth = azimuth_wrap(round(azimuth_deg * 1000) / 1000);
    return (Direction){fabs(elevation) == 90 ? 0 : azimuth, elevation};
}

// Most pairs are told apart without trigonometry: below 89 degrees, a degree of azimuth is enough.
static bool are_one_target(Direction a, Direction b) {
    double turn_deg = fabs(a.azimuth_deg - b.azimuth_deg);
    return fabs(a.elevation_deg - b.elevation_deg) < LEAST_SEPARATION_DEG &&
           (turn_deg < 1 || turn_deg > 359 || fabs(a.elevation_deg) > 89) &&
           direction_separation_deg(a, b) < LEAST_SEPARATION_DEG;
}

size_t directions_find(const GArray *directions, Direction direction) {
    for (size_t i = 0; i < directions->len; i++)
        if (are_one_target(direction, g_array_index(directions, Direction, i)))
            return i;
    return directions->len;
}

static bool add_direction(GArray *directions, Direction direction, const char *text,
                          GError **error) {
    if (directions_find(directions, direction) < directions->len)
        return fail(error, "the direction %s is listed twice", text);
    g_array_append_val(directions, direction);
    return true;
}

// Elevations are told apart and rounded as azimuths are.
static bool read_angles(const ValueContext *reading, GError **error) {
    const Key *key = reading->key;
    g_autoptr(GPtrArray) items = split_angles(reading->text, key->name, MOST_AZIMUTHS, error);
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(Direction));
    for (size_t i = 0; items && i < items->len; i++) {
        double angle_deg;
        if (!number_parse(items->pdata[i], key->lowest, key->highest, &angle_deg, error) ||
            !add_direction(seen, target_at(angle_deg, 0), items->pdata[i], error))
            return false;
        g_array_append_val(KEY_MEMBER(GArray *, key, reading->holder),
                           g_array_index(seen, Direction, i).azimuth_deg);
    }
    return items != NULL;
}

static char *write_angles(const Key *key, const void *phase) {
    const GArray *angles = KEY_MEMBER(GArray *, key, phase);
    g_autoptr(GPtrArray) items = texts_new();
    for (size_t i = 0; i < angles->len; i++)
        texts_add(items, "%g", g_array_index(angles, double, i));
    return list_text(items, "");
}

static bool read_range(const ValueContext *reading, GError **error) {
    const Key *key = reading->key;
    AngleRange *range = &KEY_MEMBER(AngleRange, key, reading->holder);
    g_autoptr(GString) text = g_string_new(reading->text);
    g_string_replace(text, " to ", ", ", 1);
    g_string_replace(text, "..", ", ", 1);
    g_autoptr(GPtrArray) ends = split_angles(text->str, "angles", MOST_AZIMUTHS, error);
    if (ends && ends->len != 2)
        return fail(error, "give two angles, such as '-30, 60'");
    if (!ends || !number_parse(ends->pdata[0], key->lowest, key->highest, &range->low_deg, error) ||
        !number_parse(ends->pdata[1], key->lowest, key->highest, &range->high_deg, error))
        return false;
    bool goes_round = key->highest > 90;
    if (!goes_round && range->low_deg > range->high_deg)
        return fail(error, "give the lower one first");
    return fabs(range->high_deg - range->low_deg) <= 360 ||
           fail(error, "that is more than a full turn");
}

static char *write_range(const Key *key, const void *holder) {
    AngleRange range = KEY_MEMBER(AngleRange, key, holder);
    return g_strdup_printf("%g, %g", range.low_deg, range.high_deg);
}

static bool read_direction(const char *text, GArray *directions, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    if (g_strv_length(parts) != 2)
        return fail(error, "write '%s' as azimuth/elevation, such as -135/22.5", text);
    double azimuth_deg, elevation_deg;
    if (!number_parse(parts[0], -360, 360, &azimuth_deg, error) ||
        !number_parse(parts[1], -90, 90, &elevation_deg, error))
        return fail_in(error, "in '%s', ", text);
    return add_direction(directions, target_at(azimuth_deg, elevation_deg), text, error);
}

static bool read_directions(const ValueContext *reading, GError **error) {
    if (value_says_none(reading->text))
        return true;
    if (g_ascii_strncasecmp(reading->text, RANDOM, strlen(RANDOM)) == 0) {
        int64_t count = 0;
        g_autofree char *number = g_strstrip(g_strdup(reading->text + strlen(RANDOM)));
        bool is_count = integer_parse(number, 1, MOST_DIRECTIONS, &count, NULL);
        ((Phase *)reading->holder)->random_targets = (int)count;
        return is_count || fail(error, "give a number of targets from 1 to %d, as in 'random 40'",
                                MOST_DIRECTIONS);
    }
    g_autoptr(GPtrArray) items = split_angles(reading->text, "directions", MOST_DIRECTIONS, error);
    for (size_t i = 0; items && i < items->len; i++)
        if (!read_direction(items->pdata[i], ((Phase *)reading->holder)->listed_directions, error))
            return false;
    return items != NULL;
}

static char *write_directions(const Key *key G_GNUC_UNUSED, const void *phase) {
    if (((const Phase *)phase)->random_targets > 0)
        return g_strdup_printf(RANDOM " %d", ((const Phase *)phase)->random_targets);
    const GArray *directions = ((const Phase *)phase)->listed_directions;
    g_autoptr(GPtrArray) items = texts_new();
    for (size_t i = 0; i < directions->len; i++) {
        Direction direction = g_array_index(directions, Direction, i);
        texts_add(items, "%g/%g", direction.azimuth_deg, direction.elevation_deg);
    }
    return list_text(items, "none");
}

// Marks "3", or each of "2-4".
static bool mark_sittings(const char *text, bool named[MOST_SITTINGS + 1], GError **error) {
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    int64_t first, last;
    if (!integer_parse(ends[0], 1, MOST_SITTINGS, &first, NULL) ||
        !integer_parse(ends[ends[1] != NULL], first, MOST_SITTINGS, &last, NULL))
        return fail(error, "'%s' is neither a sitting from 1 to %d nor a range such as 2-4", text,
                    MOST_SITTINGS);
    while (first <= last)
        named[first++] = true;
    return true;
}

static bool read_sittings(const ValueContext *reading, GError **error) {
    if (g_ascii_strcasecmp(reading->text, "all") == 0)
        return true;
    g_autoptr(GString) text = g_string_new(reading->text);
    g_string_replace(text, "\u2013", "-", 0);
    g_string_replace(text, " - ", "-", 0);
    g_autoptr(GPtrArray) items = value_split(text->str, ",; \t");
    bool named[MOST_SITTINGS + 1] = {false};
    for (size_t i = 0; i < items->len; i++)
        if (!mark_sittings(items->pdata[i], named, error))
            return false;
    for (int sitting = 1; sitting <= MOST_SITTINGS; sitting++)
        if (named[sitting])
            g_array_append_val(((Phase *)reading->holder)->in_sittings, sitting);
    return items->len > 0 || fail(error, "list sittings such as '1, 3', or write all");
}

static char *write_sittings(const Key *key G_GNUC_UNUSED, const void *phase) {
    const GArray *sittings = ((const Phase *)phase)->in_sittings;
    g_autoptr(GPtrArray) items = texts_new();
    for (size_t i = 0; i < sittings->len; i++)
        texts_add(items, "%d", g_array_index(sittings, int, i));
    return list_text(items, "all");
}

const ValueKind methods_kind = {read_methods, write_names};
const ValueKind names_kind = {read_names, write_names};
const ValueKind labels_kind = {read_labels, write_names};
const ValueKind range_kind = {read_range, write_range};
const ValueKind angles_kind = {read_angles, write_angles};
const ValueKind directions_kind = {read_directions, write_directions};
const ValueKind sittings_kind = {read_sittings, write_sittings};
