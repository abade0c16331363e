// What ALSA knows of a device, and PortAudio does not tell. For the child process only.
#pragma once

#include "harness/audio/device.h"

typedef enum {
    ALSA_DIRECT,          // or not ALSA's at all
    ALSA_BRIDGE,          // it hands the sound to PulseAudio or PipeWire
    ALSA_ALTERING_BRIDGE, // it does so after plugins that change the sound
} AlsaKind;

AlsaKind alsa_kind(const char *host_api, const char *name);

// Makes a bridge open a stream that never plays, so that the server shows where it leads.
// Gives NULL on failure.
typedef struct AlsaProbe AlsaProbe;
AlsaProbe *alsa_probe_start(const Device *bridge);
void alsa_probe_free(AlsaProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AlsaProbe, alsa_probe_free)

// A text that is the same for all devices that share one output of a sound card.
char *alsa_identity(const Device *device);
