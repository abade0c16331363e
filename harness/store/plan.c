#include "harness/store/plan.h"

#include "harness/store/sql.h"

#include <math.h>
#include <string.h>

void stimuli_clear(Stimuli *stimuli) {
    g_clear_pointer(&stimuli->hrirs, hrir_set_free);
    g_clear_pointer(&stimuli->origin_sha256, g_free);
    g_clear_pointer(&stimuli->notes, g_free);
    g_clear_pointer(&stimuli->warnings, g_free);
    g_clear_pointer(&stimuli->limited_inputs, g_free);
}

Plan *plan_new(uint64_t seed, size_t condition_count, GArray *trials) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.seed = seed,
                   .condition_count = condition_count,
                   .conditions = g_new0(Stimuli, condition_count),
                   .trials = trials,
                   .questions = g_array_new(FALSE, FALSE, sizeof(FitStimulus))};
    return plan;
}

void plan_free(Plan *plan) {
    for (size_t i = 0; i < plan->condition_count; i++)
        stimuli_clear(&plan->conditions[i]);
    for (size_t i = 0; i < plan->questions->len; i++)
        stimuli_clear(&g_array_index(plan->questions, FitStimulus, i).stimulus);
    g_array_unref(plan->questions);
    g_array_unref(plan->trials);
    g_free(plan->conditions);
    g_free(plan->equaliser_sha256);
    g_free(plan);
}

const Stimuli *plan_stimulus(const Plan *plan, const ScheduledTrial *trial, size_t *index) {
    *index = trial->role == ROLE_FIT ? 0 : trial->target;
    if (trial->role != ROLE_FIT)
        return plan->conditions[trial->condition].hrirs ? &plan->conditions[trial->condition]
                                                        : NULL;
    bool is_asked = (size_t)trial->number <= plan->questions->len;
    return is_asked ? &g_array_index(plan->questions, FitStimulus, trial->number - 1).stimulus
                    : NULL;
}

// ---- Storing

static int64_t add_stimulus(Store *store, const char *id, const char *method, Value fit_sound,
                            Direction target, const Stimuli *stimuli, size_t index) {
    const HrirSet *hrirs = stimuli->hrirs;
    Direction used = hrirs->directions[index];
    size_t size = hrirs->taps * sizeof(float);
    return sql_insert(store,
                      "INSERT INTO stimuli VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      WITH(TEXT(id), TEXT(method), fit_sound, NUMBER(target.azimuth_deg),
                           NUMBER(target.elevation_deg), NUMBER(used.azimuth_deg),
                           NUMBER(used.elevation_deg), NUMBER(hrirs->distances_m[index]),
                           INTEGER(hrirs->interpolated[index]), NUMBER(stimuli->gain_db),
                           NUMBER(stimuli->peak_dbfs), NUMBER(stimuli->highest_level_dbfs),
                           BYTES(hrir_set_response(hrirs, index, EAR_LEFT), size),
                           BYTES(hrir_set_response(hrirs, index, EAR_RIGHT), size)));
}

void store_add_condition(Store *store, const char *id, const Condition *condition,
                         const Stimuli *stimuli) {
    const char *method = condition->name;
    size_t count = stimuli->hrirs ? stimuli->hrirs->count : 0;
    sql_run(store, "REPLACE INTO conditions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(TEXT(id), TEXT(method), TEXT(stimuli->origin_sha256), NUMBER(stimuli->gain_db),
                 NUMBER(stimuli->peak_dbfs), NUMBER(stimuli->highest_level_dbfs),
                 NUMBER(stimuli->mean_level_dbfs), NUMBER(STUDY_RATE_HZ),
                 count > 0 ? INTEGER(stimuli->hrirs->taps) : NOTHING, TEXT(stimuli->notes),
                 TEXT(stimuli->limited_inputs)));
    for (size_t i = 0; i < count; i++)
        add_stimulus(store, id, method, NOTHING, g_array_index(condition->targets, Direction, i),
                     stimuli, i);
    sql_run(store,
            "UPDATE trials SET stimulus = (SELECT stimulus FROM stimuli WHERE fit_sound IS NULL "
            "AND (participant, method, target_deg, target_elevation_deg) = "
            "(?1, ?2, trials.target_deg, trials.target_elevation_deg)) "
            "WHERE participant = ?1 AND method = ?2 AND NOT fit",
            WITH(TEXT(id), TEXT(method)));
}

