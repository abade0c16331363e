#include "tests/support/sound_server.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHANNELS = 2, GLANCE_US = 5000, PATIENCE_S = 60 };

// Its monitor and the recorder's stream take a cycle each, of 1,024 frames unless a test
// makes them longer.
enum { PIPEWIRE_LAG_US = 100000, PIPEWIRE_LAG_FRAMES = 2 * 1024 };

struct SoundServer {
    ServerKind kind;
    GArray *processes; // of GPid
    GPid pid, driver_pid;
    int rate_hz;
    char *address, *recorder_address;
    GHashTable *sink_modules;
};

static GMutex recording_lock;

// Sets a variable to a path in the working folder, and gives its value.
static const char *set_path(const char *variable, const char *prefix, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    g_autofree char *value = g_strconcat(prefix, path, NULL);
    g_setenv(variable, value, TRUE);
    return g_getenv(variable);
}

void sound_isolate(void) {
    g_assert_no_errno(g_mkdir_with_parents("sound", 0700));
    set_path("XDG_RUNTIME_DIR", "", "sound");
    set_path("PIPEWIRE_RUNTIME_DIR", "", "sound");
    set_path("PULSE_RUNTIME_PATH", "", "sound/pulse");
    set_path("PULSE_COOKIE", "", "sound/cookie");
    set_path("DBUS_SESSION_BUS_ADDRESS", "unix:path=", "sound/no-bus");
    set_path("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=", "sound/no-bus");
    const char *unpacked = build_path("servers/bin:");
    g_autofree char *programs = g_strconcat(unpacked, g_getenv("PATH"), NULL);
    g_setenv("PATH", programs, !g_str_has_prefix(g_getenv("PATH"), unpacked));
    g_setenv("JACK_DEFAULT_SERVER", "earshot-test-none", TRUE);
    g_unsetenv("DISPLAY");
    g_unsetenv("PULSE_SINK");
    g_unsetenv("PIPEWIRE_REMOTE");
    g_autofree char *configuration =
        g_strdup_printf("pcm.default { type pulse server \"%s\" }\n",
                        set_path("PULSE_SERVER", "unix:", "sound/pulse/native"));
    write_text(set_path("ALSA_CONFIG_PATH", "", "sound/alsa.conf"), configuration);
}

// A failed test aborts, and must leave nothing running. Where that is allowed, a server gets the
// priority that it has on a desktop.
static void prepare_helper(G_GNUC_UNUSED void *data) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpriority(PRIO_PROCESS, 0, -11);
}

static GPid start_helper(const char *line, int *output) {
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    g_autoptr(GError) error = NULL;
    GPid pid;
    g_spawn_async_with_pipes(NULL, words, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                 G_SPAWN_STDERR_TO_DEV_NULL |
                                 (output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL),
                             prepare_helper, NULL, &pid, NULL, output, NULL, &error);
    g_assert_no_error(error);
    return pid;
}

