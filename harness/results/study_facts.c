#include "harness/results/study_facts.h"

#include "common/text.h"
#include "estimators/datasets/cipic.h"
#include "harness/conditions/levels.h"
#include "harness/conditions/materials.h"
#include "harness/results/tracker_facts.h"
#include "harness/store/responses.h"
#include "harness/study/versions.h"
#include "harness/tasks/task.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { MOST_LISTENERS_NAMED = 12 };

static void add_label(Results *results, const char *name, const char *label) {
    if (name && label)
        g_hash_table_insert(results->labels, (char *)results_keep(results, name),
                            (char *)results_keep(results, label));
}

static void add_labels(Results *results, const Protocol *protocol) {
    for (size_t i = 0; i < protocol->conditions->len; i++)
        add_label(results, protocol_condition(protocol, i)->name,
                  protocol_condition(protocol, i)->label);
    for (size_t i = 0; i < protocol->phases->len; i++)
        add_label(results, protocol_phase(protocol, i)->name, protocol_phase(protocol, i)->label);
    for (size_t i = 0; i < protocol->groups->len; i++)
        add_label(results, protocol_group(protocol, i)->name, protocol_group(protocol, i)->label);
    results_part_labels(results);
}

static void add_version(Results *results, Store *store, int number, Protocol *protocol) {
    ProtocolVersion version = {number, protocol, .rate_hz = STUDY_RATE_HZ};
    for (size_t i = 0; i < protocol->sources->len; i++) {
        const Source *source = protocol_source(protocol, i);
        g_autoptr(Sound) sound = source_is_file(source) ? store_load_source(store, number, source)
                                                        : source_noise(source, 0);
        version.source_s[i] = sound ? sound_duration_s(sound) : NAN;
    }
    for (size_t i = 0; i < protocol->phases->len; i++) {
        const Phase *phase = protocol_phase(protocol, i);
        g_autofree char *account =
            task_of(phase)->account ? task_of(phase)->account(protocol, phase) : NULL;
        version.accounts[i] = results_keep(results, account);
    }
    g_array_append_val(results->versions, version);
}

static void add_analysis_plan(Results *results, const Protocol *protocol) {
    *(find_named(protocol->scales, protocol->primary) ? &results->primary_scale
                                                      : &results->primary_score) =
        results_keep(results, protocol->primary);
    g_array_append_vals(results->planned_pairs, protocol->pairs->data, protocol->pairs->len);
}

static bool has_same_plan(const Results *results, const Protocol *protocol) {
    bool same = g_strcmp0(results->primary_scale ? results->primary_scale : results->primary_score,
                          protocol->primary) == 0 &&
                results->planned_pairs->len == protocol->pairs->len;
    for (size_t i = 0; same && i < protocol->pairs->len; i++) {
        LevelPair pair = g_array_index(protocol->pairs, LevelPair, i);
        LevelPair planned = g_array_index(results->planned_pairs, LevelPair, i);
        same = pair.factor == planned.factor && g_str_equal(pair.first, planned.first) &&
               g_str_equal(pair.second, planned.second);
    }
    return same;
}

// A model's description has the credit of its training data on a second line.
static void add_model(Results *results, Store *store, const UsedFile *file) {
    // A simulation may train models of its own, which have no hash, in place of the protocol's.
    if (file->sha256 && !store_was_played(store, file->method, file->sha256))
        return;
    g_autofree char *name = g_path_get_basename(file->name);
    g_auto(GStrv) lines =
        g_strsplit(file->description && *file->description ? file->description : name, "\n", 2);
    results_add_fact(results, FACT_MODEL, "%s: %s%s%.8s", results_label(results, file->method),
                     lines[0], file->sha256 ? ", SHA-256 " : "", file->sha256 ? file->sha256 : "");
    if (lines[1])
        results_add_fact(results, FACT_CREDIT, "%s", lines[1]);
    else if (strstr(lines[0], " CIPIC "))
        results_add_fact(results, FACT_CREDIT, "Trained on: " CIPIC_CREDIT ". " CIPIC_LICENCE);
}

