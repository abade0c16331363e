// The finished parts of an unfinished model. They wait in the folder PATH.parts, a file each, so
// that training can resume and can be spread over machines that share a disk.
#pragma once

#include "estimators/training/blueprint.h"

// True if the blueprint's path holds this very model, whole.
bool parts_are_joined(const Blueprint *blueprint);

// True if the part is there and undamaged.
bool part_is_saved(const Blueprint *blueprint, size_t part);

bool part_save(const Blueprint *blueprint, size_t part, GBytes *payload, GError **error);

// Writes the model file from its parts, one at a time, and removes them.
bool parts_join(const Blueprint *blueprint, GError **error);
