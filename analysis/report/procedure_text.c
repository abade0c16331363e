#include "analysis/report/procedure_text.h"

#include "analysis/report/stimulus_text.h"
#include "analysis/score/census.h"
#include "common/answer.h"
#include "common/text.h"

#include <gsl/gsl_sort_double.h>

#define put g_string_append_printf

enum { MOST_ANGLES_LISTED = 24 };

// Nothing if the list is empty.
static void put_list(GString *text, const char *before, const GPtrArray *items, const char *after) {
    for (size_t i = 0; i < items->len; i++)
        put(text, "%s%s%s", i == 0 ? before : joint(i, items->len), (char *)items->pdata[i],
            i + 1 == items->len ? after : "");
}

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

// Such as "3 elevations (−30°, 0° and 30°; positive upward)", from one version's targets.
static void put_angles(GString *text, const Slices *targets, int version, Factor factor) {
    g_autofree double *angles_deg = g_new(double, targets->count);
    size_t count = 0;
    for (size_t i = 0; i < targets->count; i++)
        if (targets->items[i].key.protocol_version == version)
            angles_deg[count++] = slice_key_number(&targets->items[i].key, factor);
    gsl_sort(angles_deg, 1, count);
    g_autoptr(GPtrArray) angles = texts_new();
    for (size_t i = 0; i < count; i++)
        if (i == 0 || angles_deg[i] != angles_deg[i - 1])
            texts_add(angles, "%s%g°", angles_deg[i] < 0 ? "−" : "", fabs(angles_deg[i]));
    put(text, "%u %s%s (", angles->len, factor_name(factor), plural(angles->len));
    if (angles->len <= MOST_ANGLES_LISTED)
        put_list(text, "", angles, "; ");
    else
        put(text, "%s to %s; ", (char *)angles->pdata[0], (char *)angles->pdata[angles->len - 1]);
    put(text, factor == BY_AZIMUTH ? "0° ahead, positive to the right)" : "positive upward)");
}

// The labels of the factor's levels in one version.
static GPtrArray *levels_of(const Results *results, const Slices *slices, int version) {
    GPtrArray *labels = texts_new();
    for (size_t i = 0; i < slices->count; i++)
        if (slices->items[i].key.protocol_version == version)
            g_ptr_array_add(labels, slice_key_label(&slices->items[i].key,
                                                    slices->grouping.factors[0], results));
    return labels;
}

static bool has_random_targets(const Protocol *protocol) {
    for (size_t i = 0; protocol && i < protocol->phases->len; i++)
        if (protocol_phase(protocol, i)->random_targets > 0)
            return true;
    return false;
}

static void put_design(GString *text, const Results *results, const Slices *all_methods,
                       const Slices *targets, int version) {
    g_autoptr(GPtrArray) methods = levels_of(results, all_methods, version),
                         directions = levels_of(results, targets, version);
    if (all_methods->several_versions)
        put(text, "Under version %d of the protocol, the", version);
    else
        put(text, "The");
    put(text, " %s %u condition%s",
        results->left_out[BY_METHOD] == 0 ? "test had" : "analysis covers", methods->len,
        plural(methods->len));
    // Each phase tells its own random targets.
    bool is_random = has_random_targets(results_protocol(results, version));
    put_list(text, " (", methods,
             is_random ? "). Azimuth is positive to the right, and elevation upward. " : ") at ");
    if (is_random)
        return;
    if (all_methods->space != SPACE_HORIZONTAL) {
        put(text, "%u direction%s, on ", directions->len, plural(directions->len));
        put_angles(text, targets, version, BY_ELEVATION);
        put(text, " and ");
    }
    put_angles(text, targets, version, BY_AZIMUTH);
    put(text, ". ");
}

static void put_group_design(GString *text, const Results *results, const Protocol *protocol,
                             const char *name) {
    const StudyGroup *group = protocol_find_group(protocol, name);
    g_autoptr(GPtrArray) phases = g_ptr_array_new(), methods = g_ptr_array_new();
    for (size_t i = 0; group && i < group->phases->len; i++) {
        const Phase *phase = group->phases->pdata[i];
        if (phase->name)
            g_ptr_array_add(phases, (char *)results_label(results, phase->name));
    }
    for (size_t i = 0; group && i < protocol->conditions->len; i++)
        if (group->hears[i])
            g_ptr_array_add(methods,
                            (char *)results_label(results, protocol_condition(protocol, i)->name));
    put_list(text, phases->len > 1 ? ", who took the phases " : ", who took the phase ", phases,
             "");
    put_list(text, phases->len > 0 ? " with " : ", who heard ", methods, "");
}

static void put_groups(GString *text, const Results *results, int version) {
    const Protocol *protocol = results_protocol(results, version);
    g_autoptr(Slices) slices =
        slices_outline(results->trials, (Grouping){{BY_GROUP}, 1}, NULL, NULL);
    for (const Slice *slice = slices->items; slice < slices->items + slices->count; slice++) {
        if (!slice->key.group || slice->key.protocol_version != version)
            continue;
        put(text, "The group “%s” had %zu listener%s", results_label(results, slice->key.group),
            slice->listener_count, plural(slice->listener_count));
        if (protocol)
            put_group_design(text, results, protocol, slice->key.group);
        put(text, ". ");
    }
    if (protocol && protocol_has_groups(protocol))
        put(text, "Listeners whom the experimenter did not assign were drawn into the groups in "
                  "permuted blocks. No screen told them their group. ");
}

