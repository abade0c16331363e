#include "estimators/photo/photo.h"

#include "common/files.h"
#include "common/number.h"
#include "estimators/photo/picture.h"

#include <math.h>
#include <string.h>

enum { MOST_BYTES = 200 * 1000 * 1000, LEAST_SIDE = 32, MOST_COORDINATE = 1000000 };

// In grey levels.
static const double least_detail = 0.5;

bool photo_crop_parse(const char *text, PhotoCrop *crop, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    int64_t numbers[4];
    bool valid = g_strv_length(parts) == G_N_ELEMENTS(numbers);
    for (size_t i = 0; valid && i < G_N_ELEMENTS(numbers); i++)
        valid = integer_parse(g_strstrip(parts[i]), 0, MOST_COORDINATE, &numbers[i], NULL);
    if (!valid)
        return fail_call(error,
                         "'%s' is not a crop. Give X,Y,WIDTH,HEIGHT in whole pixels from the top "
                         "left, such as 1200,800,900,900",
                         text);
    *crop = (PhotoCrop){(int)numbers[0], (int)numbers[1], (int)numbers[2], (int)numbers[3]};
    return true;
}

typedef struct {
    const guint8 *bytes;
    int width, height, stride, channels;
} Raster;

static Raster raster_of(const GdkPixbuf *pixels) {
    return (Raster){gdk_pixbuf_read_pixels(pixels), gdk_pixbuf_get_width(pixels),
                    gdk_pixbuf_get_height(pixels), gdk_pixbuf_get_rowstride(pixels),
                    gdk_pixbuf_get_n_channels(pixels)};
}

// BT.601 luma. Beyond the border, the border repeats. What is transparent is white.
static double grey_at(const Raster *raster, int y, int x) {
    const guint8 *pixel = raster->bytes + (size_t)CLAMP(y, 0, raster->height - 1) * raster->stride +
                          (size_t)CLAMP(x, 0, raster->width - 1) * raster->channels;
    double grey = 0.299 * pixel[0] + 0.587 * pixel[1] + 0.114 * pixel[2];
    return raster->channels == 4 ? 255 + (grey - 255) * pixel[3] / 255 : grey;
}

// The mean over a square, in which pixels count by the share of them that it covers.
static double area_mean(const Raster *raster, double top, double left, double side) {
    double sum = 0;
    for (int y = (int)floor(top); y < top + side; y++) {
        double height = fmin(y + 1, top + side) - fmax(y, top);
        for (int x = (int)floor(left); x < left + side; x++)
            sum += height * (fmin(x + 1, left + side) - fmax(x, left)) * grey_at(raster, y, x);
    }
    return sum / (side * side);
}

static void sample_square(const UprightPicture *picture, PhotoCrop crop, Photo *photo) {
    Raster raster = raster_of(picture->pixels);
    double scale = (double)raster.height / picture->height;
    double top = scale * crop.y, left = scale * (crop.x + (crop.width - crop.height) / 2.0);
    double step = scale * crop.height / PHOTO_SIDE;
    for (int y = 0; y < PHOTO_SIDE; y++)
        for (int x = 0; x < PHOTO_SIDE; x++)
            photo->grey[y][x] =
                (uint8_t)lround(area_mean(&raster, top + y * step, left + x * step, step));
}

static bool check_crop(const UprightPicture *picture, PhotoCrop crop, GError **error) {
    enum { MOST_ELONGATION = 4 };
    if (crop.x < 0 || crop.y < 0 || crop.width > picture->width - crop.x ||
        crop.height > picture->height - crop.y)
        return fail(error, "the crop %d,%d,%d,%d reaches beyond its %d x %d pixels", crop.x, crop.y,
                    crop.width, crop.height, picture->width, picture->height);
    if (MIN(crop.width, crop.height) < LEAST_SIDE)
        return fail(error, "%d x %d pixels are too few. The ear needs at least %d each way",
                    crop.width, crop.height, LEAST_SIDE);
    if (crop.height / MOST_ELONGATION > crop.width)
        return fail(error, "%d x %d pixels are too narrow for an ear. Crop a square around it",
                    crop.width, crop.height);
    return true;
}

// The mean second difference across the middle, over steps of an edge image's pixel. Even shading
// gives none, and a sensor's noise has been averaged away by now.
static double detail_of(const Photo *photo) {
    enum { STEP = 4, FIRST = PHOTO_SIDE / 4, END = PHOTO_SIDE - FIRST };
    double sum = 0;
    for (int y = FIRST; y < END; y += STEP) {
        for (int x = FIRST; x < END; x += STEP) {
            int curvature = 0;
            for (int i = 0; i < STEP * STEP; i++) {
                const uint8_t *pixel = &photo->grey[y + i / STEP][x + i % STEP];
                curvature += pixel[-STEP] - 2 * pixel[0] + pixel[STEP];
            }
            sum += fabs((double)curvature);
        }
    }
    return sum / ((END - FIRST) * (END - FIRST));
}

static bool decode_square(GBytes *file, const PhotoCrop *crop, Photo *photo, GError **error) {
    UprightPicture picture;
    if (!picture_decode(file, crop ? crop->height : 0, &picture, error))
        return false;
    PhotoCrop region = crop ? *crop : (PhotoCrop){0, 0, picture.width, picture.height};
    bool fits = check_crop(&picture, region, error);
    if (fits)
        sample_square(&picture, region, photo);
    g_object_unref(picture.pixels);
    return fits;
}

bool photo_read(const char *path, const PhotoCrop *crop, Photo *photo, GError **error) {
    g_autoptr(GBytes) file = file_read(path, MOST_BYTES, error);
    if (!file)
        return false;
    if (!decode_square(file, crop, photo, error))
        return fail_in(error, "cannot use the photo %s: ", path);
    if (detail_of(photo) < least_detail)
        return fail(error,
                    "cannot use the photo %s: it is blank in the middle, where the ear should be. "
                    "Take it again in good light, or crop it to the ear",
                    path);
    return true;
}

GBytes *photo_encode(const Photo *photo) {
    guint8 colours[PHOTO_SIDE][PHOTO_SIDE][3];
    for (int y = 0; y < PHOTO_SIDE; y++)
        for (int x = 0; x < PHOTO_SIDE; x++)
            memset(colours[y][x], photo->grey[y][x], sizeof colours[y][x]);
    g_autoptr(GdkPixbuf) pixels =
        gdk_pixbuf_new_from_data(&colours[0][0][0], GDK_COLORSPACE_RGB, false, 8, PHOTO_SIDE,
                                 PHOTO_SIDE, sizeof colours[0], NULL, NULL);
    char *png = NULL;
    size_t size = 0;
    // Writing to memory fails only when memory runs out, which ends the program anywhere else.
    if (!gdk_pixbuf_save_to_buffer(pixels, &png, &size, "png", NULL, NULL))
        g_error("cannot encode a photo");
    return g_bytes_new_take(png, size);
}