void store_add_question(Store *store, const char *id, int trial, const FitStimulus *question) {
    Direction target = question->stimulus.hrirs->directions[0];
    int64_t stimulus = add_stimulus(store, id, FITTED_METHOD, INTEGER(question->sound), target,
                                    &question->stimulus, 0);
    sql_run(store,
            "UPDATE trials SET stimulus = ?, target_deg = ?, target_elevation_deg = ? "
            "WHERE participant = ? AND trial = ?",
            WITH(INTEGER(stimulus), NUMBER(target.azimuth_deg), NUMBER(target.elevation_deg),
                 TEXT(id), INTEGER(trial)));
}

static void add_trial(Store *store, const char *id, const Protocol *protocol,
                      const ScheduledTrial *trial) {
    bool is_fit = trial->role == ROLE_FIT;
    Direction target =
        is_fit ? (Direction){NAN, NAN} : protocol_direction(protocol, trial->direction);
    sql_run(
        store, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        WITH(TEXT(id), INTEGER(trial->number), INTEGER(trial->sitting), INTEGER(trial->block),
             INTEGER(trial->repetition), INTEGER(trial->role == ROLE_PRACTICE),
             TEXT(is_fit ? FITTED_METHOD : protocol_condition(protocol, trial->condition)->name),
             NUMBER(target.azimuth_deg), NUMBER(target.elevation_deg), NUMBER(trial->roving_db),
             INTEGER(trial->noise_seed), TEXT(trial->phase->name), INTEGER(is_fit)));
}

void store_add_plan(Store *store, const char *id, int version, const Protocol *protocol,
                    const Plan *plan) {
    sql_run(store,
            "INSERT INTO plans (participant, version, seed, equaliser_sha256, program_version) "
            "VALUES (?, ?, ?, ?, ?)",
            WITH(TEXT(id), INTEGER(version), INTEGER(plan->seed), TEXT(plan->equaliser_sha256),
                 TEXT(EARSHOT_VERSION)));
    for (size_t i = 0; i < plan->trials->len; i++)
        add_trial(store, id, protocol, &g_array_index(plan->trials, ScheduledTrial, i));
    for (size_t i = 0; i < plan->condition_count; i++)
        store_add_condition(store, id, protocol_condition(protocol, i), &plan->conditions[i]);
}

void store_delete_unanswered_plan(Store *store, const char *id) {
    sql_run(store,
            "DELETE FROM plans WHERE participant = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM answers WHERE participant = ?1)",
            WITH(TEXT(id)));
}

// ---- Loading

static void fail_as_unfitting(Store *store) {
    sql_fail_as_damaged(store, "a participant's trials or HRIRs do not fit their protocol");
}

int store_plan_version(Store *store, const char *id) {
    return (int)sql_integer(store, "SELECT version FROM plans WHERE participant = ?",
                            WITH(TEXT(id)));
}

// From a row of `stimuli`. The first makes room for all `count` of them.
static bool read_stimulus(const Rows *row, const Direction *targets, size_t count, size_t index,
                          Stimuli *stimuli) {
    size_t size, right_size;
    const void *left = rows_bytes(row, "left_samples", &size);
    const void *right = rows_bytes(row, "right_samples", &right_size);
    if (size < sizeof(float) || size != right_size)
        return false;
    if (!stimuli->hrirs)
        stimuli->hrirs = hrir_set_new(targets, count, size / sizeof(float), STUDY_RATE_HZ);
    HrirSet *hrirs = stimuli->hrirs;
    if (size != hrirs->taps * sizeof(float))
        return false;
    memcpy(hrir_set_response(hrirs, index, EAR_LEFT), left, size);
    memcpy(hrir_set_response(hrirs, index, EAR_RIGHT), right, size);
    hrirs->directions[index] =
        (Direction){rows_number(row, "used_azimuth_deg"), rows_number(row, "used_elevation_deg")};
    hrirs->distances_m[index] = rows_number(row, "used_distance_m");
    hrirs->interpolated[index] = rows_integer(row, "interpolated");
    stimuli->gain_db = rows_number(row, "gain_db");
    stimuli->peak_dbfs = rows_number(row, "peak_dbfs");
    stimuli->highest_level_dbfs = rows_number(row, "highest_level_dbfs");
    return true;
}

static bool load_target(Store *store, const char *id, const Condition *condition, size_t index,
                        Stimuli *stimuli) {
    const Direction *targets = (const Direction *)condition->targets->data, target = targets[index];
    g_autoptr(Rows) row =
        sql_select(store,
                   "SELECT * FROM stimuli WHERE fit_sound IS NULL "
                   "AND (participant, method, target_deg, target_elevation_deg) = (?, ?, ?, ?)",
                   WITH(TEXT(id), TEXT(condition->name), NUMBER(target.azimuth_deg),
                        NUMBER(target.elevation_deg)));
    return rows_next(row) && read_stimulus(row, targets, condition->targets->len, index, stimuli);
}

