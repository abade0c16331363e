// Devices that are played without a sound server, through PortAudio. For the child process only.
#pragma once

#include "harness/audio/device.h"
#include "harness/audio/feed.h"

void direct_list_devices(DeviceList *list);

// Plays the feed on a listed device for as long as the process lasts, and fills in its latency.
// Fails if another Earshot is using it.
bool direct_start(Device *device, Feed *feed, GError **error);
