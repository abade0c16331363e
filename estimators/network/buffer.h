// Memory laid out for the kernels.
#pragma once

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
