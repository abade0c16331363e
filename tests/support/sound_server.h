// A private PulseAudio or PipeWire server in the working folder, and a recorder of what is played
// on it.
#pragma once

#include "tests/support/testing.h"

// Hides the machine's own sound devices and servers from this process and its children.
// Afterwards the only device is "default", which works while a SoundServer runs.
void sound_isolate(void);

typedef struct SoundServer SoundServer;

typedef enum { PULSEAUDIO, PIPEWIRE } ServerKind;

// Isolates, and starts a server whose only sink is "headphones". One may run at a time.
SoundServer *sound_server_start_kind(ServerKind kind, int rate_hz);

// The same for PulseAudio.
SoundServer *sound_server_start(int rate_hz);

// Starts one with a desktop's settings, on the machine's cards. Only for an emulated machine.
SoundServer *sound_server_start_on_cards(ServerKind kind);

// Adds a test twice, as PATH/pulseaudio and PATH/pipewire.
void sound_server_add_test(const char *path, void (*test)(ServerKind kind));

// Kills it, as a crash would.
void sound_server_free(SoundServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SoundServer, sound_server_free)

// The process that takes the streams and, under PipeWire, the one that drives them.
GPid sound_server_pid(const SoundServer *server);
GPid sound_server_driver_pid(const SoundServer *server);

// Starts a program, such as a filter, that ends with the server.
GPid sound_server_attach(SoundServer *server, const char *line);

// Runs pactl on the server, and gives the number that it prints: that of a loaded module.
int sound_server_control(const SoundServer *server, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Returns once the server lists the sink.
void sound_server_await_sink(const SoundServer *server, const char *name);

void sound_server_add_sink(SoundServer *server, const char *name);
void sound_server_remove_sink(SoundServer *server, const char *name);

typedef struct {
    int rate_hz, channels;
    GByteArray *bytes;
    int64_t lag_us;       // how long a frame may take to reach the recorder
    int known_lag_frames; // how long it takes at the least
    int64_t start_utc_us; // when the first frame reached it
    size_t listened_frames;
    GPid pid;
    int pipe;
    GThread *reader;
} Recording;

// Records a sink from now on. The members may be read after recording_stop.
Recording *recording_start(const SoundServer *server, const char *sink);

// The same in short fragments, for short cycles. Its times are those of arrival at the recorder.
Recording *recording_start_prompt(const SoundServer *server, const char *sink);

// The same for a sink with this channel map. All that reads samples needs recording_keep_pair
// first.
Recording *recording_start_on(const SoundServer *server, const char *sink, const char *map);

// Makes a stopped recording stereo, and gives the energy of the channels that it drops. They are
// counted from 1.
double recording_keep_pair(Recording *recording, int left, int right);

// The energy in the left and right channel of all that was played since the last such call.
void recording_listen(Recording *recording, double energies[2]);

// Returns once everything that was played before the call is in the recording.
void recording_stop(Recording *recording);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

// [frames][2], left first.
const float *recording_samples(const Recording *recording);
size_t recording_frames(const Recording *recording);

// When a frame left the sink, with the known delay of the way to the recorder taken off.
double recording_time_utc_s(const Recording *recording, size_t frame);

// The first frame, at or after `from`, where exactly these stereo samples were played; or -1.
gssize recording_find(const Recording *recording, size_t from, const float *samples, size_t frames);
