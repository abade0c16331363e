#include "common/direction.h"
#include "common/random.h"
#include "tests/support/testing.h"

#include <math.h>

static void wrapping_keeps_the_angle(void) {
    g_assert_cmpfloat(azimuth_wrap(-180), ==, 180);
    g_assert_cmpfloat(azimuth_wrap(540), ==, 180);
    g_assert_cmpfloat(azimuth_wrap(315), ==, -45);
    g_assert_false(signbit(azimuth_wrap(-360)));

    Random random = random_from_seed(1);
    for (int i = 0; i < 1000; i++) {
        double angle = 4000 * random_uniform(&random) - 2000, wrapped = azimuth_wrap(angle);
        g_assert_true(wrapped > -180 && wrapped <= 180);
        g_assert_cmpfloat_with_epsilon(sin(to_radians(wrapped)), sin(to_radians(angle)), 1e-12);
        g_assert_cmpfloat_with_epsilon(cos(to_radians(wrapped)), cos(to_radians(angle)), 1e-12);
    }
}

static void mirrors_keep_the_side(void) {
    g_assert_cmpfloat(azimuth_front_back_mirror(-45), ==, -135);
    g_assert_cmpfloat(azimuth_front_back_mirror(180), ==, 0);
    g_assert_cmpfloat(azimuth_lateral(-135), ==, -45);
    g_assert_cmpfloat(azimuth_lateral(80), ==, 80);
}

static void separation_follows_great_circles(void) {
    g_assert_cmpfloat_with_epsilon(
        direction_separation_deg((Direction){175, 0}, (Direction){-175, 0}), 10, 1e-9);
    g_assert_cmpfloat_with_epsilon(
        direction_separation_deg((Direction){0, 60}, (Direction){180, 60}), 60, 1e-9);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/direction/wrapping", wrapping_keeps_the_angle);
    g_test_add_func("/direction/mirrors", mirrors_keep_the_side);
    g_test_add_func("/direction/separation", separation_follows_great_circles);
    return testing_run();
}
