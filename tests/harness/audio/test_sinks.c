// What a sound server may do to the sound behind Earshot's back.
#include "tests/harness/audio/playing.h"

#define TYPED(name) ((DeviceChoice){.typed = (name)})

static void control_own_stream(const char *command, const char *value) {
    shell_ok("pactl %s $(pactl list short sink-inputs | tail -n 1 | cut -f 1) %s", command, value);
}

// The two servers differ in whether a module is up when pactl returns.
static void await_streams(int count) {
    shell_ok("until [ $(pactl list short sink-inputs | cut -f 2 | grep -vc 4294967295) = %d ]\n"
             "do sleep .02; done",
             count);
}

static void test_chosen_and_watched(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, 48000);
    sound_server_add_sink(server, "booth");
    sound_server_control(server, "set-sink-volume booth 50%%");
    g_autoptr(Output) output = open_output(TYPED("BOO"));
    const Device *device = output_device(output);
    g_assert_cmpstr(device->path, ==, "booth");
    g_assert_cmpstr(device->host_api, ==, kind == PIPEWIRE ? "PipeWire" : "PulseAudio");
    g_assert_cmpfloat(device->rate_hz, ==, 48000);
    g_assert_cmpfloat_with_epsilon(device->volume_db, HALF_VOLUME_DB, 0.01);

    sound_server_control(server, "set-sink-volume headphones 10%%");
    sound_server_control(server, "set-sink-volume booth 100%%");
    assert_lost(output, "changed from -18.1 to 0.0 dB");
}

static void test_unfit_are_refused(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    sound_server_control(server, "set-sink-volume headphones 100%% 80%%");
    assert_refused((DeviceChoice){0}, "louder on one side");
    sound_server_control(server, "set-sink-mute headphones 1");
    assert_refused((DeviceChoice){0}, "muted");
    assert_refused((DeviceChoice){.name = "gone", .sink = "gone"}, "'gone' is not there");

    const char *const sinks[][3] = {
        {"phone", "channels=1", "is mono"},
        {"headset", "rate=16000", "runs at 16000 Hz"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sinks); i++) {
        sound_server_control(server, "load-module module-null-sink sink_name=%s %s", sinks[i][0],
                             sinks[i][1]);
        sound_server_await_sink(server, sinks[i][0]);
        assert_refused(TYPED(sinks[i][0]), sinks[i][2]);
    }
}

static void test_in_use_is_refused(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    g_autoptr(Output) first = open_output((DeviceChoice){0});
    assert_refused((DeviceChoice){0}, "'headphones' is in use");
    sound_server_control(server, "load-module module-remap-sink sink_name=side master=headphones");
    await_streams(2);
    assert_refused(TYPED("side"), "'headphones' is in use");
    sound_server_add_sink(server, "booth");
    g_autoptr(Output) second = open_output(TYPED("booth"));
    g_assert_cmpint(output_state(first, NULL), ==, OUTPUT_READY);

    // Of two that start together, one plays.
    g_clear_pointer(&first, output_free);
    await_streams(2);
    DeviceChoice choice = {.name = "headphones", .sink = "headphones"};
    g_autoptr(Output) one = output_open(&choice, NULL), other = output_open(&choice, NULL);
    g_assert_cmpint(output_wait(one, NULL) + output_wait(other, NULL), ==, 1);
}

static void test_nothing_reaches_the_speakers(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    sound_server_add_sink(server, "speakers");
    g_autoptr(Recording) speakers = recording_start(server, "speakers");
    Random random = random_from_seed(1);
    g_autoptr(Sound) sound = stereo_noise(20, &random);
    g_assert_true(output_play(output, sound, NULL));
    wait_until_heard(output, 0);
    sound_server_control(server, "set-default-sink speakers");
    sound_server_remove_sink(server, "headphones");
    assert_lost(output, "no longer goes to 'headphones'");
    double energies[2];
    recording_listen(speakers, energies);
    g_assert_cmpfloat(energies[0] + energies[1], ==, 0);
}

static void test_mixer_is_not_remembered(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    if (kind == PULSEAUDIO)
        sound_server_control(server, "load-module module-stream-restore");
    sound_server_control(server, "set-sink-volume headphones 50%%");
    const char *const changes[][3] = {
        {"set-sink-input-mute", "1", "muted"},
        {"set-sink-input-volume", "50%", "changed from -18.1 to -36.1 dB"},
        {"set-sink-input-volume", "150%", "changed from -18.1 to -7.5 dB"},
        {"set-sink-input-volume", "100% 0%", "louder on one side"},
    };
    g_autoptr(Output) output = open_output((DeviceChoice){0});
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        control_own_stream(changes[i][0], changes[i][1]);
        assert_lost(output, changes[i][2]);
        output_free(output);
        output = open_output((DeviceChoice){0});
        assert_plays_at(output, server, "headphones", HALF_VOLUME_DB);
    }
}

