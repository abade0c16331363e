#include "analysis/trial_file/slips.h"

#include "common/table/cell_text.h"

#include <math.h>

static bool looks_like_radians(const TrialReading *reading, int field) {
    const Extent *extent = &reading->extents[field];
    return reading->scales[field] == 1 && extent->has_fractions && extent->largest < 6.3;
}

static bool check_degrees(const TrialReading *reading, const char *path, GError **error) {
    bool targets = looks_like_radians(reading, FIELD_TARGET);
    bool responses =
        looks_like_radians(reading, FIELD_RESPONSE) && reading->extents[FIELD_TARGET].largest > 30;
    if (reading->options->angles != ANGLES_AS_HEADED || (!targets && !responses))
        return true;
    return fail(
        error,
        "%s, column %s: no value is over 6.3, so these look like radians. Say what they "
        "are with --angles radians or --angles degrees",
        path, table_reader_heading(reading->table, targets ? FIELD_TARGET : FIELD_RESPONSE)->text);
}

static bool check_seconds(const TrialReading *reading, const TrialSet *trials, const char *path,
                          GError **error) {
    const double longest_usual_s = 100;
    const Heading *heading = table_reader_heading(reading->table, FIELD_TIME);
    if (!heading || *heading->unit)
        return true;
    size_t timed = 0, slow = 0;
    for (size_t i = 0; i < trials->count; i++) {
        timed += !isnan(trials->items[i].response_time_s);
        slow += trials->items[i].response_time_s > longest_usual_s;
    }
    return 2 * slow <= timed || fail(error,
                                     "%s, column %s: most values are over %g, so these look like "
                                     "milliseconds. End the heading with (ms) or (s)",
                                     path, heading->text, longest_usual_s);
}

// "p01" beside "P01", or "7" beside "007", is most likely a slip that counts one listener as two.
static bool check_names(const TrialSet *trials, int field, const char *path, GError **error) {
    unsigned most = field == FIELD_METHOD ? MOST_FILE_METHODS : MOST_FILE_PARTICIPANTS;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *previous = NULL, *column = trial_columns[field].name;
    for (const Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        char *name = (char *)(field == FIELD_METHOD ? trial->method : trial->participant);
        bool is_new = name != previous && g_hash_table_add(seen, name);
        previous = name;
        if (!is_new)
            continue;
        if (g_hash_table_size(seen) > most)
            return fail(error,
                        "%s has more than %u %ss, which is the limit. Check that the right column "
                        "is read as %s",
                        path, most, column, column);
        g_autofree char *key = cell_name_key(name);
        const char *other = g_hash_table_lookup(spellings, key);
        if (other)
            return fail(
                error,
                "%s has the %ss '%s' and '%s', which look like two spellings of one name. Spell "
                "them alike if they are one, or else rename one",
                path, column, other, name);
        g_hash_table_insert(spellings, g_steal_pointer(&key), name);
    }
    return true;
}

bool check_for_slips(const TrialReading *reading, const TrialSet *trials, const char *path,
                     GError **error) {
    return check_degrees(reading, path, error) && check_seconds(reading, trials, path, error) &&
           check_names(trials, FIELD_PARTICIPANT, path, error) &&
           check_names(trials, FIELD_METHOD, path, error);
}
