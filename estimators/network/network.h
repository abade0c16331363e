// Lee & Kim's networks: one stack of dense layers, or three sub-networks of which one sees a
// picture.
#pragma once

#include "estimators/model/weights.h"
#include "estimators/network/stack.h"

// Sizes of layers, from input to output, ended by 0.
typedef struct {
    size_t body[MOST_LAYERS + 2];  // sub-network A; empty if the measurements go straight to `head`
    size_t image[MOST_LAYERS + 2]; // sub-network B, after its convolutions; empty with `body`
    size_t head[MOST_LAYERS + 2];  // sub-network C, whose output is linear
} NetworkShape;

// The randomness of a training pass.
typedef struct {
    float keep;          // the probability that dropout keeps a hidden node
    float picture_noise; // the standard deviation
} Perturbation;

static const Perturbation UNPERTURBED = {.keep = 1};

typedef struct Network Network;

// A network with zero weights, which takes `batch` samples at a time.
Network *network_new(const NetworkShape *shape, size_t batch, const Kernels *kernels);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

// Xavier's uniform weights, and zero biases.
void network_initialise(Network *network, Random *random);

void network_save(const Network *network, Weights *weights);
bool network_load(Network *network, const Weights *weights, GError **error);

// A shape without convolutions ignores the picture.
void network_set_input(Network *network, size_t sample, const float *inputs,
                       const Picture *picture);
void network_set_target(Network *network, size_t sample, const float *target);

void network_forward(Network *network, Perturbation perturbation, Random *random);
void network_get_output(const Network *network, size_t sample, float *output);

// The gradient of the last forward pass's mean squared error.
void network_backward(Network *network, Perturbation perturbation);

typedef struct {
    float *values, *gradients;
    size_t count;
} Parameters;

Parameters network_parameters(const Network *network);

// Adam, with one step on the full batch in each epoch.
void network_train(Network *network, Perturbation perturbation, double learning_rate,
                   unsigned epochs, Random *random);
