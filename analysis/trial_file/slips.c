#include "analysis/trial_file/slips.h"

#include "common/table/cell_text.h"

#include <math.h>

static bool looks_like_radians(const TrialReading *reading, int field, double most) {
    const Extent *extent = &reading->extents[field];
    return reading->scales[field] == 1 && extent->has_fractions && extent->largest < most;
}

static bool check_degrees(const TrialReading *reading, int target, int response, double most,
                          const char *path, GError **error) {
    bool targets = looks_like_radians(reading, target, most);
    bool responses =
        looks_like_radians(reading, response, most) && reading->extents[target].largest > 30;
    if (reading->options->angles != ANGLES_AS_HEADED || (!targets && !responses))
        return true;
    return fail(
        error,
        "%s, column %s: no value is over %g, so these look like radians. Say what all angles "
        "are with --angles radians or --angles degrees, or end this heading with (rad)",
        path, table_reader_heading(reading->table, targets ? target : response)->text, most);
}

static bool check_seconds(const TrialReading *reading, const TrialSet *trials, size_t first,
                          const char *path, GError **error) {
    const double longest_usual_s = 100;
    const Heading *heading = table_reader_heading(reading->table, FIELD_TIME);
    if (!heading || *heading->unit)
        return true;
    size_t timed = 0, slow = 0;
    for (size_t i = first; i < trials->count; i++) {
        timed += !isnan(trials->items[i].response_time_s);
        slow += trials->items[i].response_time_s > longest_usual_s;
    }
    return 2 * slow <= timed || fail(error,
                                     "%s, column %s: most values are over %g, so these look like "
                                     "milliseconds. End the heading with (ms) or (s)",
                                     path, heading->text, longest_usual_s);
}

bool slips_check_units(const TrialReading *reading, const TrialSet *trials, size_t first,
                       const char *path, GError **error) {
    return check_degrees(reading, FIELD_TARGET, FIELD_RESPONSE, 6.3, path, error) &&
           check_degrees(reading, FIELD_TARGET_ELEVATION, FIELD_RESPONSE_ELEVATION, 1.6, path,
                         error) &&
           check_seconds(reading, trials, first, path, error);
}

// An export lists one participant after the other, which a slip in the middle of it breaks.
static bool comes_in_runs(const TrialSet *trials) {
    size_t runs = 0;
    for (size_t i = 0; i < trials->count; i++)
        runs += i == 0 || trials->items[i].participant != trials->items[i - 1].participant;
    return runs == trials->participants.items->len;
}

// "p01" beside "P01", or "7" beside "007", is most likely a slip that counts one listener as two.
static bool check_spellings(Results *results, const NameList *names, int field, bool are_enrolled,
                            GError **error) {
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < names->items->len; i++) {
        char *name = names->items->pdata[i], *key = cell_name_key(name);
        const char *other = g_hash_table_lookup(spellings, key);
        g_hash_table_insert(spellings, key, name);
        if (other && !are_enrolled)
            return fail(
                error,
                "%s has the %ss '%s' and '%s', which look like two spellings of one name. Spell "
                "them alike if they are one, or else rename one",
                results->name, trial_columns[field].name, other, name);
        if (other)
            results_add_fact(results, FACT_READING,
                             "%s and %s count as two listeners, as in their study.", other, name);
    }
    return true;
}

bool slips_check_names(Results *results, bool is_export, GError **error) {
    const TrialSet *trials = results->trials;
    return check_spellings(results, &trials->participants, FIELD_PARTICIPANT,
                           is_export && comes_in_runs(trials), error) &&
           check_spellings(results, &trials->methods, FIELD_METHOD, false, error) &&
           check_spellings(results, &trials->phases, FIELD_PHASE, false, error);
}
