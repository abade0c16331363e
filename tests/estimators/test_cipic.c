#include "common/files.h"
#include "estimators/datasets/cipic.h"
#include "estimators/demo_person.h"
#include "estimators/measurements/table.h"
#include "estimators/photo/ear_image.h"
#include "stimuli/hrtf/interpolation.h"
#include "stimuli/hrtf/sofa.h"
#include "tests/support/testing.h"

#include <unistd.h>

static Dataset *read_plane(const char *folder, GError **error) {
    g_autoptr(Dataset) dataset = dataset_open(folder, NULL, error);
    g_autoptr(GArray) plane = dataset ? dataset_plane(dataset) : NULL;
    return plane && dataset_load(dataset, plane, error) ? g_steal_pointer(&dataset) : NULL;
}

static void the_grid_is_in_our_coordinates(void) {
    const char *folder = data_path("cipic");
    if (!folder)
        return;
    g_autoptr(Dataset) dataset = dataset_open(folder, NULL, NULL);
    g_autoptr(GArray) sphere = dataset_sphere(dataset), plane = dataset_plane(dataset);
    g_assert_cmpuint(sphere->len, ==, 1250);
    g_assert_cmpuint(plane->len, ==, 50);
    const Direction *grid = (const Direction *)sphere->data;
    g_assert_true(direction_equal(grid[8 * 25], (Direction){-80, 0}));
    g_assert_true(direction_equal(grid[40 * 25 + 21], (Direction){135, 0}));
    g_assert_true(direction_equal(grid[24 * 25 + 12], (Direction){0, 90}));
    g_assert_true(direction_equal(grid[24 * 25 + 21], (Direction){90, 45}));
    g_assert_cmpfloat(g_array_index(plane, Direction, 49).azimuth_deg, ==, 180);
}

// The two readers use different coordinates, so their agreement checks both.
static void the_sofa_copy_equals_the_mat_file(void) {
    const char *folder = data_path("cipic"), *path = data_path("sofa/subject_003.sofa");
    if (!folder || !path)
        return;
    g_autoptr(Dataset) dataset = dataset_open(folder, NULL, NULL);
    g_autoptr(HrirSet) mat =
        dataset_read_subject(dataset, dataset_find(dataset, "003", NULL), NULL);
    g_autoptr(HrirSet) all = sofa_read_all(path, &(SofaRequest){0}, NULL);
    g_autoptr(HrirSet) sofa = hrir_set_at(all, mat->directions, mat->count, 0.01, path, NULL);
    g_assert_cmpuint(sofa->taps, ==, mat->taps);
    g_assert_cmpfloat(sofa->rate_hz, ==, mat->rate_hz);
    for (size_t i = 0; i < mat->count * EAR_COUNT * mat->taps; i++)
        g_assert_cmpfloat_with_epsilon(sofa->samples[i], mat->samples[i], 2e-7);
}

static void assert_measurements_match(const Subject *subject, const char *path, const char *id) {
    g_autoptr(MeasurementTable) table = measurement_table_read(path, NULL, NULL);
    const MeasurementRow *row = measurement_table_find(table, id, NULL);
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        g_assert_cmpfloat_with_epsilon(subject->person.measurements[i], row->measurements[i],
                                       0.0051);
}

static void the_database_is_read_whole(void) {
    const char *folder = data_path("cipic"), *listed = data_path("listeners/cipic-three.csv");
    if (!folder || !listed)
        return;
    g_autoptr(Dataset) dataset = read_plane(folder, NULL);
    g_assert_true(dataset_load_photos(dataset, NULL));
    g_assert_cmpuint(dataset->count, ==, 45);
    assert_measurements_match(&dataset->subjects[3], listed, "S010");

    // As SciPy reads hrir_r[21, 40, 35] of subject 3.
    const HrirSet *hrirs = dataset->subjects[0].hrirs;
    gssize behind_right = hrir_set_find(hrirs, (Direction){135, 0});
    g_assert_cmpfloat_with_epsilon(hrir_set_response(hrirs, behind_right, EAR_RIGHT)[35],
                                   -0.04780975, 1e-7);

    int complete = 0, with_photo = 0;
    g_autoptr(GChecksum) images = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t s = 0; s < dataset->count; s++) {
        const Person *person = &dataset->subjects[s].person;
        bool has_all =
            measurements_known(person->measurements) == FIRST_MEASUREMENTS(MEASUREMENT_COUNT);
        complete += has_all;
        with_photo += has_all && person->has_ear_image;
        if (person->has_ear_image)
            g_checksum_update(images, &person->ear_image.pixels[0][0], sizeof person->ear_image);
    }
    g_assert_cmpint(complete, ==, 35);
    g_assert_cmpint(with_photo, ==, 31);
    // The images that the shipped CNN-DNN has learnt from.
    g_assert_cmpstr(g_checksum_get_string(images), ==,
                    "45399f6092537a0ef48aac20d6a98e3098858d0e814a83249227637bd72b3ba5");
}

