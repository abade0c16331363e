// The built program on emulated sound cards, judged by what the cards play.
#include "common/direction.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/sound_file.h"
#include "tests/booth/computer.h"
#include "tests/end_to_end/participant.h"
#include "tests/harness/audio/playing.h"
#include "tests/support/study_query.h"

#include <math.h>
#include <signal.h>

#define ANSWERS "FROM responses WHERE status = 'scored' ORDER BY answer"
#define PLAIN_DESIGN "methods = average\nazimuths = 80, -45\nrepetitions = "

enum { SEARCH_FRAMES = 400, CLEAN_TRIALS = 100 };

typedef struct {
    const char *name;
    bool has_server;
    ServerKind kind;
    bool is_virtual; // it plays on the HDA card then, which PipeWire keeps running ahead of
} System;

static const System alsa = {.name = "alsa"};
static const System pulseaudio = {"pulseaudio", .has_server = true, .kind = PULSEAUDIO};
static const System pipewire = {"pipewire", .has_server = true, .kind = PIPEWIRE};
static const System virtual_pipewire = {"pipewire-in-a-vm", true, PIPEWIRE, .is_virtual = true};

// Gives NULL where the system has no server.
static SoundServer *start_system(const System *system, UsbCard card) {
    computer_reset();
    if (system->is_virtual)
        computer_admit_emulation();
    computer_plug(card);
    if (!system->has_server)
        return NULL;
    SoundServer *server = sound_server_start_on_cards(system->kind);
    sound_server_control(server, "set-sink-volume %s 100%%", computer_usb_sink());
    return server;
}

static const char *output_of(const System *system) {
    if (system->is_virtual)
        return "pci";
    return system->has_server ? computer_usb_sink() : "USB";
}

static void make_study(const char *design, int burst_ms) {
    g_autofree char *protocol =
        g_strdup_printf("[design]\n%s\n[stimulus]\nbursts = 1\nburst_ms = %d\nroving_db = 0\n"
                        "[procedure]\npractice = 0\npause_ms = 0\nbreak_every = 0\nchecks = off\n",
                        design, burst_ms);
    write_text("protocol.ini", protocol);
    earshot_ok("init study --protocol protocol.ini");
    earshot_ok("participant import study '%s'", source_path("examples/people.csv"));
}

static Console *run_on(const char *output, const char *more) {
    g_autofree char *arguments = g_strdup_printf("P01 --device '%s' %s", output, more);
    return start_run("study", arguments);
}

// A card drops what it holds when it is closed, and the emulated ones hold much.
static void answer_and_finish(Console *console, int trials) {
    for (int i = 0; i < trials; i++)
        answer_trial(console, "0");
    g_usleep(G_USEC_PER_SEC);
    finish_run(console);
}

// ---- What was played

static size_t first_sounding(const Sound *sound, size_t from, double threshold) {
    size_t i = from * sound->channels;
    while (i < sound->frames * sound->channels && fabsf(sound->samples[i]) <= threshold)
        i++;
    return i / sound->channels;
}

typedef struct {
    size_t start;
    double gain_db, error_db; // the error is what one gain for both ears leaves unexplained
} Match;

static Match match_at(const Sound *played, size_t start, const Sound *wanted, size_t frames) {
    double both = 0, played_energy = 1e-20, wanted_energy = 0;
    for (size_t i = 0; i < frames * EAR_COUNT; i++) {
        double sample = played->samples[start * EAR_COUNT + i];
        both += sample * wanted->samples[i];
        played_energy += sample * sample;
        wanted_energy += wanted->samples[i] * wanted->samples[i];
    }
    double gain = fmax(both, 0) / wanted_energy;
    return (Match){start, gain_to_db(gain), power_to_db(1 - gain * both / played_energy)};
}