// With these, a stream at full volume turns its sink up to that.
static void test_flat_volumes(void) {
    g_assert_no_errno(g_mkdir_with_parents("flat", 0700));
    write_text("flat/daemon.conf", "flat-volumes = yes\n");
    g_setenv("PULSE_CONFIG", "flat/daemon.conf", TRUE);
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    g_unsetenv("PULSE_CONFIG");
    sound_server_control(server, "set-sink-volume headphones 50%%");
    sound_server_control(server, "load-module module-virtual-sink sink_name=eq master=headphones");
    for (const char *const *sink = (const char *const[]){"headphones", "eq", NULL}; *sink; sink++) {
        g_autoptr(Output) output = open_output(TYPED(*sink));
        assert_plays_at(output, server, "headphones", HALF_VOLUME_DB);
        shell_ok("pactl list sink-inputs | grep -q ' 50%% '");
    }
}

// `gain_db` is what a sound gets once "eq" and then "headphones" are set to 50%.
static void check_virtual_sink(ServerKind kind, const char *line, double gain_db) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    g_test_message("%s", line);
    sound_server_attach(server, line);
    await_streams(1);
    sound_server_await_sink(server, "eq");
    sound_server_control(server, "set-sink-volume eq 50%%");
    sound_server_control(server, "set-sink-volume headphones 50%%");
    g_autoptr(Output) output = open_output(TYPED("eq"));
    g_assert_cmpstr(output_device(output)->path, ==, "eq > headphones");
    assert_plays_at(output, server, "headphones", gain_db);
    sound_server_control(server, "set-sink-volume headphones 100%%");
    assert_lost(output, "the volume of 'eq > headphones' changed");

    output_free(output);
    DeviceChoice remembered = {.name = "eq", .sink = "eq > headphones"};
    output = open_output(remembered);
    sound_server_add_sink(server, "speakers");
    sound_server_remove_sink(server, "headphones");
    assert_lost(output, "no longer goes to 'eq > headphones'");
    assert_refused(remembered, "'eq > headphones' is not there");
}

static void test_virtual_sinks(ServerKind kind) {
#define MODULE(name, more) "pactl load-module module-" name "-sink sink_name=eq " more
    check_virtual_sink(kind, MODULE("remap", "master=headphones"), 2 * HALF_VOLUME_DB);
    if (kind == PIPEWIRE) {
        check_virtual_sink(kind,
                           "pw-loopback --capture-props='media.class=Audio/Sink node.name=eq' "
                           "--playback-props='node.target=headphones'",
                           2 * HALF_VOLUME_DB);
    } else {
        check_virtual_sink(kind, MODULE("combine", "slaves=headphones"), 2 * HALF_VOLUME_DB);
        // PulseAudio's equalisers are built on this one.
        check_virtual_sink(kind, MODULE("virtual", "master=headphones"), HALF_VOLUME_DB);
        check_virtual_sink(kind, MODULE("virtual", "master=headphones use_volume_sharing=no"),
                           2 * HALF_VOLUME_DB);
    }
}

static void test_unwatchable_are_refused(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    sound_server_add_sink(server, "speakers");
    sound_server_control(server, "load-module module-combine-sink sink_name=both "
                                 "slaves=headphones,speakers");
    sound_server_control(server, "load-module module-remap-sink sink_name=eq master=headphones");
    await_streams(3);
    assert_refused(TYPED("both"), "does not lead to one single output");
    sound_server_control(server, "set-default-sink eq");
    shell_ok("until pactl get-default-sink | grep -qx eq; do sleep .02; done");
    assert_refused((DeviceChoice){0}, "a virtual one, 'eq > headphones'");

    sound_server_add_sink(server, "looped");
    g_autoptr(Output) output = open_output(TYPED("looped"));
    sound_server_control(server, "load-module module-loopback source=looped.monitor sink=speakers");
    assert_lost(output, "cannot watch");
    assert_refused(TYPED("looped"), "cannot watch");
    if (kind == PIPEWIRE) {
        sound_server_add_sink(server, "rack");
        g_autoptr(Output) patched = open_output(TYPED("rack"));
        shell_ok("pw-link rack:monitor_FL speakers:playback_FL");
        assert_lost(patched, "cannot watch");
    }
}

