#include "harness/store/plan.h"

#include "harness/store/sql.h"

#include <string.h>

Plan *plan_new(uint64_t seed, size_t condition_count, GArray *trials) {
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){seed, condition_count, g_new0(PlannedCondition, condition_count), trials};
    return plan;
}

void plan_free(Plan *plan) {
    for (size_t i = 0; i < plan->condition_count; i++) {
        g_clear_pointer(&plan->conditions[i].hrirs, hrir_set_free);
        g_free(plan->conditions[i].origin_sha256);
        g_free(plan->conditions[i].notes);
        g_free(plan->conditions[i].limited_inputs);
    }
    g_free(plan->conditions);
    g_array_unref(plan->trials);
    g_free(plan);
}

static void add_condition(Store *store, const char *id, const Protocol *protocol,
                          const char *method, const PlannedCondition *condition) {
    const HrirSet *hrirs = condition->hrirs;
    sql_run(store, "INSERT INTO conditions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(TEXT(id), TEXT(method), TEXT(condition->origin_sha256), NUMBER(condition->gain_db),
                 NUMBER(condition->peak_dbfs), NUMBER(condition->highest_level_dbfs),
                 NUMBER(condition->mean_level_dbfs), NUMBER(hrirs->rate_hz), INTEGER(hrirs->taps),
                 TEXT(condition->notes), TEXT(condition->limited_inputs)));
    size_t size = hrirs->taps * sizeof(float);
    for (size_t i = 0; i < hrirs->count; i++) {
        Direction target = protocol_direction(protocol, i), used = hrirs->directions[i];
        sql_run(store, "INSERT INTO hrirs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                WITH(TEXT(id), TEXT(method), NUMBER(target.azimuth_deg),
                     NUMBER(target.elevation_deg), NUMBER(used.azimuth_deg),
                     NUMBER(used.elevation_deg), NUMBER(hrirs->distances_m[i]),
                     BYTES(hrir_set_response(hrirs, i, EAR_LEFT), size),
                     BYTES(hrir_set_response(hrirs, i, EAR_RIGHT), size)));
    }
}

static void add_trial(Store *store, const char *id, const Protocol *protocol,
                      const ScheduledTrial *trial) {
    Direction target = protocol_direction(protocol, trial->direction);
    sql_run(store, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(TEXT(id), INTEGER(trial->number), INTEGER(trial->sitting), INTEGER(trial->block),
                 INTEGER(trial->repetition), INTEGER(trial->practice),
                 TEXT(protocol_condition(protocol, trial->condition)->name),
                 NUMBER(target.azimuth_deg), NUMBER(target.elevation_deg), NUMBER(trial->roving_db),
                 INTEGER(trial->noise_seed)));
}

void store_add_plan(Store *store, const char *id, int version, const Protocol *protocol,
                    const Plan *plan) {
    sql_run(store,
            "INSERT INTO plans (participant, version, seed, program_version) VALUES (?, ?, ?, ?)",
            WITH(TEXT(id), INTEGER(version), INTEGER(plan->seed), TEXT(EARSHOT_VERSION)));
    for (size_t i = 0; i < plan->condition_count; i++)
        add_condition(store, id, protocol, protocol_condition(protocol, i)->name,
                      &plan->conditions[i]);
    for (size_t i = 0; i < plan->trials->len; i++)
        add_trial(store, id, protocol, &g_array_index(plan->trials, ScheduledTrial, i));
}

int store_plan_version(Store *store, const char *id) {
    return (int)sql_integer(store, "SELECT version FROM plans WHERE participant = ?",
                            WITH(TEXT(id)));
}

static bool load_pair(Store *store, const char *id, const char *method, HrirSet *hrirs,
                      size_t index) {
    Direction target = hrirs->directions[index];
    g_autoptr(Rows) row = sql_select(
        store,
        "SELECT * FROM hrirs "
        "WHERE (participant, method, target_deg, target_elevation_deg) = (?, ?, ?, ?)",
        WITH(TEXT(id), TEXT(method), NUMBER(target.azimuth_deg), NUMBER(target.elevation_deg)));
    if (!rows_next(row))
        return false;
    hrirs->directions[index] =
        (Direction){rows_number(row, "used_azimuth_deg"), rows_number(row, "used_elevation_deg")};
    hrirs->distances_m[index] = rows_number(row, "used_distance_m");
    for (Ear ear = EAR_LEFT; ear <= EAR_RIGHT; ear++) {
        size_t size;
        const void *samples =
            rows_bytes(row, ear == EAR_LEFT ? "left_samples" : "right_samples", &size);
        if (size != hrirs->taps * sizeof(float))
            return false;
        memcpy(hrir_set_response(hrirs, index, ear), samples, size);
    }
    return true;
}

