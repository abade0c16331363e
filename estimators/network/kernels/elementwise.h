// The steps of training that treat each value alone.
#pragma once

#include "estimators/network/kernels/kernels.h"
#include "estimators/network/kernels/noise.h"

static void activate(float *values, size_t count, float keep, uint64_t key) {
    for (size_t i = 0; i < count; i += LANES) {
        Mask kept = unit_interval(random_lanes(key, i)) <= keep;
        store(values + i, only_where(kept, larger(load(values + i), (Vector){0}) * (1 / keep)));
    }
}

static void activate_backward(const float *values, size_t count, float keep, float *gradients) {
    for (size_t i = 0; i < count; i += LANES)
        store(gradients + i, only_where(load(values + i) > 0, load(gradients + i) * (1 / keep)));
}

static void difference(const float *outputs, const float *targets, const float *scales, size_t rows,
                       size_t width, float *gradients) {
    for (size_t row = 0; row < rows * width; row += width)
        for (size_t c = 0; c < width; c += LANES)
            store(gradients + row + c,
                  (load(outputs + row + c) - load(targets + row + c)) * load(scales + c));
}

static void adam(AdamStep step, const float *gradients, size_t count, float *means, float *squares,
                 float *parameters) {
    for (size_t i = 0; i < count; i += LANES) {
        Vector gradient = load(gradients + i);
        Vector mean = step.mean_decay * load(means + i) + (1 - step.mean_decay) * gradient;
        Vector square =
            step.square_decay * load(squares + i) + (1 - step.square_decay) * gradient * gradient;
        store(means + i, mean);
        store(squares + i, square);
        store(parameters + i,
              load(parameters + i) - step.step_size * mean / (square_root(square) + step.epsilon));
    }
}
