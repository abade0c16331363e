#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/delay.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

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
                assert_near(gain_db_at(common, i, ear, hz), gain_db_at(ears, i, ear, hz), 0.1);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/interaural/signs", the_right_is_positive);
    g_test_add_func("/interaural/restore", restored_itds_are_the_wanted_ones);
    g_test_add_func("/interaural/common", common_itds_leave_the_spectra);
    return testing_run();
}
