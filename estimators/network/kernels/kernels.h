// The inner loops of training. They are written once, compiled for each instruction set, and chosen
// at run time. The matrices are so small that a BLAS call spends more on packing than on
// arithmetic.
#pragma once

#include "estimators/person.h"

#include <stddef.h>

enum {
    // Rows of matrices are padded to this many floats, and aligned to as many.
    KERNEL_WIDTH = 16,

    CHANNELS = 16,
    FILTER_TAPS = 3 * 3,
    HIDDEN_SIDE = EAR_IMAGE_SIDE / 2,
    FEATURE_SIDE = HIDDEN_SIDE / 2,
    FEATURE_COUNT = FEATURE_SIDE * FEATURE_SIDE * CHANNELS,
};

#define KERNEL_ALIGNED _Alignas(KERNEL_WIDTH * sizeof(float))

// A matrix that may be read transposed: element (r, c) is at[r * row_step + c * column_step].
typedef struct {
    const float *at;
    size_t rows, columns, row_step, column_step;
} Strided;

typedef struct {
    float step_size, epsilon; // both with this step's bias correction folded in
    float mean_decay, square_decay;
} AdamStep;

typedef struct {
    KERNEL_ALIGNED float pixels[EAR_IMAGE_SIDE][EAR_IMAGE_SIDE];
} Picture;

// Two layers of padded 3x3 convolution, each followed by ReLU and 2x2 max pooling. A layer's last
// row holds its biases.
typedef struct {
    KERNEL_ALIGNED float first[FILTER_TAPS + 1][CHANNELS];
    KERNEL_ALIGNED float second[FILTER_TAPS * CHANNELS + 1][CHANNELS]; // rows: [tap][input channel]
} Filters;

// One picture on its way through the convolutions. The borders are the padding, and stay zero.
typedef struct {
    KERNEL_ALIGNED float input[EAR_IMAGE_SIDE + 2][EAR_IMAGE_SIDE + 2];
    KERNEL_ALIGNED float hidden[HIDDEN_SIDE + 2][HIDDEN_SIDE + 2][CHANNELS];
} Trace;

typedef struct {
    size_t count;
    Picture *pictures;        // [count]
    Trace *traces;            // [count]
    float *features;          // [count][FEATURE_COUNT]
    float *feature_gradients; // [count][FEATURE_COUNT]
} PictureBatch;

// Counts and widths are multiples of KERNEL_WIDTH. A `key` seeds the call's random numbers, which
// are the same for every instruction set.
typedef struct {
    const char *name;

    // product[a.rows][width] = a times b[a.columns][width]
    void (*multiply)(Strided a, const float *b, size_t width, float *product);
    // to[columns][rows] = from[rows][columns]
    void (*transpose)(const float *from, size_t rows, size_t columns, float *to);

    // ReLU, then dropout that keeps a value with probability `keep` and divides it by that.
    void (*activate)(float *values, size_t count, float keep, uint64_t key);
    void (*activate_backward)(const float *values, size_t count, float keep, float *gradients);

    // gradients[r][c] = (outputs[r][c] - targets[r][c]) * scales[c]
    void (*difference)(const float *outputs, const float *targets, const float *scales, size_t rows,
                       size_t width, float *gradients);
    void (*adam)(AdamStep step, const float *gradients, size_t count, float *means, float *squares,
                 float *parameters);

    // Adds Gaussian noise of deviation `noise` to the pictures, and fills traces and features.
    void (*convolve)(const Filters *filters, float noise, uint64_t key, PictureBatch *batch);
    void (*convolve_backward)(const Filters *filters, const PictureBatch *batch,
                              Filters *gradients);
} Kernels;

// The sets that this CPU can run, fastest first; NULL past the last.
const Kernels *kernels_available(size_t rank);
