#include "analysis/plot/axes.h"

#include <math.h>

static const double tick_length = 2, title_height = 12;

Point axes_point(const Axes *axes, double x, double y) {
    const Box *box = &axes->box;
    return (Point){box->left + box->width * (x - axes->low.x) / (axes->high.x - axes->low.x),
                   box->top + box->height * (axes->high.y - y) / (axes->high.y - axes->low.y)};
}

void axes_frame(Canvas *canvas, const Axes *axes) {
    canvas_box(canvas, axes->box);
    canvas_stroke(canvas, frame_pen);
}

void axes_tick_x(Canvas *canvas, const Axes *axes, double x, double label) {
    Point at = axes_point(axes, x, axes->low.y);
    canvas_line(canvas, at, (Point){at.x, at.y + tick_length}, frame_pen);
    if (!isnan(label))
        canvas_number(canvas, (Point){at.x, at.y + tick_length + LINE_PT / 2}, centred, label);
}

void axes_tick_y(Canvas *canvas, const Axes *axes, double y, double label) {
    Point at = axes_point(axes, axes->low.x, y);
    canvas_line(canvas, at, (Point){at.x - tick_length, at.y}, frame_pen);
    if (!isnan(label))
        canvas_number(canvas, (Point){at.x - tick_length - 1, at.y}, flush_right, label);
}

void axes_clip(Canvas *canvas, const Axes *axes) {
    cairo_save(canvas->cairo);
    canvas_box(canvas, axes->box);
    cairo_clip(canvas->cairo);
}

Box grid_box(const Grid *grid, size_t panel) {
    size_t row = panel / grid->per_row, column = panel % grid->per_row;
    double row_height = title_height + grid->panel_height + grid->gap_y;
    return (Box){grid->left + (double)column * (grid->panel_width + grid->gap_x),
                 grid->top + title_height + (double)row * row_height, grid->panel_width,
                 grid->panel_height};
}

Box grid_bounds(const Grid *grid) {
    Box first = grid_box(grid, 0), last = grid_box(grid, grid->count - 1);
    Box rightmost = grid_box(grid, MIN(grid->per_row, grid->count) - 1);
    return (Box){first.left, first.top, rightmost.left + rightmost.width - first.left,
                 last.top + last.height - first.top};
}

void grid_title(Canvas *canvas, const Grid *grid, size_t panel, const char *title,
                const char *const *others) {
    Box box = grid_box(grid, panel);
    const char first[] = {panel < 26 ? '\0' : (char)('a' + panel / 26 - 1), '\0'};
    g_autofree char *letter =
        grid->count > 1 ? g_strdup_printf("(%s%c) ", first, (int)('a' + panel % 26)) : g_strdup("");
    const Lettering bold = {.bold = true};
    double letter_width = canvas_text_width(canvas, bold, letter);
    Lettering style = {.room = box.width + MIN(grid->gap_x, 8) - 2 - letter_width,
                       .others = others};
    double width = letter_width + canvas_text_width(canvas, style, title);
    Point start = {box.left + (box.width - width) / 2, box.top - title_height / 2};
    canvas_text(canvas, start, bold, letter);
    canvas_text(canvas, (Point){start.x + letter_width, start.y}, style, title);
}

bool grid_is_leftmost(const Grid *grid, size_t panel) {
    return panel % grid->per_row == 0;
}

bool grid_is_lowest(const Grid *grid, size_t panel) {
    return panel + grid->per_row >= grid->count;
}

void grid_name_axes(Canvas *canvas, const Grid *grid, const char *x_name, const char *y_name,
                    double below) {
    Box all = grid_bounds(grid);
    canvas_text(canvas, (Point){all.left + all.width / 2, all.top + all.height + below}, centred,
                x_name);
    canvas_text(canvas, (Point){all.left - AXES_MARGIN + LINE_PT / 2 + 1, all.top + all.height / 2},
                (Lettering){.anchor = 0.5, .upward = true}, y_name);
}

double axis_limit(double largest) {
    static const double limits[] = {2, 4, 8, 12, 20, 40, 60, 80, 100, 120, 180};
    size_t chosen = 0;
    while (chosen + 1 < G_N_ELEMENTS(limits) && largest > limits[chosen])
        chosen++;
    return limits[chosen];
}
