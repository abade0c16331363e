// Prints, as CSV, the CPU time of one training step with each set of kernels that this CPU can run.
#include "estimators/network/network.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { SUBJECTS = 30, TAPS = 200, ROUNDS = 5 };

typedef struct {
    const char *method;
    NetworkShape shape;
    Perturbation perturbation;
    unsigned epochs;
} Case;

static const Case cases[] = {
    {"dnn37", {.head = {37, 64, 64, 64, 64, 64, TAPS}}, {.keep = 0.9F}, 4000},
    {"cnn-dnn",
     {{17, 32, 32, 8}, {FEATURE_COUNT, 32, 8}, {16, 32, 32, 32, TAPS}},
     {0.5F, 0.3F},
     400},
};

static void fill(float *values, size_t count, Random *random) {
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_uniform(random);
}

static double step_us(const Case *timed, const Kernels *kernels) {
    Random random = random_from_seed(1);
    g_autoptr(Network) network = network_new(&timed->shape, SUBJECTS, kernels);
    for (size_t sample = 0; sample < SUBJECTS; sample++) {
        float values[TAPS];
        Picture picture;
        fill(values, TAPS, &random);
        for (size_t y = 0; y < EAR_IMAGE_SIDE; y++)
            fill(picture.pixels[y], EAR_IMAGE_SIDE, &random);
        network_set_input(network, sample, values, &picture);
        network_set_target(network, sample, values);
    }
    double best_us = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        network_initialise(network, &random);
        clock_t start = clock();
        network_train(network, timed->perturbation, 1e-4, timed->epochs, &random);
        best_us = fmin(best_us, 1e6 * (double)(clock() - start) / CLOCKS_PER_SEC / timed->epochs);
    }
    return best_us;
}

int main(void) {
    puts("method,kernels,step_us");
    for (const Case *timed = cases; timed < cases + G_N_ELEMENTS(cases); timed++)
        for (size_t rank = 0; kernels_available(rank); rank++)
            printf("%s,%s,%.1f\n", timed->method, kernels_available(rank)->name,
                   step_us(timed, kernels_available(rank)));
}
