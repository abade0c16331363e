// A stack of fully connected layers. Activations lie as [node][sample], so vectors run over
// samples.
#pragma once

#include "common/random.h"
#include "estimators/network/kernels/kernels.h"

#include <glib.h>

static inline size_t padded(size_t count) {
    return (count + KERNEL_WIDTH - 1) / KERNEL_WIDTH * KERNEL_WIDTH;
}

// Aligned zeros that live as long as `owner`, an array made by buffers_new.
static inline void *buffer_new(GPtrArray *owner, size_t count, size_t item_size) {
    void *buffer = g_aligned_alloc0(count, item_size, KERNEL_WIDTH * sizeof(float));
    g_ptr_array_add(owner, buffer);
    return buffer;
}

static inline GPtrArray *buffers_new(void) {
    return g_ptr_array_new_with_free_func(g_aligned_free);
}

enum { MOST_LAYERS = 6 };

typedef struct {
    float *values;    // [nodes + 1][batch]; the last row is all ones, which carries the biases
    float *gradients; // [padded(nodes)][batch]
    size_t nodes;
} Level;

typedef struct {
    const Kernels *kernels;
    size_t batch; // padded
    size_t layer_count;
    Level levels[MOST_LAYERS + 1]; // the input, then each layer's output
    size_t offsets[MOST_LAYERS];   // of each layer's [inputs + 1][padded(outputs)] parameters
    float *transposed;             // scratch
    bool linear_output;
    bool needs_input_gradients;
} Stack;

// `sizes` counts the nodes from input to output, and ends with 0. The layers' parameters are placed
// from `*parameter_count` on, which grows.
Stack stack_make(const Kernels *kernels, const size_t *sizes, size_t batch, GPtrArray *buffers,
                 size_t *parameter_count);

static inline Level stack_output(const Stack *stack) {
    return stack->levels[stack->layer_count];
}

// From the input's values to the output's. Hidden nodes are kept with probability `keep`.
void stack_forward(const Stack *stack, const float *parameters, float keep, Random *random);

// From the output's gradients to those of the parameters, after a forward pass with this `keep`.
void stack_backward(const Stack *stack, const float *parameters, float keep, float *gradients);
