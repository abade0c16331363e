// Moving and tracked sound, as `render` writes it.
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/fft.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/interpolation.h"
#include "stimuli/hrtf/sofa.h"
#include "stimuli/sound_file.h"
#include "tests/support/testing.h"

#define SHORT_NOISE "[stimulus]\nbursts = 1\nburst_ms = 150\n"
#define DUMMY "[hrtf dummy]\nfile = " KEMAR "\n"
#define HEADER "time_s,yaw_deg,pitch_deg,roll_deg\n"

static void make_study(const char *name, const char *protocol) {
    g_autofree char *path = g_strconcat(name, "/protocol.ini", NULL);
    g_autofree char *text = g_strconcat("[earshot]\nformat = 3\n", protocol, NULL);
    earshot_ok("init %s --protocol quick --seed 1", name);
    write_text(path, text);
    earshot_ok("participant add %s P01", name);
}

// A stretch of a file, as a pair of signals. A length of 0 takes all of it.
static HrirSet *read_ears(const char *folder, const char *name, double middle_s, size_t frames) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Sound) sound = sound_read(path, 0, 60, &error);
    g_assert_no_error(error);
    size_t start = (size_t)(middle_s * sound->rate_hz) - frames / 2;
    HrirSet *pair =
        hrir_set_new(&(Direction){0, 0}, 1, frames ? frames : sound->frames, sound->rate_hz);
    for (size_t i = 0; i < pair->taps * EAR_COUNT; i++)
        hrir_set_response(pair, 0, i % 2)[i / 2] = sound->samples[start * EAR_COUNT + i];
    return pair;
}

static double itd_at_us(const char *folder, const char *name, double time_s) {
    g_autoptr(HrirSet) pair = read_ears(folder, name, time_s, 1024);
    return 1e6 * hrir_itd_s(pair, 0);
}

enum { BANDS = 23 }; // thirds of an octave from 100 Hz to 16 kHz

static void measure_bands(const HrirSet *pair, Ear ear, double levels_db[BANDS]) {
    g_autoptr(Fft) fft = fft_new(fft_size_for(pair->taps));
    fft_forward_signal(fft, hrir_set_response(pair, 0, ear), pair->taps);
    for (int band = 0; band < BANDS; band++) {
        double centre = 100 * exp2(band / 3.0) / pair->rate_hz * (double)fft->size, power = 0;
        for (size_t bin = (size_t)(centre / 1.1225); (double)bin <= centre * 1.1225; bin++)
            power += squared_magnitude(fft->spectrum[bin]);
        levels_db[band] = power_to_db(power);
    }
}

static void assert_agree(const char *folder, const char *name, const char *other_folder,
                         const char *other_name) {
    g_autoptr(HrirSet) a = read_ears(folder, name, 0, 0),
                       b = read_ears(other_folder, other_name, 0, 0);
    g_assert_cmpuint(a->taps, ==, b->taps);
    double worst_db = 0, apart_us = 1e6 * fabs(hrir_itd_s(a, 0) - hrir_itd_s(b, 0));
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double a_db[BANDS], b_db[BANDS];
        measure_bands(a, ear, a_db);
        measure_bands(b, ear, b_db);
        for (int band = 0; band < BANDS; band++)
            worst_db = fmax(worst_db, fabs(a_db[band] - b_db[band]));
    }
    g_test_message("%s/%s: %.3f dB, %.2f us", folder, name, worst_db, apart_us);
    g_assert_cmpfloat(worst_db, <, 0.5);
    g_assert_cmpfloat(apart_us, <, 10);
}