static bool load_condition(Store *store, const char *id, const Condition *condition,
                           Stimuli *stimuli) {
    g_autoptr(Rows) row =
        sql_select(store, "SELECT * FROM conditions WHERE participant = ? AND method = ?",
                   WITH(TEXT(id), TEXT(condition->name)));
    if (!rows_next(row))
        return false;
    *stimuli = (Stimuli){
        .gain_db = rows_number(row, "gain_db"),
        .peak_dbfs = rows_number(row, "peak_dbfs"),
        .highest_level_dbfs = rows_number(row, "highest_level_dbfs"),
        .mean_level_dbfs = rows_number(row, "mean_level_dbfs"),
        .origin_sha256 = g_strdup(rows_text(row, "origin_sha256")),
        .notes = g_strdup(rows_text(row, "notes")),
        .limited_inputs = g_strdup(rows_text(row, "limited_inputs")),
    };
    for (size_t i = 0; rows_integer(row, "taps") > 0 && i < condition->targets->len; i++)
        if (!load_target(store, id, condition, i, stimuli))
            return false;
    return true;
}

static bool load_questions(Store *store, const char *id, GArray *questions) {
    g_autoptr(Rows) rows =
        sql_select(store,
                   "SELECT trial, stimuli.* FROM trials JOIN stimuli USING (stimulus) "
                   "WHERE trials.participant = ? AND fit ORDER BY trial",
                   WITH(TEXT(id)));
    while (rows_next(rows)) {
        FitStimulus question = {.sound = (unsigned)rows_integer(rows, "fit_sound")};
        bool is_whole = read_stimulus(rows, &(Direction){0, 0}, 1, 0, &question.stimulus);
        g_array_append_val(questions, question);
        if (!is_whole || rows_integer(rows, "trial") != questions->len)
            return false;
    }
    return true;
}

static bool place_in_protocol(const Rows *row, const Protocol *protocol, ScheduledTrial *trial) {
    trial->phase = protocol_find_phase(protocol, rows_text(row, "phase"));
    if (!trial->phase || trial->role == ROLE_FIT)
        return trial->phase;
    gssize condition = protocol_find_condition(protocol, rows_text(row, "method"));
    Direction target = {rows_number(row, "target_deg"), rows_number(row, "target_elevation_deg")};
    size_t count = protocol->directions->len;
    while (trial->direction < count &&
           !direction_equal(protocol_direction(protocol, trial->direction), target))
        trial->direction++;
    if (condition < 0 || trial->direction == count)
        return false;
    gssize place = protocol_condition(protocol, condition)->target_of[trial->direction];
    trial->condition = condition;
    trial->target = place;
    return place >= 0;
}

GArray *store_load_trials(Store *store, const char *id, const Protocol *protocol) {
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(ScheduledTrial));
    g_autoptr(Rows) rows = sql_select(
        store, "SELECT * FROM trials WHERE participant = ? ORDER BY trial", WITH(TEXT(id)));
    while (rows_next(rows)) {
        ScheduledTrial trial = {
            .number = (int)rows_integer(rows, "trial"),
            .sitting = (int)rows_integer(rows, "sitting"),
            .role = rows_integer(rows, "fit")        ? ROLE_FIT
                    : rows_integer(rows, "practice") ? ROLE_PRACTICE
                                                     : ROLE_SCORED,
            .block = (int)rows_integer(rows, "block"),
            .repetition = (int)rows_integer(rows, "repetition"),
            .roving_db = rows_number(rows, "roving_db"),
            .noise_seed = rows_integer(rows, "noise_seed"),
        };
        if (protocol &&
            (trial.number != (int)trials->len + 1 || !place_in_protocol(rows, protocol, &trial)))
            fail_as_unfitting(store);
        g_array_append_val(trials, trial);
    }
    return trials;
}

Plan *store_load_plan(Store *store, const char *id, const Protocol *protocol) {
    Plan *plan = plan_new(0, protocol->conditions->len, store_load_trials(store, id, protocol));
    g_autoptr(Rows) row =
        sql_select(store, "SELECT * FROM plans WHERE participant = ?", WITH(TEXT(id)));
    bool complete =
        rows_next(row) && plan->trials->len > 0 && load_questions(store, id, plan->questions);
    if (complete) {
        plan->seed = rows_integer(row, "seed");
        plan->equaliser_sha256 = g_strdup(rows_text(row, "equaliser_sha256"));
    }
    for (size_t i = 0; complete && i < plan->condition_count; i++)
        complete = load_condition(store, id, protocol_condition(protocol, i), &plan->conditions[i]);
    if (!complete)
        fail_as_unfitting(store);
    return plan;
}
