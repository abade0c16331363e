#include "harness/audio/player.h"

#include "harness/audio/alsa.h"
#include "harness/audio/direct.h"
#include "harness/audio/server_stream.h"

#include <unistd.h>

enum { GLANCE_US = 2000, BRIDGE_GLANCES = 1000 };

static void list_sinks(Server *server, DeviceList *list) {
    g_autoptr(Mixer) mixer = server ? server_read_mixer(server) : NULL;
    for (size_t i = 0; mixer && i < mixer->sinks->len && list->count < MOST_DEVICES; i++)
        list->items[list->count++] =
            mixer_follow(mixer, &g_array_index(mixer->sinks, MixerSink, i), NULL);
}

void player_list_devices(void *player) {
    Player *shared = player;
    direct_list_devices(&shared->list);
    list_sinks(server_connect(), &shared->list);
    shared->ready = true;
}

// Puts the sink to which one of ALSA's bridges leads in its place.
static bool cross_bridge(Server *server, Device *device, GError **error) {
    int64_t earlier = server ? server_newest_own_stream(server) : 0;
    g_autoptr(AlsaProbe) probe = server ? alsa_probe_start(device) : NULL;
    for (int i = 0; probe && i < BRIDGE_GLANCES; i++, g_usleep(GLANCE_US)) {
        int64_t newest = server_newest_own_stream(server);
        g_autoptr(Mixer) mixer = server_read_mixer(server);
        const MixerStream *stream = newest > earlier ? mixer_stream(mixer, (uint32_t)newest) : NULL;
        const MixerSink *sink = stream ? mixer_sink(mixer, stream->sink) : NULL;
        if (sink) {
            *device = mixer_follow(mixer, sink, NULL);
            return true;
        }
    }
    return fail(error,
                "'%s' leads to a sound server that Earshot cannot watch. PipeWire needs "
                "pipewire-pulse, and any but the usual server must be named in PULSE_SERVER.",
                device->name);
}

static bool fail_altered(const char *name, GError **error) {
    return fail(error,
                "ALSA's device '%s' alters the sound on its way to the sound server. Choose a sink "
                "from 'earshot devices' with --device, and calibrate again if you had calibrated.",
                name);
}

static bool choose(Server *server, const DeviceChoice *choice, DeviceList *list, Device *device,
                   GError **error) {
    if (!choice->sink)
        direct_list_devices(list);
    list_sinks(server, list);
    return device_choose(list, choice, device, error);
}

static bool find_device(Server *server, const DeviceChoice *choice, DeviceList *list,
                        Device *device, GError **error) {
    if (choice->sink && alsa_kind(choice->host_api, choice->name) == ALSA_ALTERING_BRIDGE)
        return fail_altered(choice->name, error);
    // On a desktop this spares PortAudio's slow trial of every device.
    bool wants_default = !choice->typed && !choice->name;
    *device = (Device){.name = "default", .host_api = "ALSA", .rate_hz = LOWEST_OUTPUT_RATE_HZ};
    bool found = wants_default && alsa_kind(device->host_api, device->name) != ALSA_DIRECT;
    if (!found && !choose(server, choice, list, device, error))
        return false;

    AlsaKind kind = alsa_kind(device->host_api, device->name);
    if (kind == ALSA_ALTERING_BRIDGE)
        return fail_altered(device->name, error);
    if (kind == ALSA_BRIDGE && choice->name)
        return fail(error, "'%s' now plays through a sound server. Choose it again with --device.",
                    device->name);
    if (kind == ALSA_BRIDGE && !cross_bridge(server, device, error))
        return false;
    if (wants_default && !g_str_equal(device->sink.path, device->sink.name))
        return fail(
            error,
            "the default sound output is a virtual one, '%s', which may alter the sound. "
            "Choose the headphones' own with --device, or this one if it belongs to the test.",
            device->sink.path);
    return device_check(device, error);
}

// An idle sink may change its rate when it wakes, and would then resample unseen.
static ServerStream *start_on_sink(Server *server, Device *device, Feed *feed, GError **error) {
    g_autoptr(ServerStream) stream = server_stream_start(server, device, feed, error);
    if (!stream)
        return NULL;
    Device awake = server_stream_device(stream);
    if (device_is_sink(&awake) && awake.rate_hz != device->rate_hz) {
        g_clear_pointer(&stream, server_stream_free);
        device->rate_hz = awake.rate_hz;
        stream = server_stream_start(server, device, feed, error);
    }
    device->sink.rate_hz = awake.sink.rate_hz;
    device->sink.volume_db = awake.sink.volume_db;
    device->latency_s = awake.latency_s;
    return g_steal_pointer(&stream);
}

static void play_on_sink(Server *server, Player *player, GError **error) {
    g_autoptr(ServerStream) stream = start_on_sink(server, &player->device, &player->feed, error);
    while (stream) {
        Device now = server_stream_device(stream);
        if (!device_check_unchanged(&player->device, &now, error))
            return;
        player->ready = true;
        server_wait_for_change(server);
    }
}

static void play_directly(Player *player, GError **error) {
    player->ready = direct_start(&player->device, &player->feed, error);
    while (player->ready)
        pause();
}

void player_play(void *player) {
    Player *shared = player;
    g_autoptr(GError) error = NULL;
    Server *server = server_connect();
    if (find_device(server, shared->choice, &shared->list, &shared->device, &error)) {
        if (device_is_sink(&shared->device))
            play_on_sink(server, shared, &error);
        else
            play_directly(shared, &error);
    }
    g_strlcpy(shared->problem, error->message, sizeof shared->problem);
}