static void check_rest(const char *name, const char *protocol, const char *options) {
    make_study(name, protocol);
    write_text("rest.csv", HEADER "0,0,0,0\n");
    g_autofree char *still = g_strconcat(name, "-still", NULL),
                    *tracked = g_strconcat(name, "-tracked", NULL);
    earshot_ok("render %s P01 %s --out %s", name, options, still);
    earshot_ok("render %s P01 %s --head rest.csv --out %s", name, options, tracked);
    g_autoptr(GDir) files = g_dir_open(still, 0, NULL);
    int count = 0;
    for (const char *file; (file = g_dir_read_name(files)); count++)
        assert_agree(still, file, tracked, file);
    g_assert_cmpint(count, >=, 4);
}

// The targets are measured, near a measurement, and between measurements.
static void test_rest(void) {
#define AZIMUTHS "azimuths = 0, 42, 87, -122.5\n"
    check_rest("near",
               "[design]\nmethods = average, dummy\n" AZIMUTHS SHORT_NOISE
               "diffuse_field = on\n" DUMMY,
               "");
    check_rest("common", "[design]\nmethods = dummy\n" AZIMUTHS SHORT_NOISE "itd = common\n" DUMMY,
               "");
    check_rest("fresh",
               "[design]\nmethods = dummy\ndirections = random 5\nrepetitions = 1\n"
               "[procedure]\npractice = 0\n" SHORT_NOISE DUMMY,
               "--trials");
}

static void test_rest_at_another_rate(void) {
    const char *path = data_path("sofa/dtf_nh2.sofa");
    if (!path)
        return;
    g_autofree char *protocol = g_strconcat(
        "[design]\nmethods = ari\nazimuths = 1, 42, 87, -122.5\nmax_offset_deg = 0\n" SHORT_NOISE
        "[hrtf ari]\nfile = ",
        path, "\n", NULL);
    check_rest("ari", protocol, "");
}

