#include "harness/store/trials.h"

#include "common/text.h"
#include "harness/store/records.h"
#include "harness/store/sql.h"

static void fail_as_unfitting(Store *store) {
    sql_fail_as_damaged(store, "a participant's trials do not fit their protocol");
}

void store_add_parts(Store *store, const char *id, const GArray *parts) {
    for (size_t i = 0; i < parts->len; i++) {
        const Part *part = &g_array_index(parts, Part, i);
        sql_run(store, "INSERT INTO parts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
                WITH(TEXT(id), INTEGER(part->number), INTEGER(part->sitting),
                     TEXT(part->phase->name), TEXT(task_names[part->phase->task]),
                     INTEGER(part->is_implied), INTEGER(part->practice), INTEGER(part->trials),
                     NUMBER(part->phase->minutes)));
    }
}

GArray *store_load_parts(Store *store, const char *id, const StudyGroup *group) {
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Part));
    g_autoptr(Rows) rows = sql_select(store,
                                      "SELECT *, (SELECT count(*) FROM issued_trials CROSS JOIN "
                                      "answers USING (participant, trial) "
                                      "WHERE (participant, part) = (?1, parts.part) AND outcome = "
                                      "'answered' AND supersedes IS NULL) "
                                      "AS answered FROM parts WHERE participant = ?1 ORDER BY part",
                                      WITH(TEXT(id)));
    while (rows_next(rows)) {
        Part part = {(int)rows_integer(rows, "part"),
                     (int)rows_integer(rows, "sitting"),
                     group ? find_named(group->phases, rows_text(rows, "phase")) : NULL,
                     rows_integer(rows, "implied"),
                     (int)rows_integer(rows, "practice"),
                     (int)rows_integer(rows, "trials"),
                     (int)rows_integer(rows, "answered"),
                     60 * rows_number(rows, "minutes"),
                     rows_number(rows, "used_s")};
        if (group && !part.phase)
            fail_as_unfitting(store);
        g_array_append_val(parts, part);
    }
    return parts;
}

History history_new(Pool *pool) {
    return (History){pool_list(pool), pool_array(pool, Answer), pool_array(pool, int)};
}

static bool read_sound(const Rows *row, IssuedTrial *trial) {
    const GPtrArray *sources = trial->phase->sources;
    for (size_t i = 0; i < sources->len && trial->sound_count < MOST_TRIAL_SOUNDS; i++) {
        const Source *source = sources->pdata[i];
        if (g_strcmp0(source->name, rows_text(row, "source")) != 0)
            continue;
        trial->sounds[trial->sound_count++] = (TrialSound){
            g_intern_string(rows_text(row, "method")),
            source,
            {rows_number(row, "target_deg"), rows_number(row, "target_elevation_deg")}};
        return true;
    }
    return false;
}

static void load_trials(Pool *pool, Store *store, const char *id, const Part *part,
                        GPtrArray *trials) {
    g_autoptr(Rows) rows =
        sql_select(store,
                   "SELECT * FROM issued_trials JOIN sounds USING (participant, trial) "
                   "WHERE participant = ? AND part = ? ORDER BY trial, place",
                   WITH(TEXT(id), INTEGER(part->number)));
    for (IssuedTrial *trial = NULL; rows_next(rows);) {
        int number = (int)rows_integer(rows, "trial");
        if (trial && number > trial->number + 1)
            fail_as_unfitting(store);
        if (!trial || number != trial->number) {
            g_ptr_array_add(trials, trial = pool_alloc(pool, IssuedTrial, 1));
            *trial =
                (IssuedTrial){number,
                              part->phase,
                              .is_practice = rows_integer(rows, "practice"),
                              .block = (int)rows_integer(rows, "block"),
                              .repetition = (int)rows_integer(rows, "repetition"),
                              .roving_db = rows_number(rows, "roving_db"),
                              .noise_seed = rows_integer(rows, "noise_seed"),
                              .scale = find_named(part->phase->scales, rows_text(rows, "scale"))};
            if (!trial->scale != (part->phase->scales->len == 0))
                fail_as_unfitting(store);
        }
        if (!read_sound(rows, trial))
            fail_as_unfitting(store);
    }
}

History store_load_history(Pool *pool, Store *store, const char *id, const Part *part) {
    History history = history_new(pool);
    load_trials(pool, store, id, part, history.trials);
    g_autoptr(Rows) rows = sql_select(
        store,
        "SELECT answers.* FROM issued_trials CROSS JOIN answers USING (participant, trial) "
        "WHERE participant = ? AND part = ? AND supersedes IS NULL ORDER BY answer",
        WITH(TEXT(id), INTEGER(part->number)));
    while (rows_next(rows)) {
        Answer answer = {.trial = (int)rows_integer(rows, "trial"),
                         .response = {rows_number(rows, "response_deg"),
                                      rows_number(rows, "response_elevation_deg")},
                         .choice = choice_named(rows_text(rows, "choice"))};
        if (rows_text(rows, "answered_by"))
            g_array_append_val(history.answers, answer);
        else
            g_array_append_val(history.spoiled, answer.trial);
    }
    return history;
}

void store_add_trial(Store *store, const char *id, const Plan *plan, const Part *part,
                     const IssuedTrial *trial) {
    if (sql_integer(store, "SELECT stimulus FROM sounds WHERE participant = ? AND trial = ?",
                    WITH(TEXT(id), INTEGER(trial->number))))
        return;
    sql_run(store,
            "INSERT INTO issued_trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            WITH(TEXT(id), INTEGER(trial->number), INTEGER(part->number),
                 INTEGER(trial->is_practice), INTEGER(trial->block), INTEGER(trial->repetition),
                 NUMBER(trial->roving_db), INTEGER(trial->noise_seed),
                 TEXT(trial->scale ? trial->scale->name : NULL)));
    for (size_t i = 0, index; i < trial->sound_count; i++) {
        const TrialSound *sound = &trial->sounds[i];
        const Stimuli *stimuli = plan_stimulus(plan, trial, i, &index);
        if (!stimuli) {
            fail_as_unfitting(store);
            return;
        }
        sql_run(store, "REPLACE INTO sounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                WITH(TEXT(id), INTEGER(trial->number), INTEGER(i + 1), TEXT(sound->method),
                     TEXT(sound->source->name), NUMBER(sound->target.azimuth_deg),
                     NUMBER(sound->target.elevation_deg),
                     INTEGER(store_stimulus_of(store, id, plan, trial, i)),
                     NUMBER(stimuli_gain_db(stimuli, sound->source)),
                     TEXT(motion_names[trial->phase->motion]),
                     INTEGER(trial->phase->head == HEAD_TRACKED)));
    }
}
