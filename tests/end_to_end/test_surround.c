// The files of `earshot surround`, read with libsndfile and played by PipeWire.
#include <mysofa.h>

#include "stimuli/hrtf/interpolation.h"
#include "stimuli/hrtf/sofa.h"
#include "tests/support/sound_server.h"

#include <math.h>
#include <sndfile.h>

enum { CHANNELS = 14 };

// HeSuVi's order, with SOFA's azimuths, which are positive to the left.
static const struct {
    float azimuth_deg;
    int ear;
} HESUVI[CHANNELS] = {{30, 0},  {30, 1},  {90, 0},  {90, 1},  {135, 0}, {135, 1}, {0, 0},
                      {330, 1}, {330, 0}, {270, 1}, {270, 0}, {225, 1}, {225, 0}, {0, 1}};

static const float *kemar_response(const struct MYSOFA_HRTF *kemar, float azimuth_deg, int ear) {
    size_t row = 0;
    const float *positions = kemar->SourcePosition.values;
    while (positions[3 * row] != azimuth_deg || positions[3 * row + 1] != 0)
        row++;
    return kemar->DataIR.values + (2 * row + ear) * kemar->N;
}

// Also asserts that no input can make an ear clip, with the centre playing the subwoofer too.
static float *read_wav(const char *path, int rate_hz) {
    SF_INFO info = {0};
    SNDFILE *file = sf_open(path, SFM_READ, &info);
    g_assert_true(file && info.channels == CHANNELS && info.samplerate == rate_hz);
    float *samples = g_new(float, info.frames *CHANNELS);
    sf_readf_float(file, samples, info.frames);
    sf_close(file);
    double sums[2] = {0};
    for (sf_count_t i = 0; i < info.frames * CHANNELS; i++)
        sums[HESUVI[i % CHANNELS].ear] +=
            fabsf(samples[i]) * (HESUVI[i % CHANNELS].azimuth_deg == 0 ? 2.0 : 1.0);
    g_assert_cmpfloat_with_epsilon(fmax(sums[0], sums[1]), 0.8, 0.2);
    return samples;
}

static void the_wav_file_has_hesuvis_order(void) {
    earshot_ok("surround " KEMAR " --out plain");
    g_free(read_wav("plain/earshot-surround.wav", 48000));
    g_autofree float *samples = read_wav("plain/44/earshot-surround.wav", 44100);
    struct MYSOFA_HRTF *kemar = mysofa_load(KEMAR, &(int){0});
    double gain = samples[60 * CHANNELS] / kemar_response(kemar, 30, 0)[60];
    for (size_t i = 0; i < kemar->N * CHANNELS; i++) {
        const float *truth =
            kemar_response(kemar, HESUVI[i % CHANNELS].azimuth_deg, HESUVI[i % CHANNELS].ear);
        g_assert_cmpfloat_with_epsilon(samples[i] / gain, truth[i / CHANNELS], 1e-6);
    }
    mysofa_free(kemar);
    earshot_ok("surround " KEMAR " --out flat --diffuse-field");
    g_free(read_wav("flat/earshot-surround.wav", 48000));
}

static void sparse_files_move_the_loudspeakers_or_are_refused(void) {
    const Direction ring[] = {{0, 0}, {45, 0}, {-45, 0}, {80, 0}, {-80, 0}, {135, 0}, {-135, 0}};
    g_autoptr(HrirSet) kemar = sofa_read_all(KEMAR, &(SofaRequest){0}, NULL);
    g_autoptr(HrirSet) sparse = hrir_set_at(kemar, ring, G_N_ELEMENTS(ring), 0, "", NULL);
    g_assert_true(sofa_write("sparse.sofa", sparse, &(SofaDescription){0}, NULL));
    earshot_refuses(0, "FL -45/0, FR 45/0", "surround sparse.sofa --out sparse");
    sparse->count -= 2;
    g_assert_true(sofa_write("front.sofa", sparse, &(SofaDescription){0}, NULL));
    earshot_refuses(1, "loudspeaker RL", "surround front.sofa --out front");
    g_assert_false(g_file_test("front", G_FILE_TEST_EXISTS));
}

// The ratio of the ears' energies tells the seven apart, and survives a lost click.
static void pipewire_plays_each_channel_from_its_place(void) {
    g_autoptr(SoundServer) server = sound_server_start_kind(PIPEWIRE, 44100);
    // A process of its own loads the filter, so that the server need not start again. An unpacked
    // server has its settings in the first of these folders, and an installed one in the second.
    g_autoptr(Outcome) installed =
        shell("find \"$XDG_CONFIG_HOME\" /usr/share -maxdepth 2 -path '*/pipewire/client.conf' "
              "-exec cp {} \"$XDG_CONFIG_HOME\"/pipewire/filter-chain.conf ';' -quit; "
              "earshot surround " KEMAR " --out 'a \"b\" \\ #ü' 2>&1 | grep '^ *install' | "
              "sed 's|~/.config|\"$XDG_CONFIG_HOME\"|; s|pipewire.conf.d|filter-chain.conf.d|' | "
              "bash -e");
    g_assert_cmpint(installed->status, ==, 0);
    sound_server_attach(server, "pipewire -c filter-chain.conf");
    sound_server_await_sink(server, "earshot_surround");
    g_autoptr(Recording) recording = recording_start(server, "headphones");
    struct MYSOFA_HRTF *kemar = mysofa_load(KEMAR, &(int){0});
    const float azimuths_deg[] = {30, 330, 0, 0, 135, 225, 90, 270};
    enum { INPUTS = G_N_ELEMENTS(azimuths_deg), FRAMES = 12000, CLICK_FRAMES = 1000 };
    for (size_t input = 0; input < INPUTS; input++) {
        g_autofree float *clicks = g_new0(float, FRAMES *INPUTS);
        for (size_t frame = 0; frame < FRAMES; frame += CLICK_FRAMES)
            clicks[frame * INPUTS + input] = 1;
        g_file_set_contents("clicks.raw", (char *)clicks, FRAMES * INPUTS * sizeof *clicks, NULL);
        g_autoptr(Outcome) played =
            shell("pacat --device earshot_surround --format float32le --rate 48000 --channels 8 "
                  "--channel-map front-left,front-right,front-center,lfe,rear-left,rear-right,"
                  "side-left,side-right clicks.raw");
        double heard[2], truth[2];
        recording_listen(recording, heard);
        for (int ear = 0; ear < 2; ear++)
            truth[ear] = response_energy(kemar_response(kemar, azimuths_deg[input], ear), kemar->N);
        g_assert_cmpfloat_with_epsilon(10 * log10(heard[0] / heard[1]),
                                       10 * log10(truth[0] / truth[1]), 0.5);
    }
    mysofa_free(kemar);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/surround/order", the_wav_file_has_hesuvis_order);
    g_test_add_func("/surround/sparse", sparse_files_move_the_loudspeakers_or_are_refused);
    g_test_add_func("/surround/pipewire", pipewire_plays_each_channel_from_its_place);
    return testing_run();
}
