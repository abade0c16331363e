// Each test runs on every instruction set that this CPU has.
#include "estimators/network/recipe.h"
#include "tests/estimators/plain_network.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { BATCH = 2, OUTPUTS = 200, PIXELS = EAR_IMAGE_SIDE * EAR_IMAGE_SIDE };

static const NetworkShape shapes[] = {
    {.head = {37, 64, 64, 64, 64, 64, OUTPUTS}},
    {{17, 32, 32, 8}, {FEATURE_COUNT, 32, 8}, {16, 32, 32, 32, OUTPUTS}},
};

typedef struct {
    Picture pictures[BATCH];
    float inputs[BATCH][MEASUREMENT_COUNT], targets[BATCH][OUTPUTS];
} Samples;

static void fill(float *values, size_t count, Random *random) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_normal(random);
}

// Its biases are not zero, so that they are tested too.
static Network *random_network(const NetworkShape *shape, const Kernels *kernels,
                               Samples *samples) {
    Random random = random_from_seed(7);
    fill((float *)samples, sizeof *samples / sizeof(float), &random);
    Network *network = network_new(shape, BATCH, kernels);
    network_initialise(network, &random);
    Parameters parameters = network_parameters(network);
    for (size_t i = 0; i < parameters.count; i++)
        parameters.values[i] += (float)(0.01 * random_normal(&random));
    for (size_t s = 0; s < BATCH; s++) {
        network_set_input(network, s, samples->inputs[s], &samples->pictures[s]);
        network_set_target(network, s, samples->targets[s]);
    }
    return network;
}

static void forward_equals_the_textbook(const void *kernels) {
    for (size_t n = 0; n < G_N_ELEMENTS(shapes); n++) {
        Samples samples;
        g_autoptr(Network) network = random_network(&shapes[n], kernels, &samples);
        g_autoptr(Weights) weights = weights_new();
        network_save(network, weights);
        network_forward(network, UNPERTURBED, &(Random){0});
        for (size_t s = 0; s < BATCH; s++) {
            float fast[OUTPUTS];
            double plain[OUTPUTS];
            network_get_output(network, s, fast);
            plain_forward(&(PlainNetwork){.shape = &shapes[n], .weights = weights},
                          samples.inputs[s], &samples.pictures[s], plain);
            for (size_t i = 0; i < OUTPUTS; i++)
                g_assert_cmpfloat_with_epsilon(fast[i], plain[i], 1e-5);
        }
    }
}

static double plain_loss(PlainNetwork plain, const Samples *samples) {
    double sum = 0, outputs[OUTPUTS];
    for (size_t s = 0; s < BATCH; s++) {
        plain_forward(&plain, samples->inputs[s], &samples->pictures[s], outputs);
        for (size_t i = 0; i < OUTPUTS; i++)
            sum += pow(outputs[i] - samples->targets[s][i], 2);
    }
    return sum / (BATCH * OUTPUTS);
}

// Compares a layer's steepest weight, its steepest bias and one more weight.
static void check_layer(PlainNetwork plain, const Weights *gradients, const Samples *samples,
                        const char *group, size_t index, size_t inputs, size_t outputs) {
    g_autofree char *name = g_strdup_printf("%s.%zu", group, index);
    size_t count = (inputs + 1) * outputs, places[] = {0, inputs * outputs, inputs * outputs / 3};
    const float *slopes = weights_get(gradients, name, count, NULL);
    for (size_t i = 0; i < count; i++) {
        size_t *steepest = &places[i >= inputs * outputs];
        *steepest = fabsf(slopes[i]) > fabsf(slopes[*steepest]) ? i : *steepest;
    }
    g_assert_cmpfloat(fabsf(slopes[places[0]]), >, 1e-6);
    double loss = plain_loss(plain, samples);
    plain.nudge = 1e-7;
    for (size_t p = 0; p < G_N_ELEMENTS(places); p++) {
        plain.nudged = weights_get(plain.weights, name, count, NULL) + places[p];
        double slope = (plain_loss(plain, samples) - loss) / plain.nudge;
        g_assert_cmpfloat_with_epsilon(slopes[places[p]], slope, 1e-3 * fabs(slope) + 1e-7);
    }
}

