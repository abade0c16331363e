#include "estimators/photo/ear_image.h"

#include "estimators/photo/canny.h"

EarImage ear_image_from_photo(const Photo *photo, Ear ear) {
    if (ear == EAR_LEFT)
        return canny_edges(photo);
    Photo mirrored;
    for (int y = 0; y < PHOTO_SIDE; y++)
        for (int x = 0; x < PHOTO_SIDE; x++)
            mirrored.grey[y][x] = photo->grey[y][PHOTO_SIDE - 1 - x];
    return canny_edges(&mirrored);
}

// A character is about twice as high as wide, so it shows two pixels, or half of one.
char *ear_image_preview(const EarImage *image, bool unicode) {
    static const char *const blocks[2][2] = {{" ", "▄"}, {"▀", "█"}}; // [upper][lower]
    GString *text = g_string_new(NULL);
    for (int y = 0; y < EAR_IMAGE_SIDE; y += unicode ? 2 : 1) {
        for (int x = 0; x < EAR_IMAGE_SIDE; x++) {
            if (unicode)
                g_string_append(text, blocks[image->pixels[y][x]][image->pixels[y + 1][x]]);
            else
                g_string_append(text, image->pixels[y][x] ? "##" : "  ");
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
