#include "stimuli/dsp/decibels.h"
#include "stimuli/hrtf/diffuse_field.h"
#include "stimuli/hrtf/equaliser.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/sofa.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

// The directions of a grid of rings crowd toward the poles, as the cosine of the elevation says.
static void the_sphere_comes_out_flat(void) {
    g_autoptr(GArray) grid = rings(-90, 90, 15);
    g_autoptr(HrirSet) head = sphere_head(DIRECTIONS(grid), 48000, 1);
    for (size_t i = 0; i < head->count; i++)
        if (fabs(head->directions[i].elevation_deg) >= 60)
            hrir_set_response(head, i, EAR_LEFT)[60] += 1;
    g_autoptr(HrirSet) filter = diffuse_field_filter(head);
    g_autoptr(HrirSet) flat = hrir_set_equalised(head, filter);
    for (int frequency_hz = 250; frequency_hz <= 16000; frequency_hz *= 2) {
        double power = 0, area = 0;
        for (size_t i = 0; i < flat->count * EAR_COUNT; i++) {
            double weight = cos(to_radians(flat->directions[i / 2].elevation_deg));
            power += weight * pow(10, gain_db_at(flat, i / 2, i % 2, frequency_hz) / 10);
            area += weight;
        }
        assert_near(power_to_db(power / area), 0, 0.15);
        assert_near(gain_db_at(flat, 150, EAR_RIGHT, frequency_hz) -
                        gain_db_at(flat, 150, EAR_LEFT, frequency_hz),
                    gain_db_at(head, 150, EAR_RIGHT, frequency_hz) -
                        gain_db_at(head, 150, EAR_LEFT, frequency_hz),
                    1e-3);
    }
    assert_near(hrir_itd_s(flat, 150), hrir_itd_s(head, 150), 10e-6);
    g_assert_cmpuint(hrir_onset_frames(filter, 0), ==, 0);
}

// This filter is silent at 0 Hz and at the Nyquist frequency.
static void the_ends_are_bounded(void) {
    g_autoptr(HrirSet) band = hrir_set_new(eight_azimuths, 1, 3, 48000);
    memcpy(band->samples, (float[]){1, 0, -1, 1, 0, -1}, 6 * sizeof(float));
    g_autoptr(HrirSet) filter = diffuse_field_filter(band);
    assert_near(gain_db_at(filter, 0, 0, 23900), gain_db_at(filter, 0, 0, 18000), 0.1);
    assert_near(gain_db_at(filter, 0, 0, 10), gain_db_at(filter, 0, 0, 100), 0.1);
    g_assert_cmpfloat(gain_db_at(filter, 0, 0, 10), <, 16);
}

static void real_sets_lose_their_difference_in_colour(void) {
    const char *names[] = {"sofa/pp1_HRIRs_measured.sofa", "sofa/HRIR_CIRC360_NF_all.sofa",
                           "sofa/subject_003.sofa"};
    for (size_t name = 0; name < G_N_ELEMENTS(names) && data_path(names[name]); name++) {
        g_autoptr(HrirSet) set = sofa_read_all(data_path(names[name]), &(SofaRequest){0}, NULL);
        g_autoptr(HrirSet) filter = diffuse_field_filter(set);
        g_autoptr(HrirSet) flat = hrir_set_equalised(set, filter);
        g_autoptr(HrirSet) again = diffuse_field_filter(flat);
        for (int frequency_hz = 200; frequency_hz <= 16000; frequency_hz += frequency_hz / 8)
            assert_near(gain_db_at(again, 0, 0, frequency_hz), 0, 0.7);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/diffuse-field/flat", the_sphere_comes_out_flat);
    g_test_add_func("/diffuse-field/ends", the_ends_are_bounded);
    g_test_add_func("/diffuse-field/real", real_sets_lose_their_difference_in_colour);
    return testing_run();
}
