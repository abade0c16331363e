// The parts of the regression methods, on data whose answer is known by construction.
#include "common/random.h"
#include "estimators/regression/common_factors.h"
#include "estimators/regression/joint_svr.h"
#include "estimators/regression/pca.h"
#include "estimators/regression/size.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SUBJECTS = 60, TAPS = 200, SDIR_TAPS = 100, DDIR_TAPS = 101 };

typedef struct {
    Subject subjects[SUBJECTS];
    const Subject *list[SUBJECTS];
    double sizes[SUBJECTS];
    Training training;
} Crowd;

static Person person_of_size(double size, double scatter, Random *random) {
    Person person = {0};
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        person.measurements[i] = 10 + size + scatter * random_normal(random);
    return person;
}

static Crowd *crowd_new(Random *random) {
    Crowd *crowd = g_new0(Crowd, 1);
    for (size_t s = 0; s < SUBJECTS; s++) {
        crowd->sizes[s] = s % 2 ? -crowd->sizes[s - 1] : 3 * random_uniform(random) - 1.5;
        crowd->subjects[s].person = person_of_size(crowd->sizes[s], 0.3, random);
        crowd->list[s] = &crowd->subjects[s];
    }
    crowd->training = (Training){
        .subjects = crowd->list, .subject_count = SUBJECTS, .measurements = ALL_MEASUREMENTS};
    return crowd;
}

static void pca_finds_the_long_axis(void) {
    const double data[] = {3, 4, -3, -4, 0.8, -0.6, -0.8, 0.6};
    double axes[4], variances[2];
    pca(data, 4, 2, 2, axes, variances);
    g_assert_cmpfloat_with_epsilon(axes[0], 0.6, 1e-12);
    g_assert_cmpfloat_with_epsilon(axes[1], 0.8, 1e-12);
    g_assert_cmpfloat_with_epsilon(variances[0], 12.5, 1e-12);
    g_assert_cmpfloat_with_epsilon(variances[1], 0.5, 1e-12);
}

static void ica_unmixes_two_sources(void) {
    enum { ROWS = 400, COLUMNS = 3 };
    const double mixing[2][COLUMNS] = {{1, 2, 0}, {1, 1, 0.5}};
    double sources[ROWS][2], data[ROWS * COLUMNS], components[2 * COLUMNS], weightings[ROWS * 2];
    for (int row = 0; row < ROWS; row++) {
        sources[row][0] = row % 2 ? 1 : -1;
        sources[row][1] = sqrt(2) * sin(2 * G_PI * row / 25);
        for (int i = 0; i < COLUMNS; i++)
            data[row * COLUMNS + i] =
                sources[row][0] * mixing[0][i] + sources[row][1] * mixing[1][i];
    }
    ica(data, ROWS, COLUMNS, components, weightings);

    double correlations[2] = {0};
    for (int row = 0; row < ROWS; row++) {
        const double *own = &weightings[row * 2];
        for (int c = 0; c < 2; c++)
            correlations[c] += own[c] * sources[row][0] / ROWS;
        for (int i = 0; i < COLUMNS; i++)
            g_assert_cmpfloat_with_epsilon(own[0] * components[i] +
                                               own[1] * components[COLUMNS + i],
                                           data[row * COLUMNS + i], 1e-9);
    }
    g_assert_cmpfloat(fmax(fabs(correlations[0]), fabs(correlations[1])), >, 0.999);
}

// The flattest line within 0.5 of (0, 1), (1, 3) and (2, 5) is 1.5 + 1.5 x.
static void svr_finds_the_flattest_line(void) {
    const double kernel[] = {0, 0, 0, 0, 1, 2, 0, 2, 4}, targets[] = {1, 3, 5};
    double coefficients[3];
    double bias = support_vectors_fit(kernel, targets, 3, (SvrSettings){100, 0.5}, coefficients);
    g_assert_cmpfloat_with_epsilon(bias, 1.5, 1e-4);
    g_assert_cmpfloat_with_epsilon(coefficients[1] + 2 * coefficients[2], 1.5, 1e-4);
}

static void common_factors_rebuild_what_has_them(void) {
    enum { PEOPLE = 4, DIRECTIONS = 5 };
    Subject subjects[PEOPLE];
    const Subject *list[PEOPLE];
    for (int s = 0; s < PEOPLE; s++) {
        list[s] = &subjects[s];
        subjects[s].hrirs = hrir_set_new((Direction[DIRECTIONS]){0}, DIRECTIONS, TAPS, 44100);
        for (int d = 0; d < DIRECTIONS; d++) {
            // An echo of the subject's convolved with one of the direction's: minimum phase.
            float *response = hrir_set_response(subjects[s].hrirs, d, EAR_RIGHT);
            response[0] = 1;
            response[2 + s] = 0.5F;
            response[10 + 3 * d] = -0.4F;
            response[12 + s + 3 * d] = -0.2F;
        }
    }
    double sdirs[PEOPLE * SDIR_TAPS], ddirs[DIRECTIONS * DDIR_TAPS];
    common_factors_find(&(Training){.subjects = list, .subject_count = PEOPLE}, EAR_RIGHT, sdirs,
                        ddirs);
    for (int s = 0; s < PEOPLE; s++) {
        for (int d = 0; d < DIRECTIONS; d++) {
            float ddir[DDIR_TAPS], rebuilt[TAPS];
            for (int tap = 0; tap < DDIR_TAPS; tap++)
                ddir[tap] = (float)ddirs[d * DDIR_TAPS + tap];
            common_factors_join(&sdirs[s * SDIR_TAPS], ddir, TAPS, rebuilt);
            for (int tap = 0; tap < TAPS; tap++)
                g_assert_cmpfloat_with_epsilon(
                    rebuilt[tap], hrir_set_response(subjects[s].hrirs, d, EAR_RIGHT)[tap], 1e-3);
        }
        hrir_set_free(subjects[s].hrirs);
    }
}

