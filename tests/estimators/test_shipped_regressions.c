// What the shipped minimum-phase models give to usual, unknown and extreme people.
#include "common/random.h"
#include "estimators/demo_person.h"
#include "estimators/measurements/measurements.h"
#include "estimators/methods/methods.h"
#include "estimators/model/model.h"
#include "stimuli/hrtf/interaural.h"
#include "tests/support/testing.h"

#include <math.h>

enum { AHEAD, BEHIND, FIRST_LATERAL, RIGHT_80 = FIRST_LATERAL };
static const Direction directions[] = {{0, 0},  {180, 0}, {80, 0},  {-80, 0},
                                       {45, 0}, {-45, 0}, {135, 0}, {-135, 0}};

static HrirSet *estimate(const Method *method, const Person *person, GPtrArray *notes) {
    GError *error = NULL;
    g_autofree char *file = g_strdup_printf("estimators/pretrained/%s.model", method->name);
    g_autoptr(Model) model = model_open(source_path(file), &error);
    g_assert_no_error(error);
    HrirSet *set =
        model_estimate(model, person, directions, G_N_ELEMENTS(directions), notes, &error);
    g_assert_no_error(error);
    return set;
}

// Ahead and behind. JSVR estimates each ear apart, so ears of opposite extremes can differ more.
static const double measured_most_ild_db = 3.2, extreme_most_ild_db = 5;

static void assert_like_real_ears(const HrirSet *set, double most_ild_db) {
    for (size_t d = AHEAD; d <= BEHIND; d++) {
        g_assert_cmpfloat(fabs(hrir_itd_s(set, d)), <, 20e-6);
        g_assert_cmpfloat(fabs(hrir_ild_db(set, d)), <, most_ild_db);
    }
    for (size_t d = FIRST_LATERAL; d < set->count; d++) {
        g_assert_cmpfloat_with_epsilon(hrir_itd_s(set, d) / spherical_head_itd_s(directions[d]),
                                       1.05, 0.3);
        g_assert_cmpfloat(hrir_ild_db(set, d) * copysign(1, directions[d].azimuth_deg), >, 4);
    }
}

static void extreme_people_get_plausible_ears(const void *method) {
    Random random = random_from_seed(1);
    for (int round = 0; round < 12; round++) {
        Person person = {0};
        double share_high = round / 11.0;
        for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
            person.measurements[i] = random_uniform(&random) < share_high
                                         ? measurement_at(i)->highest
                                         : measurement_at(i)->lowest;
        g_autoptr(HrirSet) set = estimate(method, &person, NULL);
        assert_like_real_ears(set, extreme_most_ild_db);
    }
}

static void a_limit_is_noted_once(const void *method) {
    Person person = demo_person(0);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(HrirSet) usual = estimate(method, &person, notes);
    assert_like_real_ears(usual, measured_most_ild_db);
    g_assert_cmpuint(notes->len, ==, 0);

    person.measurements[HEAD_WIDTH] = 19;
    g_autoptr(HrirSet) wide = estimate(method, &person, notes);
    g_assert_cmpuint(notes->len, ==, 1);
    assert_contains(notes->pdata[0], "x1 (head_width) was limited from 19 to 17.");
    g_assert_cmpfloat(hrir_itd_s(wide, RIGHT_80), >, hrir_itd_s(usual, RIGHT_80) + 15e-6);

    person.measurements[HEAD_WIDTH] = 21;
    g_autoptr(HrirSet) wider = estimate(method, &person, NULL);
    int bytes = (int)(wide->count * EAR_COUNT * wide->taps * sizeof(float));
    g_assert_cmpmem(wide->samples, bytes, wider->samples, bytes);
}

static void spectral_takes_any_measurements(void) {
    Person person = person_unknown();
    g_autoptr(HrirSet) unknown = estimate(&spectral_method, &person, NULL);
    assert_like_real_ears(unknown, measured_most_ild_db);
    person.measurements[HEAD_CIRCUMFERENCE] = 52;
    g_autoptr(HrirSet) small = estimate(&spectral_method, &person, NULL);
    g_assert_cmpfloat(hrir_itd_s(small, RIGHT_80), <, hrir_itd_s(unknown, RIGHT_80) - 10e-6);

    Random random = random_from_seed(2);
    for (unsigned variant = 0; variant < 5; variant++) {
        person = demo_person(variant);
        for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
            if (random_below(&random, variant + 2) > 0)
                person.measurements[i] = NAN;
        g_autoptr(HrirSet) set = estimate(&spectral_method, &person, NULL);
        assert_like_real_ears(set, measured_most_ild_db);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    const Method *methods[] = {&svr_method, &jsvr_method, &njsvr_method, &spectral_method};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        g_autofree char *extreme = g_strdup_printf("/shipped/%s/extreme", methods[i]->name);
        g_autofree char *limit = g_strdup_printf("/shipped/%s/limit", methods[i]->name);
        g_test_add_data_func(extreme, methods[i], extreme_people_get_plausible_ears);
        g_test_add_data_func(limit, methods[i], a_limit_is_noted_once);
    }
    g_test_add_func("/shipped/spectral/any-measurements", spectral_takes_any_measurements);
    return testing_run();
}
