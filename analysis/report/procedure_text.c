// How the test was run.
#include "analysis/report/prose.h"
#include "analysis/score/census.h"
#include "common/answer.h"

#include <math.h>

enum { MOST_AZIMUTHS_LISTED = 24 };

// Nothing if the list is empty.
static void put_list(GString *text, const char *before, const GPtrArray *items, const char *after) {
    for (size_t i = 0; i < items->len; i++)
        put(text, "%s%s%s", i == 0 ? before : joint(i, items->len), (char *)items->pdata[i],
            i + 1 == items->len ? after : "");
}

// One group for each method or azimuth of this version.
static GPtrArray *groups_of_version(const Groups *groups, int version) {
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < groups->count; i++)
        if (groups->items[i].key.protocol_version == version)
            g_ptr_array_add(found, &groups->items[i].key);
    return found;
}

static void put_design(GString *text, const Groups *all_methods, const Groups *all_azimuths,
                       int version, bool is_whole_test) {
    g_autoptr(GPtrArray) methods = groups_of_version(all_methods, version);
    g_autoptr(GPtrArray) azimuths = groups_of_version(all_azimuths, version);
    if (all_methods->several_versions)
        put(text, "Under version %d of the protocol, the", version);
    else
        put(text, "The");
    put(text, " %s %u condition%s (", is_whole_test ? "test had" : "analysis covers", methods->len,
        plural(methods->len));
    for (size_t i = 0; i < methods->len; i++)
        put(text, "%s%s", joint(i, methods->len), ((const GroupKey *)methods->pdata[i])->method);
    put(text, ") at %u azimuth%s (", azimuths->len, plural(azimuths->len));
    for (size_t i = 0; i < azimuths->len && azimuths->len <= MOST_AZIMUTHS_LISTED; i++)
        put(text, "%s%g°%s", joint(i, azimuths->len),
            ((const GroupKey *)azimuths->pdata[i])->azimuth_deg,
            i + 1 == azimuths->len ? "; " : "");
    put(text, "0° ahead, positive to the right). ");
}

static void put_answering(GString *text, const Procedure *procedure) {
    if (procedure->checks)
        put(text, "A level check and a left/right check came first. ");
    if (procedure->practice_trials > 0)
        put(text, "Each sitting began with %d unscored practice trial%s. ",
            procedure->practice_trials, plural(procedure->practice_trials));
    put(text, "Listeners answered in whole degrees, with a pointer on a ring around a head seen "
              "from above. ");
    put(text, procedure->feedback_in_test ? "The target was shown after each answer. "
              : procedure->feedback && procedure->practice_trials > 0
                  ? "Feedback was given in practice only. "
                  : "No feedback was given. ");
    if (procedure->replay_limit < 0)
        put(text, "A sound could be replayed at will. ");
    else if (procedure->replay_limit == 0)
        put(text, "A sound could not be replayed. ");
    else
        put(text, "Up to %d replay%s allowed in a trial. ", procedure->replay_limit,
            procedure->replay_limit == 1 ? " was" : "s were");
}

static void put_procedure(GString *text, const Procedure *procedure, bool simulated) {
    put(text,
        "A sitting held %d repetition%s of each combination, in random order, with the conditions "
        "%s. ",
        procedure->repetitions, plural(procedure->repetitions),
        procedure->blocked ? "in blocks, in Williams orders across listeners" : "interleaved");
    put(text, "The source was %s", procedure->source);
    if (!isnan(procedure->duration_s))
        put(text, ", %.3g s in all", procedure->duration_s);
    put(text, ". The conditions were matched in mean loudness (ITU-R BS.1770)%s. ",
        procedure->common_itd ? " and given a common ITD" : "");
    if (procedure->rove_db > 0)
        put(text, "The level was roved by up to ±%g dB. ", procedure->rove_db);
    if (!simulated)
        put_answering(text, procedure);
}

static void put_equipment(GString *text, GPtrArray *const *facts) {
    put_list(text, "The headphones were ", facts[FACT_HEADPHONES], ". ");
    put_list(text, "They were equalised with ", facts[FACT_EQUALISATION], ". ");
    put_list(text, "Sound was played through ", facts[FACT_DEVICE], "");
    put_list(text, " at ", facts[FACT_SAMPLE_RATE_HZ], " Hz");
    put(text, "%s", facts[FACT_DEVICE]->len > 0 ? ". " : "");
    const GPtrArray *levels = facts[FACT_LEVEL_DB_SPL];
    if (levels->len == 1 && g_str_equal(levels->pdata[0], "uncalibrated"))
        put(text, "The level was not calibrated. ");
    else
        put_list(text, "The level, in dB SPL, was ", levels, ". ");
}

char *test_paragraph(const Results *results, const Groups *methods) {
    GString *text = g_string_new(NULL);
    bool simulated = results_are_simulated(results);
    g_autoptr(Groups) azimuths = groups_new(results->trials, (Grouping){{BY_AZIMUTH}, 1});
    put_listeners(text, results);
    for (size_t i = 0; i < methods->count; i++) {
        int version = methods->items[i].key.protocol_version;
        if (i > 0 && version == methods->items[i - 1].key.protocol_version)
            continue;
        put_design(text, methods, azimuths, version, results->methods_left_out == 0);
        for (size_t k = 0; k < results->procedures->len; k++)
            if (g_array_index(results->procedures, Procedure, k).protocol_version == version)
                put_procedure(text, &g_array_index(results->procedures, Procedure, k), simulated);
    }
    if (results->methods_left_out > 0)
        put(text, "The test had %zu more condition%s, not analysed here. ",
            results->methods_left_out, plural(results->methods_left_out));
    if (simulated && results->procedures->len > 0)
        put(text, "The answers came from Earshot's virtual listener, a template-matching model "
                  "that hears only the two rendered channels. ");
    if (groups_have(methods, SCORE_RATING) && results->procedures->len > 0)
        put(text, "Listeners also rated how far outside the head each sound was, from %d to %d. ",
            LOWEST_RATING, HIGHEST_RATING);
    if (!simulated)
        put_equipment(text, results->facts);
    put_list(text, "The test was run with Earshot ", results->facts[FACT_PROGRAM_VERSION], ". ");
    if (results->procedures->len == 0)
        put(text, "The trials were read from a file, which says nothing of stimuli or equipment.");
    return g_string_free(text, FALSE);
}
