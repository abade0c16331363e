// The two readers use different coordinates, so their agreement checks both.
#include "estimators/datasets/cipic.h"
#include "stimuli/hrtf/sofa.h"
#include "tests/support/testing.h"

static void the_sofa_copy_equals_the_mat_file(void) {
    const char *folder = data_path("cipic"), *path = data_path("sofa/subject_003.sofa");
    if (!folder || !path)
        return;
    g_autoptr(GArray) plane = cipic_horizontal_plane();
    g_autoptr(Database) database = cipic_read(folder, plane, false, NULL);
    g_assert_cmpint(database->subjects[0].id, ==, 3);
    const HrirSet *mat = database->subjects[0].hrirs;

    SofaRequest request = {.directions = mat->directions, .count = mat->count};
    g_autoptr(HrirSet) sofa = sofa_read(path, &request, NULL);
    g_assert_nonnull(sofa);
    g_assert_cmpuint(sofa->taps, ==, mat->taps);
    g_assert_cmpfloat(sofa->rate_hz, ==, mat->rate_hz);
    for (size_t i = 0; i < mat->count * EAR_COUNT * mat->taps; i++)
        g_assert_cmpfloat_with_epsilon(sofa->samples[i], mat->samples[i], 2e-7);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/cipic/sofa", the_sofa_copy_equals_the_mat_file);
    return testing_run();
}
