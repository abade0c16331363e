// The fit's contract, with the shipped model. tests/analysis/test_fit_gain.c has its gain.
#include "common/random.h"
#include "estimators/fit/fit.h"
#include "estimators/fit/questions.h"
#include "estimators/measurements/measurements.h"
#include "stimuli/hrtf/interaural.h"
#include "stimuli/hrtf/plausibility.h"
#include "stimuli/resample.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

enum { TRIALS = 80 };

// The retired model's fit is far quicker, so it serves where all learners share the code.
static Model *shipped, *retired;

static Fit *start(const Model *model, uint64_t seed) {
    Person person = person_unknown();
    Fit *fit = fit_new(model, &person, seed, TRIALS, NULL, NULL);
    g_assert_nonnull(fit);
    return fit;
}

static bool is_in_front(FitQuestion question) {
    return fabs(question.direction.azimuth_deg) < 90;
}

// Answers as intended, but for a share of answers that say "front" with the chance `leaning`.
static Fit *answered(const Model *model, uint64_t seed, double random_share, double leaning) {
    Fit *fit = start(model, seed);
    Random random = random_from_seed(seed);
    for (size_t i = 0; i < TRIALS; i++) {
        FitQuestion question = fit_question(fit);
        bool in_front = random_uniform(&random) < random_share ? random_uniform(&random) < leaning
                                                               : is_in_front(question);
        g_assert_true(fit_answer(fit, question, in_front, NULL));
    }
    return fit;
}

static bool have_same_samples(const HrirSet *a, const HrirSet *b) {
    size_t bytes = a->count * EAR_COUNT * a->taps * sizeof(float);
    return a->count == b->count && memcmp(a->samples, b->samples, bytes) == 0;
}

static HrirSet *unfitted_hrirs(const Model *model) {
    const GArray *grid = model_record(model)->directions;
    Person person = person_unknown();
    return model_estimate(model, &person, (const Direction *)grid->data, grid->len, NULL, NULL);
}

static void stored_answers_give_the_same_fit(const void *model) {
    g_autoptr(Fit) first = start(model, 7);
    g_autoptr(Fit) resumed = start(model, 7);
    FitQuestion questions[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        questions[i] = fit_question(first);
        fit_answer(first, questions[i], is_in_front(questions[i]) == (i % 7 > 0), NULL);
    }
    for (size_t i = 0; i < TRIALS; i++) {
        if (i >= 33) // it asked nothing while it caught up
            g_assert_cmpuint(fit_question(resumed).sound, ==, questions[i].sound);
        fit_answer(resumed, questions[i], is_in_front(questions[i]) == (i % 7 > 0), NULL);
    }
    g_autoptr(HrirSet) expected = fit_result(first);
    g_autoptr(HrirSet) result = fit_result(resumed);
    g_autoptr(HrirSet) unfitted = unfitted_hrirs(model);
    g_assert_true(have_same_samples(result, expected));
    g_assert_false(have_same_samples(result, unfitted));
}

// Moves by far more than rounding does if any response is shaped or delayed otherwise.
static double fingerprint(const HrirSet *set) {
    double sum = 0;
    for (size_t i = 0; i < set->count * EAR_COUNT * set->taps; i++)
        sum += set->samples[i] * sin((double)i);
    return sum;
}

// What the release that shipped a model made of some answers.
typedef struct {
    const char *path;
    size_t answers;
    unsigned wrong_one_in;
    double questions, result;
} ReleasedFit;

static const ReleasedFit RELEASE_0_2_0 = {"estimators/pretrained/retired/fitted-1.model", TRIALS, 4,
                                          8.37594, 14.49438};
static const ReleasedFit RELEASE_0_3_0 = {"estimators/pretrained/retired/fitted-2.model", 24, 12,
                                          3.43291, 7.57517};

