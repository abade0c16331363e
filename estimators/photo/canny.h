// Canny's edge detector, from a photo to an image a quarter as wide.
#pragma once

#include "estimators/person.h"
#include "estimators/photo/photo.h"

// The thresholds follow the contrast in the middle of the photo, where the ear is, so that neither
// exposure nor a bright background decides what counts as an edge.
EarImage canny_edges(const Photo *photo);
