// Principal component analysis, and the independent components that a rotation makes of its first
// two.
#pragma once

#include <stddef.h>

// Finds the `count` leading axes of `data[rows][columns]`, whose columns must be centred. Writes
// `axes[count][columns]`, each of length 1 and with a sum that is not negative, and the variance
// along each, which is never 0. `count` is at most `columns`.
void pca(const double *data, size_t rows, size_t columns, size_t count, double *axes,
         double *variances);

static inline double dot_product(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

enum { ICA_COMPONENTS = 2 };

// Approximates each row of `data[rows][columns]`, whose columns must be centred, as a weighted sum
// of `components[ICA_COMPONENTS][columns]`. The `weightings[rows][ICA_COMPONENTS]` have variance 1,
// are uncorrelated, and are as far from Gaussian as a rotation can make them.
void ica(const double *data, size_t rows, size_t columns, double *components, double *weightings);
