#include "harness/results/study_results.h"

#include "analysis/names.h"
#include "common/number.h"
#include "common/text.h"
#include "harness/participants/details.h"
#include "harness/results/study_facts.h"
#include "harness/store/history.h"
#include "harness/store/ratings.h"
#include "harness/store/responses.h"

#include <math.h>

// What an export of a study has beyond the columns of any trial. These bear the names that they
// have in the store.
static const Column stored_columns[] = {
    {"trial", NULL, COLUMN_NUMBER, 0, "The trial's place in the participant's schedule, from 1."},
    {"block", NULL, COLUMN_NUMBER, 0, "The block within the sitting; 0 for practice and the fit."},
    {"repetition", NULL, COLUMN_NUMBER, 0,
     "The repetition within the sitting; 0 for practice and the fit."},
    {"answered_by", NULL, COLUMN_TEXT, 0,
     "How the answer was given: keys, typing, mouse, head, pointer or model."},
    {"pointer_start_deg", NULL, COLUMN_NUMBER, -1, "Where the pointer started, in degrees."},
    {"first_key_ms", NULL, COLUMN_NUMBER, 1, "From the sound's onset to the first key, in ms."},
    {"used_azimuth_deg", NULL, COLUMN_NUMBER, 2,
     "The azimuth of the HRIRs really used, in degrees."},
    {"used_elevation_deg", NULL, COLUMN_NUMBER, 2,
     "The elevation of the HRIRs really used, in degrees."},
    {"used_distance_m", NULL, COLUMN_NUMBER, 2,
     "The distance of the HRIRs really used, in metres."},
    {"gain_db", NULL, COLUMN_NUMBER, 2, "The gain that matched the method's loudness, in dB."},
    {"level_db", NULL, COLUMN_NUMBER, 2,
     "The gain from the level check or the calibration, in dB."},
    {"roving_db", NULL, COLUMN_NUMBER, 2, "The trial's random gain, in dB."},
    {"device", NULL, COLUMN_TEXT, 0, "The sound device."},
    {"rate_hz", NULL, COLUMN_NUMBER, 0, "The sample rate of the sound stream, in Hz."},
    {"answered_utc", NULL, COLUMN_TEXT, 0, "When the answer was stored, in UTC."},
};

enum { FIRST_OF_ANY_ANSWER = 9 }; // gain_db: from there on they suit ratings too

// Only a study that has something to say in them gets these, after the participant's.
static const Column pointer_elevation_column = {
    "pointer_start_elevation_deg", NULL, COLUMN_NUMBER, -1,
    "The elevation at which the pointer started, in degrees."};
static const Column interpolated_column = {
    "interpolated", NULL, COLUMN_TEXT, 0,
    "Yes if the HRIRs were interpolated between measured directions."};

static const Column chosen_file_column = {
    "chosen_file", NULL, COLUMN_TEXT, 0,
    "The file that the participant's ratings chose for the method, if they did."};

// The same for a rating, in the view `ratings`.
static const Column rating_columns[] = {
    {"trial", NULL, COLUMN_NUMBER, 0, "The page's place in the participant's schedule, from 1."},
    {"letter", NULL, COLUMN_TEXT, 0, "The letter under which the sound was shown."},
    {"file", NULL, COLUMN_TEXT, 0, "The SOFA file that was played, if the method has one."},
    {"listened_s", NULL, COLUMN_NUMBER, 2,
     "How long the sound was heard on this page, in seconds."},
    {"switches", NULL, COLUMN_NUMBER, 0, "How often the participant switched to it."},
};

typedef struct {
    Results *results;
    Store *store;
    bool has_pointer_elevations, has_interpolation, has_ratings; // in the details
} Loading;

static void start_details(Loading *loading) {
    Results *results = loading->results;
    loading->has_pointer_elevations = store_has_pointer_elevations(loading->store);
    loading->has_interpolation = store_has_interpolation(loading->store);
    Table *table = table_new("Trials", stored_columns, G_N_ELEMENTS(stored_columns));
    results->details = pool_keep(results->pool, table, table_free);
    participant_add_columns(table, results->personal);
    table_add_columns(table, &pointer_elevation_column, loading->has_pointer_elevations);
    table_add_columns(table, &interpolated_column, loading->has_interpolation);
    table_add_columns(table, &chosen_file_column, loading->has_ratings);
    if (!loading->has_ratings)
        return;
    table = table_new("Ratings", rating_columns, G_N_ELEMENTS(rating_columns));
    results->rating_details = pool_keep(results->pool, table, table_free);
    table_add_columns(table, stored_columns + FIRST_OF_ANY_ANSWER,
                      G_N_ELEMENTS(stored_columns) - FIRST_OF_ANY_ANSWER);
    participant_add_columns(table, results->personal);
}

static void add_cells(Table *table, const Rows *row, const Column *columns, size_t count) {
    for (const Column *column = columns; column < columns + count; column++)
        if (column->type == COLUMN_TEXT)
            table_add_text(table, rows_text(row, column->name));
        else
            table_add_number(table, rows_number(row, column->name));
}