static void add_file_facts(Results *results, Store *store, const UsedFile *file) {
    g_autofree char *name = g_path_get_basename(file->name);
    if (strcmp(file->role, "model") == 0)
        add_model(results, store, file);
    else if ((strcmp(file->role, "sofa") == 0 || strcmp(file->role, "candidate") == 0) &&
             store_was_played(store, file->method, file->sha256))
        results_add_fact(results, FACT_MODEL, "%s: %s, SHA-256 %.8s",
                         results_label(results, file->method), name, file->sha256);
    else if (strcmp(file->role, "equalisation") == 0)
        results_add_fact(results, FACT_EQUALISATION, "%s", name);
    else if (strcmp(file->role, "source") == 0)
        results_add_fact(results, FACT_PROCEDURE, "The file %s (SHA-256 %.8s) was %s.", name,
                         file->sha256, file->description ? file->description : "played as it is");
}

static void add_personal_files(Results *results, const Protocol *protocol) {
    for (size_t i = 0; i < protocol->conditions->len; i++)
        if (file_name_has_id(protocol_condition(protocol, i)->file))
            results_add_fact(results, FACT_HRTF,
                             "For %s, each listener had a SOFA file of their own.",
                             results_label(results, protocol_condition(protocol, i)->name));
    if (file_name_has_id(protocol->equalisation))
        results_add_fact(results, FACT_EQUALISATION, "a filter of each listener's own");
}

// Gives whether anyone's trials are of this version.
static bool add_deviations(Results *results, Store *store, int version, const Protocol *protocol) {
    const TrialSet *trials = results->trials;
    bool has_trials = false;
    size_t named = 0;
    for (size_t i = 0; i < trials->count; i++) {
        const Trial *trial = &trials->items[i];
        if (trial->protocol_version != version ||
            (i > 0 && trial->participant == trial[-1].participant))
            continue;
        has_trials = true;
        g_autofree char *deviations =
            trial->excluded ? NULL : levels_deviations(store, trial->participant, protocol);
        if (deviations)
            results_add_fact(results, named++ < MOST_LISTENERS_NAMED ? FACT_FAULT : FACT_ADJUSTMENT,
                             "%s: %s.", trial->participant, deviations);
    }
    if (named > MOST_LISTENERS_NAMED)
        results_add_fact(results, FACT_FAULT,
                         "The same goes for %zu more: see the adjustments on record.",
                         named - MOST_LISTENERS_NAMED);
    return has_trials;
}

static bool add_versions(Results *results, Study *study, GError **error) {
    Store *store = study_store(study);
    g_autoptr(GPtrArray) versions = store_load_versions(store);
    // Labels can be changed at any time, so the protocol's file has the last word.
    const Protocol *current = study_protocol(study, NULL);
    bool was_answered = false;
    for (size_t i = 0; i < versions->len; i++) {
        const Version *version = versions->pdata[i];
        Protocol *protocol =
            pool_keep(results->pool, stored_protocol(study, version->number, error), protocol_free);
        if (!protocol)
            return false;
        add_labels(results, current ? current : protocol);
        for (size_t j = 0; j < version->files->len; j++) {
            const UsedFile *file = version->files->pdata[j];
            if (strcmp(file->role, "candidate") == 0)
                add_label(results, file->method, file->description);
        }
        // Only the first version that was ever answered was written before any answer was known.
        if (version->answered && !was_answered)
            add_analysis_plan(results, protocol);
        else if (version->answered && !has_same_plan(results, protocol))
            results_add_fact(
                results, FACT_FAULT,
                "Version %d of the protocol changed the analysis after answers were known, "
                "so its plan does not count as planned.",
                version->number);
        was_answered |= version->answered;
        if (!add_deviations(results, store, version->number, protocol))
            continue;
        add_personal_files(results, protocol);
        add_version(results, store, version->number, protocol);
        for (size_t j = 0; j < version->files->len; j++)
            add_file_facts(results, store, version->files->pdata[j]);
    }
    return true;
}

