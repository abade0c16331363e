// Structs that hold nothing but floats, kept as arrays of Weights.
#pragma once

#include "estimators/model/weights.h"

#define weights_add_struct(weights, name, Type)                                                    \
    ((Type *)weights_add(weights, name, sizeof(Type) / sizeof(float)))

#define weights_get_struct(weights, name, Type, error)                                             \
    ((const Type *)weights_get(weights, name, sizeof(Type) / sizeof(float), error))
