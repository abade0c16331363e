// Further training pictures made from the given ones (Lee & Kim, section 4.3).
#pragma once

#include "common/random.h"
#include "estimators/network/kernels/kernels.h"

typedef enum { AUGMENT_NOTHING, AUGMENT_ZCA, AUGMENT_ZCA_AND_SHIFT } Augmentation;

// Pictures for each subject, the original included.
static inline size_t augmentation_copies(Augmentation augmentation) {
    return 1 + (size_t)augmentation;
}

// Fills pictures[count] onward from the first `count`: their whitened copies, then shifted ones.
void augment(Augmentation augmentation, Picture *pictures, size_t count, Random *random);
