#include "stimuli/hrtf/grid.h"
#include "stimuli/hrtf/vector.h"
#include "tests/stimuli/signals.h"
#include "tests/support/testing.h"

static void assert_blends_to(const GArray *directions, const Grid *grid, Direction target,
                             double tolerance_deg) {
    Blend blend;
    g_assert_true(grid_blend(grid, target, &blend));
    Vector sum = {0};
    for (size_t i = 0; i < blend.count; i++) {
        g_assert_true(blend.weights[i] > 0 && blend.weights[i] <= blend.weights[0]);
        Vector corner = direction_vector(g_array_index(directions, Direction, blend.corners[i]));
        sum = vector_minus(sum, vector_scaled(corner, -blend.weights[i]));
    }
    assert_near(blend.weights[0] + blend.weights[1] + blend.weights[2], 1, 1e-12);
    assert_near(direction_separation_deg(direction_of_vector(sum), target), 0, tolerance_deg);
}

static void corners_add_up_to_the_target(void) {
    Random random = random_from_seed(1);
    for (int step_deg = 5; step_deg <= 30; step_deg += 25) {
        g_autoptr(GArray) directions = rings(-90, 90, step_deg);
        for (int i = 0; i < 20; i++)
            g_array_append_vals(directions, (Direction[]){random_direction(&random)}, 1);
        g_autoptr(Grid) grid = grid_new(DIRECTIONS(directions));
        for (int i = 0; i < 300; i++)
            assert_blends_to(directions, grid, random_direction(&random), 1e-3);
    }
}

static void a_dome_ends_at_its_rim(void) {
    for (int rim_deg = -45; rim_deg <= 15; rim_deg += 15) {
        g_autoptr(GArray) directions = rings(rim_deg, 75, 15);
        g_autoptr(Grid) grid = grid_new(DIRECTIONS(directions));
        assert_blends_to(directions, grid, (Direction){7, rim_deg}, 0.2);
        assert_blends_to(directions, grid, (Direction){0, 90}, 1e-3);
        Blend blend;
        for (int elevation_deg = rim_deg - 10; elevation_deg >= -90; elevation_deg -= 5)
            g_assert_false(grid_blend(grid, (Direction){7, elevation_deg}, &blend));
        g_assert_cmpfloat(g_array_index(directions, Direction, blend.corners[0]).elevation_deg, ==,
                          rim_deg);
    }
}

static Direction on_ring(int ring, double angle_deg) {
    return ring < 2 ? (Direction){azimuth_wrap(angle_deg), 20 * ring}
                    : direction_of_lateral_polar(0, angle_deg);
}

// Horizontal, raised and in the median plane; exact, and as a tracker would report them.
static void rings_blend_along_themselves(void) {
    Random random = random_from_seed(1);
    for (int round = 0; round < 60; round++) {
        int ring = round % 3;
        g_autoptr(GArray) directions = g_array_new(FALSE, FALSE, sizeof(Direction));
        for (int angle_deg = 0; angle_deg < 360; angle_deg += 20) {
            Direction direction = on_ring(ring, angle_deg);
            direction.azimuth_deg += round < 3 ? 0 : random_uniform(&random) - 0.5;
            direction.elevation_deg += round < 3 ? 0 : random_uniform(&random) - 0.5;
            g_array_append_val(directions, direction);
        }
        g_autoptr(Grid) grid = grid_new(DIRECTIONS(directions));
        for (int angle_deg = 3; angle_deg < 360; angle_deg += 11)
            assert_blends_to(directions, grid, on_ring(ring, angle_deg), 1);
        g_assert_false(grid_blend(grid, (Direction){30, 10}, &(Blend){0}));
    }
}

static void few_directions_are_not_stretched(void) {
    for (size_t count = 1; count <= 8; count++) {
        g_autoptr(Grid) grid = grid_new(eight_azimuths, count);
        g_assert_true(grid_blend(grid, eight_azimuths[count - 1], &(Blend){0}));
        for (int azimuth_deg = -170; azimuth_deg < 180; azimuth_deg += 40)
            g_assert_false(grid_blend(grid, (Direction){azimuth_deg, 0}, &(Blend){0}));
    }
}

// Archimedes: the cap above 30 degrees is a quarter of the sphere.
static void areas_undo_a_crowded_grid(void) {
    g_autoptr(GArray) directions = rings(-85, 85, 10);
    g_autofree double *areas = grid_areas(DIRECTIONS(directions));
    double cap = 0;
    for (size_t i = 0; i < directions->len; i++)
        cap += g_array_index(directions, Direction, i).elevation_deg > 30 ? areas[i] : 0;
    assert_near(cap, 0.25, 0.003);
}

static void grids_are_described(void) {
    const struct {
        GArray *directions;
        const char *text;
    } cases[] = {
        {rings(-90, 90, 15), "the whole sphere (312 directions)"},
        {rings(-30, 60, 15), "a part of the sphere (168 directions, at elevations from -30 to 60)"},
        {rings(0, 0, 5), "a horizontal ring of 72 directions"},
        {rings(20, 20, 10), "a ring of 36 directions"},
        {rings(0, 0, 45), "8 azimuths"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = grid_description(DIRECTIONS(cases[i].directions));
        g_assert_cmpstr(text, ==, cases[i].text);
        g_array_unref(cases[i].directions);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/grid/sphere", corners_add_up_to_the_target);
    g_test_add_func("/grid/dome", a_dome_ends_at_its_rim);
    g_test_add_func("/grid/rings", rings_blend_along_themselves);
    g_test_add_func("/grid/few", few_directions_are_not_stretched);
    g_test_add_func("/grid/areas", areas_undo_a_crowded_grid);
    g_test_add_func("/grid/description", grids_are_described);
    return testing_run();
}
