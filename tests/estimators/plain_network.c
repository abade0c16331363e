#include "tests/estimators/plain_network.h"

#include <math.h>
#include <string.h>

enum { WIDEST = HIDDEN_SIDE * HIDDEN_SIDE * CHANNELS };

static const float *layer(const PlainNetwork *network, const char *group, size_t index,
                          size_t count) {
    g_autofree char *name = g_strdup_printf("%s.%zu", group, index);
    const float *weights = weights_get(network->weights, name, count, NULL);
    g_assert_nonnull(weights);
    return weights;
}

static double weight(const PlainNetwork *network, const float *at) {
    return *at + (at == network->nudged ? network->nudge : 0);
}

// Replaces the inputs in `values` with the outputs, and gives their number.
static size_t dense(const PlainNetwork *network, const char *group, const size_t *sizes,
                    double *values) {
    size_t l = 0;
    for (; sizes[l + 1]; l++) {
        size_t inputs = sizes[l], outputs = sizes[l + 1];
        const float *w = layer(network, group, l, (inputs + 1) * outputs);
        g_autofree double *in = g_memdup2(values, inputs * sizeof *values);
        bool linear = strcmp(group, "head") == 0 && !sizes[l + 2];
        for (size_t o = 0; o < outputs; o++) {
            double sum = weight(network, w + inputs * outputs + o);
            for (size_t i = 0; i < inputs; i++)
                sum += in[i] * weight(network, w + i * outputs + o);
            values[o] = linear ? sum : fmax(sum, 0);
        }
    }
    return sizes[l];
}

// Replaces [side][side][depth] in `values` with [side / 2][side / 2][CHANNELS].
static void convolve_and_pool(const PlainNetwork *network, size_t index, int side, int depth,
                              double *values) {
    const float *w =
        layer(network, "convolution", index, (size_t)(FILTER_TAPS * depth + 1) * CHANNELS);
    g_autofree double *in = g_memdup2(values, sizeof *values * side * side * depth);
    memset(values, 0, sizeof *values * WIDEST);
    for (int at = 0; at < side * side * CHANNELS; at++) {
        int y = at / CHANNELS / side, x = at / CHANNELS % side, channel = at % CHANNELS;
        double sum = weight(network, w + FILTER_TAPS * depth * CHANNELS + channel);
        for (int tap = 0; tap < FILTER_TAPS; tap++) {
            int row = y + tap / 3 - 1, column = x + tap % 3 - 1;
            if (row < 0 || row >= side || column < 0 || column >= side)
                continue;
            for (int d = 0; d < depth; d++)
                sum += in[(row * side + column) * depth + d] *
                       weight(network, w + (tap * depth + d) * CHANNELS + channel);
        }
        double *pooled = &values[(y / 2 * (side / 2) + x / 2) * CHANNELS + channel];
        *pooled = fmax(*pooled, sum);
    }
}

void plain_forward(const PlainNetwork *network, const float *inputs, const Picture *picture,
                   double *outputs) {
    const NetworkShape *shape = network->shape;
    double values[WIDEST] = {0};
    for (size_t i = 0; i < (shape->body[0] ? shape->body[0] : shape->head[0]); i++)
        values[i] = inputs[i];
    if (shape->body[0]) {
        double seen[WIDEST];
        for (size_t p = 0; p < EAR_IMAGE_SIDE * EAR_IMAGE_SIDE; p++)
            seen[p] = picture->pixels[p / EAR_IMAGE_SIDE][p % EAR_IMAGE_SIDE];
        convolve_and_pool(network, 0, EAR_IMAGE_SIDE, 1, seen);
        convolve_and_pool(network, 1, HIDDEN_SIDE, CHANNELS, seen);
        size_t from_image = dense(network, "image", shape->image, seen);
        size_t from_body = dense(network, "body", shape->body, values);
        memcpy(values + from_body, seen, from_image * sizeof *seen);
    }
    size_t count = dense(network, "head", shape->head, values);
    memcpy(outputs, values, count * sizeof *values);
}
