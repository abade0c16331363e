#include "harness/audio/alsa.h"

#include "harness/audio/feed.h"

#include <alsa/asoundlib.h>

enum { PROBE_BUFFER_US = 100000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(snd_pcm_t, snd_pcm_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(snd_pcm_info_t, snd_pcm_info_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(snd_output_t, snd_output_close)

// PortAudio lists ALSA's plugins under their own names. A card itself it names otherwise, and that
// only one program can open.
static snd_pcm_t *open_plugin(const char *host_api, const char *name) {
    snd_pcm_t *pcm;
    bool opened = g_strcmp0(host_api, "ALSA") == 0 &&
                  snd_pcm_open(&pcm, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK) == 0;
    return opened ? pcm : NULL;
}

// A dump names the plugins from first to last. `plug` only converts where it must.
AlsaKind alsa_kind(const char *host_api, const char *name) {
    g_autoptr(snd_pcm_t) pcm = open_plugin(host_api, name);
    g_autoptr(snd_output_t) dump = NULL;
    if (!pcm || snd_output_buffer_open(&dump) != 0)
        return ALSA_DIRECT;
    snd_pcm_dump(pcm, dump);
    snd_output_putc(dump, '\0');
    char *plugins;
    snd_output_buffer_string(dump, &plugins);
#define BRIDGE "ALSA <-> (PulseAudio|PipeWire)"
    if (g_regex_match_simple("^(Plug PCM: )*" BRIDGE, plugins, 0, 0))
        return ALSA_BRIDGE;
    return g_regex_match_simple(BRIDGE, plugins, 0, 0) ? ALSA_ALTERING_BRIDGE : ALSA_DIRECT;
}

AlsaProbe *alsa_probe_start(const Device *bridge) {
    g_autoptr(snd_pcm_t) pcm = open_plugin(bridge->host_api, bridge->name);
    if (!pcm || snd_pcm_set_params(pcm, SND_PCM_FORMAT_FLOAT, SND_PCM_ACCESS_RW_INTERLEAVED,
                                   FEED_CHANNELS, (unsigned)bridge->rate_hz, true, PROBE_BUFFER_US))
        return NULL;
    return (AlsaProbe *)g_steal_pointer(&pcm);
}

void alsa_probe_free(AlsaProbe *probe) {
    snd_pcm_close((snd_pcm_t *)probe);
}

char *alsa_identity(const Device *device) {
    g_autoptr(snd_pcm_t) pcm = open_plugin(device->host_api, device->name);
    g_autoptr(snd_pcm_info_t) info = NULL;
    if (pcm && snd_pcm_info_malloc(&info) == 0 && snd_pcm_info(pcm, info) == 0 &&
        snd_pcm_info_get_card(info) >= 0)
        return g_strdup_printf("hw:%d,%u", snd_pcm_info_get_card(info),
                               snd_pcm_info_get_device(info));
    // Without a card, a name means whatever the configuration says.
    const char *configuration = g_getenv("ALSA_CONFIG_PATH");
    return g_strjoin("\n", device->host_api, device->name,
                     configuration ? configuration : g_get_home_dir(), NULL);
}
