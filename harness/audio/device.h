// Where sound can go, and how a place is named so that it is found again after a replug.
#pragma once

#include "common/error.h"

enum { DEVICE_NAME_BYTES = 256, MOST_DEVICES = 128, MOST_CHANNELS = 256 };
enum { LOWEST_OUTPUT_RATE_HZ = 44100 };

// Faults that every back end can meet, for device_refuse.
#define DEVICE_IN_USE                                                                              \
    "is in use by another Earshot. Let that one end, or choose another with --device."
#define DEVICE_UNBALANCED "is louder on one side. Centre its balance."
#ifdef WITH_PULSEAUDIO
#define DEVICE_UNWATCHED                                                                           \
    "leads to a sound server that Earshot cannot watch. PipeWire needs pipewire-pulse, and any "   \
    "but the usual server must be named in PULSE_SERVER."
#else
#define DEVICE_UNWATCHED                                                                           \
    "leads to a sound server, which this build cannot watch. Choose a card with --device, or "     \
    "build Earshot with libpulse."
#endif

// The outputs of a device that lead to the ears, counted from 1. Zeros stand for its usual pair.
typedef struct {
    int left, right;
} Channels;

#define FIRST_CHANNELS ((Channels){1, 2})

// Reads "3,4".
bool channels_parse(const char *text, Channels *channels, GError **error);

// How many channels a stream needs to reach them, in whole pairs.
int channels_needed(Channels channels);

// A sound card, or a sink of a sound server with all that lies between it and the hardware. It
// points to nothing on the heap, so that it can pass between processes.
typedef struct {
    const struct Backend *backend;
    char name[DEVICE_NAME_BYTES];     // by which the back end knows it
    char host_api[DEVICE_NAME_BYTES]; // such as "ALSA" or "PipeWire"
    char title[DEVICE_NAME_BYTES];    // what users call it; a port tells headphones from speakers
    char path[2 * DEVICE_NAME_BYTES]; // a sink's title, or "VIRTUAL > HARDWARE"; empty for a card
    char description[DEVICE_NAME_BYTES];
    char fault[2 * DEVICE_NAME_BYTES]; // why it would spoil a test, as a message; or empty
    char card[DEVICE_NAME_BYTES]; // "hw:1,0" for all that share this output of a card; or empty
    int index;                    // the back end's number for it, which a replug changes
    bool is_default;
    int channel_count;
    Channels channels;
    bool has_unusual_channels; // they are not its front pair
    double rate_hz;            // at which it takes sound without resampling it
    double hardware_rate_hz;
    double volume_db; // the whole gain on the way; minus infinity if muted, and NaN if unseen
    double latency_s; // from handing a sound over to its leaving the output; known once it is open
} Device;

typedef struct {
    Device items[MOST_DEVICES];
    size_t count;
} DeviceList;

// What a user typed, or else a device that was used before, or else the default.
typedef struct {
    const char *typed; // the name of a device or a sink, or a part that only it has
    const char *name, *host_api;
    const char *sink;       // its path, which alone identifies it; NULL where there was no server
    Channels used_channels; // hold if the device that was used before is chosen again
    Channels channels;      // hold in any case
    bool low_latency;       // for sound that follows the head, at a greater risk of gaps
} DeviceChoice;

// Never gives another device than the one that was asked for. Its volume and fault are still those
// of its usual channels.
bool device_choose(const DeviceList *list, const DeviceChoice *choice, Device *chosen,
                   GError **error);

// Takes ALSA's card numbers out of the names, except where only they tell two devices apart, and
// makes these the titles.
void device_list_drop_card_numbers(DeviceList *list);

// Copies a name from the sound system as valid UTF-8, into DEVICE_NAME_BYTES.
void device_copy_name(char *name, const char *text);

// Sets the fault, unless there is one already: "the sound output 'CULPRIT' " and the reason.
void device_refuse(Device *device, const char *culprit, const char *reason);

// The path of a sink, or the title of a card.
const char *device_label(const Device *device);

// Fails for a device that would spoil the test.
bool device_check(const Device *device, GError **error);

// Fails, saying what has changed, unless the device plays as it did before.
bool device_check_unchanged(const Device *before, const Device *now, GError **error);
