#include "analysis/report/methods_text.h"

#include "analysis/score/census.h"
#include "analysis/score/groups.h"
#include "common/answer.h"
#include "common/text.h"

#include <math.h>

#define put g_string_append_printf

static void put_ages(GString *text, const GPtrArray *listeners) {
    double youngest = INFINITY, oldest = -INFINITY, sum = 0;
    size_t known = 0;
    for (size_t i = 0; i < listeners->len; i++) {
        double age = ((const ListenerFacts *)listeners->pdata[i])->age_years;
        youngest = fmin(youngest, age);
        oldest = fmax(oldest, age);
        sum += isnan(age) ? 0 : age;
        known += !isnan(age);
    }
    if (known == 0)
        return;
    put(text, "Age was %g", youngest);
    if (oldest > youngest)
        put(text, " to %g (mean %.1f)", oldest, sum / (double)known);
    put(text, " years");
    if (known < listeners->len)
        put(text, ", where known (%zu of %u)", known, listeners->len);
    put(text, ". ");
}

static void put_sexes(GString *text, const GPtrArray *listeners) {
    g_autoptr(GPtrArray) sexes = g_ptr_array_new();
    g_autofree size_t *counts = g_new0(size_t, listeners->len);
    bool any_known = false;
    for (size_t i = 0; i < listeners->len; i++) {
        const char *sex = ((const ListenerFacts *)listeners->pdata[i])->sex;
        any_known |= sex != NULL;
        unsigned index = sexes->len;
        if (!g_ptr_array_find_with_equal_func(sexes, sex ? sex : "not recorded", g_str_equal,
                                              &index))
            g_ptr_array_add(sexes, (char *)(sex ? sex : "not recorded"));
        counts[index]++;
    }
    for (size_t i = 0; i < sexes->len && any_known; i++)
        put(text, "%s%zu %s%s", i == 0 ? "Sex: " : ", ", counts[i], (char *)sexes->pdata[i],
            i + 1 == sexes->len ? ". " : "");
}

static void put_listeners(GString *text, const Results *results) {
    g_autoptr(Census) census = census_new(results->trials);
    unsigned count = g_hash_table_size(census->listeners);
    unsigned unfinished = g_hash_table_size(census->unfinished);
    unsigned excluded = g_hash_table_size(census->excluded_listeners);
    put(text, "%u %slistener%s gave %zu scored answer%s", count,
        results_are_simulated(results) ? "simulated " : "", plural(count), census->scored,
        plural(census->scored));
    if (unfinished > 0)
        put(text, "; %u of them did not finish", unfinished);
    if (excluded > 0)
        put(text, "; %u more %s excluded", excluded, excluded == 1 ? "was" : "were");
    put(text, ". ");

    g_autoptr(GPtrArray) scored = g_ptr_array_new();
    for (size_t i = 0; i < results->listeners->len; i++) {
        ListenerFacts *listener = &g_array_index(results->listeners, ListenerFacts, i);
        if (g_hash_table_contains(census->listeners, listener->id))
            g_ptr_array_add(scored, listener);
    }
    put_ages(text, scored);
    put_sexes(text, scored);
}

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

static char *test_paragraph(const Results *results, const Groups *methods) {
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

// What must be said of a method that was used.
static const struct {
    const char *method, *remark;
} remarks[] = {
    {"average", "The method average is the mean HRIR of CIPIC subjects, the same for everyone."},
    {"dnn17", "The method dnn17 follows Lee and Kim (2018), from 17 head and torso measurements."},
    {"dnn37",
     "The method dnn37 follows Lee and Kim (2018), from 37 head, torso and ear measurements."},
    {"cnn-dnn", "The method cnn-dnn follows Lee and Kim (2018), from head and torso measurements "
                "and an ear photo."},
    {"jsvr", "The method jsvr is an adaptation of Wang and Chan (2013), who modelled only high "
             "elevations, in minimum phase and with no ITD: here it is trained on the horizontal "
             "plane, and the ITD is restored from head size. It personalises one filter per ear, "
             "the same for every direction."},
    {"svr", "The method svr is adapted from Wang and Chan (2013) to the horizontal plane, with the "
            "ITD restored."},
    {"njsvr", "The method njsvr is adapted from Wang and Chan (2013) to the horizontal plane, with "
              "the ITD restored."},
    {"spectral", "The method spectral estimates log magnitudes by regression, in minimum phase, "
                 "with the ITD restored."},
    {"measured", "The method measured is each listener's own HRTFs."},
};

static char *hrtf_paragraph(const Results *results, const Groups *methods) {
    GString *text = g_string_new(NULL);
    if (results->procedures->len == 0)
        put(text, "Names of Earshot's methods are taken to mean those methods. ");
    size_t preamble = text->len;
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        bool used = false;
        for (size_t k = 0; k < methods->count; k++)
            used |= g_str_equal(methods->items[k].key.method, remarks[i].method);
        if (used)
            put(text, "%s ", remarks[i].remark);
    }
    const GPtrArray *models = results->facts[FACT_MODEL];
    for (size_t i = 0; i < models->len; i++)
        put(text, "%s%s%s", i == 0 ? "Models: " : "; ", (char *)models->pdata[i],
            i + 1 == models->len ? "." : "");
    g_string_truncate(text, text->len > preamble ? text->len : 0);
    return g_string_free(text, FALSE);
}

static char *analysis_paragraph(const Results *results, const Groups *methods) {
    GString *text = g_string_new(
        "Answers were scored with Earshot " EARSHOT_VERSION ". The error is the response minus the "
        "target. Following Lee and Kim (2018), a front/back confusion is an error over 30° with a "
        "response within 30° of the target's mirror image. ");
    bool several_listeners = false;
    for (size_t i = 0; i < methods->count; i++)
        several_listeners |= methods->items[i].listener_count > 1;
    put(text, "The 95%% intervals are over %s. ", several_listeners ? "listeners" : "trials");
    if (several_listeners && methods->count > 1)
        put(text, "Conditions were compared by Friedman's test, and in pairs by sign-flip tests on "
                  "the listeners' differences, with Holm's correction. ");
    if (results->primary_score)
        put(text, "The protocol named %s as the primary score. ", results->primary_score);
    const GArray *pairs = results->planned_pairs;
    for (size_t i = 0; i < pairs->len; i++)
        put(text, "%s%s against %s%s",
            i == 0 ? "The protocol planned to compare " : joint(i, pairs->len),
            g_array_index(pairs, MethodPair, i).first, g_array_index(pairs, MethodPair, i).second,
            i + 1 == pairs->len ? "." : "");
    return g_string_free(text, FALSE);
}

GPtrArray *methods_paragraphs(const Results *results) {
    g_autoptr(Groups) methods = groups_new(results->trials, by_method);
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paragraphs, test_paragraph(results, methods));
    g_ptr_array_add(paragraphs, hrtf_paragraph(results, methods));
    g_ptr_array_add(paragraphs, analysis_paragraph(results, methods));
    return paragraphs;
}
