// Random vectors. Each lane is a hash of its position, so no state passes from one to the next.
#pragma once

#include "estimators/network/kernels/vector.h"

#include <stddef.h>

INLINE Bits random_lanes(uint64_t key, size_t position) {
    Bits bits = (Bits){LANE_NUMBERS} + ((uint32_t)position + (uint32_t)key);
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU + (uint32_t)(key >> 32);
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}

// The upper 24 bits as a number in (0, 1].
INLINE Vector unit_interval(Bits bits) {
    return (__builtin_convertvector((Mask)(bits >> 8), Vector) + 1) * 0x1p-24F;
}

// For positive x, within 1e-6: the exponent, plus a series for the mantissa in [sqrt(1/2),
// sqrt(2)).
INLINE Vector logarithm(Vector x) {
    const int32_t root_half = 0x3f3504f3, mantissa_bits = 23;
    Mask exponent = ((Mask)x - root_half) >> mantissa_bits;
    Vector mantissa = (Vector)((Bits)x - ((Bits)exponent << mantissa_bits));
    Vector s = (mantissa - 1) / (mantissa + 1), s2 = s * s;
    return __builtin_convertvector(exponent, Vector) * 0.69314718F +
           s * (2 + s2 * (2.F / 3 + s2 * (2.F / 5 + s2 * (2.F / 7))));
}

typedef struct {
    Vector first, second;
} NormalPair;

// Box-Muller. A half turn, where short series hold, and a random sign cover the whole circle.
INLINE NormalPair normal_pair(Bits radius_bits, Bits angle_bits) {
    Vector radius = square_root(-2 * logarithm(unit_interval(radius_bits)));
    radius = (Vector)((Bits)radius ^ (angle_bits << 31));
    Vector a = (unit_interval(angle_bits) - 0.5F) * 3.14159265F, a2 = a * a;
    Vector sine =
        a * (1 + a2 * (-1.F / 6 + a2 * (1.F / 120 + a2 * (-1.F / 5040 + a2 * (1.F / 362880)))));
    Vector cosine = 1 + a2 * (-1.F / 2 + a2 * (1.F / 24 + a2 * (-1.F / 720 + a2 * (1.F / 40320))));
    return (NormalPair){radius * cosine, radius * sine};
}