// Later PipeWires flag a null sink as hardware. This one does so if it names a device's API.
static void test_null_sink_is_no_card(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, RATE_HZ);
    sound_server_control(server, "load-module module-null-sink sink_name=rack "
                                 "sink_properties=device.api=virtual");
    sound_server_await_sink(server, "rack");
    g_autoptr(Output) output = open_output(TYPED("rack"));
    shell_ok("pw-link rack:monitor_FL headphones:playback_FR");
    assert_lost(output, "cannot watch");
}

static void test_rewiring(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, RATE_HZ);
    sound_server_add_sink(server, "speakers");
    const char *const changes[] = {
        "-d Earshot:output_FR headphones:playback_FR",
        "Earshot:output_FL headphones:playback_FR",
        "Earshot:output_FL speakers:playback_FL",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        await_streams(0);
        g_autoptr(Output) output = open_output(TYPED("headphones"));
        shell_ok("pw-link %s", changes[i]);
        assert_lost(output, "on that ear's channel alone");
    }

    await_streams(0);
    sound_server_control(server, "load-module module-remap-sink sink_name=eq master=headphones");
    await_streams(1);
    g_autoptr(Output) output = open_output(TYPED("eq"));
    shell_ok(
        "pw-link -d $(pw-link -o | grep 'output_FL' | grep -v Earshot) headphones:playback_FL");
    assert_lost(output, "on that ear's channel alone");
}

static void set_node(const char *name, const char *parameter) {
    shell_ok(
        "pw-cli set-param $(pw-cli ls Node | grep -B 9 'node.name = \"%s\"' | grep -o 'id [0-9]*,'"
        "| tail -n 1 | tr -dc 0-9) %s",
        name, parameter);
}

// WirePlumber's mono setting gives a sink one port, and leaves it its two channels.
static void test_mono_ports(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, RATE_HZ);
    set_node("headphones", "PortConfig '{direction: Input, mode: dsp, monitor: true, format: "
                           "{mediaType: audio, mediaSubtype: raw, format: F32P, rate: 44100, "
                           "channels: 1, position: [MONO]}}'");
    shell_ok("until pw-link -i | grep -q headphones:playback_MONO; do sleep .02; done");
    assert_refused(TYPED("headphones"), "is mono");
}

// Mixers show neither of these.
static void test_volume_that_is_applied(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, RATE_HZ);
    sound_server_control(server, "set-sink-volume headphones 50%%");
    g_autoptr(Output) output = open_output(TYPED("headphones"));
    set_node("headphones", "Props '{softVolumes: [0.5, 0.5]}'");
    assert_lost(output, "changed from -18.1 to -6.0 dB");
    output_free(output);
    output = open_output(TYPED("headphones"));
    assert_plays_at(output, server, "headphones", HALF_VOLUME_DB);

    set_node("headphones", "Props '{volume: 0.5}'");
    assert_lost(output, "changed from -18.1 to -24.1 dB");
}

// Plays noise until the output calls it whole. Asserts that exactly that came out of these channels
// of "interface", and nothing out of the others.
static void assert_only_on(Output *output, const SoundServer *server, const char *map,
                           Channels pair) {
    g_autoptr(Recording) recording = recording_start_on(server, "interface", map);
    Random random = random_from_seed(1);
    g_autoptr(Sound) sound = stereo_noise(0.05, &random);
    play_whole(output, sound);
    recording_stop(recording);
    g_assert_cmpfloat(recording_keep_pair(recording, pair.left, pair.right), ==, 0);
    g_assert_cmpint(recording_find(recording, 0, sound->samples, sound->frames), >=, 0);
}

static void add_interface(const SoundServer *server, const char *map, ServerKind kind) {
    sound_server_control(server,
                         "load-module module-null-sink sink_name=interface format=float32le "
                         "rate=%d channel_map=%s %s",
                         RATE_HZ, map, kind == PULSEAUDIO ? "norewinds=1" : "");
    sound_server_await_sink(server, "interface");
}

#define SURROUND "front-left,front-right,front-center,lfe,rear-left,rear-right"

