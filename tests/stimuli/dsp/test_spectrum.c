#include "common/parallel.h"
#include "stimuli/dsp/decibels.h"
#include "stimuli/dsp/delay.h"
#include "stimuli/dsp/spectrum.h"
#include "stimuli/hrtf/interaural.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

static bool check_spectrum(size_t task, void *context, G_GNUC_UNUSED GError **error) {
    const HrirSet *pair = context;
    size_t size = 30 + 14 * task;
    g_autofree double *found_db = g_new(double, size / 2 + 1);
    log_magnitude_db(pair->samples, pair->taps, size, found_db);
    for (size_t bin = 0; bin <= size / 2; bin++)
        assert_near(found_db[bin], gain_db_at(pair, 0, EAR_LEFT, (double)bin / (double)size), 1e-6);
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

static void exponentials_are_libms(void) {
    Random random = random_from_seed(1);
    double complex values[1001], expected[G_N_ELEMENTS(values)];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        values[i] = 30 * random_uniform(&random) - 25 + 10 * random_normal(&random) * I;
        expected[i] = cexp(values[i]);
    }
    exponentiate(values, G_N_ELEMENTS(values));
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        assert_near(cabs(values[i] / expected[i] - 1), 0, 3e-6);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/spectrum/definition", spectra_follow_the_definition_on_several_threads);
    g_test_add_func("/spectrum/minimum-phase", minimum_phase_reflects_zeros_and_drops_delay);
    g_test_add_func("/spectrum/real-ears", minimum_phase_keeps_real_magnitudes);
    g_test_add_func("/delay/fractions", delays_are_flat_and_on_time);
    g_test_add_func("/spectrum/exponentials", exponentials_are_libms);
    return testing_run();
}
