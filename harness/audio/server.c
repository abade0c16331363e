#include "harness/audio/server.h"

#include <unistd.h>

#ifdef HAVE_LIBPULSE

#include <math.h>
#include <pulse/pulseaudio.h>
#include <stdlib.h>
#include <string.h>

// This process's sound, as the server sees it.
typedef struct {
    bool found, muted;
    uint32_t sink;
    pa_cvolume volume;
} Stream;

struct Server {
    pa_mainloop *loop;
    pa_context *context;
    bool changed;
    GHashTable *own_clients; // by index
    Stream stream;
    Sink sink;
};

typedef struct {
    const Device *route;
    DeviceList *list;
} Listing;

static bool step(Server *server) {
    return PA_CONTEXT_IS_GOOD(pa_context_get_state(server->context)) &&
           pa_mainloop_iterate(server->loop, true, NULL) >= 0;
}

static void complete(Server *server, pa_operation *operation) {
    if (!operation)
        return;
    while (pa_operation_get_state(operation) == PA_OPERATION_RUNNING && step(server))
        continue;
    pa_operation_unref(operation);
}

static void note_change(G_GNUC_UNUSED pa_context *context,
                        G_GNUC_UNUSED pa_subscription_event_type_t kind,
                        G_GNUC_UNUSED uint32_t index, void *data) {
    Server *server = data;
    server->changed = true;
}

Server *server_connect(void) {
    Server *server = g_new0(Server, 1);
    server->own_clients = g_hash_table_new(NULL, NULL);
    server->loop = pa_mainloop_new();
    server->context = pa_context_new(pa_mainloop_get_api(server->loop), "Earshot");
    if (!server->context || pa_context_connect(server->context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL))
        return NULL;
    while (pa_context_get_state(server->context) != PA_CONTEXT_READY)
        if (!step(server))
            return NULL;
    pa_context_set_subscribe_callback(server->context, note_change, server);
    complete(server, pa_context_subscribe(
                         server->context,
                         PA_SUBSCRIPTION_MASK_SINK | PA_SUBSCRIPTION_MASK_SINK_INPUT, NULL, NULL));
    return server;
}

static double volume_db(const pa_cvolume *volume, bool muted) {
    pa_volume_t loudest = volume->channels > 0 ? pa_cvolume_max(volume) : PA_VOLUME_NORM;
    return muted || loudest == PA_VOLUME_MUTED ? -INFINITY : pa_sw_volume_to_dB(loudest);
}

static bool is_balanced(const pa_cvolume *volume) {
    return volume->channels < 2 || volume->values[0] == volume->values[1];
}

static Sink describe_sink(const pa_sink_info *info) {
    Sink sink = {
        .rate_hz = info->sample_spec.rate,
        .volume_db = volume_db(&info->volume, info->mute),
        .stereo = info->sample_spec.channels >= 2,
        .balanced = is_balanced(&info->volume),
    };
    g_strlcpy(sink.address, info->name, sizeof sink.address);
    if (info->active_port)
        g_snprintf(sink.name, sizeof sink.name, "%s (%s)", info->name, info->active_port->name);
    else
        g_strlcpy(sink.name, info->name, sizeof sink.name);
    g_strlcpy(sink.description, info->description ? info->description : "",
              sizeof sink.description);
    return sink;
}

static void list_sink(G_GNUC_UNUSED pa_context *context, const pa_sink_info *info, int last,
                      void *data) {
    Listing *listing = data;
    if (last || listing->list->count == MOST_DEVICES)
        return;
    Device *device = &listing->list->items[listing->list->count++];
    *device = *listing->route;
    device->is_default = false;
    device->sink = describe_sink(info);
    device->rate_hz = device->sink.rate_hz;
}

void server_list_sinks(Server *server, const Device *route, DeviceList *list) {
    Listing listing = {route, list};
    if (server)
        complete(server, pa_context_get_sink_info_list(server->context, list_sink, &listing));
}

// PipeWire tells the process of a client, but not always that of a stream.
static void note_client(G_GNUC_UNUSED pa_context *context, const pa_client_info *info, int last,
                        void *own_clients) {
    const char *owner =
        last ? NULL : pa_proplist_gets(info->proplist, PA_PROP_APPLICATION_PROCESS_ID);
    if (owner && strtol(owner, NULL, 10) == getpid())
        g_hash_table_add(own_clients, GUINT_TO_POINTER(info->index));
}

static void note_stream(G_GNUC_UNUSED pa_context *context, const pa_sink_input_info *info, int last,
                        void *data) {
    Server *server = data;
    if (!last && g_hash_table_contains(server->own_clients, GUINT_TO_POINTER(info->client)))
        server->stream = (Stream){true, info->mute, info->sink, info->volume};
}

static bool find_stream(Server *server) {
    if (!server)
        return false;
    g_hash_table_remove_all(server->own_clients);
    server->stream.found = false;
    pa_context *context = server->context;
    complete(server, pa_context_get_client_info_list(context, note_client, server->own_clients));
    complete(server, pa_context_get_sink_input_info_list(context, note_stream, server));
    return server->stream.found && server->stream.sink != PA_INVALID_INDEX;
}

static void note_own_sink(G_GNUC_UNUSED pa_context *context, const pa_sink_info *info, int last,
                          void *data) {
    if (last)
        return;
    Server *server = data;
    server->sink = describe_sink(info);
    // With flat volumes, a stream's volume includes that of its sink.
    if (info->flags & PA_SINK_FLAT_VOLUME && !info->mute)
        server->sink.volume_db = 0;
    server->sink.volume_db += volume_db(&server->stream.volume, server->stream.muted);
    server->sink.balanced &= is_balanced(&server->stream.volume);
}

Sink server_own_sink(Server *server) {
    if (!find_stream(server))
        return (Sink){0};
    server->sink = (Sink){0};
    complete(server, pa_context_get_sink_info_by_index(server->context, server->stream.sink,
                                                       note_own_sink, server));
    return server->sink;
}

void server_wait_for_change(Server *server) {
    if (!server || !PA_CONTEXT_IS_GOOD(pa_context_get_state(server->context))) {
        pause();
        return;
    }
    while (!server->changed && step(server))
        continue;
    server->changed = false;
}

#else

Server *server_connect(void) {
    return NULL;
}

void server_list_sinks(G_GNUC_UNUSED Server *server, G_GNUC_UNUSED const Device *route,
                       G_GNUC_UNUSED DeviceList *list) {}

Sink server_own_sink(G_GNUC_UNUSED Server *server) {
    return (Sink){0};
}

void server_wait_for_change(G_GNUC_UNUSED Server *server) {
    pause();
}

#endif
