#include "analysis/trial_file/slips.h"

#include "common/table/cell_text.h"

#include <math.h>

static bool looks_like_radians(const TrialReading *reading, int field, double most) {
    const Extent *extent = &reading->extents[field];
    return reading->scales[field] == 1 && extent->has_fractions && extent->largest < most;
}

static bool check_degrees(const TrialReading *reading, Axis axis, const char *path,
                          GError **error) {
    int target = (int)axis_facts[axis].fields[ROLE_TARGET];
    int response = (int)axis_facts[axis].fields[ROLE_RESPONSE];
    double most = axis_facts[axis].most_radians;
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
    for (int axis = 0; axis < ANGLE_AXIS_COUNT; axis++)
        if (!check_degrees(reading, axis, path, error))
            return false;
    return check_seconds(reading, trials, first, path, error);
}

// An export lists one participant after the other, which a slip in the middle of it breaks.
static bool comes_in_runs(const TrialSet *trials) {
    size_t runs = 0;
    for (size_t i = 0; i < trials->count; i++)
        runs += i == 0 || trials->items[i].participant != trials->items[i - 1].participant;
    return runs == trials->levels[BY_PARTICIPANT].items->len;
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

// Tests between groups take their listeners to be different people.
static bool check_groups(const Results *results, GError **error) {
    const TrialSet *trials = results->trials;
    g_autoptr(GHashTable) groups = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; trials->levels[BY_GROUP].items->len > 0 && i < trials->count; i++) {
        const Trial *trial = &trials->items[i];
        if (i > 0 && trial->participant == trial[-1].participant && trial->group == trial[-1].group)
            continue;
        void *known;
        if (g_hash_table_lookup_extended(groups, trial->participant, NULL, &known) &&
            known != trial->group)
            return fail(error,
                        "%s has %s in the groups '%s' and '%s', but a participant is in one group. "
                        "If these are two people, give them two IDs. If the column means something "
                        "else, pass over it with --columns group=",
                        results->name, trial->participant, known ? (char *)known : "",
                        trial->group ? trial->group : "");
        g_hash_table_insert(groups, (char *)trial->participant, (char *)trial->group);
    }
    return true;
}

bool slips_check_names(Results *results, bool is_export, GError **error) {
    const TrialSet *trials = results->trials;
    return check_spellings(results, &trials->levels[BY_PARTICIPANT], FIELD_PARTICIPANT,
                           is_export && comes_in_runs(trials), error) &&
           check_spellings(results, &trials->levels[BY_METHOD], FIELD_METHOD, false, error) &&
           check_spellings(results, &trials->levels[BY_PHASE], FIELD_PHASE, false, error) &&
           check_spellings(results, &trials->levels[BY_GROUP], FIELD_GROUP, false, error) &&
           check_spellings(results, &trials->scales, FIELD_SCALE, false, error) &&
           check_groups(results, error);
}