static void gradients_equal_finite_differences(const void *kernels) {
    for (size_t n = 0; n < G_N_ELEMENTS(shapes); n++) {
        Samples samples;
        g_autoptr(Network) network = random_network(&shapes[n], kernels, &samples);
        g_autoptr(Weights) weights = weights_new(), gradients = weights_new();
        network_save(network, weights);
        network_forward(network, UNPERTURBED, &(Random){0});
        network_backward(network, UNPERTURBED);
        Parameters parameters = network_parameters(network);
        memcpy(parameters.values, parameters.gradients, parameters.count * sizeof(float));
        network_save(network, gradients);

        PlainNetwork plain = {.shape = &shapes[n], .weights = weights};
        const char *const groups[] = {"body", "image", "head"};
        const size_t *const sizes[] = {shapes[n].body, shapes[n].image, shapes[n].head};
        for (size_t g = 0; g < G_N_ELEMENTS(groups); g++)
            for (size_t l = 0; sizes[g][l + 1]; l++)
                check_layer(plain, gradients, &samples, groups[g], l, sizes[g][l], sizes[g][l + 1]);
        if (shapes[n].image[0]) {
            check_layer(plain, gradients, &samples, "convolution", 0, FILTER_TAPS, CHANNELS);
            check_layer(plain, gradients, &samples, "convolution", 1, FILTER_TAPS * CHANNELS,
                        CHANNELS);
        }
    }
}

static double perturbed_loss(Network *network, Perturbation perturbation, const Samples *samples) {
    network_forward(network, perturbation, &(Random){3});
    double sum = 0;
    for (size_t s = 0; s < BATCH; s++) {
        float outputs[OUTPUTS];
        network_get_output(network, s, outputs);
        for (size_t i = 0; i < OUTPUTS; i++)
            sum += pow(outputs[i] - samples->targets[s][i], 2);
    }
    return sum / (BATCH * OUTPUTS);
}

// With dropout and noise held fixed, a small step along the gradient changes the loss by its
// square.
static void gradients_hold_under_dropout_and_noise(const void *kernels) {
    const Perturbation perturbation = {0.5F, 0.3F};
    const float step = 1e-4F;
    Samples samples;
    g_autoptr(Network) network = random_network(&shapes[1], kernels, &samples);
    double before = perturbed_loss(network, perturbation, &samples), expected = 0;
    network_backward(network, perturbation);
    Parameters parameters = network_parameters(network);
    for (size_t i = 0; i < parameters.count; i++) {
        parameters.values[i] += step * parameters.gradients[i];
        expected += step * pow(parameters.gradients[i], 2);
    }
    double change = perturbed_loss(network, perturbation, &samples) - before;
    g_assert_cmpfloat_with_epsilon(change / expected, 1, 0.02);
}

// Kingma & Ba's Algorithm 1, in double precision, on the gradients of a twin network.
static void adam_follows_its_paper(const void *kernels) {
    enum { STEPS = 3 };
    Samples samples;
    g_autoptr(Network) trained = random_network(&shapes[0], kernels, &samples);
    g_autoptr(Network) twin = random_network(&shapes[0], kernels, &samples);
    network_train(trained, UNPERTURBED, 0.001, STEPS, &(Random){0});

    Parameters p = network_parameters(twin);
    g_autofree double *m = g_new0(double, p.count), *v = g_new0(double, p.count);
    for (int t = 1; t <= STEPS; t++) {
        network_forward(twin, UNPERTURBED, &(Random){0});
        network_backward(twin, UNPERTURBED);
        for (size_t i = 0; i < p.count; i++) {
            m[i] = 0.9 * m[i] + 0.1 * p.gradients[i];
            v[i] = 0.999 * v[i] + 0.001 * p.gradients[i] * p.gradients[i];
            p.values[i] -= (float)(0.001 * m[i] / (1 - pow(0.9, t)) /
                                   (sqrt(v[i] / (1 - pow(0.999, t))) + 1e-8));
        }
    }
    for (size_t i = 0; i < p.count; i++)
        g_assert_cmpfloat_with_epsilon(network_parameters(trained).values[i], p.values[i], 1e-5);
}

static void dropout_keeps_its_share(const void *data) {
    enum { COUNT = 1 << 16 };
    const Kernels *kernels = data;
    g_autofree float *values = g_new(float, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = 1;
    kernels->activate(values, COUNT, 0.9F, 12345);
    double kept = 0, kept_pairs = 0, sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        kept += values[i] > 0;
        kept_pairs += values[i] > 0 && values[(i + 1) % COUNT] > 0;
        sum += values[i];
    }
    g_assert_cmpfloat_with_epsilon(kept / COUNT, 0.9, 0.005);
    g_assert_cmpfloat_with_epsilon(kept_pairs / COUNT, 0.81, 0.007);
    g_assert_cmpfloat_with_epsilon(sum / COUNT, 1, 0.006);
}

