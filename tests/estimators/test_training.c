// Training and model files, on made-up subjects.
#include "common/files.h"
#include "common/random.h"
#include "common/text.h"
#include "estimators/measurements/measurements.h"
#include "estimators/methods/methods.h"
#include "estimators/model/model.h"
#include "estimators/training/trainer.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { SUBJECTS = 8, TAPS = 150, WIDTH_TAP = 20 };

static const Direction directions[] = {{45, 0}, {-80, 0}};

// One tap of each response follows the head's width; another tells the direction and the ear.
static Subject made_up_subject(char *id, Random *random) {
    Subject subject = {.person.has_ear_image = true,
                       .hrirs = hrir_set_new(directions, 2, TAPS, 32000)};
    subject.id = id;
    for (size_t i = 0; i < MEASUREMENT_COUNT; i++)
        subject.person.measurements[i] =
            measurement_at(i)->typical * (1 + 0.05 * random_normal(random));
    for (size_t y = 0; y < EAR_IMAGE_SIDE; y++)
        subject.person.ear_image.pixels[y][random_below(random, EAR_IMAGE_SIDE)] = 1;
    for (size_t response = 0; response < 4; response++) {
        float *samples = subject.hrirs->samples + response * TAPS;
        samples[response] = 1;
        samples[WIDTH_TAP] =
            (float)(subject.person.measurements[HEAD_WIDTH] - measurement_at(HEAD_WIDTH)->typical);
    }
    return subject;
}

static Cohort *cohort;

static Cohort *made_up_cohort(GArray *listed) {
    Pool *pool = pool_new();
    Cohort *made = g_new(Cohort, 1);
    *made = (Cohort){.usual_methods = g_ptr_array_new(),
                     .request = {.epochs = 3, .seed = 1},
                     .dataset = pool_alloc(pool, Dataset, 1),
                     .directions = g_array_ref(listed),
                     .subjects = g_ptr_array_new()};
    *made->dataset = (Dataset){.pool = pool,
                               .name = "Made-up",
                               .credit = "Nobody",
                               .licence = "CC0",
                               .rate_hz = 32000,
                               .taps = TAPS,
                               .grid = listed,
                               .measurements = ALL_MEASUREMENTS,
                               .subjects = pool_alloc(pool, Subject, SUBJECTS),
                               .count = SUBJECTS,
                               .notes = pool_keep(pool, texts_new(), g_ptr_array_unref)};
    Random random = random_from_seed(4);
    for (int i = 0; i < SUBJECTS; i++) {
        made->dataset->subjects[i] = made_up_subject(pool_printf(pool, "s;%d", i), &random);
        g_ptr_array_add(made->subjects, &made->dataset->subjects[i]);
    }
    return made;
}

static GBytes *train(const Method *method, const char *path, Trainer trainer, GPtrArray *withheld) {
    g_autoptr(Pool) pool = pool_new();
    ModelPlan *plan = model_plan_new(pool, cohort, method, withheld);
    plan->path = path;
    g_autoptr(GPtrArray) plans = g_ptr_array_new();
    g_ptr_array_add(plans, plan);
    g_autoptr(GError) error = NULL;
    trainer_run(&trainer, plans, &error);
    g_assert_no_error(error);
    return file_read(path, SIZE_MAX, NULL);
}

static void networks_learn_each_response(void) {
    cohort->request.epochs = 300;
    g_bytes_unref(train(&dnn17_method, "learnt", (Trainer){0}, NULL));
    cohort->request.epochs = 3;
    g_autoptr(Model) model = model_open("learnt", NULL);
    g_assert_cmpuint(model_record(model)->epochs, ==, 300);
    for (size_t s = 0; s < SUBJECTS; s++) {
        const Subject *subject = cohort->subjects->pdata[s];
        g_autoptr(HrirSet) set = model_estimate(model, &subject->person, directions, 2, NULL, NULL);
        for (size_t i = 0; i < 4 * TAPS; i++)
            g_assert_cmpfloat_with_epsilon(set->samples[i], subject->hrirs->samples[i], 0.3);
    }
}

static Progress first_progress;

static void keep_first_progress(Progress progress) {
    if (!first_progress.method)
        first_progress = progress;
}

