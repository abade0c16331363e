#include "harness/audio/player.h"

#include "harness/audio/server.h"

#include <portaudio.h>
#include <string.h>

// Onsets are corrected for latency, so a deep buffer costs nothing and prevents underruns.
static const double LATENCY_S = 0.1;
static const double LONGEST_DELAY_S = 2;
enum { GLANCE_US = 2000, SINK_GLANCES = 200 };

static void copy_name(char *name, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, strnlen(text, DEVICE_NAME_BYTES / 2));
    g_strlcpy(name, valid, DEVICE_NAME_BYTES);
}

// The device that leads to the sound server: its own bridge, if ALSA has one.
static const Device *server_route(const DeviceList *list) {
    const Device *route = NULL;
    for (const Device *device = list->items; device < list->items + list->count; device++) {
        if (strcmp(device->name, "pulse") == 0 || strcmp(device->name, "pipewire") == 0)
            return device;
        if (device->is_default)
            route = device;
    }
    return route;
}

static void list_devices(Server *server, DeviceList *list) {
    g_setenv("JACK_NO_START_SERVER", "1", TRUE);
    int count = Pa_Initialize() == paNoError ? Pa_GetDeviceCount() : 0;
    for (int index = 0; index < count && list->count < MOST_DEVICES; index++) {
        const PaDeviceInfo *info = Pa_GetDeviceInfo(index);
        if (info->maxOutputChannels < FEED_CHANNELS)
            continue;
        Device *device = &list->items[list->count++];
        copy_name(device->name, info->name);
        copy_name(device->host_api, Pa_GetHostApiInfo(info->hostApi)->name);
        device->index = index;
        device->is_default = index == Pa_GetDefaultOutputDevice();
        device->rate_hz = info->defaultSampleRate; // one that ALSA need not convert
    }
    device_list_drop_card_numbers(list);
    const Device *route = server_route(list);
    if (route)
        server_list_sinks(server, route, list);
}

void player_list_devices(void *player) {
    Player *shared = player;
    list_devices(server_connect(), &shared->list);
    shared->ready = true;
}

static int fill(G_GNUC_UNUSED const void *input, void *output, unsigned long frames,
                const PaStreamCallbackTimeInfo *times, PaStreamCallbackFlags flags, void *data) {
    Feed *feed = data;
    // The origin of PortAudio's clock varies, and some host APIs give no times at all.
    double delay_s = times->outputBufferDacTime - times->currentTime;
    if (delay_s <= 0 || delay_s > LONGEST_DELAY_S)
        delay_s = feed->buffered_s;
    feed_fill(feed, &(Block){output, frames, monotonic_s(), delay_s, flags & paOutputUnderflow});

    // ALSA's null and file devices have no clock, and would take a core and fill a disk.
    double excess_s = feed_lead_s(feed) - LONGEST_DELAY_S;
    if (excess_s > 0)
        g_usleep((gulong)(excess_s * G_USEC_PER_SEC));
    return paContinue;
}

static PaStream *start_stream(Device *device, Feed *feed, GError **error) {
    PaStreamParameters format = {device->index, FEED_CHANNELS, paFloat32, LATENCY_S, NULL};
    PaStream *stream;
    PaError status = Pa_OpenStream(&stream, NULL, &format, device->rate_hz,
                                   paFramesPerBufferUnspecified, paNoFlag, fill, feed);
    if (status == paNoError) {
        device->latency_s = Pa_GetStreamInfo(stream)->outputLatency;
        feed->rate_hz = device->rate_hz;
        feed->buffered_s = device->latency_s;
        feed->steady_blocks = 0;
        status = Pa_StartStream(stream);
    }
    if (status != paNoError)
        return fail_null(error, "cannot open the sound output '%s' at %g Hz: %s.",
                         device_title(device), device->rate_hz, Pa_GetErrorText(status));
    while (!feed_is_steady(feed))
        g_usleep(GLANCE_US);
    return stream;
}

// A stream takes a moment to show on the server, and ALSA makes a new one after each underrun.
static Sink find_sink(Server *server, bool expected) {
    Sink sink = server_own_sink(server);
    for (int i = 0; expected && !*sink.name && i < SINK_GLANCES; i++) {
        g_usleep(GLANCE_US);
        sink = server_own_sink(server);
    }
    return sink;
}

// Starts the stream, on the device's sink if it has one, and fills in the sink that it reaches.
static PaStream *start_on_sink(Server *server, Device *device, Feed *feed, GError **error) {
    Sink wanted = device->sink;
    if (*wanted.name) {
        g_setenv("PULSE_SINK", wanted.address, TRUE);
        g_setenv("PIPEWIRE_NODE", wanted.address, TRUE);
    }
    PaStream *stream = start_stream(device, feed, error);
    if (!stream)
        return NULL;
    device->sink = find_sink(server, *wanted.name);
    if (*wanted.name && strcmp(device->sink.name, wanted.name) != 0)
        return fail_null(error, "ALSA's device '%s' is set up to play elsewhere than on '%s'.",
                         device->name, wanted.name);
    return !*device->sink.name || sink_check(&device->sink, error) ? stream : NULL;
}

static bool open_device(Server *server, Device *device, Feed *feed, GError **error) {
    PaStream *stream = start_on_sink(server, device, feed, error);
    if (!stream)
        return false;
    if (!*device->sink.name || device->sink.rate_hz == device->rate_hz)
        return true;

    // The server would resample unseen. Play at its own rate.
    Pa_CloseStream(stream);
    device->rate_hz = device->sink.rate_hz;
    return start_on_sink(server, device, feed, error);
}

static void play_until_changed(Player *player, GError **error) {
    Server *server = server_connect();
    list_devices(server, &player->list);
    if (!device_choose(&player->list, player->choice, &player->device, error) ||
        !open_device(server, &player->device, &player->feed, error))
        return;
    if (player->choice->name && !player->choice->sink && *player->device.sink.name) {
        fail(error, "'%s' now plays through a sound server, on '%s'. Choose it with --device.",
             player->device.name, player->device.sink.name);
        return;
    }
    player->ready = true;

    Sink sink;
    do {
        server_wait_for_change(server);
        sink = find_sink(server, *player->device.sink.name);
    } while (sink_check_unchanged(&player->device.sink, &sink, error));
}

void player_play(void *player) {
    Player *shared = player;
    g_autoptr(GError) error = NULL;
    play_until_changed(shared, &error);
    g_strlcpy(shared->problem, error->message, sizeof shared->problem);
}
