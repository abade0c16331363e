// Picture files, decoded no larger than they are needed.
#pragma once

#include "common/error.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

typedef struct {
    GdkPixbuf *pixels; // upright, and perhaps reduced; the caller unrefs it
    int width, height; // of the upright picture at its full size
} UprightPicture;

// Decodes a file of any kind that gdk-pixbuf has a loader for. `region_side` is the size, in the
// file's pixels, of the part that will be used, or 0 for all of it. Refuses a file that is damaged,
// truncated or too large, in words that follow its name.
bool picture_decode(GBytes *file, int region_side, UprightPicture *picture, GError **error);
