// Where sound can go, and how a place is named so that it is found again after a replug.
#pragma once

#include "common/error.h"

enum { DEVICE_NAME_BYTES = 256, MOST_DEVICES = 128 };

// An output of a PulseAudio or PipeWire server.
typedef struct {
    char name[DEVICE_NAME_BYTES]; // with its port, which tells headphones from speakers; or empty
    char description[DEVICE_NAME_BYTES];
    char address[DEVICE_NAME_BYTES]; // by which the server knows it
    double rate_hz;
    double volume_db; // minus infinity if muted
    bool stereo, balanced;
} Sink;

// A stereo output of PortAudio, and the sink behind it, if any. It holds no pointers, so that it
// can pass between processes.
typedef struct {
    char name[DEVICE_NAME_BYTES];
    char host_api[DEVICE_NAME_BYTES];
    int index; // PortAudio's number for it, which a replug changes
    bool is_default;
    double rate_hz;
    double latency_s; // known once it is open
    Sink sink;
} Device;

// PortAudio's devices, then each sink with the device that leads to it.
typedef struct {
    Device items[MOST_DEVICES];
    size_t count;
} DeviceList;

// Either what a user typed, or a device that was used before, or neither for the default.
typedef struct {
    const char *typed; // the name of a device or a sink, or a part that only it has
    const char *name, *host_api, *sink; // `sink` is NULL where there was no server
} DeviceChoice;

// Never gives another device than the one that was asked for.
bool device_choose(const DeviceList *list, const DeviceChoice *choice, Device *chosen,
                   GError **error);

// Takes ALSA's card numbers out of the names, except where only they tell two devices apart.
void device_list_drop_card_numbers(DeviceList *list);

// What users call it: its sink, or else its own name.
const char *device_title(const Device *device);

// Fails for a sink that would spoil the test: a dummy, muted, mono, or louder on one side.
bool sink_check(const Sink *sink, GError **error);

// Fails, saying what has changed, unless the sink plays as it did before.
bool sink_check_unchanged(const Sink *before, const Sink *now, GError **error);