static void a_retired_fit_sounds_as_it_did(const void *data) {
    const ReleasedFit *released = data;
    g_autoptr(Model) model = model_open(source_path(released->path), NULL);
    g_autoptr(Fit) fit = start(model, 2);
    double questions = 0;
    for (size_t i = 0; i < released->answers; i++) {
        FitQuestion question = fit_question(fit);
        g_autoptr(HrirSet) sound = fit_sound(fit, question);
        questions += fingerprint(sound);
        bool is_right = question.sound % released->wrong_one_in > 0;
        fit_answer(fit, question, is_in_front(question) == is_right, NULL);
    }
    g_assert_cmpint(fit_verdict(fit), ==, FIT_FITTED);
    g_autoptr(HrirSet) result = fit_result(fit);
    g_assert_cmpfloat_with_epsilon(questions, released->questions, 1e-3);
    g_assert_cmpfloat_with_epsilon(fingerprint(result), released->result, 1e-2);
}

static void the_order_is_balanced_and_hidden(void) {
    enum { SEEDS = 20 };
    int repeats = 0, first_fronts = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Fit) fit = start(retired, seed);
        int fronts = 0;
        for (int i = 0, last = -1; i < TRIALS; i++) {
            FitQuestion question = fit_question(fit);
            g_assert_cmpfloat(fabs(direction_lateral_deg(question.direction)), <, 45.1);
            fronts += is_in_front(question);
            first_fronts += i == 0 && is_in_front(question);
            repeats += is_in_front(question) == last;
            last = is_in_front(question);
            fit_answer(fit, question, i % 3, NULL);
        }
        g_assert_cmpint(fronts, ==, TRIALS / 2);
    }
    g_assert_cmpfloat_with_epsilon(repeats / (SEEDS * (TRIALS - 1.0)), 0.5, 0.05);
    g_assert_cmpint(ABS(first_fronts - SEEDS / 2), <, 7);
}

static void an_answer_changes_what_is_asked(void) {
    g_autoptr(Fit) a = start(shipped, 3);
    g_autoptr(Fit) b = start(shipped, 3);
    int different = 0;
    for (size_t i = 0; i < 20; i++) {
        FitQuestion of_a = fit_question(a), of_b = fit_question(b);
        different += of_a.sound != of_b.sound;
        fit_answer(a, of_a, is_in_front(of_a), NULL);
        fit_answer(b, of_b, is_in_front(of_b) == (i > 0), NULL);
    }
    g_assert_cmpint(different, >, 10);
}

static void assert_sides_are_right(const HrirSet *set) {
    for (size_t i = 0; i < set->count; i++) {
        double rightward = direction_rightward(set->directions[i]);
        bool is_behind_torso = set->directions[i].elevation_deg < -60;
        g_assert_cmpfloat_with_epsilon(hrir_itd_s(set, i), spherical_head_itd_s(set->directions[i]),
                                       is_behind_torso ? 400e-6 : 200e-6);
        if (fabs(rightward) > 0.5)
            g_assert_cmpfloat(hrir_ild_db(set, i) * rightward, >, 1);
        else if (fabs(rightward) < 0.01)
            g_assert_cmpfloat(fabs(hrir_ild_db(set, i)), <, 3.2); // the most of CIPIC's ears
    }
}

static void every_sound_is_on_its_side(void) {
    g_autoptr(Fit) fit = answered(shipped, 1, 0.3, 0.5);
    g_assert_cmpint(fit_verdict(fit), ==, FIT_FITTED);
    g_autoptr(HrirSet) result = fit_result(fit);
    g_autofree char *coverage = grid_description(result->directions, result->count);
    assert_contains(coverage, "the whole sphere");
    assert_sides_are_right(result);
    GError *error = NULL;
    plausibility_check_cues(result, NULL, &(SofaRequest){0}, "fitted", &error);
    g_assert_no_error(error);
    Spot spots[MOST_SPOTS];
    size_t count = spots_list(&FIT_SETTINGS, spots);
    for (size_t spot = 0; spot < count; spot++) {
        Direction direction = anchor_direction(spots[spot].anchor);
        g_assert_true(spots[spot].is_in_front == (fabs(direction.azimuth_deg) < 90));
        for (unsigned sound = 0; sound < SOUNDS_PER_SPOT; sound += 5) {
            g_autoptr(HrirSet) pair = fit_sound(fit, (FitQuestion){direction, sound});
            assert_sides_are_right(pair);
        }
    }
}

