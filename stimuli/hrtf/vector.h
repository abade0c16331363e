// Arithmetic in three dimensions.
#pragma once

#include "common/direction.h"

#include <math.h>

static inline double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vector vector_minus(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vector vector_scaled(Vector a, double factor) {
    return (Vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vector_length(Vector a) {
    return sqrt(vector_dot(a, a));
}

static inline Vector vector_unit(Vector a) {
    return vector_scaled(a, 1 / vector_length(a));
}