// Lays a sound over the next one that the card played.
static Match match_next(const Sound *played, size_t from, const Sound *wanted) {
    size_t guess = first_sounding(played, from, 3e-4) - first_sounding(wanted, 0, 3e-4);
    g_assert_cmpuint(guess + SEARCH_FRAMES + wanted->frames, <=, played->frames);
    Match best = {.error_db = INFINITY};
    for (size_t start = guess - SEARCH_FRAMES; start < guess + SEARCH_FRAMES; start++) {
        Match match = match_at(played, start, wanted, 3 * SEARCH_FRAMES);
        best = match.error_db < best.error_db ? match : best;
    }
    return match_at(played, best.start, wanted, wanted->frames);
}

// Asserts that the USB card played the answered trials and nothing else, all at one gain.
static void assert_trials_played(size_t count) {
    earshot_ok("render study P01 --trials --out wanted");
    g_auto(GStrv) names = query_column(
        "study", "SELECT printf('wanted/%%04d_%%s_%%g.wav', trial, method, target_deg) " ANSWERS);
    g_assert_cmpuint(g_strv_length(names), ==, count);
    g_autoptr(Sound) played = computer_usb_sound();
    double gain_db = NAN, worst_db = -INFINITY;
    size_t end = 0;
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Sound) wanted = sound_read(names[i], 0, 10, NULL);
        Match match = match_next(played, end, wanted);
        gain_db = i == 0 ? match.gain_db : gain_db;
        g_assert_cmpfloat_with_epsilon(match.gain_db, gain_db, 0.05);
        worst_db = fmax(worst_db, match.error_db);
        end = match.start + wanted->frames;
    }
    g_test_message("Measured: %zu sounds at %.2f dB, with errors of at most %.0f dB", count,
                   gain_db, worst_db);
    g_assert_cmpfloat(worst_db, <, -45);
    g_assert_cmpuint(first_sounding(played, end, 3e-4), ==, played->frames);
}

static double peak_db(const Sound *sound, size_t channel) {
    double peak = 0;
    for (size_t i = 0; i < sound->frames; i++)
        peak = fmax(peak, fabsf(sound->samples[i * sound->channels + channel]));
    return gain_to_db(peak);
}

static double usb_peak_db(void) {
    g_autoptr(Sound) sound = computer_usb_sound();
    return fmax(peak_db(sound, 0), peak_db(sound, 1));
}

// ---- The tests

static void test_five_methods(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    make_study("repetitions = 1", 100);
    g_autoptr(Console) console = run_on(output_of(system), "");
    answer_and_finish(console, 40);
    g_assert_cmpfloat(query_number("study", "SELECT count(DISTINCT method) " ANSWERS), ==, 5);
    assert_trials_played(40);
}

static void await_sleeping_sinks(void) {
    shell_ok("while pactl list short sinks | grep -qv SUSPENDED; do sleep 6; done");
}

// The trials come in five runs, each of which wakes the card.
static void test_false_gaps(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    make_study(PLAIN_DESIGN "50", 400);
    const char *output = output_of(system);
    for (int answered = 0; answered < CLEAN_TRIALS;) {
        if (server)
            await_sleeping_sinks();
        g_autoptr(Console) console = run_on(output, "");
        do {
            answer_trial(console, "0");
            double gaps =
                query_number("study", "SELECT count(*) FROM answers WHERE outcome = 'underrun'");
            g_assert_cmpfloat(gaps, <=, 1);
        } while (++answered % (CLEAN_TRIALS / 5) != 0);
    }
    g_test_message("Measured: %g gaps in %d trials",
                   query_number("study", "SELECT count(*) FROM answers WHERE outcome = 'underrun'"),
                   CLEAN_TRIALS);
}

