// Support vector regression by libsvm, on a kernel that the caller computes.
#pragma once

#include <stddef.h>

typedef struct {
    double cost;      // C
    double tolerance; // epsilon
} SvrSettings;

// Fits f(x) = bias + the sum over i of coefficients[i] * kernel(x, sample i) to `targets[count]`,
// given `kernel[count][count]`. Writes `coefficients[count]` and gives the bias.
double support_vectors_fit(const double *kernel, const double *targets, size_t count,
                           SvrSettings settings, double *coefficients);
