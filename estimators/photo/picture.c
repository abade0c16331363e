#include "estimators/photo/picture.h"

#include "estimators/photo/orientation.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

enum {
    MOST_MEGAPIXELS = 250,      // of a plain JPEG, which is reduced while it is decoded
    MOST_HELD_MEGAPIXELS = 65,  // of any other picture, which is held whole
    MOST_KEPT_MEGAPIXELS = 16,  // after reducing
    LEAST_REDUCED_REGION = 256, // pixels
    MOST_REDUCTION = 8,         // that libjpeg offers
};

static bool has_mark(GBytes *file, size_t offset, const char *mark) {
    size_t size, length = strlen(mark);
    const char *data = g_bytes_get_data(file, &size);
    return size >= offset + length && memcmp(data + offset, mark, length) == 0;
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

// Its loader would take the part that is there.
static bool check_webp(GBytes *file, GError **error) {
    guint32 head[2]; // "RIFF", and the length of the rest
    memcpy(head, g_bytes_get_data(file, NULL), sizeof head);
    return g_bytes_get_size(file) - sizeof head >= GUINT32_FROM_LE(head[1]) ||
           fail(error, "it is truncated. Copy it again");
}

// A file is a run of boxes that state their lengths, but for the codes 0 and 1.
static bool check_heif(GBytes *file, GError **error) {
    size_t size, end = 0;
    const char *data = g_bytes_get_data(file, &size);
    for (guint32 length = 2; length > 1 && end + sizeof length <= size; end += length) {
        memcpy(&length, data + end, sizeof length);
        length = GUINT32_FROM_BE(length);
    }
    return end <= size || fail(error, "it is truncated. Copy it again");
}

// What Earshot knows of a kind of picture, beyond what its loader does.
typedef struct {
    size_t mark_offset;
    const char *mark;
    bool (*check)(GBytes *file, GError **error); // may be NULL, as may the next two
    unsigned (*orientation)(GBytes *file);
    const char *package; // that has its loader
    bool is_reduced;     // its loader makes it smaller without aliasing
} Kind;

static const Kind *kind_of(GBytes *file) {
    static const Kind kinds[] = {
        {0, "\xff\xd8\xff", check_jpeg, .is_reduced = true},
        {0, "\x89PNG", check_png, png_orientation, .is_reduced = true},
        {8, "WEBP", check_webp, webp_orientation, .package = "webp-pixbuf-loader"},
        {4, "ftyp", check_heif, .package = "heif-gdk-pixbuf"},
        {.mark = ""},
    };
    const Kind *kind = kinds;
    while (!has_mark(file, kind->mark_offset, kind->mark))
        kind++;
    return kind;
}

typedef struct {
    const Kind *kind;
    int region_side;
    int width, height; // as stored, before turning
} Sizing;

// Only by the factors, and to the sizes, that libjpeg gives without a second scaling.
static void choose_size(GdkPixbufLoader *loader, int width, int height, Sizing *sizing) {
    sizing->width = width;
    sizing->height = height;
    if (!sizing->kind->is_reduced) {
        if (!check_size(width, height, MOST_HELD_MEGAPIXELS, NULL))
            gdk_pixbuf_loader_set_size(loader, 0, 0); // stops the loader
        return;
    }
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

static bool fail_to_load(const Kind *kind, const GError *cause, GError **error) {
    if (!g_error_matches(cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_UNKNOWN_TYPE))
        return fail(error, "it is truncated or damaged. Copy it again, or export it as JPEG");
    if (kind->package)
        return fail(error, "no loader for its kind is installed. Install %s, or export it as JPEG",
                    kind->package);
    return fail(error,
                "it is not a JPEG, PNG, HEIC, WebP or TIFF picture. Save or export it as JPEG");
}

bool picture_decode(GBytes *file, int region_side, UprightPicture *picture, GError **error) {
    const Kind *kind = kind_of(file);
    if (kind->check && !kind->check(file, error))
        return false;

    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
    Sizing sizing = {.kind = kind, .region_side = region_side};
    g_signal_connect(loader, "size-prepared", G_CALLBACK(choose_size), &sizing);
    g_autoptr(GError) cause = NULL;
    bool loaded = gdk_pixbuf_loader_write_bytes(loader, file, &cause) &&
                  gdk_pixbuf_loader_close(loader, &cause);
    if (!kind->is_reduced && !check_size(sizing.width, sizing.height, MOST_HELD_MEGAPIXELS, error))
        return false;
    GdkPixbuf *stored = loaded ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    if (!stored)
        return fail_to_load(kind, cause, error);

    if (kind->orientation) {
        g_autofree char *orientation = g_strdup_printf("%u", kind->orientation(file));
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
