#include "harness/results/study_results.h"

#include "common/text.h"
#include "harness/conditions/levels.h"
#include "harness/conditions/materials.h"
#include "harness/participants/details.h"
#include "harness/store/history.h"
#include "harness/store/responses.h"
#include "harness/study/study_state.h"
#include "harness/study/versions.h"

#include <math.h>
#include <string.h>

// What an export of a study has beyond the columns of any trial. These bear the names that they
// have in the store.
static const Column stored_columns[] = {
    {"trial", COLUMN_NUMBER, 0, "The trial's place in the participant's schedule, from 1."},
    {"block", COLUMN_NUMBER, 0, "The block within the sitting; 0 for practice."},
    {"repetition", COLUMN_NUMBER, 0, "The repetition within the sitting; 0 for practice."},
    {"answered_by", COLUMN_TEXT, 0, "How the answer was given: keys, typing, mouse or model."},
    {"pointer_start_deg", COLUMN_NUMBER, -1, "Where the pointer started, in degrees."},
    {"first_key_ms", COLUMN_NUMBER, 1, "From the sound's onset to the first key, in ms."},
    {"used_azimuth_deg", COLUMN_NUMBER, 2, "The azimuth of the HRIRs really used, in degrees."},
    {"used_elevation_deg", COLUMN_NUMBER, 2, "The elevation of the HRIRs really used, in degrees."},
    {"used_distance_m", COLUMN_NUMBER, 2, "The distance of the HRIRs really used, in metres."},
    {"gain_db", COLUMN_NUMBER, 2, "The gain that matched the method's loudness, in dB."},
    {"level_db", COLUMN_NUMBER, 2, "The gain from the level check or the calibration, in dB."},
    {"roving_db", COLUMN_NUMBER, 2, "The trial's random gain, in dB."},
    {"device", COLUMN_TEXT, 0, "The sound device."},
    {"rate_hz", COLUMN_NUMBER, 0, "The sample rate of the sound stream, in Hz."},
    {"answered_utc", COLUMN_TEXT, 0, "When the answer was stored, in UTC."},
};

static Table *trial_details_new(bool with_personal_data) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    g_array_append_vals(columns, stored_columns, G_N_ELEMENTS(stored_columns));
    participant_add_columns(columns, with_personal_data);
    Table *table = table_new("Trials", &g_array_index(columns, Column, 0), columns->len);
    if (with_personal_data)
        table_mark_personal(table);
    return table;
}

static void trial_details_add(Table *table, const Rows *response, const Participant *participant,
                              bool with_personal_data) {
    for (size_t i = 0; i < G_N_ELEMENTS(stored_columns); i++) {
        const Column *column = &stored_columns[i];
        if (column->type == COLUMN_TEXT)
            table_add_text(table, rows_text(response, column->name));
        else
            table_add_number(table, rows_number(response, column->name));
    }
    participant_add_cells(table, participant, with_personal_data);
}

static TrialStatus status_named(const char *name) {
    for (int status = 0; status < TRIAL_STATUS_COUNT; status++)
        if (g_strcmp0(name, trial_status_name(status)) == 0)
            return status;
    return TRIAL_SPOILED;
}

static void add_listener(Results *results, const Participant *participant) {
    const char *age = participant->details[DETAIL_AGE];
    const char *headphones = participant->details[DETAIL_HEADPHONES];
    ListenerFacts listener = {
        .id = results_keep(results, participant->id),
        .exclusion = results_keep(results, participant->exclusion),
        .sex = results_keep(results, participant->details[DETAIL_SEX]),
        .age_years = age ? g_ascii_strtod(age, NULL) : NAN,
    };
    g_array_append_val(results->listeners, listener);
    if (headphones && !participant->exclusion)
        results_add_fact(results, FACT_HEADPHONES, "%s", headphones);
}

// Gives the version of the protocol that they answered, or 0.
static int add_trials(Results *results, Store *store, const Participant *participant,
                      bool with_personal_data) {
    Standing standing = store_standing(store, participant->id);
    size_t count_before = results->trials->count;
    g_autoptr(Rows) rows = store_responses(store, participant->id);
    while (rows_next(rows)) {
        Trial trial = {
            .participant = participant->id,
            .method = rows_text(rows, "method"),
            .target = {rows_number(rows, "target_deg"), rows_number(rows, "target_elevation_deg")},
            .response.azimuth_deg = rows_number(rows, "response_deg"),
            .response_time_s = rows_number(rows, "response_ms") / 1000,
            .rating = rows_number(rows, "rating"),
            .sitting = (int)rows_integer(rows, "sitting"),
            .protocol_version = standing.version,
            .replays = (int)rows_integer(rows, "replays"),
            .status = status_named(rows_text(rows, "status")),
            .simulated = store_is_simulated(store),
            .unfinished = standing.done < standing.total,
            .excluded = participant->exclusion != NULL,
        };
        trial_set_add(results->trials, &trial);
        trial_details_add(results->details, rows, participant, with_personal_data);
    }
    if (results->trials->count == count_before)
        return 0;
    add_listener(results, participant);
    return standing.version;
}

