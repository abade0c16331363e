#include "stimuli/dsp/decibels.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/resample.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

// The responses start at their first sample, so any lost pre-ringing would show.
static void resampled_responses_keep_gain_and_itd(void) {
    g_autoptr(HrirSet) pair = random_pair(200, 44100, 3);
    memset(pair->samples + 200, 0, 17 * sizeof(float));
    memcpy(pair->samples + 217, pair->samples, 183 * sizeof(float));
    const double rates_hz[] = {8000, 32000, 44100, 48000, 96000, 192000};
    for (size_t i = 0; i < G_N_ELEMENTS(rates_hz); i++) {
        g_autoptr(HrirSet) resampled = hrir_set_resample(pair, rates_hz[i]);
        assert_near(hrir_itd_s(resampled, 0), -17 / 44100.0, 0.5e-6);
        for (int hz = 100; hz < 0.45 * fmin(rates_hz[i], 44100); hz += 700)
            assert_near(gain_db_at(resampled, 0, EAR_LEFT, hz), gain_db_at(pair, 0, EAR_LEFT, hz),
                        0.02);
    }
}

static void every_direction_of_a_large_set_is_resampled(void) {
    Direction ring[36];
    for (int i = 0; i < 36; i++)
        ring[i] = (Direction){180 - 10 * i, 0};
    g_autoptr(HrirSet) head = click_head(ring, 36, 48000);
    g_autoptr(HrirSet) resampled = hrir_set_resample(head, 44100);
    for (size_t i = 0; i < 36; i++) {
        assert_near(hrir_itd_s(resampled, i), hrir_itd_s(head, i), 0.5e-6);
        assert_near(hrir_ild_db(resampled, i), hrir_ild_db(head, i), 0.01);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/resample/responses", resampled_responses_keep_gain_and_itd);
    g_test_add_func("/resample/large-set", every_direction_of_a_large_set_is_resampled);
    return testing_run();
}