static bool has_gap(Output *output, GPid stalled) {
    Random random = random_from_seed(1);
    g_autoptr(Sound) sound = stereo_noise(0.3, &random);
    sound->rate_hz = output_device(output)->rate_hz;
    g_assert_true(output_play(output, sound, NULL));
    wait_until_heard(output, 0);
    if (stalled) {
        kill(stalled, SIGSTOP);
        g_usleep((gulong)(2 * output_device(output)->latency_s * G_USEC_PER_SEC));
        kill(stalled, SIGCONT);
    }
    return wait_until_heard(output, sound_duration_s(sound)).underrun;
}

static void assert_gaps_are_true(const SoundServer *server, Output *output) {
    int gaps = 0;
    for (int i = 0; i < CLEAN_TRIALS; i++)
        gaps += has_gap(output, 0);
    g_test_message("Measured: %d gaps in %d sounds, at a latency of %.1f ms", gaps, CLEAN_TRIALS,
                   1e3 * output_device(output)->latency_s);
    g_assert_cmpint(gaps, <=, 1);
    if (server)
        g_assert_true(has_gap(output, sound_server_driver_pid(server)));
}

static void test_jitter(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    g_autoptr(Output) output =
        open_jittering_output((DeviceChoice){.typed = output_of(system)}, 10);
    assert_gaps_are_true(server, output);
}

static void test_long_cycle(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    shell_ok("pw-metadata -n settings 0 clock.force-quantum 2048");
    g_autoptr(Output) output = open_output((DeviceChoice){.typed = output_of(system)});
    assert_gaps_are_true(server, output);
}

// Each sound is the first after a sleep.
static void test_waking(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    DeviceChoice choice = {.typed = output_of(system)};
    int gaps = 0;
    for (int i = 0; i < CLEAN_TRIALS; i++) {
        await_sleeping_sinks();
        g_autoptr(Output) output = open_output(choice);
        gaps += has_gap(output, 0);
    }
    g_test_message("Measured: %d gaps in %d first sounds", gaps, CLEAN_TRIALS);
    g_assert_cmpint(gaps, <=, 1);
}

static void test_low_latency(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    g_autoptr(Output) output =
        open_output((DeviceChoice){.typed = output_of(system), .low_latency = true});
    g_assert_cmpfloat(output_device(output)->latency_s, <, 0.03);
    assert_gaps_are_true(server, output);
}

static void test_real_gap(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    make_study(PLAIN_DESIGN "1", 2000);
    g_autoptr(Console) console = run_on(output_of(system), "");
    console_wait_for(console, "Trial 1 of");
    g_usleep(G_USEC_PER_SEC);
    kill(sound_server_driver_pid(server), SIGSTOP);
    g_usleep(G_USEC_PER_SEC / 3);
    kill(sound_server_driver_pid(server), SIGCONT);
    console_wait_for(console, "had a gap in it");
}

static void calibrate(const char *output) {
    g_autoptr(Console) console = console_start("calibrate study --device '%s'", output);
    console_wait_for(console, "press Enter");
    console_type(console, "\r70\r70\r");
    g_assert_cmpint(console_finish(console), ==, 0);
}

static void turn_down(const SoundServer *server) {
    if (server)
        sound_server_control(server, "set-sink-volume %s 30%%", computer_usb_sink());
    else
        shell_ok("amixer -c 1 cset name='Audio Output Volume Control Playback Volume' 30%%");
}

// The card comes back at full volume. A server turns it down again, and else Earshot must refuse.
static void test_replug(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    turn_down(server);
    make_study(PLAIN_DESIGN "3", 200);
    calibrate(output_of(system));
    g_autoptr(Console) console = run_on(output_of(system), "");
    for (int i = 0; i < 3; i++)
        answer_trial(console, "0");
    double before_db = usb_peak_db();

    computer_unplug();
    console_wait_for(console, "the sound was interrupted");
    computer_plug(USB_STEREO);
    if (console_wait_for(console, "The sound is back", "Set it back") == 1) {
        g_assert_null(server);
        turn_down(server);
    }
    finish_run(console);
    g_test_message("Measured: peaks of %.1f dB before and %.1f dB after", before_db, usb_peak_db());
    g_assert_cmpfloat_with_epsilon(usb_peak_db(), before_db, 3);
    g_auto(GStrv) causes =
        query_column("study", "SELECT detail FROM events WHERE kind = 'device lost'");
    if (server)
        assert_contains(causes[0], "no longer goes to");
}