// A file has no protocol, so its trials must tell the sittings and phases.
static void put_course(GString *text, const Results *results, int version) {
    g_autoptr(Slices) by_sitting =
        slices_outline(results->trials, (Grouping){{BY_SITTING}, 1}, NULL, NULL);
    g_autoptr(GPtrArray) sittings = levels_of(results, by_sitting, version);
    if (sittings->len > 1)
        put(text, "There were %u sittings. ", sittings->len);
    if (results->trials->levels[BY_PHASE].items->len == 0)
        return;
    g_autoptr(Slices) by_phase =
        slices_outline(results->trials, (Grouping){{BY_PHASE}, 1}, NULL, NULL);
    g_autoptr(GPtrArray) phases = levels_of(results, by_phase, version);
    put_list(text, phases->len > 1 ? "The phases were " : "The phase was ", phases, ". ");
}

static void put_tracking(GString *text, const Phase *phase) {
    static const char *const heads[] = {
        [HEAD_UNTRACKED] = "",
        [HEAD_STILL] = ", and a trial came again if the head turned during the sound",
        [HEAD_TRACKED] = ", and then stayed in its place in the room as the head turned"};
    if (phase_uses_tracker(phase))
        put(text, "A sound began once the tracked head rested ahead%s. ", heads[phase->head]);
    if (phase->answer_with != ANSWER_WITH_KEYS)
        put(text, "Listeners answered by %s. ",
            phase->answer_with == ANSWER_WITH_HEAD ? "facing the sound"
                                                   : "aiming a tracked pointer");
}

static void put_answering(GString *text, const Phase *phase) {
    if (phase->practice > 0)
        put(text, "It began with %d unscored practice trial%s. ", phase->practice,
            plural(phase->practice));
    put_tracking(text, phase);
    put(text,
        phase->feedback == FEEDBACK_ON
            ? (phase->answer_with == ANSWER_WITH_KEYS
                   ? "As feedback, the target was shown after each answer. "
                   : "As feedback, the sound played on after each answer until they faced it. ")
        : phase->feedback == FEEDBACK_PRACTICE && phase->practice > 0
            ? "Feedback was given in practice only. "
            : "No feedback was given. ");
    if (phase->replays == REPLAYS_UNLIMITED)
        put(text, "A sound could be replayed at will. ");
    else if (phase->replays == 0)
        put(text, "A sound could not be replayed. ");
    else
        put(text, "Up to %d replay%s allowed in a trial. ", phase->replays,
            phase->replays == 1 ? " was" : "s were");
}

static void put_trials(GString *text, const Results *results, const Protocol *protocol,
                       const Phase *phase) {
    g_autoptr(GPtrArray) methods = g_ptr_array_new(), sources = g_ptr_array_new();
    for (size_t i = 0; i < phase->conditions->len; i++)
        g_ptr_array_add(
            methods, (char *)results_label(
                         results, protocol_condition(protocol, phase_condition(phase, i))->name));
    for (size_t i = 0; i < phase->sources->len && protocol->sources->len > 1; i++) {
        const Source *source = phase->sources->pdata[i];
        g_ptr_array_add(sources, source->name ? source->name : "that has no name");
    }
    if (phase->minutes > 0)
        put(text, " lasted %g minute%s, with as many repetitions as that allowed of ",
            phase->minutes, phase->minutes == 1 ? "" : "s");
    else
        put(text, " held %d repetition%s of ", phase->repetitions, plural(phase->repetitions));
    if (methods->len < protocol->conditions->len)
        put_list(text, "", methods, "");
    else
        put(text, methods->len > 1 ? "each condition" : "the condition");
    put_list(text, sources->len > 1 ? " with each of the sources " : " with the source ", sources,
             "");
    g_autofree char *targets = stimulus_text_of_targets(protocol, phase);
    put(text, " at %s, in random order", targets);
}

static void put_phase(GString *text, const Results *results, const Protocol *protocol,
                      const Phase *phase) {
    if (phase->name)
        put(text, "The phase “%s”", results_label(results, phase->name));
    for (size_t i = 0, count = phase->in_sittings->len; i < count; i++)
        put(text, "%s%d%s",
            i > 0        ? joint(i, count)
            : count == 1 ? ", in sitting "
                         : ", in sittings ",
            g_array_index(phase->in_sittings, int, i), i + 1 == count ? "," : "");
    put(text, "%s", phase->name ? "" : "A sitting");
    put_trials(text, results, protocol, phase);
    if (phase->conditions->len > 1)
        put(text, ", with the conditions %s",
            phase->order == ORDER_BLOCKS ? "in blocks, in Williams orders across listeners"
                                         : "interleaved");
    put(text, ". ");
    if (!results_are_simulated(results))
        put_answering(text, phase);
    else if (phase->feedback == FEEDBACK_ON)
        put(text, "It is meant to give feedback, which a simulated listener does not get. ");
}

