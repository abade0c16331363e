// The models that people will hear, on CIPIC's subjects.
#include "analysis/validation/distance.h"
#include "estimators/model/model.h"
#include "stimuli/hrtf/interaural.h"
#include "tests/support/testing.h"

#include <math.h>

static const char *const test_methods[] = {"average", "dnn17", "dnn37",
                                           "cnn-dnn", "jsvr",  "spectral"};
static const Direction sides[] = {{45, 0}, {80, 0}, {135, 0}, {-45, 0}, {-80, 0}, {-135, 0}};
enum { SIDES = G_N_ELEMENTS(sides), UNTRAINED_EAR = 21 };

static Dataset *dataset;

static bool have_database(void) {
    const char *folder = data_path("cipic");
    if (folder && !dataset) {
        dataset = dataset_open(folder, NULL, NULL);
        g_assert_true(dataset_load_photos(dataset, NULL));
    }
    return folder != NULL;
}

static Person person_of(int id) {
    g_autofree char *text = g_strdup_printf("%d", id);
    return dataset_find(dataset, text, NULL)->person;
}

static Model *open_shipped(const char *name) {
    g_autofree char *path = model_shipped_path(method_find(name));
    g_autoptr(GError) error = NULL;
    Model *model = model_open(path, &error);
    g_assert_no_error(error);
    return model;
}

static HrirSet *estimate(const Model *model, Person person) {
    g_autoptr(GError) error = NULL;
    HrirSet *set = model_estimate(model, &person, sides, SIDES, NULL, &error);
    g_assert_no_error(error);
    return set;
}

static void every_method_ships_with_its_full_recipe(void) {
    for (const char *const *name = method_names(); *name; name++) {
        if (method_trained(method_find(*name))->from_answers)
            continue; // it learnt from another database, and has tests of its own
        g_autoptr(Model) model = open_shipped(*name);
        const ModelRecord *record = model_record(model);
        g_assert_cmpstr(record->method->name, ==, *name);
        g_assert_cmpstr(record->recipe, ==, record->method->recipe);
        g_assert_cmpuint(record->epochs, ==, record->method->default_epochs);
        g_assert_cmpuint(record->directions->len, ==,
                         record->method->coverage != COVERS_PLANE ? 1250
                         : record->method->pooled                 ? 50
                                                                  : 8);
        g_assert_cmpuint(record->subject_ids->len, ==, record->method->learns_from_all ? 45 : 31);
    }
    g_autoptr(Outcome) size = shell("cat %s/*.model | wc -c", source_path("estimators/pretrained"));
    g_assert_cmpfloat(g_ascii_strtod(size->out, NULL), <, 20e6);
}

static void assert_on_the_right_side(const Model *model, Person person) {
    g_autoptr(HrirSet) set = estimate(model, person);
    for (size_t d = 0; d < SIDES; d++) {
        double toward_source = copysign(1, sides[d].azimuth_deg);
        g_assert_cmpfloat(toward_source * hrir_itd_s(set, d), >, 100e-6);
        g_assert_cmpfloat(toward_source * hrir_itd_s(set, d), <, 1000e-6);
        g_assert_cmpfloat(toward_source * hrir_ild_db(set, d), >, 3);
    }
}

// The four who have all the measurements but no photo are not among the 31. They borrow the one
// photo that training left out.
static void the_nearer_ear_is_earlier_and_louder(void) {
    const int trained[] = {10, 40, 127}, left_out[] = {59, 126, 131, 153};
    for (size_t m = 0; have_database() && m < G_N_ELEMENTS(test_methods); m++) {
        g_autoptr(Model) model = open_shipped(test_methods[m]);
        for (size_t i = 0; i < G_N_ELEMENTS(trained); i++)
            assert_on_the_right_side(model, person_of(trained[i]));
        for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++) {
            Person person = person_of(left_out[i]);
            g_assert_false(person.has_ear_image);
            person.has_ear_image = true;
            person.ear_image = person_of(UNTRAINED_EAR).ear_image;
            assert_on_the_right_side(model, person);
        }
    }
}

static double change_db(const char *method, Person one, Person other) {
    g_autoptr(Model) model = open_shipped(method);
    g_autoptr(HrirSet) before = estimate(model, one), after = estimate(model, other);
    double mean_db = 0;
    for (size_t i = 0; i < SIDES * EAR_COUNT; i++) {
        Distance distance =
            distance_between(before->samples + i * before->taps, after->samples + i * before->taps,
                             before, false, (Band){USUAL_FFT_SIZE, 200, 16000});
        mean_db += distance.lsd_db / (SIDES * EAR_COUNT);
    }
    g_test_message("%s changes by %.2f dB", method, mean_db);
    return mean_db;
}

static void another_person_changes_the_estimate(void) {
    if (!have_database())
        return;
    Person own = person_of(10), other_body = person_of(127), other_ear = own;
    other_ear.ear_image = other_body.ear_image;
    other_body.ear_image = own.ear_image;
    g_assert_cmpfloat(change_db("average", own, other_body), ==, 0);
    g_assert_cmpfloat(change_db("dnn17", own, other_body), >, 4);
    g_assert_cmpfloat(change_db("dnn37", own, other_body), >, 4);
    g_assert_cmpfloat(change_db("cnn-dnn", own, other_body), >, 1);
    g_assert_cmpfloat(change_db("cnn-dnn", own, other_ear), >, 2);
    g_assert_cmpfloat(change_db("jsvr", own, other_body), >, 1);
    g_assert_cmpfloat(change_db("spectral", own, other_body), >, 0.7);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/shipped/recipes", every_method_ships_with_its_full_recipe);
    g_test_add_func("/shipped/sides", the_nearer_ear_is_earlier_and_louder);
    g_test_add_func("/shipped/personal", another_person_changes_the_estimate);
    int status = testing_run();
    g_clear_pointer(&dataset, dataset_free);
    return status;
}
