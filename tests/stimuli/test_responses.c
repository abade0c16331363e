// Spectra, minimum phase, delays, ITDs and the resampling of HRIRs.
#include "common/parallel.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/delay.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/resample.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

static double magnitude_db(const HrirSet *set, size_t index, Ear ear, double frequency_hz) {
    const float *response = hrir_set_response(set, index, ear);
    return gain_to_db(cabs(response_at(response, set->taps, frequency_hz / set->rate_hz)));
}

// Each task plans another size, some of them shorter than the response.
static bool check_spectrum(size_t task, void *context, G_GNUC_UNUSED GError **error) {
    const HrirSet *pair = context;
    size_t size = 30 + 14 * task;
    g_autofree double *found_db = g_new(double, size / 2 + 1);
    log_magnitude_db(pair->samples, pair->taps, size, found_db);
    for (size_t bin = 0; bin <= size / 2; bin++)
        assert_near(found_db[bin], magnitude_db(pair, 0, EAR_LEFT, (double)bin / (double)size),
                    1e-6);
    return true;
}

static void spectra_follow_the_definition_on_several_threads(void) {
    g_autoptr(HrirSet) pair = random_pair(100, 1, 1);
    g_assert_true(parallel_for(16, 4, check_spectrum, pair, NULL));

    double silence_db[3];
    log_magnitude_db((float[]){0}, 1, 4, silence_db);
    assert_near(silence_db[1], -200, 1e-9);
}

static void minimum_phase_reflects_zeros_and_drops_delay(void) {
    float response[32] = {[5] = 0.5F, [6] = 1};
    minimum_phase(response, 32, response);
    for (int i = 0; i < 32; i++)
        assert_near(response[i], i == 0 ? 1 : i == 1 ? 0.5 : 0, 1e-6);
}

static void minimum_phase_keeps_real_magnitudes(void) {
    g_autoptr(HrirSet) ears = real_ears("subject_003.sofa");
    for (size_t i = 0; ears && i < ears->count; i++) {
        float *response = hrir_set_response(ears, i, EAR_LEFT);
        double before_db[257], after_db[257], squares = 0;
        log_magnitude_db(response, ears->taps, 512, before_db);
        minimum_phase(response, ears->taps, response);
        log_magnitude_db(response, ears->taps, 512, after_db);
        for (int bin = 0; bin < 257; bin++)
            squares += pow(after_db[bin] - before_db[bin], 2);
        g_assert_cmpfloat(sqrt(squares / 257), <, 0.3);
    }
}

static void delays_are_flat_and_on_time(void) {
    for (int quarter = -13; quarter <= 13; quarter++) {
        float click[64] = {[30] = 1};
        delay_response(click, 64, quarter / 4.0);
        for (int step = 0; step <= 45; step++) {
            double frequency = step / 100.0;
            double complex wanted = cexp(-2 * G_PI * I * frequency * (30 + quarter / 4.0));
            assert_near(cabs(response_at(click, 64, frequency) - wanted), 0,
                        quarter % 4 ? 0.0115 : 1e-12);
        }
    }
}

static void the_right_is_positive(void) {
    g_autoptr(HrirSet) head = click_head((Direction[]){{90, 0}, {-90, 0}, {0, 0}}, 3, 44100);
    assert_near(hrir_itd_s(head, 0), 20 / 44100.0, 1e-7);
    assert_near(hrir_itd_s(head, 1), -20 / 44100.0, 1e-7);
    assert_near(hrir_itd_s(head, 2), 0, 1e-12);
    assert_near(hrir_ild_db(head, 0), 9.542, 1e-3);
    assert_near(spherical_head_itd_s((Direction){90, 0}), 656e-6, 1e-6);
    assert_near(spherical_head_itd_s((Direction){-150, 0}), -261e-6, 1e-6);

    g_autoptr(HrirSet) silent = hrir_set_new_like(head, 10, 44100);
    g_assert_cmpfloat(hrir_itd_s(silent, 0), ==, 0);
}

static void restored_itds_are_the_wanted_ones(void) {
    for (int seed = 0; seed < 21; seed++) {
        g_autoptr(HrirSet) pair = random_pair(200, 44100, seed);
        minimum_phase(pair->samples, 200, pair->samples);
        minimum_phase(pair->samples + 200, 200, pair->samples + 200);
        double wanted_s = (seed - 10) * 77e-6, ild_db = hrir_ild_db(pair, 0);
        hrir_restore_itd(pair, 0, wanted_s);
        assert_near(hrir_itd_s(pair, 0), wanted_s, 1e-6);
        assert_near(hrir_ild_db(pair, 0), ild_db, 0.7);
    }
}

static void common_itds_leave_the_spectra(void) {
    g_autoptr(HrirSet) ears = real_ears("subject_003.sofa");
    if (!ears)
        return;
    double itds_s[8];
    for (size_t i = 0; i < 8; i++)
        itds_s[i] = spherical_head_itd_s(ears->directions[i]);
    g_autoptr(HrirSet) common = hrir_set_with_itds(ears, itds_s);
    for (size_t i = 0; i < 8; i++) {
        assert_near(hrir_itd_s(common, i), itds_s[i], 1e-6);
        for (int hz = 200; hz < 19000; hz += 900)
            for (Ear ear = 0; ear < EAR_COUNT; ear++)
                assert_near(magnitude_db(common, i, ear, hz), magnitude_db(ears, i, ear, hz), 0.1);
    }
}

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
            assert_near(magnitude_db(resampled, 0, EAR_LEFT, hz),
                        magnitude_db(pair, 0, EAR_LEFT, hz), 0.02);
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
    g_test_add_func("/spectrum/definition", spectra_follow_the_definition_on_several_threads);
    g_test_add_func("/spectrum/minimum-phase", minimum_phase_reflects_zeros_and_drops_delay);
    g_test_add_func("/spectrum/real-ears", minimum_phase_keeps_real_magnitudes);
    g_test_add_func("/delay/fractions", delays_are_flat_and_on_time);
    g_test_add_func("/interaural/signs", the_right_is_positive);
    g_test_add_func("/interaural/restore", restored_itds_are_the_wanted_ones);
    g_test_add_func("/interaural/common", common_itds_leave_the_spectra);
    g_test_add_func("/resample/responses", resampled_responses_keep_gain_and_itd);
    g_test_add_func("/resample/large-set", every_direction_of_a_large_set_is_resampled);
    return testing_run();
}
