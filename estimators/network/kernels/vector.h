// The widest vector of the instruction set being compiled, and the few operations that C lacks.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512F__)
#define LANES 16
#define NATIVE(operation) _mm512_##operation##_ps
#define ZIP_LOW 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#define LANE_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define ZIP_HIGH 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31
#elif defined(__AVX2__)
#define LANES 8
#define NATIVE(operation) _mm256_##operation##_ps
#define LANE_NUMBERS 0, 1, 2, 3, 4, 5, 6, 7
#define ZIP_LOW 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH 4, 12, 5, 13, 6, 14, 7, 15
#else
#define LANES 4
#define LANE_NUMBERS 0, 1, 2, 3
#define ZIP_LOW 0, 4, 1, 5
#define ZIP_HIGH 2, 6, 3, 7
#endif

#ifdef NATIVE
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef float Vector __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Mask __attribute__((vector_size(sizeof(Vector))));
typedef uint32_t Bits __attribute__((vector_size(sizeof(Vector))));

#ifdef __clang__
#define SHUFFLE(a, b, order) __builtin_shufflevector(a, b, order)
#else
#define SHUFFLE(a, b, order) __builtin_shuffle(a, b, (Mask){order})
#endif

INLINE Vector load(const float *from) {
    Vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE void store(float *to, Vector vector) {
    memcpy(to, &vector, sizeof vector);
}

// Zero in the lanes where the comparison failed.
INLINE Vector only_where(Mask holds, Vector vector) {
    return (Vector)(holds & (Mask)vector);
}

INLINE Vector larger(Vector a, Vector b) {
#ifdef NATIVE
    return NATIVE(max)(a, b);
#else
    return (Vector)(((a > b) & (Mask)a) | (~(a > b) & (Mask)b));
#endif
}

INLINE Vector square_root(Vector vector) {
#ifdef NATIVE
    return NATIVE(sqrt)(vector);
#else
    return (Vector){sqrtf(vector[0]), sqrtf(vector[1]), sqrtf(vector[2]), sqrtf(vector[3])};
#endif
}
