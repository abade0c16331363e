#include "estimators/network/kernels/kernels.h"

extern const Kernels kernels_avx512, kernels_avx2, kernels_portable;

const Kernels *kernels_available(size_t rank) {
    const Kernels *sets[3];
    size_t count = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        sets[count++] = &kernels_avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        sets[count++] = &kernels_avx2;
#endif
    sets[count++] = &kernels_portable;
    return rank < count ? sets[rank] : NULL;
}
