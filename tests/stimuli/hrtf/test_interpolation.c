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
        for (int bin = (int)ceil(200 * SIZE / a->rate_hz); bin <= 16000 * SIZE / a->rate_hz; bin++) {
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

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/interpolation/ring", a_measured_ring_is_rebuilt);
    return testing_run();
}
