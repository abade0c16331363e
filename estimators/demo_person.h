// Made-up people with drawn ears, for the demo and the examples.
#pragma once

#include "estimators/person.h"
#include "estimators/photo/photo.h"

// All 37 measurements and the edge image of the drawn ear. Each `variant` is another person.
Person demo_person(unsigned variant);

// That person's left ear. photo_encode makes a PNG file of it.
Photo demo_ear_photo(unsigned variant);