static void end_helper(GPid pid) {
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

static void wait_a_moment(int64_t since_us) {
    g_assert_cmpint(g_get_monotonic_time() - since_us, <, PATIENCE_S * G_USEC_PER_SEC);
    g_usleep(GLANCE_US);
}

// Gives what the command printed, or NULL if it failed.
static char *try_command(const char *line) {
    g_autofree char *output = NULL, *complaint = NULL;
    int status;
    g_assert_true(g_spawn_command_line_sync(line, &output, &complaint, &status, NULL));
    return status == 0 ? g_steal_pointer(&output) : NULL;
}

static char *try_control(const char *address, const char *arguments) {
    g_autofree char *line = g_strdup_printf("pactl --server '%s' %s", address, arguments);
    return try_command(line);
}

// Repeats a command until it prints the text.
static void await_output(const char *line, const char *text) {
    for (int64_t since_us = g_get_monotonic_time();; wait_a_moment(since_us)) {
        g_autofree char *output = try_command(line);
        if (output && strstr(output, text))
            return;
    }
}

static void await_control(const char *address, const char *arguments, const char *text) {
    g_autofree char *line = g_strdup_printf("pactl --server '%s' %s", address, arguments);
    await_output(line, text);
}

GPid sound_server_attach(SoundServer *server, const char *line) {
    GPid pid = start_helper(line, NULL);
    g_array_append_val(server->processes, pid);
    return pid;
}

static void start_pulseaudio(SoundServer *server) {
    g_autofree char *line = g_strdup_printf(
        "pulseaudio -n --daemonize=no --use-pid-file=no --exit-idle-time=-1 --realtime=no "
        "--high-priority=no --disable-shm=yes "
        "-L 'module-native-protocol-unix socket=\"%s\" auth-anonymous=1'",
        server->address + strlen("unix:"));
    server->pid = server->driver_pid = sound_server_attach(server, line);
    server->recorder_address = g_strdup(server->address);
}

static void configure(const char *folder, const char *text, const char *file) {
    g_autofree char *path = g_build_filename(g_getenv("XDG_CONFIG_HOME"), folder, file, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(parent, 0700));
    write_text(path, text);
}

// The recorder has a PulseAudio face of its own, so that it hears the gaps of the other.
static void start_pipewire(SoundServer *server) {
    g_autofree char *clock = g_strdup_printf("context.properties = { default.clock.rate = %d "
                                             "default.clock.min-quantum = 1024 }\n",
                                             server->rate_hz);
    configure("pipewire/pipewire.conf.d", clock, "test.conf");
    // These keep WirePlumber 0.4 and 0.5 away from the machine's own devices, and from logind.
    configure("wireplumber/main.lua.d",
              "for _, monitor in ipairs{alsa_monitor, v4l2_monitor, libcamera_monitor} do\n"
              "  monitor.enable = function() end\n"
              "end\n"
              "default_access.properties['enable-flatpak-portal'] = false\n",
              "89-test.lua");
    configure("wireplumber/bluetooth.lua.d", "bluez_monitor.enable = function() end\n",
              "89-test.lua");
    configure("wireplumber/wireplumber.conf.d",
              "wireplumber.profiles = { main = { hardware.audio = disabled\n"
              "  hardware.bluetooth = disabled hardware.video-capture = disabled } }\n",
              "test.conf");
    server->driver_pid = sound_server_attach(server, "pipewire");
    await_output("pw-metadata -n settings", "clock.rate");
    sound_server_attach(server, "wireplumber");
    server->pid = sound_server_attach(server, "pipewire-pulse");
    sound_server_attach(server, "env PULSE_RUNTIME_PATH=sound/recorder pipewire-pulse");
    server->recorder_address = g_strdup("unix:sound/recorder/native");
}

static SoundServer *server_new(ServerKind kind, int rate_hz) {
    sound_isolate();
    // A server forgets nothing, so each gets a memory of its own.
    char memory[] = "sound/state-XXXXXX";
    g_assert_nonnull(g_mkdtemp(memory));
    set_path("PULSE_STATE_PATH", "", memory);
    set_path("XDG_STATE_HOME", "", memory);
    g_assert_no_errno(g_mkdir_with_parents("sound/pulse", 0700));

    SoundServer *server = g_new(SoundServer, 1);
    *server = (SoundServer){
        .kind = kind,
        .processes = g_array_new(FALSE, FALSE, sizeof(GPid)),
        .rate_hz = rate_hz,
        .address = g_strdup(g_getenv("PULSE_SERVER")),
        .sink_modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return server;
}

SoundServer *sound_server_start_kind(ServerKind kind, int rate_hz) {
    SoundServer *server = server_new(kind, rate_hz);
    (kind == PIPEWIRE ? start_pipewire : start_pulseaudio)(server);
    await_control(server->address, "info", "");
    sound_server_add_sink(server, "headphones");
    await_control(server->recorder_address, "get-default-sink", "headphones");
    return server;
}

SoundServer *sound_server_start(int rate_hz) {
    return sound_server_start_kind(PULSEAUDIO, rate_hz);
}

SoundServer *sound_server_start_on_cards(ServerKind kind) {
    SoundServer *server = server_new(kind, 0);
    g_unsetenv("ALSA_CONFIG_PATH");
    if (kind == PULSEAUDIO) {
        server->pid = server->driver_pid =
            sound_server_attach(server, "pulseaudio --exit-idle-time=-1 --use-pid-file=no");
    } else {
        sound_server_attach(server, "dbus-daemon --session --address=unix:path=sound/no-bus");
        server->driver_pid = sound_server_attach(server, "pipewire");
        await_output("pw-metadata -n settings", "clock.rate");
        sound_server_attach(server, "wireplumber");
        server->pid = sound_server_attach(server, "pipewire-pulse");
    }
    await_control(server->address, "get-default-sink", "alsa_output");
    return server;
}

typedef struct {
    void (*test)(ServerKind kind);
    ServerKind kind;
} ServerTest;

static void run_server_test(const void *data) {
    const ServerTest *test = data;
    test->test(test->kind);
}

void sound_server_add_test(const char *path, void (*test)(ServerKind kind)) {
    for (ServerKind kind = PULSEAUDIO; kind <= PIPEWIRE; kind++) {
        g_autofree char *name = g_strconcat(path, kind ? "/pipewire" : "/pulseaudio", NULL);
        testing_count_case();
        g_test_add_data_func_full(name, g_memdup2(&(ServerTest){test, kind}, sizeof(ServerTest)),
                                  run_server_test, g_free);
    }
}

void sound_server_free(SoundServer *server) {
    for (size_t i = 0; i < server->processes->len; i++)
        end_helper(g_array_index(server->processes, GPid, i));
    g_array_unref(server->processes);
    g_hash_table_destroy(server->sink_modules);
    g_free(server->address);
    g_free(server->recorder_address);
    g_free(server);
}

GPid sound_server_pid(const SoundServer *server) {
    return server->pid;
}

GPid sound_server_driver_pid(const SoundServer *server) {
    return server->driver_pid;
}

int sound_server_control(const SoundServer *server, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *arguments = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *output = try_control(server->address, arguments);
    if (!output)
        g_error("pactl %s failed", arguments);
    return (int)strtol(output, NULL, 10);
}

void sound_server_await_sink(const SoundServer *server, const char *name) {
    g_autofree char *column = g_strdup_printf("\t%s\t", name);
    await_control(server->address, "list short sinks", column);
}

void sound_server_add_sink(SoundServer *server, const char *name) {
    int module = sound_server_control(
        server, "load-module module-null-sink sink_name=%s format=float32le rate=%d channels=2 %s",
        name, server->rate_hz, server->kind == PULSEAUDIO ? "norewinds=1" : "");
    sound_server_await_sink(server, name);
    g_hash_table_insert(server->sink_modules, g_strdup(name), GINT_TO_POINTER(module));
}

void sound_server_remove_sink(SoundServer *server, const char *name) {
    sound_server_control(server, "unload-module %d",
                         GPOINTER_TO_INT(g_hash_table_lookup(server->sink_modules, name)));
}

size_t recording_frames(const Recording *recording) {
    return recording->bytes->len / (recording->channels * sizeof(float));
}

const float *recording_samples(const Recording *recording) {
    return (const float *)recording->bytes->data;
}

static int64_t duration_us(const Recording *recording) {
    return (int64_t)recording_frames(recording) * G_USEC_PER_SEC / recording->rate_hz;
}

static void *read_recording(void *data) {
    Recording *recording = data;
    guint8 bytes[1 << 16];
    for (ssize_t count; (count = read(recording->pipe, bytes, sizeof bytes)) > 0;) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recording_lock);
        // Frames can only arrive late, so the earliest arrival tells when they were played.
        int64_t start_us = g_get_real_time() - duration_us(recording);
        g_byte_array_append(recording->bytes, bytes, (guint)count);
        recording->start_utc_us = MIN(recording->start_utc_us, start_us);
    }
    return NULL;
}