// The ILD is a cue to front and back too, so some listener's answers will pull it toward the far
// ear.
static void no_aim_makes_the_far_ear_the_louder(void) {
    g_autoptr(HrirSet) set = unfitted_hrirs(shipped);
    g_autoptr(Weights) weights = model_read_part(shipped, 0, NULL);
    Palette palette;
    g_assert_true(palette_load(&palette, set->count, weights, NULL));
    Random random = random_from_seed(4);
    for (int rightward = -1; rightward <= 1; rightward += 2) {
        Terms aims[ANCHORS];
        for (size_t anchor = 0; anchor < ANCHORS; anchor++) {
            for (size_t term = 0; term < TERMS; term++)
                aims[anchor].values[term] = (float)random_normal(&random);
            aims[anchor].values[TERM_ILD] = (float)rightward;
        }
        palette_make_hrirs(&palette, aims, NULL, set);
        for (size_t i = 0; i < set->count; i++) {
            double lateral_deg = direction_lateral_deg(set->directions[i]);
            if (fabs(lateral_deg) > 5)
                g_assert_cmpfloat(hrir_ild_db(set, i) * copysign(1, lateral_deg), >, 0);
        }
    }
}

static void a_wider_head_has_longer_itds(void) {
    double itds_s[2];
    for (int wide = 0; wide < 2; wide++) {
        Person person = person_unknown();
        person.measurements[HEAD_WIDTH] = wide ? 16.5 : 14;
        g_autoptr(Fit) fit = fit_new(shipped, &person, 1, TRIALS, NULL, NULL);
        g_autoptr(HrirSet) result = fit_result(fit);
        itds_s[wide] = hrir_itd_s(result, (size_t)hrir_set_find(result, (Direction){80, 0}));
    }
    g_assert_cmpfloat(itds_s[1] - itds_s[0], >, 15e-6);
}

static void useless_answers_keep_the_unfitted_hrtfs(void) {
    g_autoptr(HrirSet) unfitted = unfitted_hrirs(retired);
    const struct {
        double leaning;
        FitVerdict verdict;
    } cases[] = {{0, FIT_ALL_THE_SAME}, {1, FIT_ALL_THE_SAME}, {0.5, FIT_GUESSED}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Fit) fit = answered(retired, 5, 1, cases[i].leaning);
        g_assert_cmpint(fit_verdict(fit), ==, cases[i].verdict);
        g_autoptr(HrirSet) result = fit_result(fit);
        g_assert_true(have_same_samples(result, unfitted));
    }
    int followed = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_autoptr(Fit) fit = answered(retired, seed, 1, seed % 2 ? 0.5 : 0.85);
        followed += fit_verdict(fit) == FIT_FITTED;
    }
    g_assert_cmpint(followed, <=, 3);
}

static void an_unknown_question_is_refused(const void *model) {
    g_autoptr(Fit) fit = start(model, 1);
    GError *error = NULL;
    g_assert_false(fit_answer(fit, (FitQuestion){{0, 0}, 256}, true, &error));
    assert_fails_with(error, "no sound 256");
    g_assert_false(fit_answer(fit, (FitQuestion){{77, 0}, 0}, true, &error));
    assert_fails_with(error, "azimuth 77");
    g_assert_cmpuint(fit_answer_count(fit), ==, 0);
}

static double expected_confusions(const Fit *fit, const HrirSet *set) {
    double share;
    g_assert_true(fit_expected_confusions(fit, set, &share, NULL));
    return share;
}

