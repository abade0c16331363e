#include "harness/store/history.h"

#include "harness/store/sql.h"

#include <math.h>

bool store_has_answers(Store *store, const char *id) {
    if (!id)
        return sql_integer(store, "SELECT 1 FROM answers", NULL);
    return sql_integer(store, "SELECT 1 FROM answers WHERE participant = ?", WITH(TEXT(id)));
}

TrialHistory *store_trial_histories(Store *store, const char *id, size_t count) {
    TrialHistory *histories = g_new(TrialHistory, count);
    for (size_t i = 0; i < count; i++)
        histories[i] = (TrialHistory){.rate_hz = NAN, .level_db = NAN};

    // Later rows overwrite earlier ones. A correction comes without a playing of its own.
    g_autoptr(Rows) rows = sql_select(
        store,
        "SELECT trial, NULL AS outcome, presentation AS place, rate_hz, level_db "
        "FROM presentations JOIN setups USING (participant, setup) "
        "WHERE participant = ?1 AND trial BETWEEN 1 AND ?2 UNION ALL "
        "SELECT trial, outcome, answer, rate_hz, level_db "
        "FROM answers JOIN setups USING (participant, setup) "
        "WHERE participant = ?1 AND trial BETWEEN 1 AND ?2 AND supersedes IS NULL ORDER BY place",
        WITH(TEXT(id), INTEGER(count)));
    while (rows_next(rows)) {
        TrialHistory *history = &histories[rows_integer(rows, "trial") - 1];
        const char *outcome = rows_text(rows, "outcome");
        if (g_strcmp0(outcome, "answered") == 0)
            history->answered = true;
        else if (outcome)
            history->last_spoiled = rows_integer(rows, "place");
        if (!outcome || isnan(history->rate_hz)) {
            history->rate_hz = rows_number(rows, "rate_hz");
            history->level_db = rows_number(rows, "level_db");
        }
    }
    return histories;
}

Standing store_standing(Store *store, const char *id) {
    g_autoptr(Rows) row = sql_select(
        store,
        "SELECT (SELECT version FROM plans WHERE participant = ?1) AS version, "
        "count(*) AS total, sum(done) AS done, min(sitting) FILTER (WHERE NOT done) AS sitting, "
        "(SELECT sum(outcome <> 'answered') FROM answers WHERE participant = ?1) AS spoiled, "
        "(SELECT max(created_utc) FROM answers WHERE participant = ?1) AS last_utc "
        "FROM (SELECT sitting, trial IN "
        "(SELECT trial FROM answers WHERE participant = ?1 AND outcome = 'answered') AS done "
        "FROM trials WHERE participant = ?1 AND NOT practice)",
        WITH(TEXT(id)));
    if (!rows_next(row))
        return (Standing){0};
    Standing standing = {
        .version = (int)rows_integer(row, "version"),
        .done = (int)rows_integer(row, "done"),
        .total = (int)rows_integer(row, "total"),
        .sitting = (int)rows_integer(row, "sitting"),
        .spoiled = (int)rows_integer(row, "spoiled"),
    };
    const char *last_utc = rows_text(row, "last_utc");
    g_strlcpy(standing.last_utc, last_utc ? last_utc : "", sizeof standing.last_utc);
    return standing;
}
