#include "harness/store/responses.h"

#include "harness/store/sql.h"

Rows *store_responses(Store *store, const char *id) {
    return sql_select(store, "SELECT * FROM responses WHERE participant = ? ORDER BY answer",
                      WITH(TEXT(id)));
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
