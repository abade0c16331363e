// A model file that is open for reading, one part at a time.
#pragma once

#include "estimators/model/model.h"

const char *model_path(const Model *model);

// Reads and checks one part. Safe on several threads.
Weights *model_read_part(const Model *model, size_t part, GError **error);
