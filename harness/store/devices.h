// The sound devices that a study has used, and their calibrations.
#pragma once

#include "common/answer.h"
#include "common/pool.h"
#include "harness/store/store.h"

typedef struct {
    int64_t id;               // 0 if there is none
    double full_scale_db_spl; // what an RMS of 0 dBFS gives; NaN if there is none
    double rate_hz;           // of the output; NaN if unknown
} Calibration;

void store_add_calibration(Store *store, const DeviceFacts *device, double signal_dbfs,
                           double meter_db_spl);

// The latest for this sink or card, on these channels and at this volume.
Calibration store_find_calibration(Store *store, const DeviceFacts *device);

// The latest of all.
Calibration store_last_calibration(Store *store);

// Whether this sink or card was ever calibrated on these channels, and at which volume last: NaN if
// that was not known.
bool store_calibrated_volume(Store *store, const DeviceFacts *device, double *volume_db);

// Gives the ID of the new setup.
int64_t store_add_setup(Store *store, const char *id, const DeviceFacts *device, bool resampled,
                        Calibration calibration);

// The level that a participant last chose or listened at, on any output.
typedef struct {
    double level_db;                     // NaN if there is none
    double volume_db, full_scale_db_spl; // of the output then; NaN if unknown
    bool is_same_output;                 // as that of `setup`
} PastLevel;

PastLevel store_past_level(Store *store, int64_t setup);

// All NULL if there is none.
typedef struct {
    char *name, *host_api, *sink, *channels;
} UsedDevice;

// The participant's last device, else the study's.
UsedDevice store_last_device(Store *store, const char *id, Pool *pool);
