#include "harness/store/devices.h"

#include "harness/store/sql.h"

#include <math.h>

static Value volume_of(const DeviceFacts *device) {
    return device->sink || device->has_mixer ? NUMBER(device->sink_volume_db) : NOTHING;
}

#define OUTPUT_OF(device)                                                                          \
    TEXT((device)->name), TEXT((device)->host_api), TEXT((device)->sink),                          \
        TEXT(*(device)->channels ? (device)->channels : NULL)
#define IS_OUTPUT                                                                                  \
    "sink IS ?3 AND (sink NOT NULL OR (device = ?1 AND host_api = ?2)) AND channels IS ?4 "
#define CALIBRATIONS                                                                               \
    "SELECT calibration, meter_db_spl - signal_dbfs AS full_scale, rate_hz FROM calibrations "
#define LATEST "ORDER BY calibration DESC"

void store_add_calibration(Store *store, const DeviceFacts *device, double signal_dbfs,
                           double meter_db_spl) {
    sql_run(store,
            "INSERT INTO calibrations (device, host_api, sink, channels, sink_volume_db, "
            "signal_dbfs, meter_db_spl, rate_hz) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(OUTPUT_OF(device), volume_of(device), NUMBER(signal_dbfs), NUMBER(meter_db_spl),
                 NUMBER(device->rate_hz)));
}

static Calibration select_calibration(Store *store, const char *sql, const Value *values) {
    g_autoptr(Rows) rows = sql_select(store, sql, values);
    if (!rows_next(rows))
        return (Calibration){0, NAN, NAN};
    return (Calibration){rows_integer(rows, "calibration"), rows_number(rows, "full_scale"),
                         rows_number(rows, "rate_hz")};
}

Calibration store_find_calibration(Store *store, const DeviceFacts *device) {
    return select_calibration(store,
                              CALIBRATIONS "WHERE " IS_OUTPUT
                                           "AND round(sink_volume_db, 2) IS round(?5, 2) " LATEST,
                              WITH(OUTPUT_OF(device), volume_of(device)));
}

Calibration store_last_calibration(Store *store) {
    return select_calibration(store, CALIBRATIONS LATEST, NULL);
}

bool store_calibrated_volume(Store *store, const DeviceFacts *device, double *volume_db) {
    g_autoptr(Rows) rows =
        sql_select(store, "SELECT sink_volume_db FROM calibrations WHERE " IS_OUTPUT LATEST,
                   WITH(OUTPUT_OF(device)));
    bool found = rows_next(rows);
    *volume_db = found ? rows_number(rows, "sink_volume_db") : NAN;
    return found;
}

int64_t store_add_setup(Store *store, const char *id, const DeviceFacts *device, bool resampled,
                        Calibration calibration) {
    return sql_insert(
        store,
        "INSERT INTO setups (device, host_api, sink, channels, participant, rate_hz, resampled, "
        "latency_ms, sink_rate_hz, sink_volume_db, calibration, program_version) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
        WITH(OUTPUT_OF(device), TEXT(id), NUMBER(device->rate_hz), INTEGER(resampled),
             NUMBER(device->latency_ms), device->sink ? NUMBER(device->sink_rate_hz) : NOTHING,
             volume_of(device), INTEGER(calibration.id), TEXT(EARSHOT_VERSION)));
}

PastLevel store_past_level(Store *store, int64_t setup) {
    g_autoptr(Rows) row =
        sql_select(store,
                   "SELECT coalesce(past.chosen_level_db, (SELECT level_db FROM presentations "
                   "WHERE setup = past.setup ORDER BY presentation DESC)) AS level_db, "
                   "past.sink_volume_db AS volume_db, "
                   "meter_db_spl - signal_dbfs AS full_scale, "
                   "coalesce(now.sink, now.device) = coalesce(past.sink, past.device) "
                   "AND now.channels IS past.channels AS is_same "
                   "FROM setups now JOIN setups past USING (participant) "
                   "LEFT JOIN calibrations ON calibrations.calibration = past.calibration "
                   "WHERE now.setup = ? AND level_db NOT NULL ORDER BY past.setup DESC LIMIT 1",
                   WITH(INTEGER(setup)));
    if (!rows_next(row))
        return (PastLevel){NAN, NAN, NAN, false};
    return (PastLevel){rows_number(row, "level_db"), rows_number(row, "volume_db"),
                       rows_number(row, "full_scale"), rows_integer(row, "is_same")};
}

UsedDevice store_last_device(Store *store, const char *id, Pool *pool) {
    g_autoptr(Rows) rows = sql_select(
        store,
        "SELECT device, host_api, sink, channels, participant IS ? COLLATE NOCASE AS own, "
        "created_utc, setup AS place FROM setups UNION ALL "
        "SELECT device, host_api, sink, channels, 0, created_utc, calibration FROM calibrations "
        "ORDER BY own DESC, created_utc DESC, place DESC LIMIT 1",
        WITH(TEXT(id)));
    if (!rows_next(rows))
        return (UsedDevice){0};
    return (UsedDevice){
        pool_text(pool, rows_text(rows, "device")), pool_text(pool, rows_text(rows, "host_api")),
        pool_text(pool, rows_text(rows, "sink")), pool_text(pool, rows_text(rows, "channels"))};
}