static void test_mixer_is_watched(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    make_study(PLAIN_DESIGN "3", 100);
    g_autoptr(Console) console = run_on("USB", "");
    answer_trial(console, "0");
    turn_down(server);
    console_wait_for(console, "the volume of");
    console_wait_for(console, "The sound is back");
    g_assert_cmpfloat(query_number("study", "SELECT count(DISTINCT sink_volume_db) FROM setups"),
                      ==, 2);
    shell_ok("amixer -c 1 cset name='Audio Output Volume Control Playback Switch' off");
    console_wait_for(console, "is muted");
}

static void test_muted_card(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    make_study(PLAIN_DESIGN "1", 100);
    if (server)
        sound_server_control(server, "set-sink-mute %s 1", computer_usb_sink());
    else
        shell_ok("amixer -c 1 cset name='Audio Output Volume Control Playback Switch' off");
    g_autoptr(Console) console = console_start("run study P01 --device '%s'", output_of(system));
    console_wait_for(console, "earshot:", "Instructions");
    g_assert_false(console_shows(console, "Instructions"));
    g_assert_cmpint(console_finish(console), ==, 1);
    assert_contains(console_messages(console), "is muted");
}

// A soft volume adds a control of any name to its card. With two steps, that is a switch.
static void add_control(const char *name, int steps) {
    g_autofree char *plugin =
        g_strdup_printf("pcm.adding { type softvol slave.pcm \"hw:0\" min_dB -50.0 resolution %d\n"
                        "  control { name \"%s\" card 0 } }",
                        steps, name);
    write_text(".asoundrc", plugin);
    shell_ok("aplay -q -D adding -f dat -s 1 /dev/zero; rm .asoundrc");
}

static void test_socket_in_use(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    shell_ok("amixer -q -c 0 set PCM 0dB || true"); // a server may have left it lower
    add_control("Headphone Playback Volume", 51);
    add_control("Speaker Playback Volume", 51);
    add_control("Mic Playback Switch", 2);
    add_control("Headphone Jack", 2);
    const char *const changes[][3] = {
        {"Master Playback Volume", "64", "volume -10.0 dB"},
        {"Headphone Playback Volume", "45", "volume -15.0 dB"},
        {"Speaker Playback Volume", "30", "volume -15.0 dB"},
        {"Mic Playback Switch", "off", "volume -15.0 dB"},
        {"Headphone Jack", "off", "volume -30.0 dB"},
        {"Speaker Playback Volume", "30,40", "louder on one side"},
        {"Master Playback Switch", "off", "is muted"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        assert_contains(
            shell_ok("amixer -q -c 0 cset name='%s' %s; earshot devices | grep -A 2 '^ *default'",
                     changes[i][0], changes[i][1]),
            changes[i][2]);
    shell_ok("amixer -q -c 0 set Master on; alsactl clean 0");
}

static void test_server_decides(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    const char *sink = computer_usb_sink();
    sound_server_control(server, "set-default-sink %s", sink);
    make_study(PLAIN_DESIGN "1", 100);
    const char *const runs[] = {"P01", "P02 --device USB"};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Console) console = start_run("study", runs[i]);
        finish_run(console);
    }
    g_assert_cmpfloat(
        query_number("study", "SELECT count(*) FROM setups WHERE sink LIKE '%s%%'", sink), ==, 2);
    g_autoptr(Sound) built_in = computer_hda_sound();
    g_assert_cmpuint(first_sounding(built_in, 0, 0), ==, built_in->frames);
    earshot_refuses(1, "'ALSA: QEMU USB'", "calibrate study --device 'ALSA: QEMU USB'");
    sound_server_control(server, "set-sink-mute %s 1", sink);
    earshot_refuses(1, "is muted", "calibrate study --device USB");
}

