// The EXIF orientation of a PNG file, which viewers follow and gdk-pixbuf does not read.
#pragma once

#include <glib.h>

// From 1 to 8. It is 1, upright, if the file states none.
unsigned png_orientation(GBytes *file);