static void other_sets_are_judged_by_their_cues(const void *model) {
    g_autoptr(Fit) fit = answered(model, 2, 0, 0);
    g_autoptr(HrirSet) set = fit_result(fit);
    double share = expected_confusions(fit, set);
    g_assert_cmpfloat(share, <, 0.3);

    g_autoptr(HrirSet) other = hrir_set_resample(set, 96000);
    for (size_t i = 0; i < other->count * EAR_COUNT * other->taps; i++)
        other->samples[i] *= 0.01F;
    g_assert_cmpfloat_with_epsilon(expected_confusions(fit, other), share, 0.01);

    for (size_t i = 0; i < set->count; i++)
        set->directions[i] = direction_front_back_mirror(set->directions[i]);
    g_assert_cmpfloat(expected_confusions(fit, set), >, 0.6);

    g_autoptr(HrirSet) front = fit_sound(fit, (FitQuestion){{0, 0}, 0});
    GError *error = NULL;
    g_assert_false(fit_expected_confusions(fit, front, &share, &error));
    assert_fails_with(error, "no direction within");
}

static void the_model_is_small_and_credits_hutubs(void) {
    GStatBuf status;
    g_assert_cmpint(g_stat(model_path(shipped), &status), ==, 0);
    g_assert_cmpint(status.st_size, <, 4000000);
    g_autofree char *summary = model_summary(shipped);
    assert_contains(summary, "93 HUTUBS subjects");
    g_autofree char *credit = model_credit(shipped);
    assert_contains(credit, "creativecommons.org/licenses/by/4.0");
}

static void a_doctored_model_is_refused(void) {
    size_t count = model_record(shipped)->directions->len;
    g_autoptr(Weights) weights = model_read_part(shipped, 0, NULL);
    Palette palette;
    GError *error = NULL;
    g_assert_false(palette_load(&palette, count + 1, weights, &error));
    assert_fails_with(error, "typical");
    g_assert_true(palette_load(&palette, count, weights, NULL));
    ((Contour *)palette.shapes)->db[20] = 1e30F;
    g_assert_false(palette_load(&palette, count, weights, &error));
    assert_fails_with(error, "no training gives");
    FitSettings *settings = (FitSettings *)fit_settings_load(weights, NULL);
    g_assert_cmpmem(settings, sizeof *settings, &FIT_SETTINGS, sizeof FIT_SETTINGS);
    settings->effort = 0;
    g_autoptr(GError) refusal = NULL;
    g_assert_null(fit_settings_load(weights, &refusal));
    assert_contains(refusal->message, "no training gives");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    shipped = model_open_for(method_find("fitted"), NULL, NULL);
    retired = model_open(source_path(RELEASE_0_2_0.path), NULL);
    g_assert_true(shipped && retired);
    g_test_add_data_func("/fit/resumes", shipped, stored_answers_give_the_same_fit);
    g_test_add_data_func("/fit/retired/resumes", retired, stored_answers_give_the_same_fit);
    g_test_add_data_func("/fit/retired/0.2.0", &RELEASE_0_2_0, a_retired_fit_sounds_as_it_did);
    g_test_add_data_func("/fit/retired/0.3.0", &RELEASE_0_3_0, a_retired_fit_sounds_as_it_did);
    g_test_add_func("/fit/order", the_order_is_balanced_and_hidden);
    g_test_add_func("/fit/adapts", an_answer_changes_what_is_asked);
    g_test_add_func("/fit/sides", every_sound_is_on_its_side);
    g_test_add_func("/fit/far-ear", no_aim_makes_the_far_ear_the_louder);
    g_test_add_func("/fit/head", a_wider_head_has_longer_itds);
    g_test_add_func("/fit/useless", useless_answers_keep_the_unfitted_hrtfs);
    g_test_add_data_func("/fit/unknown", shipped, an_unknown_question_is_refused);
    g_test_add_data_func("/fit/retired/unknown", retired, an_unknown_question_is_refused);
    g_test_add_data_func("/fit/others", shipped, other_sets_are_judged_by_their_cues);
    g_test_add_data_func("/fit/retired/others", retired, other_sets_are_judged_by_their_cues);
    g_test_add_func("/fit/model", the_model_is_small_and_credits_hutubs);
    g_test_add_func("/fit/doctored", a_doctored_model_is_refused);
    int status = testing_run();
    model_free(shipped);
    model_free(retired);
    return status;
}