static bool has_reached(const Recording *recording, int64_t time_utc_us) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recording_lock);
    return recording->bytes->len > 0 &&
           recording->start_utc_us + duration_us(recording) > time_utc_us;
}

static void catch_up(const Recording *recording) {
    int64_t due_utc_us = g_get_real_time() + recording->lag_us;
    for (int64_t since_us = g_get_monotonic_time(); !has_reached(recording, due_utc_us);)
        wait_a_moment(since_us);
}

static Recording *record(const SoundServer *server, const char *sink, const char *map,
                         const char *options) {
    g_auto(GStrv) positions = g_strsplit(map, ",", -1);
    Recording *recording = g_new(Recording, 1);
    *recording = (Recording){server->rate_hz,
                             (int)g_strv_length(positions),
                             g_byte_array_new(),
                             .lag_us = server->kind == PIPEWIRE ? PIPEWIRE_LAG_US : 0,
                             .known_lag_frames = server->kind == PIPEWIRE ? PIPEWIRE_LAG_FRAMES : 0,
                             .start_utc_us = G_MAXINT64};
    g_autofree char *line = g_strdup_printf(
        "parec --server '%s' --device %s.monitor --format float32le --rate %d "
        "--channels %d --channel-map %s %s --raw",
        server->recorder_address, sink, server->rate_hz, recording->channels, map, options);
    recording->pid = start_helper(line, &recording->pipe);
    recording->reader = g_thread_new("recorder", read_recording, recording);
    catch_up(recording);
    return recording;
}

