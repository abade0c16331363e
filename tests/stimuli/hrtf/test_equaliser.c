#include "stimuli/hrtf/equaliser.h"
#include "stimuli/sound_file.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

static HrirSet *read_clicks(size_t left_frame, size_t right_frame, float right, GError **error) {
    g_autoptr(Sound) filter = sound_new(MAX(left_frame, right_frame) + 1, EAR_COUNT, 48000);
    filter->samples[left_frame * EAR_COUNT + EAR_LEFT] = 1;
    filter->samples[right_frame * EAR_COUNT + EAR_RIGHT] = right;
    g_assert_true(sound_write("filter.wav", filter, NULL));
    return equaliser_read("filter.wav", 44100, error);
}

static void each_ear_gets_its_equaliser(void) {
    g_autoptr(HrirSet) equaliser = read_clicks(0, 0, 0.75F, NULL);
    g_autoptr(HrirSet) pair = random_pair(200, 44100, 1);
    g_autoptr(HrirSet) result = hrir_set_equalised(pair, equaliser);
    for (Ear ear = 0; ear < EAR_COUNT; ear++)
        for (int step = 1; step < 9; step++) {
            double complex before = response_at(hrir_set_response(pair, 0, ear), 200, step / 20.0);
            double complex after =
                response_at(hrir_set_response(result, 0, ear), result->taps, step / 20.0);
            assert_near(cabs(after / before), ear == EAR_LEFT ? 1 : 0.75, 0.002);
        }

    g_autoptr(Sound) mono = white_noise(64, 1, 44100, 1);
    g_assert_true(sound_write("mono.wav", mono, NULL));
    g_autoptr(HrirSet) both = equaliser_read("mono.wav", 44100, NULL);
    assert_same_samples(hrir_set_response(both, 0, EAR_RIGHT), both->taps, mono->samples, 64);
}

static void harmful_equalisers_are_refused(void) {
    GError *error = NULL;
    g_assert_null(read_clicks(0, 0, 0, &error));
    assert_fails_with(error, "silent for the right ear");
    g_assert_null(read_clicks(0, 20, 1, &error));
    assert_fails_with(error, "sideways");
    g_assert_null(read_clicks(0, 0, 0.1F, &error));
    assert_fails_with(error, "sideways");
    g_assert_null(read_clicks(0, 0, -1, &error));
    assert_fails_with(error, "sideways");
    g_assert_null(read_clicks(9600, 9600, 1, &error));
    assert_fails_with(error, "200 ms");

    write_text("bands.txt", "Preamp: -4.0 dB\r\nFilter 1: ON PK Fc 3000 Hz Gain 4.0 dB Q 1.00\r\n");
    g_assert_null(equaliser_read("bands.txt", 44100, &error));
    g_autoptr(Outcome) advised = shell("%s -v error", strstr(error->message, "ffmpeg"));
    assert_fails_with(error, "parametric");
    g_autoptr(HrirSet) made = equaliser_read("eq.wav", 44100, NULL);
    assert_near(gain_db_at(made, 0, EAR_LEFT, 3000) - gain_db_at(made, 0, EAR_LEFT, 50), 4, 0.05);
    g_assert_null(equaliser_read("filter.sofa", 44100, &error));
    assert_fails_with(error, "is a SOFA file");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/equaliser/ears", each_ear_gets_its_equaliser);
    g_test_add_func("/equaliser/harmful", harmful_equalisers_are_refused);
    return testing_run();
}
