#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/interpolation.h"
#include "stimuli/hrtf/sofa.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

#include <math.h>

// From 200 Hz to 16 kHz, as the mean of the ears.
static double spectral_distance_db(const HrirSet *a, const HrirSet *b, size_t index) {
    enum { SIZE = 1024 };
    double sum = 0;
    for (Ear ear = 0; ear < EAR_COUNT; ear++) {
        double a_db[SIZE / 2 + 1], b_db[SIZE / 2 + 1], squares = 0, bins = 0;
        log_magnitude_db(hrir_set_response(a, index, ear), a->taps, SIZE, a_db);
        log_magnitude_db(hrir_set_response(b, index, ear), b->taps, SIZE, b_db);
        for (int bin = (int)ceil(200 * SIZE / a->rate_hz); bin <= 16000 * SIZE / a->rate_hz;
             bin++) {
            squares += pow(a_db[bin] - b_db[bin], 2);
            bins++;
        }
        sum += sqrt(squares / bins);
    }
    return sum / EAR_COUNT;
}

static HrirSet *part_of(const HrirSet *all, bool horizontal) {
    HrirSet *part = hrir_set_new_like(all, all->taps, all->rate_hz);
    part->count = 0;
    for (size_t i = 0; i < all->count; i++)
        if ((all->directions[i].elevation_deg == 0) == horizontal)
            hrir_set_copy_pair(part, part->count++, all, i);
    return part;
}

static void a_measured_ring_is_rebuilt(void) {
    double distance_db = 0, itd_error_s = 0, count = 0;
    for (int subject = 2; subject <= 21; subject++) {
        g_autofree char *name = g_strdup_printf("hutubs/pp%d_HRIRs_measured.sofa", subject);
        const char *path = data_path(name);
        if (!path)
            return;
        g_autoptr(HrirSet) all = sofa_read_all(path, &(SofaRequest){.trust = true}, NULL);
        g_autoptr(HrirSet) ring = part_of(all, true);
        g_autoptr(HrirSet) rest = part_of(all, false);
        g_autoptr(HrirSet) rebuilt = hrir_set_at(rest, ring->directions, ring->count, 5, "", NULL);
        for (size_t i = 0; i < ring->count; i++, count++) {
            g_assert_true(rebuilt->interpolated[i]);
            distance_db += spectral_distance_db(ring, rebuilt, i);
            itd_error_s += fabs(hrir_itd_s(ring, i) - hrir_itd_s(rebuilt, i));
        }
    }
    g_test_message("%.3f dB, %.1f us", distance_db / count, 1e6 * itd_error_s / count);
    g_assert_cmpfloat(count, ==, 20 * 36);
    g_assert_cmpfloat(distance_db / count, <, 3.6);
    g_assert_cmpfloat(itd_error_s / count, <, 20e-6);
}

static HrirSet *take(const HrirSet *set, const Direction *targets, size_t count,
                     double max_offset_deg) {
    GError *error = NULL;
    HrirSet *result = hrir_set_at(set, targets, count, max_offset_deg, "x", &error);
    g_assert_no_error(error);
    return result;
}

// A mean of the responses themselves would have notches over 10 dB deep.
static void a_smooth_head_is_followed_everywhere(void) {
    g_autoptr(GArray) grid = rings(-90, 90, 15);
    Direction targets[100];
    Random random = random_from_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        targets[i] = random_direction(&random);
    for (int rate_hz = 44100; rate_hz <= 96000; rate_hz += 96000 - 44100) {
        g_autoptr(HrirSet) head = sphere_head(DIRECTIONS(grid), rate_hz, 1);
        g_autoptr(HrirSet) truth = sphere_head(targets, G_N_ELEMENTS(targets), rate_hz, 1);
        g_autoptr(HrirSet) made = take(head, targets, G_N_ELEMENTS(targets), 0);
        for (size_t i = 0; i < made->count; i++) {
            g_assert_true(made->interpolated[i] &&
                          direction_equal(made->directions[i], targets[i]));
            g_assert_cmpfloat(spectral_distance_db(truth, made, i), <, 0.25);
            assert_near(hrir_itd_s(made, i), hrir_itd_s(truth, i), 25e-6);
            assert_near((double)hrir_onset_frames(made, i), (double)hrir_onset_frames(truth, i), 2);
        }
    }
}

static void measured_points_stay_exact(void) {
    g_autoptr(GArray) ring = rings(0, 0, 30);
    g_autoptr(HrirSet) head = sphere_head(DIRECTIONS(ring), 48000, 1);
    g_autoptr(HrirSet) set = take(head, (Direction[]){{30, 0}, {35, 0}, {36, 0}}, 3, 5);
    for (size_t i = 0; i < 2; i++) {
        g_assert_false(set->interpolated[i]);
        g_assert_cmpfloat(set->directions[i].azimuth_deg, ==, 30);
        assert_same_samples(hrir_set_response(set, i, 0), EAR_COUNT * set->taps,
                            hrir_set_response(head, 1, 0), EAR_COUNT * head->taps);
    }
    g_assert_true(set->interpolated[2]);
    assert_near(hrir_itd_s(set, 2), 0.8 * hrir_itd_s(head, 1) + 0.2 * hrir_itd_s(head, 2), 0.5e-6);
}

static void holes_and_rooms_are_refused(void) {
    g_autoptr(GArray) ring = rings(0, 0, 30);
    g_autoptr(HrirSet) head = sphere_head(DIRECTIONS(ring), 48000, 1);
    GError *error = NULL;
    g_assert_null(hrir_set_at(head, &(Direction){30, 20}, 1, 5, "x.sofa", &error));
    assert_contains(error->message, "x.sofa has a hole at azimuth 30 and elevation 20");
    assert_fails_with(error, "a horizontal ring of 12 directions");

    g_autoptr(HrirSet) room = hrir_set_padded(head, 0, 4800);
    for (size_t i = 0; i < room->count; i++)
        hrir_set_response(room, i, EAR_LEFT)[3000] = 0.1F;
    g_assert_null(hrir_set_at(room, &(Direction){15, 0}, 1, 5, "x.sofa", &error));
    assert_fails_with(error, "holds a room");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/interpolation/smooth", a_smooth_head_is_followed_everywhere);
    g_test_add_func("/interpolation/exact", measured_points_stay_exact);
    g_test_add_func("/interpolation/holes", holes_and_rooms_are_refused);
    g_test_add_func("/interpolation/ring", a_measured_ring_is_rebuilt);
    return testing_run();
}
