#include "analysis/plot/canvas.h"

#include "analysis/names.h"
#include "common/files.h"
#include "common/text.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <string.h>

static const double pixels_per_point = 600.0 / 72, most_pixels = 24e6, longest_side_pixels = 30000;

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_image(double width, double height) {
    double scale = fmin(pixels_per_point, sqrt(most_pixels / (width * height)));
    scale = fmin(scale, longest_side_pixels / fmax(width, height));
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(width * scale), (int)(height * scale));
    cairo_surface_set_device_scale(image, scale, scale);
    return image;
}

// Without hinting, text has the same width in every format.
static cairo_t *new_context(cairo_surface_t *surface) {
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo, options);
    cairo_font_options_destroy(options);
    cairo_set_font_size(cairo, FONT_PT);
    return cairo;
}

Canvas *canvas_new(FigureFormat format, double width, double height) {
    Canvas *canvas = g_new(Canvas, 1);
    GByteArray *bytes = g_byte_array_new();
    cairo_surface_t *surface =
        format == FIGURE_SVG   ? cairo_svg_surface_create_for_stream(collect, bytes, width, height)
        : format == FIGURE_PDF ? cairo_pdf_surface_create_for_stream(collect, bytes, width, height)
                               : new_image(width, height);
    *canvas = (Canvas){new_context(surface), format, bytes};
    cairo_set_line_join(canvas->cairo, CAIRO_LINE_JOIN_ROUND);
    canvas_box(canvas, (Box){0, 0, width, height});
    canvas_fill(canvas, PAPER, 1);
    return canvas;
}

GBytes *canvas_finish(Canvas *canvas, GError **error) {
    cairo_surface_t *surface = cairo_get_target(canvas->cairo);
    cairo_status_t status = cairo_status(canvas->cairo);
    if (status == CAIRO_STATUS_SUCCESS && canvas->format == FIGURE_PNG)
        status = cairo_surface_write_to_png_stream(surface, collect, canvas->bytes);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_destroy(canvas->cairo);
    g_autoptr(GBytes) figure = g_byte_array_free_to_bytes(canvas->bytes);
    g_free(canvas);
    if (status != CAIRO_STATUS_SUCCESS)
        return fail_null(error, "cannot draw the figure: %s", cairo_status_to_string(status));
    return g_steal_pointer(&figure);
}

static void set_colour(Canvas *canvas, unsigned colour, double opacity) {
    cairo_set_source_rgba(canvas->cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                          (colour & 0xFF) / 255.0, opacity);
}

Pen curve_pen(size_t index) {
    static const Pen pens[] = {
        {INK, 1.3, SOLID},
        {0xE69F00, 0.8, SOLID},
        {BLUE, 0.8, DASHED},
        {0x009E73, 0.8, DASH_DOTTED},
        {0xD55E00, 0.9, DOTTED},
        {0x56B4E9, 0.8, DASHED},
        {0xCC79A7, 0.8, DASH_DOTTED},
        {DARK_GREY, 0.5, SOLID},
        {GREY, 0.9, DOTTED},
    };
    return pens[index % G_N_ELEMENTS(pens)];
}

void canvas_stroke(Canvas *canvas, Pen pen) {
    static const double dashes[][4] = {[DASHED] = {3, 1.5, 3, 1.5},
                                       [DOTTED] = {0.8, 1.2, 0.8, 1.2},
                                       [DASH_DOTTED] = {4, 1.2, 0.8, 1.2}};
    set_colour(canvas, pen.colour, 1);
    cairo_set_line_width(canvas->cairo, pen.width);
    cairo_set_dash(canvas->cairo, dashes[pen.dash], pen.dash == SOLID ? 0 : 4, 0);
    cairo_stroke(canvas->cairo);
}

void canvas_fill(Canvas *canvas, unsigned colour, double opacity) {
    set_colour(canvas, colour, opacity);
    cairo_fill(canvas->cairo);
}

void canvas_line(Canvas *canvas, Point from, Point to, Pen pen) {
    cairo_move_to(canvas->cairo, from.x, from.y);
    cairo_line_to(canvas->cairo, to.x, to.y);
    canvas_stroke(canvas, pen);
}

void canvas_circle(Canvas *canvas, Point centre, double radius) {
    cairo_new_sub_path(canvas->cairo);
    cairo_arc(canvas->cairo, centre.x, centre.y, radius, 0, 2 * G_PI);
}