static void test_one_pair_of_many(ServerKind kind) {
    for (const char *const *map =
             (const char *const[]){SURROUND, "aux0,aux1,aux2,aux3,aux4,aux5", NULL};
         *map; map++) {
        g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
        add_interface(server, *map, kind);
        g_autoptr(Output) first = open_output(TYPED("interface"));
        assert_only_on(first, server, *map, FIRST_CHANNELS);

        DeviceChoice choice = {.typed = "interface", .channels = {4, 3}};
        g_autoptr(Output) second = open_output(choice);
        assert_only_on(second, server, *map, choice.channels);
        assert_refused(choice, "is in use");
        choice.channels = (Channels){6, 7};
        assert_refused(choice, "has 6 channels");

        sound_server_control(server, "set-sink-volume interface 100%% 100%% 50%% 50%% 0%% 100%%");
        assert_lost(second, "changed from 0.0 to -18.1 dB");
        g_assert_cmpint(output_state(first, NULL), ==, OUTPUT_READY);
        choice.channels = (Channels){5, 6};
        assert_refused(choice, "louder on one side");
    }
}

static void test_remap_to_a_pair(ServerKind kind) {
    g_autoptr(SoundServer) server = sound_server_start_kind(kind, RATE_HZ);
    add_interface(server, SURROUND, kind);
#define REMAP "load-module module-remap-sink master=interface channel_map=front-left,front-right "
    sound_server_control(server,
                         REMAP "sink_name=rear master_channel_map=rear-left,rear-right remix=no");
    sound_server_control(server,
                         REMAP "sink_name=all master_channel_map=front-left,front-right remix=yes");
    await_streams(2);
    assert_refused(TYPED("all"), "spread over all its channels");
    g_autoptr(Output) output = open_output(TYPED("rear"));
    assert_only_on(output, server, SURROUND, (Channels){5, 6});
}

static void test_listing(void) {
    g_autoptr(SoundServer) server = sound_server_start(RATE_HZ);
    const char *name = "alsa_output.usb-Focusrite_Scarlett_2i4_USB-00.analog-surround-40";
    sound_server_control(server,
                         "load-module module-null-sink sink_name=%s channels=4 "
                         "sink_properties=device.description=Scarlett_2i4_USB_Analog_Surround_4.0",
                         name);
    sound_server_control(server, "set-sink-mute headphones 1");
    const char *listing = earshot_ok("devices");
    g_assert_true(g_str_has_prefix(listing, "headphones\n"));
    assert_contains(listing, "'headphones' is muted");
    assert_contains(listing, name);
    assert_contains(listing, "44100 Hz, 4 channels, volume 0.0 dB");
    g_assert_false(g_regex_match_simple(".{81}", listing, 0, 0));
    assert_contains(earshot_ok("devices --format csv"), "description,channels");
}

static void test_graph_rate(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, RATE_HZ);
    sound_server_control(server, "load-module module-null-sink sink_name=card rate=48000");
    sound_server_await_sink(server, "card");
    g_autoptr(Output) output = open_output(TYPED("card"));
    g_assert_cmpfloat(output_device(output)->rate_hz, ==, RATE_HZ);
    g_assert_cmpfloat(output_device(output)->hardware_rate_hz, ==, 48000);

    shell_ok("pw-metadata -n settings 0 clock.force-rate 96000");
    assert_lost(output, "changed from 44100 to 96000 Hz");
    g_autoptr(Output) faster = open_output(TYPED("card"));
    g_assert_cmpfloat(output_device(faster)->rate_hz, ==, 96000);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    sound_server_add_test("/sink/chosen-and-watched", test_chosen_and_watched);
    sound_server_add_test("/sink/unfit", test_unfit_are_refused);
    sound_server_add_test("/sink/in-use", test_in_use_is_refused);
    sound_server_add_test("/sink/pinned", test_nothing_reaches_the_speakers);
    sound_server_add_test("/sink/mixer-is-not-remembered", test_mixer_is_not_remembered);
    sound_server_add_test("/sink/virtual", test_virtual_sinks);
    sound_server_add_test("/sink/unwatchable", test_unwatchable_are_refused);
    sound_server_add_test("/sink/one-pair-of-many", test_one_pair_of_many);
    sound_server_add_test("/sink/remap-to-a-pair", test_remap_to_a_pair);
    g_test_add_func("/sink/null-is-no-card", test_null_sink_is_no_card);
    g_test_add_func("/sink/rewiring", test_rewiring);
    g_test_add_func("/sink/mono-ports", test_mono_ports);
    g_test_add_func("/sink/volume-that-is-applied", test_volume_that_is_applied);
    g_test_add_func("/sink/listing", test_listing);
    g_test_add_func("/sink/flat-volumes", test_flat_volumes);
    g_test_add_func("/sink/graph-rate", test_graph_rate);
    return testing_run();
}
