// Models of format 1 give the sounds that they gave when it was the only format. The sums were
// taken with that release.
#include "common/random.h"
#include "estimators/demo_person.h"
#include "estimators/model/model.h"
#include "tests/support/testing.h"

#include <math.h>

typedef struct {
    const char *method, *sha256;
    double sums[2]; // for two people
} Released;

static const Released released[] = {
    {"average",
     "f6fba26b08b43838e0c986edee5f8ba63b5abdf48dc564d572ff400c1da853e4",
     {-2.963174, -2.963174}},
    {"cnn-dnn",
     "bb4320b14b68a4eecc710b75beb878495faa23037516099a08a78392919ba749",
     {-5.308693, -5.283744}},
    {"dnn17",
     "0964b39cf724c01f1db7a8fcfbd60ce0b63d40275f3470b4bfa7e37f506ca13e",
     {-7.665117, -11.591751}},
    {"dnn37",
     "12fe3c75f7dbdb0ea7bd3b94c214be0a5c86dd1c8aa3041a5e3af9d623a64e9c",
     {-0.612450, 0.243404}},
    {"jsvr",
     "d18961c853535791de840d848f27b9de6ac3b80b04b44c5db632220462e91977",
     {-11.055047, -10.987224}},
    {"njsvr",
     "66dbe32782d13ffaa0f585d86f376c19aec3b7eea9caeb723b3798586476fe5f",
     {-11.135189, -11.069483}},
    {"spectral",
     "70228d16ffc64828e36a67f4c745f975ae77db43d4a46536903ca70b91b9a665",
     {-10.947981, -10.378356}},
    {"svr",
     "a04d63eda3e30508fed4b2111414f18a298b3433305d04256e3c6cf9cd940e87",
     {-11.049300, -10.984790}},
};

// The samples under seeded random weights, so that a change of any one shows.
static double weighted_sum(const Model *model, unsigned variant) {
    const Direction eight[] = {{0, 0},   {45, 0},   {80, 0},  {135, 0},
                               {180, 0}, {-135, 0}, {-80, 0}, {-45, 0}};
    Person person = demo_person(variant);
    g_autoptr(HrirSet) set = model_estimate(model, &person, eight, 8, NULL, NULL);
    g_assert_cmpuint(set->taps, ==, 200);
    g_assert_cmpfloat(set->rate_hz, ==, 44100);
    Random random = random_from_seed(1);
    double sum = 0;
    for (size_t i = 0; i < set->count * EAR_COUNT * set->taps; i++)
        sum += random_normal(&random) * set->samples[i];
    return sum;
}

static void it_is_found_and_sounds_the_same(const void *data) {
    const Released *expected = data;
    g_autofree char *path = model_find_released(expected->sha256);
    g_assert_nonnull(path);
    g_autoptr(Model) model = model_open_for(method_find(expected->method), path, NULL);
    g_assert_cmpstr(model_record(model)->dataset, ==, "CIPIC");
    g_autofree char *credit = model_credit(model);
    assert_contains(credit, "The Regents of the University of California");
    for (unsigned variant = 0; variant < G_N_ELEMENTS(expected->sums); variant++)
        g_assert_cmpfloat_with_epsilon(weighted_sum(model, variant), expected->sums[variant], 1e-4);
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(released); i++) {
        g_autofree char *name = g_strconcat("/format-1/", released[i].method, NULL);
        g_test_add_data_func(name, &released[i], it_is_found_and_sounds_the_same);
    }
    return testing_run();
}