static void add_rating_details(const Results *results, const Rows *rating,
                               const Participant *participant) {
    Table *table = results->rating_details;
    add_cells(table, rating, rating_columns, G_N_ELEMENTS(rating_columns));
    add_cells(table, rating, stored_columns + FIRST_OF_ANY_ANSWER,
              G_N_ELEMENTS(stored_columns) - FIRST_OF_ANY_ANSWER);
    participant_add_cells(table, participant, results->personal);
}

static void add_details(const Loading *loading, const Rows *response,
                        const Participant *participant) {
    Table *table = loading->results->details;
    add_cells(table, response, stored_columns, G_N_ELEMENTS(stored_columns));
    participant_add_cells(table, participant, loading->results->personal);
    if (loading->has_pointer_elevations)
        table_add_number(table, rows_number(response, pointer_elevation_column.name));
    if (loading->has_interpolation)
        table_add_text(table, rows_integer(response, interpolated_column.name) ? "yes" : "no");
    if (loading->has_ratings) {
        g_autofree char *file =
            store_chosen_file(loading->store, participant->id, rows_text(response, "method"));
        table_add_text(table, file);
    }
}

static void add_listener(Results *results, const Participant *participant) {
    const char *age = participant->details[DETAIL_AGE];
    const char *headphones = participant->details[DETAIL_HEADPHONES];
    ListenerFacts listener = {
        .id = results_keep(results, participant->id),
        .exclusion = results->personal ? results_keep(results, participant->exclusion) : NULL,
        .sex = results_keep(results, participant->details[DETAIL_SEX]),
        .age_years = NAN,
    };
    if (age)
        number_parse(age, 0, INFINITY, &listener.age_years, NULL);
    g_array_append_val(results->listeners, listener);
    if (headphones && !participant->exclusion)
        results_add_fact(results, FACT_HEADPHONES, "%s", headphones);
}

static void add_rows(const Loading *loading, const Participant *participant, Standing standing,
                     bool of_ratings) {
    Results *results = loading->results;
    Store *store = loading->store;
    g_autoptr(Rows) rows = (of_ratings ? store_ratings : store_responses)(store, participant->id);
    while (rows_next(rows)) {
        int status = text_index(rows_text(rows, "status"), trial_status_names);
        Trial trial = {
            .participant = participant->id,
            .method = rows_text(rows, "method"),
            .phase = rows_text(rows, "phase"),
            .group = rows_text(rows, "group"),
            .source = rows_text(rows, "source"),
            .target = {rows_number(rows, "target_deg"), rows_number(rows, "target_elevation_deg")},
            .response = {rows_number(rows, "response_deg"),
                         rows_number(rows, "response_elevation_deg")},
            .response_time_s = rows_number(rows, "response_ms") / 1000,
            .rating = rows_number(rows, "rating"),
            .head_turn_deg = of_ratings ? NAN : rows_number(rows, "head_turn_deg"),
            .sitting = (int)rows_integer(rows, "sitting"),
            .protocol_version = standing.version,
            .replays = (int)rows_integer(rows, "replays"),
            .status = status < 0 ? TRIAL_SPOILED : status,
            .simulated = store_is_simulated(store),
            .unfinished = !standing.finished,
            .excluded = participant->exclusion != NULL,
        };
        if (of_ratings) {
            trial.scale = rows_text(rows, "scale");
            trial.repetition = (int)rows_integer(rows, "repetition");
            trial.response = trial.target;
        }
        trial_set_add(results->trials, &trial);
        if (results->details)
            add_details(loading, rows, participant);
        if (results->details && of_ratings)
            add_rating_details(results, rows, participant);
    }
}

static void add_trials(const Loading *loading, const Participant *participant) {
    Results *results = loading->results;
    Standing standing = store_standing(loading->store, participant->id);
    size_t count_before = results->trials->count;
    add_rows(loading, participant, standing, false);
    if (loading->has_ratings)
        add_rows(loading, participant, standing, true);
    if (results->trials->count > count_before)
        add_listener(results, participant);
}

static void mark_feedback(Results *results) {
    const TrialSet *trials = results->trials;
    for (Trial *trial = trials->items; trial < trials->items + trials->count; trial++) {
        const Protocol *protocol = results_protocol(results, trial->protocol_version);
        const Phase *phase = protocol_find_phase(protocol, trial->phase);
        trial->with_feedback =
            phase && phase_gives_feedback(phase, trial->status == TRIAL_PRACTICE);
    }
}

Results *study_results_of(Study *study, bool with_personal_data, bool with_details,
                          GError **error) {
    g_autoptr(Results) results = results_new(study_folder(study));
    results->personal = with_personal_data;

    Store *store = study_store(study);
    store_begin(store);
    Loading loading = {.results = results, .store = store, .has_ratings = store_has_ratings(store)};
    if (with_details)
        start_details(&loading);
    g_autoptr(GPtrArray) participants = store_load_participants(store);
    for (size_t i = 0; i < participants->len; i++)
        add_trials(&loading, participants->pdata[i]);
    if (!study_facts_add(results, study, error) || !store_commit(store, error))
        return NULL;
    mark_feedback(results);
    name_list_sort(&results->trials->levels[BY_GROUP]);
    return g_steal_pointer(&results);
}

Results *study_results(const char *folder, bool with_personal_data, bool with_details,
                       GError **error) {
    g_autoptr(Study) study = study_open(folder, STUDY_READ, error);
    return study ? study_results_of(study, with_personal_data, with_details, error) : NULL;
}