Recording *recording_start_on(const SoundServer *server, const char *sink, const char *map) {
    return record(server, sink, map, "--latency-msec 10");
}

Recording *recording_start_prompt(const SoundServer *server, const char *sink) {
    Recording *recording = record(server, sink, "front-left,front-right",
                                  "--latency-msec 3 --property pulse.min.frag=128/48000 --property "
                                  "pulse.min.quantum=128/48000");
    recording->known_lag_frames = 0;
    return recording;
}

Recording *recording_start(const SoundServer *server, const char *sink) {
    return recording_start_on(server, sink, "front-left,front-right");
}

double recording_keep_pair(Recording *recording, int left, int right) {
    size_t frames = recording_frames(recording);
    float *samples = (float *)recording->bytes->data;
    double dropped = 0;
    for (size_t i = 0; i < frames; i++) {
        const float *frame = samples + i * recording->channels;
        for (int channel = 1; channel <= recording->channels; channel++)
            dropped += channel == left || channel == right ? 0 : pow(frame[channel - 1], 2);
        float pair[CHANNELS] = {frame[left - 1], frame[right - 1]};
        memcpy(samples + i * CHANNELS, pair, sizeof pair);
    }
    g_byte_array_set_size(recording->bytes, (guint)(frames * CHANNELS * sizeof(float)));
    recording->channels = CHANNELS;
    return dropped;
}

void recording_listen(Recording *recording, double energies[CHANNELS]) {
    catch_up(recording);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&recording_lock);
    const float *samples = recording_samples(recording);
    energies[0] = energies[1] = 0;
    for (size_t i = recording->listened_frames * CHANNELS;
         i < recording_frames(recording) * CHANNELS; i++)
        energies[i % CHANNELS] += samples[i] * samples[i];
    recording->listened_frames = recording_frames(recording);
}

static void end_recorder(Recording *recording) {
    end_helper(recording->pid);
    g_thread_join(g_steal_pointer(&recording->reader));
    close(recording->pipe);
}

void recording_stop(Recording *recording) {
    catch_up(recording);
    end_recorder(recording);
}

void recording_free(Recording *recording) {
    if (recording->reader)
        end_recorder(recording);
    g_byte_array_unref(recording->bytes);
    g_free(recording);
}

double recording_time_utc_s(const Recording *recording, size_t frame) {
    return (double)recording->start_utc_us / G_USEC_PER_SEC +
           ((double)frame - recording->known_lag_frames) / recording->rate_hz;
}

gssize recording_find(const Recording *recording, size_t from, const float *samples,
                      size_t frames) {
    size_t count = frames * CHANNELS, loudest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabsf(samples[i]) > fabsf(samples[loudest]))
            loudest = i;
    for (size_t start = from; start + frames <= recording_frames(recording); start++) {
        const float *played = recording_samples(recording) + start * CHANNELS;
        size_t same = 0;
        while (played[loudest] == samples[loudest] && same < count && played[same] == samples[same])
            same++;
        if (same == count)
            return (gssize)start;
    }
    return -1;
}