static void jobs_shards_and_resuming_change_nothing(void) {
    const Method *method = &cnn_dnn_method;
    g_autoptr(GBytes) alone = train(method, "alone", (Trainer){.jobs = 1}, NULL);
    g_autoptr(GBytes) together = train(method, "together", (Trainer){.jobs = 3}, NULL);
    g_assert_true(g_bytes_equal(alone, together));

    g_assert_null(train(method, "shared", (Trainer){.shard_index = 0, .shard_count = 3}, NULL));
    g_assert_null(train(method, "shared", (Trainer){.shard_index = 2, .shard_count = 3}, NULL));
    g_autoptr(Outcome) damage = shell("truncate -s 1000 shared.parts/*-2");
    g_assert_cmpint(damage->status, ==, 0);
    g_autoptr(GBytes) merged =
        train(method, "shared", (Trainer){.report = keep_first_progress}, NULL);
    g_assert_cmpuint(first_progress.done, ==, 2);
    g_assert_cmpuint(first_progress.total, ==, 4);
    g_assert_true(g_bytes_equal(alone, merged));
    g_assert_false(g_file_test("shared.parts", G_FILE_TEST_EXISTS));

    cohort->request.seed++;
    g_autoptr(GBytes) reseeded = train(method, "alone", (Trainer){0}, NULL);
    g_assert_false(g_bytes_equal(alone, reseeded));
}

// Whatever a withheld subject looks like, every method writes the same file.
static void nothing_of_a_withheld_subject_is_learnt(void) {
    Subject *subject = cohort->subjects->pdata[3];
    g_autoptr(GPtrArray) withheld = g_ptr_array_new();
    g_ptr_array_add(withheld, subject);
    g_autofree char *usual = g_strjoinv(",", (char **)method_names()),
                    *all = g_strconcat(usual, ",cnn-dnn-zca-shift", NULL);
    g_auto(GStrv) tried = g_strsplit(all, ",", -1);
    Random random = random_from_seed(9);
    for (char **name = tried; *name; name++) {
        if (method_trained(method_find(*name))->from_answers)
            continue; // it needs a sphere, and gets its subjects as the others do
        g_autoptr(GBytes) before = train(method_find(*name), "before", (Trainer){0}, withheld);
        hrir_set_free(subject->hrirs);
        *subject = made_up_subject(subject->id, &random);
        g_autoptr(GBytes) after = train(method_find(*name), "after", (Trainer){0}, withheld);

        g_assert_true(g_bytes_equal(before, after));
    }
}

static bool estimates(const char *path, const Person *person, Direction direction, GError **error) {
    g_autoptr(Model) model = model_open(path, error);
    g_autoptr(HrirSet) set =
        model ? model_estimate(model, person, &direction, 1, NULL, error) : NULL;
    return set != NULL;
}

static void any_damage_is_refused(void) {
    const Person *person = &cohort->dataset->subjects[0].person;
    g_autoptr(GBytes) whole = train(&average_method, "whole", (Trainer){0}, NULL);
    g_assert_true(estimates("whole", person, directions[0], NULL));
    size_t size = g_bytes_get_size(whole);
    Random random = random_from_seed(6);
    for (size_t round = 0; round < 300; round++) {
        g_autofree char *copy = g_malloc0(size + 1);
        memcpy(copy, g_bytes_get_data(whole, NULL), size);
        size_t place = round < 100 ? round : random_below(&random, size), kept = size;
        if (round < 250)
            copy[place] = (char)(copy[place] ^ 1 << random_below(&random, 8));
        else
            kept = round == 250 ? size + 1 : place;
        g_assert_true(g_file_set_contents("damaged", copy, (gssize)kept, NULL));
        GError *error = NULL;
        g_assert_false(estimates("damaged", person, directions[0], &error));
        assert_fails_with(error, "cannot use the model damaged");
    }
}

static void what_a_model_cannot_do_is_named(void) {
    Person person = cohort->dataset->subjects[0].person;
    GError *error = NULL;
    g_bytes_unref(train(&cnn_dnn_method, "model", (Trainer){0}, NULL));
    g_assert_false(estimates("model", &person, (Direction){30, 0}, &error));
    assert_fails_with(error, "does not cover azimuth 30");

    person.measurements[BODY_HEIGHT] = NAN;
    person.has_ear_image = false;
    g_assert_false(estimates("model", &person, directions[0], &error));
    assert_fails_with(error, "cnn-dnn needs x14, an ear photo");

    write_text("newer", "EARSHOT MODEL 3\n");
    g_assert_false(estimates("newer", &person, directions[0], &error));
    assert_fails_with(error, "newer than this version");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_autoptr(GArray) listed =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Direction)), directions, 2);
    g_autoptr(Cohort) made_up = made_up_cohort(listed);
    cohort = made_up;
    g_test_add_func("/training/learns", networks_learn_each_response);
    g_test_add_func("/training/repeatable", jobs_shards_and_resuming_change_nothing);
    g_test_add_func("/training/withheld", nothing_of_a_withheld_subject_is_learnt);
    g_test_add_func("/model/damage", any_damage_is_refused);
    g_test_add_func("/model/refusals", what_a_model_cannot_do_is_named);
    return testing_run();
}
