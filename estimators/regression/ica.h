// Independent component analysis with two components.
#pragma once

#include <stddef.h>

enum { ICA_COMPONENTS = 2 };

// Approximates each row of `data[rows][columns]`, whose columns must be centred, as a weighted sum
// of `components[ICA_COMPONENTS][columns]`. The `weightings[rows][ICA_COMPONENTS]` have variance 1,
// are uncorrelated, and are as far from Gaussian as a rotation can make them.
void ica(const double *data, size_t rows, size_t columns, double *components, double *weightings);
