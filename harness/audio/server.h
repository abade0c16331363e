// The PulseAudio or PipeWire server. PortAudio sees nothing of what it does to the sound.
// For the child process only.
#pragma once

#include "harness/audio/device.h"

typedef struct Server Server;

// NULL if there is none, or if Earshot was built without libpulse. The calls below take NULL.
// The connection lasts as long as the process.
Server *server_connect(void);

// Adds a copy of `route` to the list for each sink.
void server_list_sinks(Server *server, const Device *route, DeviceList *list);

// The sink to which this process plays, with our own stream's volume counted in. Its name is
// empty if the sound does not go through the server.
Sink server_own_sink(Server *server);

// Returns when a sink or a stream may have changed.
void server_wait_for_change(Server *server);
