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

Rows *store_fit_outcome(Store *store, const char *id) {
    return sql_select(
        store,
        "SELECT verdict, method, file FROM fits LEFT JOIN (SELECT * FROM rankings WHERE rank = 1) "
        "USING (participant) WHERE participant = ? ORDER BY method",
        WITH(TEXT(id)));
}

bool store_has_pointer_elevations(Store *store) {
    return sql_integer(
        store, "SELECT EXISTS (SELECT 1 FROM answers WHERE pointer_start_elevation_deg <> 0)",
        NULL);
}

bool store_has_interpolation(Store *store) {
    return sql_integer(store, "SELECT EXISTS (SELECT 1 FROM stimuli WHERE interpolated)", NULL);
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
    return sql_select(
        store,
        "SELECT method, conditions.notes, sum(count(limited_inputs)) OVER each_method AS limited, "
        "count(*) OVER each_method = 1 AS is_common, "
        "row_number() OVER (PARTITION BY method ORDER BY count(*) DESC) AS variant FROM conditions "
        "JOIN participants USING (participant) WHERE exclusion IS NULL "
        "AND participant IN (SELECT participant FROM answers) GROUP BY method, conditions.notes "
        "WINDOW each_method AS (PARTITION BY method) ORDER BY method, variant",
        NULL);
}

Rows *store_failed_fits(Store *store) {
    return sql_select(store,
                      "SELECT verdict, group_concat(participant, ', ') AS participants FROM fits "
                      "JOIN participants USING (participant) "
                      "WHERE exclusion IS NULL AND verdict <> 'fitted' GROUP BY verdict",
                      NULL);
}

Rows *store_picks(Store *store) {
    return sql_select(
        store,
        "SELECT method, file, count(*) AS listeners, "
        "(SELECT max(rank) FROM rankings other WHERE other.method = rankings.method) AS candidates "
        "FROM rankings JOIN participants USING (participant) WHERE exclusion IS NULL AND rank = 1 "
        "GROUP BY method, file ORDER BY method, listeners DESC, file",
        NULL);
}
