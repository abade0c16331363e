#include "harness/runner/study_output.h"

#include "harness/store/devices.h"

#include <math.h>

// With its channels, rate and volume, this fits the narrowest screen.
enum { SHORT_NAME_LETTERS = 32 };

Output *study_open_output(Study *study, const char *id, DeviceChoice choice, GError **error) {
    g_autoptr(Pool) pool = pool_new();
    UsedDevice used = store_last_device(study_store(study), id, pool);
    choice.name = used.name;
    choice.host_api = used.host_api;
    choice.sink = used.sink;
    if (!store_check(study_store(study), error) ||
        (used.channels && !channels_parse(used.channels, &choice.used_channels, error)))
        return NULL;
    return output_open(&choice, error);
}

DeviceFacts device_facts(const Device *device) {
    DeviceFacts facts = {
        .name = device->name,
        .host_api = device->host_api,
        .rate_hz = device->rate_hz,
        .latency_ms = 1000 * device->latency_s,
        .sink = *device->path ? device->path : NULL,
        .sink_rate_hz = device->hardware_rate_hz,
        .sink_volume_db = device->volume_db,
        .has_mixer = !isnan(device->volume_db),
    };
    if (device->has_unusual_channels)
        g_snprintf(facts.channels, sizeof facts.channels, "%d,%d", device->channels.left,
                   device->channels.right);
    return facts;
}

// A sink's name can fill a line, and its description says the same in words.
static char *short_name(const Device *device) {
    const char *name = device_label(device);
    if (g_utf8_strlen(name, -1) > SHORT_NAME_LETTERS && *device->description)
        name = device->description;
    if (g_utf8_strlen(name, -1) <= SHORT_NAME_LETTERS)
        return g_strdup(name);
    g_autofree char *start = g_utf8_substring(name, 0, SHORT_NAME_LETTERS - 3);
    return g_strconcat(start, "...", NULL);
}

char *device_summary(const Device *device) {
    g_autofree char *name = short_name(device);
    GString *summary = g_string_new(name);
    if (device->has_unusual_channels)
        g_string_append_printf(summary, " [%d,%d]", device->channels.left, device->channels.right);
    if (isnan(device->volume_db))
        g_string_append_printf(summary, " (%s, %g Hz)", device->host_api, device->rate_hz);
    else
        g_string_append_printf(summary, " (%g Hz, %.1f dB)", device->rate_hz, device->volume_db);
    return g_string_free(summary, FALSE);
}

bool study_check_calibration(Study *study, const DeviceFacts *device, GError **error) {
    Store *store = study_store(study);
    bool fits = !store_last_calibration(store).id || store_find_calibration(store, device).id;
    double volume_db;
    bool is_known = store_calibrated_volume(store, device, &volume_db);
    const char *name = device->sink ? device->sink : device->name;
    if (!store_check(store, error))
        return false;
    if (fits)
        return true;
    if (is_known && isnan(volume_db))
        return fail(error,
                    "%s was calibrated without a record of its mixer, so it may be louder "
                    "now. Run 'earshot calibrate'",
                    name);
    if (is_known)
        return fail(error,
                    "the volume of %s is %.1f dB, but it was calibrated at %.1f dB. Set it back, "
                    "or run 'earshot calibrate'",
                    name, device->sink_volume_db, volume_db);
    return fail(error,
                "this study is calibrated, but not for %s%s%s. Use the calibrated device and "
                "channels, or run 'earshot calibrate'",
                name, *device->channels ? " on channels " : "", device->channels);
}

bool study_calibrate(Study *study, const DeviceFacts *device, double signal_dbfs,
                     double meter_db_spl, GError **error) {
    Store *store = study_store(study);
    store_begin(store);
    store_add_calibration(store, device, signal_dbfs, meter_db_spl);
    return store_commit(store, error);
}
