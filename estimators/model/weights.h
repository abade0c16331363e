// What training leaves behind: named, sized arrays of floats.
#pragma once

#include "common/error.h"

typedef struct Weights Weights;

Weights *weights_new(void);
void weights_free(Weights *weights);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Weights, weights_free)

// Adds an array of zeros for the caller to fill. The name is copied.
float *weights_add(Weights *weights, const char *name, size_t count);

// The array of that name. Fails unless it holds exactly `count` values.
const float *weights_get(const Weights *weights, const char *name, size_t count, GError **error);

// As stored in a model file.
GBytes *weights_encode(const Weights *weights);

// Fails if the bytes are malformed or a value is not finite.
Weights *weights_decode(GBytes *bytes, GError **error);
