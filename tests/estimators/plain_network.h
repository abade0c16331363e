// The networks' forward pass as the textbooks give it, in double precision and with no tricks.
#pragma once

#include "estimators/network/network.h"

// Reads the weights as network_save names them. `nudge` is added to one of them first: the one at
// `nudged`, which may be NULL.
typedef struct {
    const NetworkShape *shape;
    const Weights *weights;
    const float *nudged;
    double nudge;
} PlainNetwork;

// Writes as many outputs as the shape has.
void plain_forward(const PlainNetwork *network, const float *inputs, const Picture *picture,
                   double *outputs);
