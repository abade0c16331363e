// What the shipped models give to usual, unknown and extreme people, and between their directions.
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

static void between_its_directions_a_model_interpolates(const void *name) {
    g_autoptr(Model) model = model_open_for(method_find(name), NULL, NULL);
    Person person = demo_person(0);
    const Direction ring[] = {{55, 0}, {60, 0}, {65, 0}, {90, 0}, {-90, 0}};
    g_autoptr(HrirSet) set = model_estimate(model, &person, ring, G_N_ELEMENTS(ring), NULL, NULL);
    g_assert_true(!set->interpolated[0] && set->interpolated[1] && set->interpolated[3]);
    g_assert_cmpfloat_with_epsilon(hrir_itd_s(set, 1),
                                   (hrir_itd_s(set, 0) + hrir_itd_s(set, 2)) / 2, 10e-6);
    g_assert_cmpfloat_with_epsilon(hrir_ild_db(set, 1),
                                   (hrir_ild_db(set, 0) + hrir_ild_db(set, 2)) / 2, 1);
    for (size_t d = 3; d < G_N_ELEMENTS(ring); d++) {
        g_assert_cmpfloat_with_epsilon(hrir_itd_s(set, d), spherical_head_itd_s(ring[d]), 100e-6);
        g_assert_cmpfloat(hrir_ild_db(set, d) * direction_rightward(ring[d]), >, 8);
    }

    // A direction sounds the same whichever others are asked for.
    g_autoptr(HrirSet) alone = model_estimate(model, &person, &ring[3], 1, NULL, NULL);
    int bytes = (int)(EAR_COUNT * set->taps * sizeof(float));
    g_assert_cmpmem(alone->samples, bytes, hrir_set_response(set, 3, EAR_LEFT), bytes);
}

static void spectral_covers_the_sphere_down_to_its_hole(void) {
    g_autoptr(Model) model = model_open_for(&spectral_method, NULL, NULL);
    Person person = demo_person(0);
    Random random = random_from_seed(3);
    Direction targets[100];
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        targets[i] = (Direction){azimuth_wrap(360 * random_uniform(&random)),
                                 110 * random_uniform(&random) - 20};
    g_autoptr(HrirSet) set =
        model_estimate(model, &person, targets, G_N_ELEMENTS(targets), NULL, NULL);
    for (size_t i = 0; i < set->count; i++)
        g_assert_cmpfloat_with_epsilon(hrir_itd_s(set, i), spherical_head_itd_s(targets[i]),
                                       130e-6);
    GError *error = NULL;
    g_assert_null(model_estimate(model, &person, &(Direction){0, -80}, 1, NULL, &error));
    assert_fails_with(error, "Choose other directions");
}

static void networks_are_not_stretched(void) {
    g_autoptr(Model) model = model_open_for(&dnn17_method, NULL, NULL);
    for (int azimuth_deg = 1; azimuth_deg < 180; azimuth_deg++)
        g_assert_cmpint(model_check_directions(model, &(Direction){azimuth_deg, 0}, 1, NULL), ==,
                        azimuth_deg == 45 || azimuth_deg == 80 || azimuth_deg == 135);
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
    g_test_add_data_func("/shipped/average/between", "average",
                         between_its_directions_a_model_interpolates);
    g_test_add_data_func("/shipped/jsvr/between", "jsvr",
                         between_its_directions_a_model_interpolates);
    g_test_add_data_func("/shipped/spectral/between", "spectral",
                         between_its_directions_a_model_interpolates);
    g_test_add_func("/shipped/spectral/sphere", spectral_covers_the_sphere_down_to_its_hole);
    g_test_add_func("/shipped/dnn17/gaps", networks_are_not_stretched);
    return testing_run();
}