void canvas_box(Canvas *canvas, Box box) {
    cairo_rectangle(canvas->cairo, box.left, box.top, box.width, box.height);
}

static double text_width(cairo_t *cairo, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    return extents.x_advance;
}

// Breaks after a space, an underscore or a hyphen, or within a word that has no line to itself.
static GPtrArray *wrap(cairo_t *cairo, const char *text, double room) {
    GPtrArray *lines = texts_new();
    while (room > 0 && *text && text_width(cairo, text) > room) {
        const char *end = g_utf8_next_char(text), *joint = NULL;
        for (; *end; end = g_utf8_next_char(end)) {
            joint = strchr(" _-", end[-1]) ? end : joint;
            g_autofree char *longer = g_strchomp(g_strndup(text, g_utf8_next_char(end) - text));
            if (text_width(cairo, longer) > room)
                break;
        }
        end = joint ? joint : end;
        g_ptr_array_add(lines, g_strchomp(g_strndup(text, end - text)));
        text = end;
    }
    if (*text || lines->len == 0)
        g_ptr_array_add(lines, g_strdup(text));
    return lines;
}

// Sets the font, and gives the lines as they are to be shown.
static GPtrArray *prepare_text(cairo_t *cairo, Lettering style, const char *text, TextSize *size) {
    cairo_select_font_face(cairo, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL,
                           style.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    g_autofree char *safe = text_one_line(text);
    GPtrArray *lines = wrap(cairo, safe, style.room);
    unsigned most = MAX(style.lines, 1);
    for (long length = MIN(g_utf8_strlen(safe, -1) - 1, (long)(most * style.room / 3));
         length > 1 && lines->len > most; length -= most) {
        g_autofree char *shortened = name_shortened(safe, style.others, length);
        g_ptr_array_unref(lines);
        lines = wrap(cairo, shortened, style.room);
    }
    *size = (TextSize){0, (int)lines->len};
    for (size_t i = 0; i < lines->len; i++)
        size->width = fmax(size->width, text_width(cairo, lines->pdata[i]));
    return lines;
}

TextSize texts_size(Lettering style, const char *const *texts) {
    cairo_t *cairo = new_context(cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1));
    TextSize largest = {0, 1}, size;
    for (; *texts; texts++) {
        g_ptr_array_unref(prepare_text(cairo, style, *texts, &size));
        largest = (TextSize){fmax(largest.width, size.width), MAX(largest.lines, size.lines)};
    }
    cairo_destroy(cairo);
    return largest;
}

TextSize text_size(Lettering style, const char *text) {
    return texts_size(style, (const char *[]){text, NULL});
}

double canvas_text(Canvas *canvas, Point at, Lettering style, const char *text) {
    const double half_digit_height = 0.365 * FONT_PT;
    cairo_t *cairo = canvas->cairo;
    TextSize size;
    g_autoptr(GPtrArray) lines = prepare_text(cairo, style, text, &size);
    cairo_save(cairo);
    cairo_translate(cairo, at.x, at.y);
    cairo_rotate(cairo, style.upward ? -G_PI / 2 : 0);
    set_colour(canvas, style.colour, 1);
    for (int i = 0; i < size.lines; i++) {
        cairo_move_to(cairo, -style.anchor * text_width(cairo, lines->pdata[i]),
                      half_digit_height + LINE_PT * (i - (size.lines - 1) / 2.0));
        cairo_show_text(cairo, lines->pdata[i]);
    }
    cairo_new_path(cairo);
    cairo_restore(cairo);
    return size.width;
}

void canvas_number(Canvas *canvas, Point at, Lettering style, double number) {
    g_autofree char *text = g_strdup_printf("%s%g", number < 0 ? "−" : "", fabs(number));
    canvas_text(canvas, at, style, text);
}

bool figure_format_of_path(const char *path, FigureFormat *format, GError **error) {
    static const char *const extensions[] = {
        [FIGURE_SVG] = ".svg", [FIGURE_PDF] = ".pdf", [FIGURE_PNG] = ".png"};
    for (*format = FIGURE_SVG; *format <= FIGURE_PNG; (*format)++)
        if (has_extension(path, extensions[*format]))
            return true;
    return fail_call(error, "cannot tell the format of %s: end its name with .svg, .pdf or .png",
                     path);
}