static bool load_condition(Store *store, const char *id, const Protocol *protocol,
                           const char *method, PlannedCondition *condition) {
    g_autoptr(Rows) row = sql_select(
        store,
        "SELECT * FROM conditions WHERE participant = ?1 AND method = ?2 AND 4 * taps IN "
        "(SELECT length(left_samples) FROM hrirs WHERE participant = ?1 AND method = ?2)",
        WITH(TEXT(id), TEXT(method)));
    if (!rows_next(row))
        return false;
    *condition = (PlannedCondition){
        .hrirs = hrir_set_new(protocol_directions(protocol), protocol->directions->len,
                              rows_integer(row, "taps"), rows_number(row, "rate_hz")),
        .gain_db = rows_number(row, "gain_db"),
        .peak_dbfs = rows_number(row, "peak_dbfs"),
        .highest_level_dbfs = rows_number(row, "highest_level_dbfs"),
        .mean_level_dbfs = rows_number(row, "mean_level_dbfs"),
        .origin_sha256 = g_strdup(rows_text(row, "origin_sha256")),
        .notes = g_strdup(rows_text(row, "notes")),
        .limited_inputs = g_strdup(rows_text(row, "limited_inputs")),
    };
    for (size_t i = 0; i < condition->hrirs->count; i++)
        if (!load_pair(store, id, method, condition->hrirs, i))
            return false;
    return true;
}

static gssize find_direction(const Protocol *protocol, Direction target) {
    for (size_t i = 0; i < protocol->directions->len; i++)
        if (direction_equal(protocol_direction(protocol, i), target))
            return (gssize)i;
    return -1;
}

static bool load_trials(Store *store, const char *id, const Protocol *protocol, GArray *trials) {
    g_autoptr(Rows) rows = sql_select(
        store, "SELECT * FROM trials WHERE participant = ? ORDER BY trial", WITH(TEXT(id)));
    while (rows_next(rows)) {
        gssize condition = protocol_find_condition(protocol, rows_text(rows, "method"));
        gssize direction =
            find_direction(protocol, (Direction){rows_number(rows, "target_deg"),
                                                 rows_number(rows, "target_elevation_deg")});
        if (condition < 0 || direction < 0 || rows_integer(rows, "trial") != trials->len + 1)
            return false;
        ScheduledTrial trial = {
            .number = (int)trials->len + 1,
            .sitting = (int)rows_integer(rows, "sitting"),
            .block = (int)rows_integer(rows, "block"),
            .repetition = (int)rows_integer(rows, "repetition"),
            .practice = rows_integer(rows, "practice"),
            .condition = condition,
            .direction = direction,
            .roving_db = rows_number(rows, "roving_db"),
            .noise_seed = rows_integer(rows, "noise_seed"),
        };
        g_array_append_val(trials, trial);
    }
    return trials->len > 0;
}

Plan *store_load_plan(Store *store, const char *id, const Protocol *protocol) {
    int64_t seed =
        sql_integer(store, "SELECT seed FROM plans WHERE participant = ?", WITH(TEXT(id)));
    Plan *plan = plan_new(seed, protocol->conditions->len,
                          g_array_new(FALSE, FALSE, sizeof(ScheduledTrial)));
    bool complete = load_trials(store, id, protocol, plan->trials);
    for (size_t i = 0; complete && i < plan->condition_count; i++)
        complete = load_condition(store, id, protocol, protocol_condition(protocol, i)->name,
                                  &plan->conditions[i]);
    if (!complete)
        sql_fail_as_damaged(store, "a participant's trials or HRIRs do not fit their protocol");
    return plan;
}

void store_delete_unanswered_plan(Store *store, const char *id) {
    sql_run(store,
            "DELETE FROM plans WHERE participant = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM answers WHERE participant = ?1)",
            WITH(TEXT(id)));
}
