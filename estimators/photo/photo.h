// A photo of an ear, reduced to a small grey square that holds nothing else of its file.
#pragma once

#include "common/error.h"

#include <stdint.h>

enum { PHOTO_SIDE = 128 };

typedef struct {
    uint8_t grey[PHOTO_SIDE][PHOTO_SIDE];
} Photo;

// In pixels from the top left of the upright photo, as a viewer shows it.
typedef struct {
    int x, y, width, height;
} PhotoCrop;

// Reads "X,Y,WIDTH,HEIGHT".
bool photo_crop_parse(const char *text, PhotoCrop *crop, GError **error);

// Turns the picture upright, and takes the square that has the centre and the height of `crop`, or
// of the whole picture if that is NULL. Refuses a picture that is blank, truncated or too large.
bool photo_read(const char *path, const PhotoCrop *crop, Photo *photo, GError **error);

// A PNG file without metadata, for storing. photo_read gives the same photo back.
GBytes *photo_encode(const Photo *photo);
