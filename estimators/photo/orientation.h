// The EXIF orientation of the kinds of picture whose loaders do not read it.
#pragma once

#include <glib.h>

// 1 to 8; 1, which is upright, for a file without the tag.
unsigned png_orientation(GBytes *file);
unsigned webp_orientation(GBytes *file);