static void assert_unreadable(const char *reason) {
    GError *error = NULL;
    g_assert_null(read_plane("copy", &error));
    assert_fails_with(error, reason);
}

static void damage_names_the_file(void) {
    const char *anthropometry = data_path("cipic/anthropometry");
    const char *plain = data_path("cipic/standard_hrir_database/subject_003/hrir_final.mat");
    const char *compressed = data_path("cipic/standard_hrir_database/subject_008/hrir_final.mat");
    if (!anthropometry || !plain || !compressed)
        return;
    const char *copy = "copy/standard_hrir_database/subject_003/hrir_final.mat";
    g_assert_true(folder_make("copy/standard_hrir_database/subject_003", 0700, NULL));
    assert_unreadable("copy/anthropometry/anthro.mat");
    g_assert_cmpint(symlink(anthropometry, "copy/anthropometry"), ==, 0);
    assert_unreadable(copy);
    write_text(copy, "<html>Not found</html>");
    assert_unreadable(copy);

    for (const char *const *source = (const char *[]){plain, compressed, NULL}; *source; source++) {
        g_autofree char *bytes = NULL;
        size_t size;
        g_assert_true(g_file_get_contents(*source, &bytes, &size, NULL));
        for (size_t percent = 9; percent < 100; percent += 30) {
            g_assert_true(g_file_set_contents(copy, bytes, (gssize)(size * percent / 100), NULL));
            assert_unreadable(copy);
        }
    }
}

static void put_photo(const char *name, unsigned variant) {
    Photo photo = demo_ear_photo(variant);
    g_autoptr(GBytes) png = photo_encode(&photo);
    g_autofree char *path = g_build_filename("ear_photos/Subject_007", name, NULL);
    g_assert_true(g_file_set_contents(path, g_bytes_get_data(png, NULL),
                                      (gssize)g_bytes_get_size(png), NULL));
}

static void assert_photo_is(unsigned variant, Ear ear) {
    Subject subject = {.id = "7"};
    g_assert_true(cipic_kind.read_photo(".", &subject, NULL));
    Photo photo = demo_ear_photo(variant);
    EarImage expected = ear_image_from_photo(&photo, ear);
    g_assert_cmpmem(&subject.person.ear_image, sizeof expected, &expected, sizeof expected);
}

static void the_left_side_view_is_preferred(void) {
    g_assert_true(folder_make("ear_photos/Subject_007", 0700, NULL));
    put_photo("0007_left_back.png", 1);
    put_photo("0007_left_rear.png", 1);
    Subject subject = {.id = "7"};
    g_assert_true(cipic_kind.read_photo(".", &subject, NULL));
    g_assert_false(subject.person.has_ear_image);
    put_photo("0007_right.png", 2);
    assert_photo_is(2, EAR_RIGHT);
    put_photo("0007_Left_side.PNG", 3);
    assert_photo_is(3, EAR_LEFT);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/cipic/grid", the_grid_is_in_our_coordinates);
    g_test_add_func("/cipic/sofa", the_sofa_copy_equals_the_mat_file);
    g_test_add_func("/cipic/whole", the_database_is_read_whole);
    g_test_add_func("/cipic/damage", damage_names_the_file);
    g_test_add_func("/cipic/photo-choice", the_left_side_view_is_preferred);
    return testing_run();
}