static void noise_is_white_and_gaussian(const void *data) {
    enum { COUNT = 64 };
    const Kernels *kernels = data;
    g_autoptr(GPtrArray) buffers = buffers_new();
    PictureBatch batch = {
        .count = COUNT,
        .pictures = buffer_new(buffers, COUNT, sizeof(Picture)),
        .traces = buffer_new(buffers, COUNT, sizeof(Trace)),
        .features = buffer_new(buffers, COUNT * FEATURE_COUNT, sizeof(float)),
    };
    kernels->convolve(&(Filters){0}, 0.3F, 99, &batch);
    double moments[5] = {0}, within_one = 0, with_next_row = 0;
    for (size_t i = 0; i < COUNT * PIXELS; i++) {
        const Trace *trace = &batch.traces[i / PIXELS];
        size_t y = 1 + i % PIXELS / EAR_IMAGE_SIDE, x = 1 + i % EAR_IMAGE_SIDE;
        double z = trace->input[y][x] / 0.3;
        for (int power = 1; power <= 4; power++)
            moments[power] += pow(z, power) / (COUNT * PIXELS);
        within_one += (fabs(z) < 1) / (double)(COUNT * PIXELS);
        with_next_row += z * trace->input[y + 1][x] / 0.3 / (COUNT * PIXELS);
    }
    g_assert_cmpfloat_with_epsilon(moments[1], 0, 0.015);
    g_assert_cmpfloat_with_epsilon(moments[2], 1, 0.02);
    g_assert_cmpfloat_with_epsilon(moments[3], 0, 0.06);
    g_assert_cmpfloat_with_epsilon(moments[4], 3, 0.15);
    g_assert_cmpfloat_with_epsilon(within_one, 0.6827, 0.007);
    g_assert_cmpfloat_with_epsilon(with_next_row, 0, 0.015);
}

static void xavier_fills_its_range(void) {
    g_autoptr(Network) network = network_new(&shapes[0], 1, kernels_available(0));
    g_autoptr(Weights) weights = weights_new();
    network_initialise(network, &(Random){1});
    network_save(network, weights);
    const float *last = weights_get(weights, "head.5", 65 * OUTPUTS, NULL);
    double largest = 0;
    for (size_t i = 0; i < 64 * OUTPUTS; i++)
        largest = fmax(largest, fabsf(last[i]));
    g_assert_cmpfloat_with_epsilon(largest, sqrt(6.0 / (64 + OUTPUTS)), 1e-4);
    for (size_t o = 0; o < OUTPUTS; o++)
        g_assert_cmpfloat(last[64 * OUTPUTS + o], ==, 0);
}

static double inner_product(const Picture *a, const Picture *b) {
    double sum = 0;
    for (size_t y = 0; y < EAR_IMAGE_SIDE; y++)
        for (size_t x = 0; x < EAR_IMAGE_SIDE; x++)
            sum += a->pixels[y][x] * b->pixels[y][x];
    return sum;
}

// n centred pictures of unit covariance have the Gram matrix n I - 1.
static void augmentation_whitens_and_shifts(void) {
    enum { COUNT = 5 };
    Picture pictures[3 * COUNT] = {0};
    Random random = random_from_seed(5);
    for (size_t i = 0; i < COUNT; i++)
        for (size_t y = 4; y < 28; y++)
            fill(&pictures[i].pixels[y][4], 24, &random);
    augment(AUGMENT_ZCA_AND_SHIFT, pictures, COUNT, &random);
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t j = 0; j < COUNT; j++)
            g_assert_cmpfloat_with_epsilon(
                inner_product(&pictures[COUNT + i], &pictures[COUNT + j]), (i == j ? COUNT : 0) - 1,
                1e-3);
        const Picture *original = &pictures[i], *shifted = &pictures[2 * COUNT + i];
        double energy = inner_product(original, original);
        g_assert_cmpfloat_with_epsilon(inner_product(shifted, shifted), energy, 1e-6);
        g_assert_cmpfloat(inner_product(original, shifted), <, energy / 4);
    }
}

static void add_for_each_set(const char *name, GTestDataFunc test) {
    for (size_t rank = 0; kernels_available(rank); rank++) {
        g_autofree char *path =
            g_strdup_printf("/network/%s/%s", name, kernels_available(rank)->name);
        g_test_add_data_func(path, kernels_available(rank), test);
    }
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    add_for_each_set("forward", forward_equals_the_textbook);
    add_for_each_set("gradients", gradients_equal_finite_differences);
    add_for_each_set("perturbed-gradients", gradients_hold_under_dropout_and_noise);
    add_for_each_set("adam", adam_follows_its_paper);
    add_for_each_set("dropout", dropout_keeps_its_share);
    add_for_each_set("noise", noise_is_white_and_gaussian);
    g_test_add_func("/network/xavier", xavier_fills_its_range);
    g_test_add_func("/network/augmentation", augmentation_whitens_and_shifts);
    return testing_run();
}
