// From a photo to the edge image that CNN-DNN sees.
#pragma once

#include "common/direction.h"
#include "estimators/person.h"
#include "estimators/photo/photo.h"

// `ear` is the one in the photo: a right ear is mirrored. The shipped networks have learnt from
// these very images, so any change here means training them again.
EarImage ear_image_from_photo(const Photo *photo, Ear ear);

// Lines of text that show the image: 16 of block characters if `unicode`, else 32 of ASCII.
char *ear_image_preview(const EarImage *image, bool unicode);
