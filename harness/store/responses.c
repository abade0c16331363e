#include "harness/store/responses.h"

#include "common/text.h"
#include "harness/store/sql.h"

#include <math.h>

Rows *store_responses(Store *store, const char *id) {
    return sql_select(store, "SELECT * FROM responses WHERE participant = ? ORDER BY answer",
                      WITH(TEXT(id)));
}

static char *offset_text(double offset_db) {
    return g_strdup_printf("%.0f dB %s", fabs(offset_db), offset_db < 0 ? "below" : "above");
}

char *store_deviations(Store *store, const char *id, double level_db_spl) {
    // Without a calibration, the protocol's level is a gain of 0 dB.
    g_autoptr(Rows) rows = sql_select(
        store,
        "SELECT round(min(offset_db)) AS lowest, round(max(offset_db)) AS highest, "
        "(SELECT count(*) FROM events WHERE participant = ?1 AND kind = 'side check' AND detail "
        "LIKE 'failed%') AS failures "
        "FROM (SELECT level_db + coalesce(meter_db_spl - signal_dbfs - ?2 + "
        "(SELECT avg(mean_level_dbfs) FROM conditions WHERE participant = ?1), 0) AS offset_db "
        "FROM (SELECT DISTINCT setup, level_db FROM answers WHERE participant = ?1 AND answered_by "
        "<> 'model') "
        "JOIN setups USING (setup) LEFT JOIN calibrations USING (calibration))",
        WITH(TEXT(id), NUMBER(level_db_spl)));
    if (!rows_next(rows))
        return NULL;
    double lowest_db = rows_number(rows, "lowest"), highest_db = rows_number(rows, "highest");
    int failures = (int)rows_integer(rows, "failures");
    g_autofree char *lowest = offset_text(lowest_db), *highest = offset_text(highest_db);
    g_autoptr(GPtrArray) parts = texts_new();
    if (lowest_db < 0 && highest_db > 0)
        texts_add(parts, "level from %s to %s the protocol's", lowest, highest);
    else if (lowest_db < 0 || highest_db > 0)
        texts_add(parts, "level %s%s the protocol's", lowest_db < highest_db ? "up to " : "",
                  lowest_db < 0 ? lowest : highest);
    if (failures > 0)
        texts_add(parts, "%d failed side check%s", failures, plural(failures));
    return texts_join(parts, "; ");
}

bool store_was_played(Store *store, const char *method, const char *sha256) {
    return sql_integer(store,
                       "SELECT EXISTS (SELECT 1 FROM conditions JOIN trials USING (participant, "
                       "method) JOIN answers USING (participant, trial) "
                       "WHERE method = ? AND origin_sha256 = ?)",
                       WITH(TEXT(method), TEXT(sha256)));
}

Rows *store_listener_models(Store *store) {
    return sql_select(
        store, "SELECT DISTINCT detail FROM events WHERE kind = 'listener' AND detail IS NOT NULL",
        NULL);
}

Rows *store_setups_used(Store *store) {
    return sql_select(
        store,
        "SELECT DISTINCT setups.program_version, setups.device, setups.sink, setups.rate_hz, "
        "resampled, sink_rate_hz, round(meter_db_spl - signal_dbfs + level_db + "
        "(SELECT avg(mean_level_dbfs) FROM conditions WHERE participant = used.participant)) "
        "AS level_db_spl FROM (SELECT DISTINCT participant, setup, level_db FROM answers) used "
        "JOIN setups USING (participant, setup) JOIN participants USING (participant) "
        "LEFT JOIN calibrations USING (calibration) WHERE exclusion IS NULL ORDER BY level_db_spl",
        NULL);
}

Rows *store_condition_notes(Store *store) {
    return sql_select(store,
                      "SELECT DISTINCT method, conditions.notes, "
                      "count(limited_inputs) OVER (PARTITION BY method) AS limited FROM conditions "
                      "JOIN participants USING (participant) WHERE exclusion IS NULL "
                      "AND participant IN (SELECT participant FROM answers) ORDER BY method",
                      NULL);
}
