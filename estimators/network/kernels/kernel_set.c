// Compiled once for each instruction set, which KERNEL_SET names.
#include "estimators/network/kernels/convolution.h"
#include "estimators/network/kernels/elementwise.h"

#include <glib.h>

const Kernels G_PASTE(kernels_, KERNEL_SET) = {
    .name = G_STRINGIFY(KERNEL_SET),
    .multiply = multiply,
    .transpose = transpose,
    .activate = activate,
    .activate_backward = activate_backward,
    .difference = difference,
    .adam = adam,
    .convolve = convolve,
    .convolve_backward = convolve_backward,
};
