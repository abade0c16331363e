#include "estimators/photo/picture.h"

#include "estimators/photo/png_orientation.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

enum {
    MOST_MEGAPIXELS = 250,      // of a plain JPEG, which is reduced while it is decoded
    MOST_HELD_MEGAPIXELS = 65,  // of a PNG or a progressive JPEG, which is held whole
    MOST_KEPT_MEGAPIXELS = 16,  // after reducing
    LEAST_REDUCED_REGION = 256, // pixels
    MOST_REDUCTION = 8,         // that libjpeg offers
};

static bool starts_with(GBytes *file, const char *signature) {
    size_t size, length = strlen(signature);
    const void *data = g_bytes_get_data(file, &size);
    return size >= length && memcmp(data, signature, length) == 0;
}

static bool check_size(double width, double height, int most_megapixels, GError **error) {
    if (width * height > most_megapixels * 1e6)
        return fail(error,
                    "it has %.0f x %.0f pixels, where the limit for its kind is %d megapixels. "
                    "Crop it to the ear",
                    width, height, most_megapixels);
    return true;
}

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
} JpegTrouble;

static void escape(j_common_ptr decoder) {
    longjmp(((JpegTrouble *)decoder->err)->escape, 1);
}

// Many cameras pad their files in ways that libjpeg warns of. Only lost pixels count here.
static void escape_if_pixels_are_lost(j_common_ptr decoder, int level) {
    int code = decoder->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        escape(decoder);
}

static bool scan_jpeg(j_decompress_ptr decoder, GBytes *file, GError **error) {
    if (setjmp(((JpegTrouble *)decoder->err)->escape))
        return fail(error, "it is truncated or damaged. Copy it from the camera again");
    jpeg_mem_src(decoder, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    jpeg_read_header(decoder, true);
    int limit = jpeg_has_multiple_scans(decoder) ? MOST_HELD_MEGAPIXELS : MOST_MEGAPIXELS;
    if (!check_size(decoder->image_width, decoder->image_height, limit, error))
        return false;

    decoder->scale_denom = MOST_REDUCTION;
    jpeg_start_decompress(decoder);
    JSAMPARRAY row = decoder->mem->alloc_sarray(
        (j_common_ptr)decoder, JPOOL_IMAGE, decoder->output_width * decoder->output_components, 1);
    while (decoder->output_scanline < decoder->output_height)
        jpeg_read_scanlines(decoder, row, 1);
    return true;
}

// gdk-pixbuf fills the missing part of a JPEG with grey and says nothing, so libjpeg goes first.
static bool check_jpeg(GBytes *file, GError **error) {
    JpegTrouble trouble;
    struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&trouble.manager)};
    trouble.manager.error_exit = escape;
    trouble.manager.emit_message = escape_if_pixels_are_lost;
    jpeg_create_decompress(&decoder);
    bool whole = scan_jpeg(&decoder, file, error);
    jpeg_destroy_decompress(&decoder);
    return whole;
}

static bool check_png(GBytes *file, GError **error) {
    enum { SIZE_OFFSET = 16 };
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    guint32 sides[2];
    if (size < SIZE_OFFSET + sizeof sides || !memmem(data, size, "IEND\xae\x42\x60\x82", 8))
        return fail(error, "it is truncated. Copy it again");
    memcpy(sides, data + SIZE_OFFSET, sizeof sides);
    return check_size(GUINT32_FROM_BE(sides[0]), GUINT32_FROM_BE(sides[1]), MOST_HELD_MEGAPIXELS,
                      error);
}

typedef struct {
    int region_side;
    int width, height; // as stored, before turning
} Sizing;

// Only by the factors, and to the sizes, that libjpeg gives without a second scaling.
static void choose_size(GdkPixbufLoader *loader, int width, int height, Sizing *sizing) {
    sizing->width = width;
    sizing->height = height;
    int region_side = sizing->region_side > 0 ? sizing->region_side : MIN(width, height);
    int factor = 1;
    while (factor < MOST_REDUCTION &&
           (region_side / (2 * factor) >= LEAST_REDUCED_REGION ||
            (double)width * height / (factor * factor) > MOST_KEPT_MEGAPIXELS * 1e6))
        factor *= 2;
    gdk_pixbuf_loader_set_size(loader, (width + factor - 1) / factor,
                               (height + factor - 1) / factor);
}

// EXIF's orientations 5 to 8 exchange width and height.
static bool lies_on_its_side(GdkPixbuf *stored) {
    const char *orientation = gdk_pixbuf_get_option(stored, "orientation");
    return orientation && orientation[0] >= '5' && orientation[0] <= '8';
}

bool picture_decode(GBytes *file, int region_side, UprightPicture *picture, GError **error) {
    bool is_jpeg = starts_with(file, "\xff\xd8\xff");
    if (!is_jpeg && !starts_with(file, "\x89PNG"))
        return fail(error, "it is not a JPEG or PNG picture. Save or export it as JPEG");
    if (!(is_jpeg ? check_jpeg(file, error) : check_png(file, error)))
        return false;

    g_autoptr(GdkPixbufLoader) loader =
        gdk_pixbuf_loader_new_with_type(is_jpeg ? "jpeg" : "png", error);
    if (!loader)
        return false;
    Sizing sizing = {.region_side = region_side};
    g_signal_connect(loader, "size-prepared", G_CALLBACK(choose_size), &sizing);
    if (!gdk_pixbuf_loader_write_bytes(loader, file, error) ||
        !gdk_pixbuf_loader_close(loader, error))
        return false;
    GdkPixbuf *stored = gdk_pixbuf_loader_get_pixbuf(loader);
    if (!stored)
        return fail(error, "it is damaged. Copy it again");

    if (!is_jpeg) {
        g_autofree char *orientation = g_strdup_printf("%u", png_orientation(file));
        gdk_pixbuf_set_option(stored, "orientation", orientation);
    }
    bool turned = lies_on_its_side(stored);
    *picture = (UprightPicture){
        .pixels = gdk_pixbuf_apply_embedded_orientation(stored),
        .width = turned ? sizing.height : sizing.width,
        .height = turned ? sizing.width : sizing.height,
    };
    return picture->pixels || fail(error, "there is not enough memory to turn it upright");
}
