#include "harness/runner/study_output.h"

Output *study_open_output(Study *study, const char *id, const char *typed, GError **error) {
    g_autofree char *name = NULL, *host_api = NULL, *sink = NULL;
    if (!typed && !study_remembered_device(study, id, &name, &host_api, &sink, error))
        return NULL;
    return output_open(&(DeviceChoice){typed, name, host_api, sink}, error);
}

DeviceFacts device_facts(const Device *device) {
    return (DeviceFacts){
        .name = device->name,
        .host_api = device->host_api,
        .rate_hz = device->rate_hz,
        .latency_ms = 1000 * device->latency_s,
        .sink = device_is_sink(device) ? device->sink.path : NULL,
        .sink_rate_hz = device->sink.rate_hz,
        .sink_volume_db = device->sink.volume_db,
    };
}

char *device_summary(const Device *device) {
    if (!device_is_sink(device))
        return g_strdup_printf("%s (%s) at %g Hz", device->name, device->host_api, device->rate_hz);
    return g_strdup_printf("%s at %g Hz, volume %.1f dB", device->sink.path, device->rate_hz,
                           device->sink.volume_db);
}