static void test_altering_plugins(const System *system) {
    g_autoptr(SoundServer) server = start_system(system, USB_STEREO);
    make_study(PLAIN_DESIGN "1", 100);
    write_text(".asoundrc",
               "pcm.crossed { type route slave.pcm \"hw:1\" ttable.0.1 1 ttable.1.0 1 }");
    earshot_refuses(1, "alter", "calibrate study --device vdownmix");
    earshot_refuses(1, "alter", "calibrate study --device crossed");
}

static SoundServer *start_with_interface(const System *system) {
    SoundServer *server = start_system(system, USB_SURROUND);
    if (server)
        shell_ok("card=$(pactl list short cards | grep usb | cut -f 2)\n"
                 "pactl set-card-profile $card output:analog-surround-71");
    return server;
}

static void test_gaps_on_a_pair(const System *system) {
    g_autoptr(SoundServer) server = start_with_interface(system);
    g_autoptr(Output) output =
        open_output((DeviceChoice){.typed = output_of(system), .channels = {7, 8}});
    assert_gaps_are_true(server, output);
}

// Every trial is on the right, so the pair's second channel is the louder.
static void test_one_pair_of_many(const System *system) {
    g_autoptr(SoundServer) server = start_with_interface(system);
    make_study("methods = average\nazimuths = 80, 100\nrepetitions = 1", 200);
    g_autoptr(Console) console = run_on(output_of(system), "--channels 7,8");
    answer_and_finish(console, 2);
    g_autoptr(Sound) played = computer_usb_sound();
    for (size_t channel = 0; channel < 6; channel++)
        g_assert_cmpfloat(peak_db(played, channel), <, -80);
    g_assert_cmpfloat(peak_db(played, 6), >, -80);
    g_assert_cmpfloat(peak_db(played, 7), >, peak_db(played, 6) + 3);
}

typedef struct {
    const char *name;
    void (*run)(const System *system);
    const System *systems[5];
} CardTest;

static const CardTest tests[] = {
    {"five-methods", test_five_methods, {&alsa, &pulseaudio, &pipewire}},
    {"false-gaps", test_false_gaps, {&alsa, &pulseaudio, &pipewire, &virtual_pipewire}},
    {"real-gap", test_real_gap, {&pulseaudio, &pipewire, &virtual_pipewire}},
    {"jitter", test_jitter, {&pulseaudio, &pipewire}},
    {"long-cycle", test_long_cycle, {&pipewire}},
    {"waking", test_waking, {&pulseaudio, &pipewire}},
    {"low-latency", test_low_latency, {&alsa, &pulseaudio, &pipewire}},
    {"replug", test_replug, {&alsa, &pulseaudio, &pipewire}},
    {"mixer-is-watched", test_mixer_is_watched, {&alsa}},
    {"muted-card", test_muted_card, {&alsa, &pulseaudio, &pipewire}},
    {"socket-in-use", test_socket_in_use, {&alsa}},
    {"server-decides", test_server_decides, {&pulseaudio, &pipewire}},
    {"altering-plugins", test_altering_plugins, {&alsa}},
    {"one-pair-of-many", test_one_pair_of_many, {&alsa, &pulseaudio, &pipewire}},
    {"gaps-on-a-pair", test_gaps_on_a_pair, {&alsa, &pulseaudio, &pipewire}},
};

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    for (const CardTest *test = tests; test < tests + G_N_ELEMENTS(tests); test++) {
        for (const System *const *system = test->systems; *system; system++) {
            g_autofree char *path = g_strdup_printf("/%s/%s", test->name, (*system)->name);
            g_test_add_data_func(path, *system, (GTestDataFunc)test->run);
        }
    }
    return testing_run();
}