static void test_the_sound_stays_in_the_room(void) {
    make_study("room", "[design]\nmethods = dummy\nazimuths = 0, 30, -60\n"
                       "[stimulus]\nbursts = 1\nburst_ms = 1000\n" DUMMY);
    write_text("right.csv", "My recording\nTime (ms);Yaw (rad)\n500;1,5707963268\n");
    write_text("turn.csv", HEADER "0,0,0,0\n0.2,0,0,0\n0.8,120,0,0\n");
    earshot_ok("render room P01 --out still");
    earshot_ok("render room P01 --head right.csv --out right");
    earshot_ok("render room P01 --head turn.csv --out turn");
    assert_agree("right", "dummy_30.wav", "still", "dummy_-60.wav");
    const char *const passed[] = {"dummy_30.wav", "dummy_0.wav", "dummy_-60.wav"};
    const double times_s[] = {0.1, 0.35, 0.65};
    for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
        g_assert_cmpfloat_with_epsilon(itd_at_us("turn", "dummy_30.wav", times_s[i]),
                                       itd_at_us("still", passed[i], times_s[i]), 25);

    const char *const faults[][2] = {{"time_s,pitch_deg\n0,0\n", "yaw_deg is missing"},
                                     {HEADER, "no rows"},
                                     {HEADER "0,,0,0\n", "line 2, column yaw_deg"},
                                     {HEADER "1,0,0,0\n0,0,0,0\n", "goes back from 1 to 0 s"},
                                     {"time (h),yaw\n0,0\n", "must be s or ms"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        write_text("bad.csv", faults[i][0]);
        earshot_refuses(1, faults[i][1], "render room P01 --head bad.csv --out bad");
    }
    g_assert_false(g_file_test("bad", G_FILE_TEST_EXISTS));
}

static void test_paths(void) {
    make_study("paths", "[design]\nmethods = dummy\nazimuths = 0, 180\nrepetitions = 1\n"
                        "[stimulus]\nbursts = 1\nburst_ms = 1000\n[procedure]\npractice = 0\n"
                        "[phase round]\nmotion = circle\n[phase over]\nmotion = arch\n"
                        "[phase plain]\n" DUMMY);
    earshot_ok("render paths P01 --out moving");
    g_assert_cmpfloat(itd_at_us("moving", "dummy_0_circle.wav", 0.25), >, 600);
    g_assert_cmpfloat(itd_at_us("moving", "dummy_0_circle.wav", 0.75), <, -600);
    g_assert_cmpfloat(fabs(itd_at_us("moving", "dummy_0_arch.wav", 0.5)), <, 25);

    // At its end the arch is behind, where the noise is the same as that of the still sound.
    g_autoptr(HrirSet) end = read_ears("moving", "dummy_0_arch.wav", 0.99, 512);
    g_autoptr(HrirSet) behind = read_ears("moving", "dummy_180.wav", 0.99, 512);
    g_autoptr(HrirSet) ahead = read_ears("moving", "dummy_0.wav", 0.99, 512);
    double misses[2] = {0};
    for (size_t i = 0; i < 2 * end->taps; i++) {
        misses[0] += pow(end->samples[i] - behind->samples[i], 2);
        misses[1] += pow(end->samples[i] - ahead->samples[i], 2);
    }
    g_assert_cmpfloat(misses[0], <, misses[1] / 10);

    earshot_ok("simulate paths --sofa " KEMAR " --out simulated");
    earshot_ok("report simulated --out report.html");
    g_autofree char *report = read_text("report.html");
    assert_contains(report,
                    "“round”, the sound moved evenly from the target once round to the right");
}

static void test_a_set_must_cover_the_way(void) {
    make_study("ring",
               "[design]\nmethods = average\nazimuths = 0, 180\n[stimulus]\nmotion = arch\n");
    earshot_refuses(1, "motion = arch needs the way overhead", "render ring P01 --out none");

    const Direction front[] = {{-90, 0}, {-60, 0}, {-30, 0}, {0, 0}, {30, 0}, {60, 0}, {90, 0}};
    g_autoptr(HrirSet) kemar = sofa_read_all(KEMAR, &(SofaRequest){0}, NULL);
    g_autoptr(HrirSet) half = hrir_set_at(kemar, front, G_N_ELEMENTS(front), 0, "", NULL);
    g_autofree char *path = g_canonicalize_filename("half.sofa", NULL);
    g_assert_true(sofa_write(path, half, &(SofaDescription){"", "", "", "", .credit = ""}, NULL));
    g_autofree char *protocol = g_strconcat(
        "[design]\nmethods = half\nazimuths = 0, 30\n[hrtf half]\nfile = ", path, "\n", NULL);
    make_study("half", protocol);
    write_text("rest.csv", HEADER "0,0,0,0\n");
    earshot_refuses(1, "A turning head needs the whole circle",
                    "render half P01 --head rest.csv --out none");
}

static void test_a_changed_filter_is_refused(void) {
    make_study("own", "[design]\nmethods = dummy\nazimuths = 0\nrepetitions = 1\n" SHORT_NOISE
                      "equalisation = {id}.txt\n" DUMMY);
    write_text("own/P01.txt", "Filter 1: ON PK Fc 1000 Hz Gain 3 dB Q 1\n");
    write_text("listeners.csv", "id,sofa\nP01," KEMAR "\n");
    earshot_ok("simulate own --listeners listeners.csv --out begun");
    write_text("rest.csv", HEADER "0,0,0,0\n");
    earshot_ok("render begun P01 --head rest.csv --out same");
    write_text("begun/P01.txt", "Filter 1: ON PK Fc 1000 Hz Gain 9 dB Q 1\n");
    earshot_refuses(1, "headphone filter has changed", "render begun P01 --head rest.csv --out no");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/motion/rest", test_rest);
    g_test_add_func("/motion/rest-at-another-rate", test_rest_at_another_rate);
    g_test_add_func("/motion/room", test_the_sound_stays_in_the_room);
    g_test_add_func("/motion/paths", test_paths);
    g_test_add_func("/motion/coverage", test_a_set_must_cover_the_way);
    g_test_add_func("/motion/changed-filter", test_a_changed_filter_is_refused);
    return testing_run();
}
