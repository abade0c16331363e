// The feed as a stream of the sound server. ALSA's bridges can neither pin a stream to its sink,
// nor set its volume, nor tell every gap. For the child process only.
#pragma once

#include "harness/audio/feed.h"
#include "harness/audio/server.h"

typedef struct ServerStream ServerStream;

// Starts it on the device's sink, at full volume and at the device's rate. It ends rather than
// move to another sink, and is fed whenever the server is waited for.
ServerStream *server_stream_start(Server *server, const Device *device, Feed *feed, GError **error);
void server_stream_free(ServerStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ServerStream, server_stream_free)

// Where it plays now. Once it has ended, that is a device without a name.
Device server_stream_device(ServerStream *stream);