// w0 = 1 + w1 / 2 and w1 = -1 + w0 / 4 give 4/7 and -6/7.
static void equation_14_is_solved_jointly(void) {
    JointSvr svr = {
        .regressions = {{.bias = 1, .coupling = {0.5F}}, {.bias = -1, .coupling = {0.25F}}}};
    Person person = person_unknown();
    double weightings[ICA_COMPONENTS];
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    joint_svr_predict(&svr, &person, EAR_LEFT, weightings, notes);
    g_assert_cmpfloat_with_epsilon(weightings[0], 4.0 / 7, 1e-8);
    g_assert_cmpfloat_with_epsilon(weightings[1], -6.0 / 7, 1e-8);
    g_assert_cmpuint(notes->len, ==, 0);

    svr.regressions[0].bias = 100;
    joint_svr_predict(&svr, &person, EAR_LEFT, weightings, notes);
    g_assert_cmpfloat(weightings[0], ==, MOST_STANDARD_SCORE);
    assert_contains(notes->pdata[0], "left ear's filter was limited");
}

static void the_kernel_learns_a_square(void) {
    Random random = random_from_seed(1);
    g_autofree Crowd *crowd = crowd_new(&random);
    double weightings[SUBJECTS * ICA_COMPONENTS];
    for (size_t s = 0; s < SUBJECTS; s++) {
        weightings[2 * s] = pow(crowd->sizes[s], 2) - 1;
        weightings[2 * s + 1] = -weightings[2 * s];
    }
    for (Coupling coupling = COUPLING_NONE; coupling <= COUPLING_QUADRATIC; coupling++) {
        JointSvr svr = joint_svr_learn(&crowd->training, EAR_LEFT, weightings, coupling);
        g_assert_cmpint(svr.regressions[0].coupling[0] < 0, ==, coupling != COUPLING_NONE);
        Person large = person_of_size(1.4, 0, &random), usual = person_of_size(0, 0, &random);
        double of_large[ICA_COMPONENTS], of_usual[ICA_COMPONENTS];
        joint_svr_predict(&svr, &large, EAR_LEFT, of_large, NULL);
        joint_svr_predict(&svr, &usual, EAR_LEFT, of_usual, NULL);
        g_assert_cmpfloat_with_epsilon(of_large[0], 0.96, 0.5);
        g_assert_cmpfloat_with_epsilon(of_usual[1], 1, 0.5);
    }
}

static void size_regression_follows_only_what_is_there(void) {
    Random random = random_from_seed(2);
    g_autofree Crowd *crowd = crowd_new(&random);
    SizeModel model = size_model_learn(&crowd->training, ALL_MEASUREMENTS);
    Person whole = person_of_size(1, 0, &random), partial = person_unknown();
    g_assert_cmpfloat(size_of(&model, &partial, NULL), ==, 0);
    partial.measurements[HEAD_WIDTH] = 11;
    g_assert_cmpfloat(size_of(&model, &partial, NULL), >, 0.7 * size_of(&model, &whole, NULL));
    g_assert_cmpfloat(size_of(&model, &partial, NULL), <, size_of(&model, &whole, NULL));

    float mean, slope;
    double line[SUBJECTS], unrelated[SUBJECTS];
    for (size_t s = 0; s < SUBJECTS; s++) {
        line[s] = 5 + 2 * crowd->sizes[s];
        unrelated[s] = s % 4 < 2 ? 1 : -1; // pairs of subjects have opposite sizes
    }
    size_regression(&model, &crowd->training, line, 1, &mean, &slope);
    g_assert_cmpfloat_with_epsilon(mean + slope * size_of(&model, &whole, NULL), 7, 0.1);
    size_regression(&model, &crowd->training, unrelated, 1, &mean, &slope);
    g_assert_cmpfloat_with_epsilon(slope, 0, 1e-3);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/regression/pca", pca_finds_the_long_axis);
    g_test_add_func("/regression/ica", ica_unmixes_two_sources);
    g_test_add_func("/regression/svr", svr_finds_the_flattest_line);
    g_test_add_func("/regression/common-factors", common_factors_rebuild_what_has_them);
    g_test_add_func("/regression/joint-solution", equation_14_is_solved_jointly);
    g_test_add_func("/regression/kernel", the_kernel_learns_a_square);
    g_test_add_func("/regression/size", size_regression_follows_only_what_is_there);
    return testing_run();
}
