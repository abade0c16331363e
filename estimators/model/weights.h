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

// 0 if there is no array of that name.
size_t weights_count(const Weights *weights, const char *name);

// The arrays of a small model in memory. Each is stored as "GROUP.NAME".
typedef struct {
    const char *name;
    float *values;
    size_t count;
} WeightField;

typedef struct {
    WeightField items[10]; // ended by {0}
} WeightFields;

void weights_save(Weights *weights, const char *group, WeightFields fields);
bool weights_load(const Weights *weights, const char *group, WeightFields fields, GError **error);

// As stored in a model file.
GBytes *weights_encode(const Weights *weights);

// Fails if the bytes are malformed or a value is not finite.
Weights *weights_decode(GBytes *bytes, GError **error);