static void add_procedure(Results *results, Store *store, int version, const Protocol *protocol) {
    bool is_file = protocol_has_sound_file(protocol);
    g_autoptr(Sound) source =
        is_file ? store_load_source(store, version) : protocol_noise(protocol, 0);
    g_autofree char *name = g_path_get_basename(protocol->source);
    g_autofree char *file_phrase = g_strdup_printf("the sound file %s", name);
    Procedure procedure = {
        .protocol_version = version,
        .source = results_keep(results, is_file ? file_phrase : "pink-noise bursts"),
        .duration_s = source ? sound_duration_s(source) : NAN,
        .repetitions = protocol->repetitions,
        .blocked = protocol->order == ORDER_BLOCKS,
        .practice_trials = protocol->practice,
        .feedback = protocol->feedback != FEEDBACK_OFF,
        .feedback_in_test = protocol->feedback == FEEDBACK_ON,
        .replay_limit = protocol->replays == REPLAYS_UNLIMITED ? -1 : protocol->replays,
        .rove_db = protocol->roving_db,
        .common_itd = protocol->itd == ITD_COMMON,
        .checks = protocol->checks,
    };
    g_array_append_val(results->procedures, procedure);
}

static void add_analysis_plan(Results *results, const Protocol *protocol) {
    results->primary_score = results_keep(results, protocol->primary);
    for (size_t i = 0; i < protocol->pairs->len; i++) {
        PlannedPair planned = g_array_index(protocol->pairs, PlannedPair, i);
        MethodPair pair = {
            results_keep(results, protocol_condition(protocol, planned.first)->name),
            results_keep(results, protocol_condition(protocol, planned.second)->name)};
        g_array_append_val(results->planned_pairs, pair);
    }
}

static void add_file_facts(Results *results, const UsedFile *file) {
    g_autofree char *name = g_path_get_basename(file->name);
    if (file->method)
        results_add_fact(results, FACT_MODEL, "%s: %s, SHA-256 %.8s", file->method,
                         file->description ? file->description : name, file->sha256);
    else if (strcmp(file->role, "equalisation") == 0)
        results_add_fact(results, FACT_EQUALISATION, "%s", name);
    else if (file->description)
        results_add_fact(results, FACT_ADJUSTMENT, "Changes to %s: %s.", name, file->description);
}

static bool add_versions(Results *results, Study *study, GHashTable *answered, GError **error) {
    g_autoptr(GPtrArray) versions = store_load_versions(study->store);
    for (size_t i = 0; i < versions->len; i++) {
        const Version *version = versions->pdata[i];
        if (!g_hash_table_contains(answered, GINT_TO_POINTER(version->number)))
            continue;
        g_autoptr(Protocol) protocol = stored_protocol(study, version->number, error);
        if (!protocol)
            return false;
        // Only the first version was written before any answer was known.
        if (results->procedures->len == 0)
            add_analysis_plan(results, protocol);
        add_procedure(results, study->store, version->number, protocol);
        for (size_t j = 0; j < version->files->len; j++)
            add_file_facts(results, version->files->pdata[j]);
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
        const char *method = rows_text(rows, "method"), *notes = rows_text(rows, "notes");
        int limited = (int)rows_integer(rows, "limited");
        if (notes)
            results_add_fact(results, FACT_ADJUSTMENT, "HRIRs of %s were %s.", method, notes);
        if (limited > 0)
            results_add_fact(results, FACT_ADJUSTMENT,
                             "For %d listener%s, inputs of %s were limited to the training range.",
                             limited, plural(limited), method);
    }
}

Results *study_results(const char *folder, bool with_personal_data, GError **error) {
    g_autoptr(Study) study = study_open(folder, STUDY_READ, error);
    if (!study)
        return NULL;
    g_autoptr(Results) results = results_new(folder);
    results->details = trial_details_new(with_personal_data);

    store_begin(study->store);
    g_autoptr(GPtrArray) participants = store_load_participants(study->store);
    g_autoptr(GHashTable) answered = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < participants->len; i++) {
        int version = add_trials(results, study->store, participants->pdata[i], with_personal_data);
        g_hash_table_add(answered, GINT_TO_POINTER(version));
    }
    add_setup_facts(results, study->store);
    add_condition_facts(results, study->store);
    if (!add_versions(results, study, answered, error) || !store_commit(study->store, error))
        return NULL;
    return g_steal_pointer(&results);
}