static void add_setup_facts(Results *results, Store *store) {
    g_autoptr(Rows) rows = store_setups_used(store);
    while (rows_next(rows)) {
        const char *sink = rows_text(rows, "sink");
        double rate_hz = rows_number(rows, "rate_hz"), sink_hz = rows_number(rows, "sink_rate_hz");
        double level_db_spl = rows_number(rows, "level_db_spl");
        results_add_fact(results, FACT_PROGRAM_VERSION, "%s", rows_text(rows, "program_version"));
        results_add_fact(results, FACT_DEVICE, "%s", sink ? sink : rows_text(rows, "device"));
        results_add_fact(results, FACT_SAMPLE_RATE_HZ, "%g", sink_hz > 0 ? sink_hz : rate_hz);
        if (isnan(level_db_spl))
            results_add_fact(results, FACT_LEVEL_DB_SPL, "uncalibrated");
        else
            results_add_fact(results, FACT_LEVEL_DB_SPL, "%g", level_db_spl);
        if (rows_integer(rows, "resampled"))
            results_add_fact(results, FACT_ADJUSTMENT, "Stimuli were resampled from %d to %g Hz.",
                             STUDY_RATE_HZ, rate_hz);
        if (sink_hz > 0 && sink_hz != rate_hz)
            results_add_fact(results, FACT_ADJUSTMENT, "The sound server resampled to %g Hz.",
                             sink_hz);
    }
}

static void add_condition_facts(Results *results, Store *store) {
    g_autoptr(Rows) rows = store_condition_notes(store);
    while (rows_next(rows)) {
        const char *method = results_label(results, rows_text(rows, "method")),
                   *notes = rows_text(rows, "notes");
        int limited = (int)rows_integer(rows, "limited");
        // Where listeners' HRIRs were treated in many ways, the methods section gives the first
        // few.
        if (notes)
            results_add_fact(results,
                             rows_integer(rows, "variant") <= 3 ? FACT_HRTF : FACT_ADJUSTMENT,
                             "HRIRs of %s were %s%s.", method, notes,
                             rows_integer(rows, "is_common") ? "" : ", for some listeners");
        if (limited > 0)
            results_add_fact(results, FACT_FAULT,
                             "For %d listener%s, inputs of %s were limited to the training range.",
                             limited, plural(limited), method);
    }
}

// Gives the listener's hours between sittings as a list, or NULL, and adds them to those of all.
static char *describe_rests(Results *results, Store *store, const char *id, GArray *all_h) {
    g_autoptr(GPtrArray) rests = texts_new();
    g_autoptr(Rows) rows = store_rests(store, id);
    while (rows_next(rows)) {
        double hours = rows_number(rows, "hours");
        const Protocol *protocol = results_protocol(results, (int)rows_integer(rows, "version"));
        texts_add(rests, "%.1f", hours);
        if (rows_integer(rows, "excluded"))
            continue;
        g_array_append_val(all_h, hours);
        if (hours < protocol->rest_hours)
            results_add_fact(results, FACT_FAULT,
                             "%s began sitting %d after %.1f hours of rest, not %g.", id,
                             (int)rows_integer(rows, "sitting"), hours, protocol->rest_hours);
    }
    return texts_join(rests, ", ");
}

static void add_rests(Results *results, Store *store) {
    g_autoptr(GArray) all_h = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < results->listeners->len; i++) {
        ListenerFacts *listener = &g_array_index(results->listeners, ListenerFacts, i);
        g_autofree char *rests = describe_rests(results, store, listener->id, all_h);
        listener->rests_h = results_keep(results, rests);
    }
    if (all_h->len == 0)
        return;
    double *hours = (double *)all_h->data;
    gsl_sort(hours, 1, all_h->len);
    results_add_fact(results, FACT_PROCEDURE,
                     "The intervals between sittings were %.1f to %.1f hours (median %.1f).",
                     hours[0], hours[all_h->len - 1],
                     gsl_stats_median_from_sorted_data(hours, 1, all_h->len));
}

static void add_listener_models(Results *results, Store *store) {
    g_autoptr(Rows) rows = store_listener_models(store);
    while (rows_next(rows))
        results_add_fact(results, FACT_LISTENER_MODEL, "%s", rows_text(rows, "detail"));
}

bool study_facts_add(Results *results, Study *study, GError **error) {
    if (!add_versions(results, study, error))
        return false;
    add_setup_facts(results, study_store(study));
    add_condition_facts(results, study_store(study));
    tasks_score(results, study_store(study));
    add_listener_models(results, study_store(study));
    tracker_facts_add(results, study_store(study));
    if (!store_is_simulated(study_store(study)))
        add_rests(results, study_store(study));
    return true;
}