static void put_language(GString *text, const char *language) {
    const char *shipped = g_str_equal(language, "de")   ? "German"
                          : g_str_equal(language, "ko") ? "Korean"
                                                        : NULL;
    if (shipped)
        put(text, "The screens were in %s, model-translated as Earshot ships them. ", shipped);
    else
        put(text, "The screens' words came from the study's own file, %s. ", language);
}

static int count_sittings(const Protocol *protocol, const StudyGroup *group) {
    int count = 0;
    for (int sitting = 1; sitting <= protocol->sittings; sitting++) {
        bool attends = false;
        for (size_t i = 0; i < group->phases->len; i++)
            attends |= phase_runs_in(group->phases->pdata[i], sitting);
        count += attends;
    }
    return count;
}

static void put_sittings(GString *text, const Results *results, const Protocol *protocol) {
    put(text, "Each listener was to attend %d sitting%s", protocol->sittings,
        plural(protocol->sittings));
    if (protocol->sittings > 1 && protocol->rest_hours > 0)
        put(text, ", at least %g hours apart", protocol->rest_hours);
    for (size_t i = 0, told = 0; i < protocol->groups->len; i++) {
        const StudyGroup *group = protocol_group(protocol, i);
        int count = count_sittings(protocol, group);
        if (count < protocol->sittings)
            put(text, "%s those of the group “%s” only %d", told++ ? " and" : ", but",
                results_label(results, group->name), count);
    }
    put(text, ". ");
}

static void put_procedure(GString *text, const Results *results, const ProtocolVersion *version) {
    const Protocol *protocol = version->protocol;
    put_sittings(text, results, protocol);
    bool has_answers_by_keys = false;
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        if (version->accounts[i])
            put(text, "%s ", version->accounts[i]);
        else
            put_phase(text, results, protocol, phase);
        has_answers_by_keys |= !version->accounts[i] && phase->answer_with == ANSWER_WITH_KEYS;
    }
    g_autofree char *stimulus = stimulus_text(version);
    put(text, "%s", stimulus);
    if (results_are_simulated(results))
        return;
    if (protocol->checks)
        put(text, "A level check and a left/right check came first. ");
    if (has_answers_by_keys)
        put(text,
            "Listeners answered in whole degrees, with a pointer around a head seen from above%s. ",
            protocol_has_elevations(protocol) ? " and from the side" : "");
    if (!g_str_equal(protocol->language, "en"))
        put_language(text, protocol->language);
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

char *procedure_paragraph(const Results *results, const Slices *methods) {
    GString *text = g_string_new(NULL);
    bool simulated = results_are_simulated(results), is_study = results->versions->len > 0;
    g_autoptr(Slices) targets =
        slices_outline(results->trials, (Grouping){{BY_AZIMUTH, BY_ELEVATION}, 2}, NULL, NULL);
    put_listeners(text, results);
    for (size_t i = 0; i < methods->count; i++) {
        int version = methods->items[i].key.protocol_version;
        if (i > 0 && version == methods->items[i - 1].key.protocol_version)
            continue;
        put_design(text, results, methods, targets, version);
        put_groups(text, results, version);
        if (!is_study)
            put_course(text, results, version);
        for (size_t k = 0; k < results->versions->len; k++)
            if (g_array_index(results->versions, ProtocolVersion, k).number == version)
                put_procedure(text, results, &g_array_index(results->versions, ProtocolVersion, k));
    }
    if (results->left_out[BY_METHOD] > 0)
        put(text, "The test had %zu more condition%s, not analysed here. ",
            results->left_out[BY_METHOD], plural(results->left_out[BY_METHOD]));
    if (results->left_out[BY_PHASE] > 0)
        put(text, "Of its phases, %zu %s not analysed here. ", results->left_out[BY_PHASE],
            results->left_out[BY_PHASE] == 1 ? "is" : "are");
    if (simulated && is_study && results->facts[FACT_LISTENER_MODEL]->len == 0)
        put(text, "The answers came from Earshot's virtual listener, a template-matching model "
                  "that hears only the two rendered channels. ");
    put_list(text, "The answers came from ", results->facts[FACT_LISTENER_MODEL], ". ");
    if (slices_have(methods, SCORE_RATING) && is_study)
        put(text, "Listeners also rated how far outside the head each sound was, from %d to %d. ",
            LOWEST_RATING, HIGHEST_RATING);
    if (!simulated)
        put_equipment(text, results->facts);
    for (size_t i = 0; i < results->facts[FACT_PROCEDURE]->len; i++)
        put(text, "%s ", (char *)results->facts[FACT_PROCEDURE]->pdata[i]);
    put_list(text, "The test was run with Earshot ", results->facts[FACT_PROGRAM_VERSION], ". ");
    if (!is_study)
        put(text, "The trials were read from a file, which says nothing of stimuli or equipment.");
    return g_string_free(text, FALSE);
}
