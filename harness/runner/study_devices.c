// The sound devices that a study has used, and their calibrations.
#include "harness/store/devices.h"
#include "harness/study/study_state.h"

#include <math.h>

bool study_remembered_device(Study *study, const char *id, char **name, char **host_api,
                             char **sink, GError **error) {
    store_last_device(study->store, id, name, host_api, sink);
    return store_check(study->store, error);
}

bool study_check_calibration(Study *study, const DeviceFacts *device, GError **error) {
    Store *store = study->store;
    bool lacks_one = store_has_calibrations(store) && !store_find_calibration(store, device).id;
    double volume_db = store_calibrated_volume_db(store, device);
    if (!store_check(store, error))
        return false;
    if (lacks_one && !isnan(volume_db))
        return fail(error,
                    "the volume of %s is %.1f dB, but it was calibrated at %.1f dB. Set it back, "
                    "or run 'earshot calibrate'",
                    device->sink, device->sink_volume_db, volume_db);
    return !lacks_one || fail(error,
                              "this study is calibrated, but not for %s. Use the calibrated "
                              "device, or run 'earshot calibrate'",
                              device->sink ? device->sink : device->name);
}

bool study_calibrate(Study *study, const DeviceFacts *device, double signal_dbfs,
                     double meter_db_spl, GError **error) {
    store_begin(study->store);
    store_add_calibration(study->store, device, signal_dbfs, meter_db_spl);
    return store_commit(study->store, error);
}
